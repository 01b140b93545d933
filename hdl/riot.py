"""The 6532 RAM-I/O-Timer.

Rockwell, "R6532 RAM-I/O-Timer (RIOT)" data sheet: Address Decoding, Edge Detecting with PA7,
Interval Timer.
"""

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import data, enum, memory, wiring
from amaranth.lib.wiring import In, Out

from .bus import Bus
from .register_map import struct_signal

RAM_BYTES = 128


class Register(enum.IntEnum, shape=5):
    """The usual address of each register, by its name on the 2600. Each has mirrors."""

    SWCHA = 0x00  # RW  port A
    SWACNT = 0x01  # RW  its direction register: 1 is an output
    SWCHB = 0x02  # RW  port B
    SWBCNT = 0x03  # RW  its direction register
    INTIM = 0x04  # R   the timer
    TIMINT = 0x05  # R   `Flags`
    TIM1T = 0x14  # W   start the timer, at each `Interval`
    TIM8T = 0x15
    TIM64T = 0x16
    T1024T = 0x17


# The data sheet's table of address decoding, as patterns for `m.Case`.
# fmt: off
#                 RS R/W A4 A3 A2 A1 A0
WRITE_RAM     =   "0  0  -  -  -  -  -"
READ_RAM      =   "0  1  -  -  -  -  -"
WRITE_ORA     =   "1  0  -  -  0  0  0"
READ_PA       =   "1  1  -  -  0  0  0"
WRITE_DDRA    =   "1  0  -  -  0  0  1"
READ_DDRA     =   "1  1  -  -  0  0  1"
WRITE_ORB     =   "1  0  -  -  0  1  0"
READ_PB       =   "1  1  -  -  0  1  0"
WRITE_DDRB    =   "1  0  -  -  0  1  1"
READ_DDRB     =   "1  1  -  -  0  1  1"
WRITE_TIMER   =   "1  0  1  -  1  -  -"  # A3 enables its interrupt; A1 and A0 are the `Interval`
READ_TIMER    =   "1  1  -  -  1  -  0"  # A3 enables its interrupt
READ_FLAGS    =   "1  1  -  -  1  -  1"
WRITE_EDGE    =   "1  0  0  -  1  -  -"  # A1 enables PA7's interrupt; A0 picks its rising edge
# fmt: on


class Flags(data.Struct):
    unused: 6  # 5-0: they read 0
    pa7: 1  # 6: cleared by reading the flags
    timer: 1  # 7: cleared by reading or writing the timer


class Interval(enum.Enum, shape=2):
    """CPU cycles to a count of the timer."""

    T1 = 0
    T8 = 1
    T64 = 2
    T1024 = 3


CYCLES = {Interval.T1: 1, Interval.T8: 8, Interval.T64: 64, Interval.T1024: 1024}


class Riot(wiring.Component):
    """128 bytes of RAM, two ports, a timer and an edge detector.

    At power-on the timer is as if $FF had been written to T1024T. A CPU cycle must be at least two
    clocks long.

    Args:
        lead_in: CPU cycles from power-on to the end of that notional write.

    Members:
        bus, cs: The CPU's side.
        rs_n: Low selects the RAM, high the registers.
        pa_in, pb_in: What the outside does to each pin: 0 pulls it low.
        pa, pb: The level on each pin.
        irq_n: Low while a flag is set whose interrupt is enabled.
    """

    bus: In(Bus(7))
    cs: In(1)
    rs_n: In(1)
    pa_in: In(8, init=0xFF)
    pb_in: In(8, init=0xFF)
    pa: Out(8)
    pb: Out(8)
    irq_n: Out(1)

    def __init__(self, *, lead_in: int = 0) -> None:
        self._lead_in = lead_in
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, addr = self.bus, self.bus.addr

        ram: memory.Memory = memory.Memory(shape=8, depth=RAM_BYTES, init=[])
        m.submodules.ram = ram
        ram_read, ram_write = ram.read_port(), ram.write_port()
        m.d.comb += [
            ram_read.addr.eq(addr),
            ram_write.addr.eq(addr),
            ram_write.data.eq(bus.w_data),
        ]

        # Port A reads its pins, so a switch can pull an output low. Port B reads back what it
        # drives.
        ora = Signal(8)
        ddra = Signal(8)
        orb = Signal(8)
        ddrb = Signal(8)
        m.d.comb += [
            self.pa.eq(self.pa_in & (ora | ~ddra)),
            self.pb.eq(self.pb_in & ~ddrb | orb & ddrb),
        ]

        timer = Signal(8, init=0xFF)
        interval = Signal(Interval, init=Interval.T1024)
        prescaler = Signal(10, init=-self._lead_in % 1024)
        wrapped = Signal()  # in this very cycle
        timer_flag = Signal()
        timer_irq = Signal()

        pa7_before = Signal(init=1)
        pa7_rising = Signal()  # which edge sets the flag
        pa7_flag = Signal()
        pa7_irq = Signal()

        m.d.comb += self.irq_n.eq(~(timer_flag & timer_irq | pa7_flag & pa7_irq))

        # The timer counts early in a cycle, before the CPU's access. A write clears the prescaler,
        # so the first count comes in the next cycle, whatever the interval. While the flag is set
        # the prescaler is bypassed, but it runs on.
        phi1 = Signal(init=1)
        m.d.sync += phi1.eq(bus.phi2)
        with m.If(phi1):
            due = Signal()
            with m.Switch(interval):
                for choice, cycles in CYCLES.items():
                    with m.Case(choice):
                        m.d.comb += due.eq(prescaler & cycles - 1 == 0)
            m.d.sync += [prescaler.eq(prescaler + 1), wrapped.eq(0)]
            with m.If(due | timer_flag):
                m.d.sync += timer.eq(timer - 1)
                with m.If(timer == 0):
                    m.d.sync += [wrapped.eq(1), timer_flag.eq(1)]

            m.d.sync += pa7_before.eq(self.pa[7])
            with m.If((self.pa[7] != pa7_before) & (self.pa[7] == pa7_rising)):
                m.d.sync += pa7_flag.eq(1)

        # Reading or writing the timer clears its flag, except in the cycle that sets it.
        timer_access = [timer_flag.eq(wrapped), timer_irq.eq(addr[3])]
        flags = struct_signal(Flags)
        m.d.comb += [flags.pa7.eq(pa7_flag), flags.timer.eq(timer_flag)]

        with m.If(bus.phi2 & self.cs), m.Switch(Cat(addr[:5], bus.rw, self.rs_n)):
            with m.Case(WRITE_RAM):
                m.d.comb += ram_write.en.eq(1)
            ports = {WRITE_ORA: ora, WRITE_DDRA: ddra, WRITE_ORB: orb, WRITE_DDRB: ddrb}
            for pattern, register in ports.items():
                with m.Case(pattern):
                    m.d.sync += register.eq(bus.w_data)
            with m.Case(WRITE_TIMER):
                m.d.sync += [timer.eq(bus.w_data), interval.eq(addr[:2]), prescaler.eq(0)]
                m.d.sync += timer_access
            with m.Case(READ_TIMER):
                m.d.sync += timer_access
            with m.Case(READ_FLAGS):
                m.d.sync += pa7_flag.eq(0)
            with m.Case(WRITE_EDGE):
                m.d.sync += [pa7_rising.eq(addr[0]), pa7_irq.eq(addr[1])]

        # `r_data` is what a read would give, whatever R/W is.
        with m.Switch(Cat(addr[:5], 1, self.rs_n)):
            for pattern, value in {
                READ_RAM: ram_read.data,
                READ_PA: self.pa,
                READ_DDRA: ddra,
                READ_PB: self.pb,
                READ_DDRB: ddrb,
                READ_TIMER: timer,
                READ_FLAGS: flags.as_value(),
            }.items():
                with m.Case(pattern):
                    m.d.comb += bus.r_data.eq(value)

        return m
