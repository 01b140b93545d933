"""The playfield: 20 bits, each four clocks wide, drawn twice a line.

Towers, "TIA Hardware Notes": Horizontal Sync Counter.
"""

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

BITS = 20


class Playfield(wiring.Component):
    """A 1 walks along one of two shift registers beside the 20 bits, and selects each in turn.

    A bit is sampled once, as its four clocks begin, so a write never splits one. Nothing clears
    the shift registers, so after RSYNC the playfield goes on into the blank.

    Members:
        h2, rhb, cnt: From the horizontal sync counter.
        pf0, pf1, pf2: The registers; `pf0` is the top half of PF0.
        ref: Draw the right half backwards. It counts only at the centre of the screen.
        pixel: The playfield is on.
    """

    h2: In(1)
    rhb: In(1)
    cnt: In(1)
    pf0: In(4)
    pf1: In(8)
    pf2: In(8)
    ref: In(1)
    pixel: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        forward = Signal(BITS - 1)
        backward = Signal(BITS - 1)
        selected = Signal(BITS)

        with m.If(self.h2):
            rising = Cat(self.rhb | self.cnt & ~self.ref, forward)
            falling = Cat(backward, self.cnt & self.ref)
            m.d.comb += selected.eq((rising | falling) & Cat(self.pf0, self.pf1[::-1], self.pf2))
            m.d.sync += [
                forward.eq(rising[:-1]),
                backward.eq(falling[1:]),
                self.pixel.eq(selected.any()),
            ]

        return m
