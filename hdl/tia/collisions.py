"""The collision latches: one for each of the 15 pairs of objects.

"Stella Programmer's Guide": Collisions.
"""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from .color import Objects
from .registers import ReadRegister

PAIRS = [pair for read in ReadRegister if read < ReadRegister.INPT0 for pair in read.sources]


class Collisions(wiring.Component):
    """Only VBLANK stops objects from colliding.

    In the horizontal blank, an object waits with the pixel that it will draw next, or is moved
    through its pixels by HMOVE, and collides unseen.

    Members:
        on: The objects on this clock's pixel.
        vblank: Bit 1 of VBLANK.
        clear: Clears the latches, this clock's hits included.
        collided: The latches, with this clock's hits.
    """

    on: In(Objects)
    vblank: In(1)
    clear: In(1)
    collided: Out(data.StructLayout(dict.fromkeys(PAIRS, 1)))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        latches = Signal(len(PAIRS))
        hits = Cat(self.on[a] & self.on[b] for a, b in (pair.split("_") for pair in PAIRS))

        m.d.comb += self.collided.eq(latches)
        with m.If(self.on.as_value().any() & ~self.vblank):
            m.d.comb += self.collided.eq(latches | hits)
        m.d.sync += latches.eq(Mux(self.clear, 0, self.collided))
        return m
