"""The 6520 Peripheral Interface Adapter: two 8-bit ports, each with two control lines.

Altirra Hardware Reference Manual, 2.5. The registers are in the Atari's order, which swaps the
chip's two register-select pins.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, enum, wiring
from amaranth.lib.wiring import In, Out

from .bus import Bus
from .register_map import struct_signal


class Register(enum.Enum, shape=2):
    """All can be read and written. They repeat through $D300 to $D3FF."""

    PORTA = 0  # the port or, as `Control.select_port` says, its direction register: 1 is an output
    PORTB = 1
    PACTL = 2  # `Control`, and above it two flags that only read: C2's in bit 6, C1's in bit 7
    PBCTL = 3


class C2Mode(enum.Enum, shape=3):
    """What the second control line does."""

    FALLING = 0  # an input, flagging this edge
    FALLING_IRQ = 1
    RISING = 2
    RISING_IRQ = 3
    HANDSHAKE = 4  # low from a read of port A, or a write to port B, to the edge on C1
    PULSE = 5  # low for the cycle after that access
    LOW = 6
    HIGH = 7


class Control(data.Struct):
    c1_irq: 1  # 0: C1's flag interrupts
    c1_rising: 1  # 1: C1's rising edge sets its flag, rather than its falling one
    select_port: 1  # 2: rather than its direction register. Reading the port clears both flags
    c2: C2Mode  # 5-3


class Pins(wiring.Signature):
    """One side of the chip.

    Members:
        i: The levels that the outside puts on the port: 1 wherever it does not pull a line low.
        o: The same from the chip: the output register, with 1 for each input.
        c1: The first control line, an input.
        c2_i, c2_o: The second, as `i` and `o` are.
        irq_n: Low while an enabled flag is set.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "i": In(8, init=0xFF),
                "o": Out(8, init=0xFF),
                "c1": In(1, init=1),
                "c2_i": In(1, init=1),
                "c2_o": Out(1, init=1),
                "irq_n": Out(1, init=1),
            }
        )


class _Side(wiring.Component):
    """A port and its control register, at addresses 0 and 1."""

    bus: In(Bus(1))
    cs: In(1)
    res_n: In(1, init=1)
    pins: Out(Pins())

    def __init__(self, *, is_b: bool) -> None:
        self._is_b = is_b
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, pins = self.bus, self.pins

        output = Signal(8)
        direction = Signal(8)
        control = struct_signal(Control)
        flag_1 = Signal()
        flag_2 = Signal()
        last_c1 = Signal(init=1)
        last_c2 = Signal(init=1)
        # C2's edge detector goes on watching the line while it is an output. What it has seen
        # becomes a spurious flag when the line is made an input again.
        stale_edge = Signal()

        c2_irq, c2_rising, c2_is_output = Value.cast(control.c2)
        c2 = pins.c2_i & pins.c2_o

        with m.If(bus.phi2):
            with m.If(c2_is_output):
                m.d.sync += flag_2.eq(0)
            with m.Switch(control.c2):
                with m.Case(C2Mode.HIGH):
                    with m.If(~pins.c2_o):
                        m.d.sync += pins.c2_o.eq(1)
                        if self._is_b:
                            m.d.sync += stale_edge.eq(1)
                with m.Case(C2Mode.LOW):
                    m.d.sync += [pins.c2_o.eq(0), stale_edge.eq(not self._is_b)]
                with m.Case(C2Mode.PULSE):
                    m.d.sync += [pins.c2_o.eq(1), stale_edge.eq(0)]
                with m.Case(C2Mode.HANDSHAKE):
                    pass
                with m.Default():
                    m.d.sync += [pins.c2_o.eq(1), stale_edge.eq(0)]

            with m.If(self.cs):
                with m.If(bus.addr):
                    with m.If(~bus.rw):
                        m.d.sync += control.eq(bus.w_data)
                with m.Elif(control.select_port):
                    with m.If(bus.rw):
                        m.d.sync += [flag_1.eq(0), flag_2.eq(0)]
                    with m.Else():
                        m.d.sync += output.eq(bus.w_data)
                    strobed = (control.c2 == C2Mode.HANDSHAKE) | (control.c2 == C2Mode.PULSE)
                    with m.If(strobed & (bus.rw != self._is_b)):
                        m.d.sync += pins.c2_o.eq(0)
                with m.Elif(~bus.rw):
                    m.d.sync += direction.eq(bus.w_data)

            # Edges come after the access, so that a read cannot clear a flag that it did not see.
            with m.If(pins.c1 != last_c1):
                m.d.sync += last_c1.eq(pins.c1)
                with m.If(pins.c1 == control.c1_rising):
                    m.d.sync += flag_1.eq(1)
                    with m.If(control.c2 == C2Mode.HANDSHAKE):
                        m.d.sync += pins.c2_o.eq(1)

            m.d.sync += last_c2.eq(c2)
            with m.If(~c2_is_output):
                edge = (c2 != last_c2) & (c2 == c2_rising)
                with m.If(edge | stale_edge & (c2_rising | self._is_b)):
                    m.d.sync += flag_2.eq(1)

            with m.If(~self.res_n):
                registers = (output, direction, control, flag_1, flag_2, stale_edge)
                m.d.sync += [register.eq(0) for register in registers]
                m.d.sync += [pins.c2_o.eq(1), last_c2.eq(pins.c2_i)]

        m.d.comb += [
            pins.o.eq(output | ~direction),
            pins.irq_n.eq(~(flag_1 & control.c1_irq | flag_2 & c2_irq & ~c2_is_output)),
        ]

        # Port A reads its lines. Port B reads its output register for those that are outputs.
        lines = pins.o & (pins.i | direction if self._is_b else pins.i)
        port = Mux(control.select_port, lines, direction)
        m.d.comb += bus.r_data.eq(Mux(bus.addr, Cat(control, flag_2, flag_1), port))
        return m


class Pia(wiring.Component):
    """
    Members:
        res_n: Clears every register, which makes every line an input.
        a, b: The two sides.
    """

    bus: In(Bus(2))
    cs: In(1)
    res_n: In(1, init=1)
    a: Out(Pins())
    b: Out(Pins())

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus = self.bus

        m.submodules.a = a = _Side(is_b=False)
        m.submodules.b = b = _Side(is_b=True)
        is_b, is_control = bus.addr

        for side, pins, selected in ((a, self.a, ~is_b), (b, self.b, is_b)):
            wiring.connect(m, side.pins, wiring.flipped(pins))
            m.d.comb += [
                side.bus.phi2.eq(bus.phi2),
                side.bus.addr.eq(is_control),
                side.bus.rw.eq(bus.rw),
                side.bus.w_data.eq(bus.w_data),
                side.cs.eq(self.cs & selected),
                side.res_n.eq(self.res_n),
            ]
        m.d.comb += bus.r_data.eq(Mux(is_b, b.bus.r_data, a.bus.r_data))
        return m
