"""The counter that times the line and places each of the five movable objects.

Towers, "TIA Hardware Notes": Polynomial Counters.
"""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

# The four states of the two-phase clock are Hφ1, a gap, Hφ2 and a gap.
H1 = 0
H2 = 2


def _sequence() -> tuple[int, ...]:
    states = [0]
    while len(states) < 63:
        state = states[-1]
        states.append(state >> 1 | (~(state ^ state >> 1) & 1) << 5)
    return tuple(states)


COUNT = _sequence()
"""What the shift register holds at each count: 000000, 100000, 110000, ..."""


class PolynomialCounter(wiring.Component):
    """A six-bit shift register with feedback, behind a two-phase clock that divides by four.

    Each stage, and each decode, takes its input in Hφ1 and passes it on as Hφ2 begins. A reset
    sends the two-phase clock back to Hφ1 at once, but clears the shift register only at the next
    Hφ2. So whatever was being decoded is delayed, and not lost.

    Args:
        period: Counts before it wraps.
        start: At power-on, the clocks since count 0 began.

    Members:
        clock: Advance the two-phase clock.
        reset: Put it in Hφ1.
        phase: Its state.
        h2: Hφ2 begins with the next edge. The count changes then, and its decodes act.
        count: The shift register; compare it with `COUNT[n]`.
        wrap: The next count is 0.
    """

    def __init__(self, period: int, start: int) -> None:
        self._last = COUNT[period - 1]
        count, clocks = divmod(start % (4 * period), 4)
        super().__init__(
            {
                "clock": In(1),
                "reset": In(1),
                "phase": Out(2, init=(H2 + clocks) % 4),
                "h2": Out(1),
                "count": Out(6, init=COUNT[count]),
                "wrap": Out(1),
            }
        )

    clock: Signal
    reset: Signal
    phase: Signal
    h2: Signal
    count: Signal
    wrap: Signal

    def elaborate(self, platform: object) -> Module:
        m = Module()
        was_reset = Signal()
        count = self.count

        m.d.comb += [
            self.h2.eq(self.clock & (self.phase == H2 - 1)),
            self.wrap.eq(was_reset | (count == self._last)),
        ]
        with m.If(self.clock):
            m.d.sync += self.phase.eq(self.phase + 1)
        with m.If(self.h2):
            shifted = Cat(count[1:], count[0] == count[1])
            m.d.sync += [count.eq(Mux(self.wrap, 0, shifted)), was_reset.eq(0)]
        with m.If(self.reset):
            m.d.sync += [self.phase.eq(H1), was_reset.eq(1)]

        return m
