"""Priority: which object wins a pixel, and which register colours it.

"Stella Programmer's Guide": Object Priorities.
"""

from amaranth.hdl import Module, Signal
from amaranth.lib import data, enum, wiring
from amaranth.lib.wiring import In, Out


class Objects(data.Struct):
    """Which of the six objects are on."""

    p0: 1
    p1: 1
    m0: 1
    m1: 1
    bl: 1
    pf: 1


class Layer(enum.Enum, shape=4):
    """What a pixel shows."""

    HBLANK = 0
    VBLANK = 1
    BACKGROUND = 2
    PLAYFIELD = 3
    BALL = 4
    MISSILE1 = 5
    PLAYER1 = 6
    MISSILE0 = 7
    PLAYER0 = 8


class ColorRegister(enum.Enum, shape=3):
    """Where a pixel's colour comes from."""

    NONE = 0
    COLUBK = 1
    COLUPF = 2
    COLUP1 = 3
    COLUP0 = 4


class Priority(wiring.Component):
    """The pixel latch, which all graphics pass through, and the priority encoder behind it.

    The latch is why a write to an object's registers or to VBLANK shows one clock later than a
    write to a colour register or to the priority bits.

    Members:
        objects, hblank, vblank: The next clock's pixel.
        cntd: It is one of the first four of the right half.
        score, pfp: From CTRLPF.
        on, winner, color_register: This clock's pixel.
    """

    objects: In(Objects)
    hblank: In(1)
    vblank: In(1)
    cntd: In(1)
    score: In(1)
    pfp: In(1)
    on: Out(Objects)
    winner: Out(Layer)
    color_register: Out(ColorRegister)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        on = self.on
        in_hblank = Signal(init=1)
        in_vblank = Signal()
        right = Signal()
        m.d.sync += [
            on.eq(self.objects),
            in_hblank.eq(self.hblank),
            in_vblank.eq(self.vblank),
            # Either blank clears this, so VBLANK can make the right half take the left's colour.
            right.eq((right | self.cntd) & ~self.hblank & ~self.vblank),
        ]

        # In score mode each half of the playfield has a player's colour, and its priority too.
        score = on.pf & self.score
        front_to_back = [
            (in_hblank,            Layer.HBLANK,     ColorRegister.NONE),
            (in_vblank,            Layer.VBLANK,     ColorRegister.NONE),
            (~on.as_value().any(), Layer.BACKGROUND, ColorRegister.COLUBK),
            (on.pf & self.pfp,     Layer.PLAYFIELD,  ColorRegister.COLUPF),
            (on.bl & self.pfp,     Layer.BALL,       ColorRegister.COLUPF),
            (on.p0,                Layer.PLAYER0,    ColorRegister.COLUP0),
            (on.m0,                Layer.MISSILE0,   ColorRegister.COLUP0),
            (score & ~right,       Layer.PLAYFIELD,  ColorRegister.COLUP0),
            (on.p1,                Layer.PLAYER1,    ColorRegister.COLUP1),
            (on.m1,                Layer.MISSILE1,   ColorRegister.COLUP1),
            (score,                Layer.PLAYFIELD,  ColorRegister.COLUP1),
            (on.pf,                Layer.PLAYFIELD,  ColorRegister.COLUPF),
            (on.bl,                Layer.BALL,       ColorRegister.COLUPF),
        ]  # fmt: skip
        for rank, (present, layer, register) in enumerate(front_to_back):
            with m.Elif(present) if rank else m.If(present):
                m.d.comb += [self.winner.eq(layer), self.color_register.eq(register)]

        return m
