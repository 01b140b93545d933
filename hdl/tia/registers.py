"""The TIA's register map, and the latches behind it.

"Stella Programmer's Guide": TIA Write Address Summary, TIA Read Address Summary.
"""

from typing import Self

from amaranth.hdl import Cat, Module, ShapeLike, Signal, Value
from amaranth.lib import data, enum


class Copies(enum.Enum, shape=3):
    """The number and size of a player. Its missile has the same copies, but is not stretched."""

    ONE = 0
    TWO_CLOSE = 1
    TWO_MEDIUM = 2
    THREE_CLOSE = 3
    TWO_WIDE = 4
    DOUBLE = 5
    THREE_MEDIUM = 6
    QUAD = 7


class Width(enum.Enum, shape=2):
    """Of a missile or the ball, in clocks."""

    ONE = 0
    TWO = 1
    FOUR = 2
    EIGHT = 3


class Gate(enum.Enum, shape=2):
    """Which of a sound channel's ticks reach its pulse counter."""

    CHAINED = 0  # all; the noise counter is fed from the pulse counter, for nine bits in a ring
    ALL = 1
    DIV31 = 2  # two in 31, which are 13 and 18 apart
    POLY5 = 3  # those on which the noise counter puts out a 1


class Source(enum.Enum, shape=2):
    """What the pulse counter shifts in."""

    POLY4 = 0
    DIV2 = 1
    NOISE = 2
    DIV6 = 3


def _fields(size: int, **fields: tuple[ShapeLike, int]) -> data.Layout:
    """A layout from each field's shape and lowest bit."""
    return data.FlexibleLayout(size, {name: data.Field(*field) for name, field in fields.items()})


Vblank = _fields(8, dump=(1, 7), latch=(1, 6), blank=(1, 1))
Nusiz = _fields(6, width=(Width, 4), copies=(Copies, 0))
Ctrlpf = _fields(6, width=(Width, 4), pfp=(1, 2), score=(1, 1), ref=(1, 0))
Audc = _fields(4, source=(Source, 2), gate=(Gate, 0))

STROBE = "........"


class Register(enum.IntEnum):
    """Write addresses, with the data bits that each latches.

    With a shape, a register keeps its bits in place. Without, they are moved down to bit 0.
    """

    # fmt: off
    #               76543210
    VSYNC  = 0x00, "......1."          # vertical sync
    VBLANK = 0x01, "11....1.", Vblank  # ground the paddles, latch the triggers, blank the picture
    WSYNC  = 0x02, STROBE              # stop the CPU until the line ends
    RSYNC  = 0x03, STROBE              # end the line
    NUSIZ0 = 0x04, "..11.111", Nusiz   # the missile's width; number and size
    NUSIZ1 = 0x05, "..11.111", Nusiz
    COLUP0 = 0x06, "1111111.", 8       # hue and luminance
    COLUP1 = 0x07, "1111111.", 8
    COLUPF = 0x08, "1111111.", 8
    COLUBK = 0x09, "1111111.", 8
    CTRLPF = 0x0A, "..11.111", Ctrlpf  # the ball's width; playfield in front, score, reflect
    REFP0  = 0x0B, "....1..."          # reflect the player
    REFP1  = 0x0C, "....1..."
    PF0    = 0x0D, "1111....", 8       # the playfield, from bit 4
    PF1    = 0x0E, "11111111"          # then from bit 7
    PF2    = 0x0F, "11111111"          # then from bit 0
    RESP0  = 0x10, STROBE              # reset the object's position counter
    RESP1  = 0x11, STROBE
    RESM0  = 0x12, STROBE
    RESM1  = 0x13, STROBE
    RESBL  = 0x14, STROBE
    AUDC0  = 0x15, "....1111", Audc    # the kind of sound
    AUDC1  = 0x16, "....1111", Audc
    AUDF0  = 0x17, "...11111"          # its divisor, less 1
    AUDF1  = 0x18, "...11111"
    AUDV0  = 0x19, "....1111"          # its volume
    AUDV1  = 0x1A, "....1111"
    GRP0   = 0x1B, "11111111"          # the player's graphics; also makes GRP1 old
    GRP1   = 0x1C, "11111111"          # also makes GRP0 and ENABL old
    ENAM0  = 0x1D, "......1."          # enable the missile
    ENAM1  = 0x1E, "......1."
    ENABL  = 0x1F, "......1."          # or the ball
    HMP0   = 0x20, "1111...."          # pixels to move left, from -8 to 7
    HMP1   = 0x21, "1111...."
    HMM0   = 0x22, "1111...."
    HMM1   = 0x23, "1111...."
    HMBL   = 0x24, "1111...."
    VDELP0 = 0x25, ".......1"          # vertical delay: draw the old graphics
    VDELP1 = 0x26, ".......1"
    VDELBL = 0x27, ".......1"
    RESMP0 = 0x28, "......1."          # hide the missile, and reset it as its player is drawn
    RESMP1 = 0x29, "......1."
    HMOVE  = 0x2A, STROBE              # move the objects
    HMCLR  = 0x2B, STROBE              # clear the five HMxx
    CXCLR  = 0x2C, STROBE              # clear the collision latches
    # fmt: on

    bits: list[int]
    layout: ShapeLike | None

    def __new__(cls, address: int, bits: str = STROBE, layout: ShapeLike | None = None) -> Self:
        member = int.__new__(cls, address)
        member._value_ = address
        member.bits = [n for n, bit in enumerate(reversed(bits)) if bit == "1"]
        member.layout = layout
        return member


class ReadRegister(enum.IntEnum):
    """Read addresses, with what each puts on bits 7 and 6. The other bits are not driven."""

    # fmt: off
    #              bit 7    bit 6
    CXM0P  = 0x0, "m0_p1", "m0_p0"  # these two objects have collided
    CXM1P  = 0x1, "m1_p0", "m1_p1"
    CXP0FB = 0x2, "p0_pf", "p0_bl"
    CXP1FB = 0x3, "p1_pf", "p1_bl"
    CXM0FB = 0x4, "m0_pf", "m0_bl"
    CXM1FB = 0x5, "m1_pf", "m1_bl"
    CXBLPF = 0x6, "bl_pf"
    CXPPMM = 0x7, "p0_p1", "m0_m1"
    INPT0  = 0x8, "i0"              # the paddle's capacitor has charged
    INPT1  = 0x9, "i1"
    INPT2  = 0xA, "i2"
    INPT3  = 0xB, "i3"
    INPT4  = 0xC, "i4"              # the trigger is not pressed
    INPT5  = 0xD, "i5"
    # fmt: on

    sources: tuple[str, ...]

    def __new__(cls, address: int, *sources: str) -> Self:
        member = int.__new__(cls, address)
        member._value_ = address
        member.sources = sources
        return member


MOTION = (Register.HMP0, Register.HMP1, Register.HMM0, Register.HMM1, Register.HMBL)
_OLD_AFTER = {
    Register.GRP0: Register.GRP1,
    Register.GRP1: Register.GRP0,
    Register.ENABL: Register.GRP1,
}


class Registers:
    """Each `Register` as a signal of the chip's own module, such as `tia.grp0` or `tia.hmove`.

    A latch changes on the edge that ends the write. A strobe is high in the clock before it.

    Attributes:
        old: The copies of GRP0, GRP1 and ENABL that vertical delay draws.
    """

    def __init__(self) -> None:
        self._signals = {register: _signal(register) for register in Register}
        self.old = {new: _signal(new, suffix="_old") for new in _OLD_AFTER}

    def __getitem__(self, register: Register) -> Value:
        return self._signals[register]

    def decode(self, m: Module, write: Value, addr: Value, d: Value) -> None:
        """Add the address decoder to `m`. `write` is high in the last clock of a write."""
        with m.If(write), m.Switch(addr):
            for register, signal in self._signals.items():
                with m.Case(register):
                    if not register.bits:
                        m.d.comb += signal.eq(1)
                    elif register.layout is None:
                        m.d.sync += signal.eq(d[register.bits[0] :])
                    else:
                        m.d.sync += signal.eq(d & sum(1 << n for n in register.bits))
                    for new, old in self.old.items():
                        if _OLD_AFTER[new] is register:
                            m.d.sync += old.eq(self[new])
        with m.If(self[Register.HMCLR]):
            m.d.sync += Cat(self[register] for register in MOTION).eq(0)


def _signal(register: Register, suffix: str = "") -> Value:
    shape = register.layout or len(register.bits) or 1
    init = 0b1000 if register in MOTION else None  # the HMxx that asks for no extra clocks
    return Value.cast(Signal(shape, name=register.name.lower() + suffix, init=init))
