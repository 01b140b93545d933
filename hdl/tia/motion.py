"""HMOVE, which moves objects left by giving their counters extra clocks.

Towers, "TIA Hardware Notes": Playing with the HMOVE registers.
"""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out


class ObjectClock(data.Struct):
    """An object's clock. On the die it is one wire, the OR of two pulses.

    MOTCK rises at the end of a colour clock, and HMOVE's extra clock in the middle of one. In the
    blank there is no MOTCK, so an extra clock moves the object. In the picture it runs into the
    next MOTCK, and the two count as one that comes half a clock early. That moves nothing, but the
    pixel latch misses one of the object's states and sees the next twice. This is why the stars of
    Cosmic Ark are of two sizes, with gaps.
    """

    motck: 1
    extra: 1

    def flip_flop(self, m: Module, q: Signal, d: Value) -> Value:
        """Clock `d` into `q`. Returns `q` as the pixel latch sees it, at the end of this clock."""
        with m.If(self.motck | self.extra):
            m.d.sync += q.eq(d)
        return Mux(self.extra, d, q)


class Motion(wiring.Component):
    """A counter, and for each object a comparator and a "more motion required" latch.

    HMOVE sets the five latches and sends the counter once round. An object gets an extra clock on
    each Hφ1 until the counter equals its HMxx + 8: none for -8, 15 for +7. The longer blank takes
    8 back. If HMxx is changed so that the two never meet, the latch stays set, and the object goes
    on moving on every line.

    Members:
        hmove: HMOVE is being written.
        h1, h2: From the horizontal sync counter.
        hm: HMP0, HMP1, HMM0, HMM1 and HMBL.
        sec: High for the count before the latches are set.
        extra: The objects, in that order, that get an extra clock.
    """

    hmove: In(1)
    h1: In(1)
    h2: In(1)
    hm: In(data.ArrayLayout(4, 5))
    sec: Out(1)
    extra: Out(5)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        requested = Signal()
        count = Signal(4)
        more = Signal(5)

        with m.If(self.hmove):
            m.d.sync += requested.eq(1)
        with m.If(self.h2):
            m.d.sync += self.sec.eq(requested & ~self.sec)
            with m.If(self.sec):
                m.d.sync += requested.eq(0)
            with m.If(self.sec | (count != 0)):
                m.d.sync += count.eq(count + 1)
            with m.If(self.sec | more.any()):
                differs = Cat(hm ^ 0b1000 != count for hm in self.hm)
                m.d.sync += more.eq((more | self.sec.replicate(5)) & differs)

        m.d.comb += self.extra.eq(Mux(self.h1, more, 0))
        return m
