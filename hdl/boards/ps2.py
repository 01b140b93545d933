"""A PS/2 keyboard, of the US layout, in scan code set 2. It is only listened to."""

from collections.abc import Iterator

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..terminal.strokes import Action, KeyMap, letter, modified, numbered

TIMEOUT_CLOCKS = 1024  # 286 µs, which is nearly three of the slowest keyboard's bits

_EXTENDED, _RELEASED = 0xE0, 0xF0
_E0 = 0x100  # beside a scan code, for one that comes after `_EXTENDED`
_SHIFT_KEYS, _CONTROL_KEYS = (0x12, 0x59), (0x14, _E0 | 0x14)
_SHIFT, _CONTROL = 0x40, 0x80  # in POKEY's key code

# The keyboard's rows: the characters, the same with Shift, and the scan codes.
_ROWS = (
    ("`1234567890-=\b", "`!@#$%^&*()_+\b", "0E 16 1E 26 25 2E 36 3D 3E 46 45 4E 55 66"),
    ("\tqwertyuiop[]\\", "\tqwertyuiop[]|", "0D 15 1D 24 2D 2C 35 3C 43 44 4D 54 5B 5D"),
    ("asdfghjkl;'\r", 'asdfghjkl:"\r', "1C 1B 23 2B 34 33 3B 42 4B 4C 52 5A"),
    ("zxcvbnm,./ \x1b", "zxcvbnm<>? \x1b", "1A 22 21 2A 32 31 3A 41 49 4A 29 76"),
)
_ARROWS = {_E0 | 0x75: "A", _E0 | 0x72: "B", _E0 | 0x74: "C", _E0 | 0x6B: "D"}
_OTHERS = {
    **{code: numbered(12 + n) for n, code in enumerate((0x06, 0x04, 0x0C, 0x03))},  # F2 to F5
    **{code: numbered(17 + n) for n, code in enumerate((0x0B, 0x83, 0x0A, 0x01))},  # F6 to F9
    0x58: numbered(19),  # Caps Lock, as F8
    _E0 | 0x70: numbered(2),  # Insert
    _E0 | 0x71: numbered(3),  # Delete
}


def _strokes() -> Iterator[tuple[int, int, int]]:
    """Each scan code, with what a terminal would send for it, alone and with Shift."""
    for plain, shifted, codes in _ROWS:
        yield from zip(bytes.fromhex(codes), plain.encode(), shifted.encode(), strict=True)
    yield from ((code, letter(final), modified(final)) for code, final in _ARROWS.items())
    yield from ((code, stroke, stroke) for code, stroke in _OTHERS.items())


class Ps2(data.Struct):
    """The socket's two lines. 1 is pulled low."""

    clk: 1
    dat: 1


class Ps2Receiver(wiring.Component):
    """A start bit, eight bits, odd parity and a stop bit, each taken as the clock falls.

    Members:
        valid: High for one step after a whole and sound frame.
    """

    lines: In(Ps2)
    byte: Out(8)
    valid: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        # A long cable rings, so the clock must hold its new level for four steps.
        recent = Signal(4)
        is_low = Signal()
        m.d.sync += recent.eq(Cat(self.lines.clk, recent))
        with m.If(recent.all() | ~recent.any()):
            m.d.sync += is_low.eq(recent[0])

        bits = Signal(11)
        count = Signal(range(12))
        quiet = Signal(range(TIMEOUT_CLOCKS))
        start, parity, stop = bits[0], bits[1:10].xor(), bits[10]
        m.d.comb += self.byte.eq(bits[1:9])
        with m.If(recent.all() & ~is_low):
            m.d.sync += [bits.eq(Cat(bits[1:], ~self.lines.dat)), count.eq(count + 1), quiet.eq(0)]
        with m.Elif(count == len(bits)):
            m.d.comb += self.valid.eq(~start & parity & stop)
            m.d.sync += count.eq(0)
        with m.Elif(count != 0):
            m.d.sync += quiet.eq(quiet + 1)
            with m.If(quiet == TIMEOUT_CLOCKS - 1):
                m.d.sync += count.eq(0)
        return m


class Ps2Keyboard(wiring.Component):
    """Each key does what it does at the terminal, for as long as it is held.

    Members:
        stick, console, brk: What is held.
        key: POKEY's code for the last key that was pressed, if it is `down`. Shift and Control
            show in it even without one.
    """

    lines: In(Ps2)
    stick: Out(5)
    console: Out(4)
    brk: Out(1)
    key: Out(8)
    down: Out(1)

    def __init__(self, keys: KeyMap) -> None:
        self._keys = keys
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.receiver = receiver = Ps2Receiver()
        m.d.comb += receiver.lines.eq(self.lines)

        extended = Signal()
        released = Signal()
        arrived = Signal()
        code = Cat(receiver.byte, extended)
        with m.If(receiver.valid), m.Switch(receiver.byte):
            with m.Case(_EXTENDED):
                m.d.sync += extended.eq(1)
            with m.Case(_RELEASED):
                m.d.sync += released.eq(1)
            with m.Default():
                m.d.comb += arrived.eq(1)
                m.d.sync += [extended.eq(0), released.eq(0)]

        shifts = Signal(2)
        controls = Signal(2)
        shift, control = shifts.any(), controls.any()
        for held, key in zip(Cat(shifts, controls), _SHIFT_KEYS + _CONTROL_KEYS, strict=True):
            with m.If(arrived & (code == key)):
                m.d.sync += held.eq(~released)

        # A key that comes up is looked up without Shift, which may have gone down since.
        action = Signal(Action)
        value = Signal(8)
        with m.If(arrived), m.Switch(Cat(code, shift & ~released)):
            for index, (bound_action, bound_value) in self._bindings():
                with m.Case(index):
                    m.d.comb += [action.eq(bound_action), value.eq(bound_value)]

        typed = Signal(8)
        typed_code = Signal(len(code))
        with m.If(arrived & released & (code == typed_code)):
            m.d.sync += self.down.eq(0)
        with m.Elif((action == Action.TYPE) & ~released):
            m.d.sync += [self.down.eq(1), typed.eq(value), typed_code.eq(code)]
        m.d.comb += self.key.eq(Mux(self.down, typed, shift * _SHIFT) | control * _CONTROL)

        for wanted, switches, moved in (
            (Action.PUSH, self.stick[:4], value),
            (Action.FIRE, self.stick[4], 1),
            (Action.PRESS, self.console, value),
            (Action.BREAK, self.brk, 1),
        ):
            with m.If(action == wanted):
                m.d.sync += switches.eq(Mux(released, switches & ~moved, switches | moved))
        return m

    def _bindings(self) -> Iterator[tuple[int, tuple[Action, int]]]:
        """By scan code, with Shift in the bit above. A key with no symbol of its own keeps it."""
        for code, plain, shifted in _strokes():
            yield code, self._keys[plain]
            action, value = self._keys[shifted]
            keeps_shift = shifted == plain and action is Action.TYPE
            yield code | _E0 << 1, (action, value | _SHIFT * keeps_shift)
