"""Where on the line a movable object is: its position counter, and the decodes that start it.

Towers, "TIA Hardware Notes": Player 0 and Player 1 Horizontal Position Counters.
"""

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .counter import COUNT, H1, PolynomialCounter
from .motion import ObjectClock
from .registers import Copies

PERIOD = 40
MAIN = COUNT[PERIOD - 1]
COPIES = {
    COUNT[3]: (Copies.TWO_CLOSE, Copies.THREE_CLOSE),
    COUNT[7]: (Copies.TWO_MEDIUM, Copies.THREE_CLOSE, Copies.THREE_MEDIUM),
    COUNT[15]: (Copies.TWO_WIDE, Copies.THREE_MEDIUM),
}


class Position(wiring.Component):
    """A counter that wraps after 160 clocks, which is as many as it gets in a line.

    An object has no coordinate. It appears at the same place on each line because its counter
    comes round at the same time, and it is moved by a reset or by extra clocks.

    Args:
        start_on_reset: A reset gives a START, as the ball's does.

    Members:
        clock: The object's clock.
        reset: Holds the two-phase clock in Hφ1.
        copies: Which decodes count, from NUSIZ. It is heeded during Hφ1.
        phase: Of the two-phase clock.
        start: START, for the count after a decode; and above it, for the count after that.
        next_start: What the next edge makes of `start`.
        is_copy: The last START was not the main one.
    """

    clock: In(ObjectClock)
    reset: In(1)
    copies: In(Copies)
    phase: Out(2)
    start: Out(2)
    next_start: Out(2)
    is_copy: Out(1)

    def __init__(self, *, start_on_reset: bool = False) -> None:
        self._start_on_reset = start_on_reset
        self.counter = PolynomialCounter(PERIOD, start=-1)
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.counter = counter = self.counter
        copy_decoded = Signal()

        m.d.comb += [
            # A reset races with the MOTCK on whose edge it begins, and here it wins.
            counter.clock.eq(self.clock.extra | self.clock.motck & ~self.reset),
            counter.reset.eq(self.reset),
            self.phase.eq(counter.phase),
            self.next_start.eq(self.start),
        ]

        with m.If(counter.phase == H1), m.Switch(counter.count):
            for count, settings in COPIES.items():
                with m.Case(count):
                    m.d.sync += copy_decoded.eq(self.copies.as_value().matches(*settings))
            with m.Default():
                m.d.sync += copy_decoded.eq(0)

        with m.If(counter.h2):
            main = counter.wrap if self._start_on_reset else counter.count == MAIN
            m.d.comb += self.next_start.eq(Cat(main | copy_decoded, self.start[0]))
            m.d.sync += [
                self.start.eq(self.next_start),
                self.is_copy.eq((self.is_copy | copy_decoded) & ~counter.wrap),
            ]

        return m
