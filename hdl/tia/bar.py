"""The missiles and the ball: bars of 1, 2, 4 or 8 clocks.

Towers, "TIA Hardware Notes": Notes on the Ball/Missile width enclockifier.
"""

from amaranth.hdl import Module, Mux
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .counter import H2
from .motion import ObjectClock
from .position import Position
from .registers import Copies, Width


class Bar(wiring.Component):
    """A position counter whose START is the graphics.

    A bar has no counter for its width. It is a part of START's count, or that and the next, so a
    reset while it is being drawn stretches it or cuts it short.

    Args:
        start_on_reset: See `Position`.

    Members:
        clock, reset, copies: For the position counter.
        width: From NUSIZn or CTRLPF.
        enable: ENAMn or ENABL.
        pixel: The bar is on.
    """

    clock: In(ObjectClock)
    reset: In(1)
    copies: In(Copies)
    width: In(Width)
    enable: In(1)
    pixel: Out(1)

    def __init__(self, *, start_on_reset: bool = False) -> None:
        self.position = Position(start_on_reset=start_on_reset)
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.position = position = self.position
        m.d.comb += [
            position.clock.eq(self.clock),
            position.reset.eq(self.reset),
            position.copies.eq(self.copies),
        ]

        # An extra clock has acted by the time that the pixel is latched: see `ObjectClock`.
        start = Mux(self.clock.extra, position.next_start, position.start)
        phase = (position.phase + self.clock.extra)[:2]

        with m.If(self.enable), m.Switch(self.width):
            with m.Case(Width.ONE):
                m.d.comb += self.pixel.eq(start[0] & (phase == H2))
            with m.Case(Width.TWO):
                m.d.comb += self.pixel.eq(start[0] & (phase >= H2))
            with m.Case(Width.FOUR):
                m.d.comb += self.pixel.eq(start[0])
            with m.Case(Width.EIGHT):
                m.d.comb += self.pixel.eq(start.any())

        return m
