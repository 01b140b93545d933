"""POKEY (C012294): its registers and interrupts, and the wiring between its parts.

Altirra Hardware Reference Manual, chapter 5.

    dividers --> timers 1-4 --> channels 1-4 --> audio
        |            |               ^
        |            |             noise ------> RANDOM
        |            +--> serial clocks --> transmitter --> modulator --> sod
        |                           +-----> receiver <------------------- sid
        +--> keyboard <--> k, kr1_n, kr2_n
        +--> pots <------> p, dump
"""

from amaranth import Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..bus import Bus
from ..register_map import read_registers, struct_signal, write_registers
from .channel import Channel
from .keyboard import Scanner
from .polynomials import Dividers, Noise
from .pots import Pots
from .registers import UNMAPPED, Audctl, Interrupts, ReadRegister, Skctl, Skstat, WriteRegister
from .serial import Modulator, Receiver, SerialClocks, Transmitter
from .timer import Timer

_Part = (
    Dividers
    | Noise
    | Timer
    | Channel
    | Scanner
    | Pots
    | SerialClocks
    | Transmitter
    | Receiver
    | Modulator
)


class Pokey(wiring.Component):
    """Everything happens once a CPU cycle, on `bus.phi2`, whether the chip is selected or not.

    Members:
        irq_n: Falls a cycle after an enabled bit of IRQST does.
        audio: The sum of the four channels' levels, 0 to 60.
        k: The keyboard's scan code, which the real pins carry inverted.
        kr1_n: Low when the key with that code is down.
        kr2_n: Low when CONTROL is down and `k` is $00, SHIFT and $10, or BREAK and $30.
        p: High for each paddle input that has charged to the threshold.
        dump: High while the chip drains the paddles' capacitors.
        sid, sod: Serial data in and out.
        oclk: The transmitter's clock.
        bclk_i, bclk_o, bclk_oe: The bidirectional serial clock.
    """

    bus: In(Bus(4))
    cs: In(1)
    irq_n: Out(1, init=1)
    audio: Out(6)
    k: Out(6)
    kr1_n: In(1, init=1)
    kr2_n: In(1, init=1)
    p: In(8)
    dump: Out(1)
    sid: In(1, init=1)
    sod: Out(1)
    oclk: Out(1)
    bclk_i: In(1, init=1)
    bclk_o: Out(1)
    bclk_oe: Out(1)

    def __init__(self) -> None:
        super().__init__()
        self._dividers = Dividers()
        self._noise = Noise()
        self._timers = [Timer() for _ in range(4)]
        self._channels = [Channel(filtered=n < 2) for n in range(4)]
        self._keyboard = Scanner()
        self._pots = Pots()
        self._serial_clocks = SerialClocks()
        self._transmitter = Transmitter()
        self._receiver = Receiver()
        self._modulator = Modulator()

        self._audctl = struct_signal(Audctl, name="audctl")
        self._skctl = struct_signal(Skctl, name="skctl")
        self._irqen = Signal(8, name="irqen")
        self._irqst = Signal(8, name="irqst")
        self._skstat = Signal(8, name="skstat")
        self._skres = Signal(name="skres")
        # A write to STIMER takes three cycles to reach the timers.
        self._stimer = Signal(3, name="stimer")

    def elaborate(self, platform: object) -> Module:
        m = Module()

        parts: dict[str, _Part] = {
            "dividers": self._dividers,
            "noise": self._noise,
            **{f"timer{n}": timer for n, timer in enumerate(self._timers, 1)},
            **{f"channel{n}": channel for n, channel in enumerate(self._channels, 1)},
            "keyboard": self._keyboard,
            "pots": self._pots,
            "serial_clocks": self._serial_clocks,
            "transmitter": self._transmitter,
            "receiver": self._receiver,
            "modulator": self._modulator,
        }
        for name, part in parts.items():
            m.submodules[name] = part
            m.d.comb += part.phi2.eq(self.bus.phi2)

        initialise = Signal()
        m.d.comb += initialise.eq(~self._skctl.debounce & ~self._skctl.scan)
        for part in (self._dividers, self._noise, self._transmitter, self._receiver):
            m.d.comb += part.initialise.eq(initialise)

        self._write_registers(m)
        self._read_registers(m)
        self._wire_timers(m)
        self._wire_sound(m)
        self._wire_scanners(m)
        self._wire_serial_port(m)
        self._latch_events(m)
        return m

    def _write_registers(self, m: Module) -> None:
        bus = self.bus
        registers: dict[WriteRegister, Signal | data.View] = {
            WriteRegister.AUDCTL: self._audctl,
            WriteRegister.IRQEN: self._irqen,
            WriteRegister.SKCTL: self._skctl,
        }
        for n, (timer, channel) in enumerate(zip(self._timers, self._channels, strict=True), 1):
            registers[WriteRegister[f"AUDF{n}"]] = timer.audf
            registers[WriteRegister[f"AUDC{n}"]] = channel.audc
        strobes = {
            WriteRegister.SKRES: self._skres,
            WriteRegister.POTGO: self._pots.go,
            WriteRegister.SEROUT: self._transmitter.write,
        }

        with m.If(bus.phi2):
            m.d.sync += self._stimer.eq(self._stimer << 1)
            with m.If(self.cs & ~bus.rw):
                write_registers(m, bus.addr, bus.w_data, registers)
                with m.Switch(bus.addr):
                    for address, strobe in strobes.items():
                        with m.Case(address):
                            m.d.comb += strobe.eq(1)
                    with m.Case(WriteRegister.STIMER):
                        m.d.sync += self._stimer.eq(self._stimer << 1 | 1)

    def _read_registers(self, m: Module) -> None:
        registers = {
            **{ReadRegister[f"POT{n}"]: self._pots.value for n in range(8)},
            ReadRegister.ALLPOT: self._pots.allpot,
            ReadRegister.KBCODE: self._keyboard.kbcode,
            ReadRegister.RANDOM: self._noise.random,
            ReadRegister.SERIN: self._receiver.serin,
            ReadRegister.IRQST: self._irqst,
            ReadRegister.SKSTAT: self._skstat,
        }
        m.d.comb += self._pots.select.eq(self.bus.addr)
        read_registers(m, self.bus.addr, self.bus.r_data, registers, UNMAPPED)

    def _wire_timers(self, m: Module) -> None:
        audctl = self._audctl
        slow_tick = Mux(audctl.clock_15k, self._dividers.tick_15k, self._dividers.tick_64k)

        def pair(low: Timer, high: Timer, fast: Value, link: Value, restart: Value) -> None:
            m.d.comb += [
                low.tick.eq(fast | slow_tick),
                high.tick.eq(Mux(link, low.pulse, slow_tick)),
                low.reload.eq(Mux(link, high.pulse, low.pulse)),
                high.reload.eq(high.pulse),
                low.restart.eq(self._stimer[2] | restart),
                high.restart.eq(low.restart),
            ]

        one, two, three, four = self._timers
        pair(one, two, audctl.fast_1, audctl.link_12, self._modulator.resync)
        pair(three, four, audctl.fast_3, audctl.link_34, self._receiver.waiting)

    def _wire_sound(self, m: Module) -> None:
        noise, channels = self._noise, self._channels
        m.d.comb += noise.poly9.eq(self._audctl.poly9)
        for n, channel in enumerate(channels):
            m.d.comb += [
                channel.pulse.eq(self._timers[n].pulse),
                channel.restart.eq(self._stimer[2]),
                channel.poly4.eq(noise.poly4[n]),
                channel.poly5.eq(noise.poly5[n]),
                channel.poly17.eq(noise.poly17[n]),
            ]
        m.d.comb += [
            channels[0].high_pass.eq(self._audctl.high_pass_1),
            channels[0].high_pass_pulse.eq(self._timers[2].pulse),
            channels[1].high_pass.eq(self._audctl.high_pass_2),
            channels[1].high_pass_pulse.eq(self._timers[3].pulse),
        ]
        with m.If(self.bus.phi2):
            one, two, three, four = (channel.level for channel in channels)
            m.d.sync += self.audio.eq((one + two) + (three + four))

    def _wire_scanners(self, m: Module) -> None:
        keyboard, pots = self._keyboard, self._pots
        m.d.comb += [
            keyboard.tick.eq(self._dividers.tick_15k),
            keyboard.enable.eq(self._skctl.scan),
            keyboard.debounce.eq(self._skctl.debounce),
            keyboard.kr1_n.eq(self.kr1_n),
            keyboard.kr2_n.eq(self.kr2_n),
            self.k.eq(keyboard.k),
            pots.tick.eq(self._dividers.tick_15k),
            pots.fast.eq(self._skctl.fast_pots),
            pots.p.eq(self.p),
            self.dump.eq(pots.dump),
        ]

    def _wire_serial_port(self, m: Module) -> None:
        skctl, clocks = self._skctl, self._serial_clocks
        transmitter, receiver, modulator = self._transmitter, self._receiver, self._modulator
        m.d.comb += [
            clocks.mode.eq(skctl.serial_mode),
            clocks.pulse_2.eq(self._timers[1].pulse),
            clocks.pulse_4.eq(self._timers[3].pulse),
            clocks.waiting.eq(receiver.waiting),
            clocks.bclk_i.eq(self.bclk_i),
            self.bclk_o.eq(clocks.bclk_o),
            self.bclk_oe.eq(clocks.bclk_oe),
            self.oclk.eq(clocks.oclk),
            receiver.asynchronous.eq(skctl.serial_mode[0]),
            receiver.shift.eq(clocks.shift_in),
            receiver.line.eq(self.sid),
            transmitter.shift.eq(clocks.shift_out),
            transmitter.data.eq(self.bus.w_data),
            modulator.two_tone.eq(skctl.two_tone),
            modulator.bit.eq(transmitter.line & ~skctl.force_break),
            modulator.pulse_1.eq(self._timers[0].pulse),
            modulator.pulse_2.eq(self._timers[1].pulse),
            self.sod.eq(modulator.sod),
        ]

    def _latch_events(self, m: Module) -> None:
        """IRQST, the IRQ pin and SKSTAT."""
        keyboard, receiver = self._keyboard, self._receiver

        pending = struct_signal(Interrupts)
        framing_error = Signal()
        key_overrun = Signal()
        input_overrun = Signal()

        events = struct_signal(Interrupts)
        levels = struct_signal(Interrupts)
        m.d.comb += [
            events.timer_1.eq(self._timers[0].pulse),
            events.timer_2.eq(self._timers[1].pulse),
            events.timer_4.eq(self._timers[3].pulse),
            levels.output_complete.eq(~self._transmitter.busy),
            events.output_ready.eq(self._transmitter.loaded),
            events.input_ready.eq(receiver.received),
            events.key.eq(keyboard.key_pressed),
            events.brk.eq(keyboard.break_pressed),
        ]

        with m.If(self.bus.phi2):
            m.d.sync += [
                pending.eq((pending.as_value() | events.as_value()) & self._irqen),
                self.irq_n.eq((~self._irqst & self._irqen) == 0),
            ]

            # An overrun is an event that finds its interrupt still pending.
            with m.If(self._skres):
                m.d.sync += [framing_error.eq(0), key_overrun.eq(0), input_overrun.eq(0)]
            with m.If(keyboard.key_pressed & pending.key):
                m.d.sync += key_overrun.eq(1)
            with m.If(receiver.received):
                with m.If(pending.input_ready):
                    m.d.sync += input_overrun.eq(1)
                with m.If(~self.sid):
                    m.d.sync += framing_error.eq(1)

        status = struct_signal(Skstat)
        m.d.comb += [
            status.receiving.eq(receiver.busy),
            status.key_down.eq(keyboard.held),
            status.shift_down.eq(keyboard.shift),
            status.input_low.eq(~self.sid),
            status.input_overrun.eq(input_overrun),
            status.key_overrun.eq(key_overrun),
            status.framing_error.eq(framing_error),
            self._skstat.eq(~status.as_value()),
            self._irqst.eq(~(pending.as_value() | levels.as_value())),
        ]
