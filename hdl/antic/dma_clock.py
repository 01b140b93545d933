"""The ring that times the playfield's fetches. Altirra Hardware Reference Manual, 4.11 and 4.12."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .modes import Instruction, decode, draws
from .registers import Width

# The cycles of the first character name, and of the first that is not fetched, without scrolling.
_START = {Width.NARROW: 26, Width.NORMAL: 18, Width.WIDE: 10}
_STOP = {Width.NARROW: 90, Width.NORMAL: 98, Width.WIDE: 106}

# A pulse reaches these stages of the ring in the cycles when its byte is fetched or drawn.
NAME, BITMAP, GLYPH, LOAD = 0, 2, 3, 4


class DmaClock(wiring.Component):
    """An eight-stage shift register, closed into a ring of 2, 4 or 8 by the mode.

    The playfield's start puts one pulse in, and its stop takes out whichever is passing. If HSCROL
    moves the stop in between, the pulse is missed and runs on into the next scan line. So does one
    that is still in the later stages when a slower mode lengthens the ring.

    Members:
        clear: Empties the ring, as a blank or a jump does.
        ring: The stages, in this cycle.
        next: The stages in the next cycle.
    """

    phi2: In(1)
    cycle: In(7)
    clear: In(1)
    ir: In(Instruction)
    width: In(Width)
    hscrol: In(4)

    ring: Out(8)
    next: Out(8)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        ir, ring = self.ir, self.ring

        # A scrolled line fetches the next width up, a cycle later for each two colour clocks.
        fetch_width = Signal(Width)
        position = Signal(7)
        m.d.comb += [fetch_width.eq(self.width), position.eq(self.cycle)]
        with m.If(ir.hscroll):
            m.d.comb += position.eq(self.cycle - self.hscrol[1:])
            with m.If(self.width == Width.NARROW):
                m.d.comb += fetch_width.eq(Width.NORMAL)
            with m.Elif(self.width == Width.NORMAL):
                m.d.comb += fetch_width.eq(Width.WIDE)

        start = Signal()
        stop = Signal()
        with m.Switch(position):
            for width, cycle in _START.items():
                with m.Case(cycle - 1):
                    m.d.comb += start.eq(fetch_width == width)
            for width, cycle in _STOP.items():
                with m.Case(cycle - 1):
                    m.d.comb += stop.eq(1 if width is Width.WIDE else fetch_width == width)

        with m.If(draws(ir) & ~self.clear):
            fast = decode(ir, lambda mode: mode.cycles == 2)
            medium = decode(ir, lambda mode: mode.cycles == 4)
            around = Mux(fast, ring[1], Mux(medium, ring[3], ring[7]))
            m.d.comb += self.next.eq(Cat((around | start) & ~stop, ring))

        with m.If(self.phi2):
            m.d.sync += ring.eq(self.next)
        return m
