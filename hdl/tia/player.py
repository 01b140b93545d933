"""A player: eight bits of graphics, scanned out from where its position counter says.

Towers, "TIA Hardware Notes": Player 0 and Player 1 Graphics Scan Counters.
"""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .counter import H1, H2
from .motion import ObjectClock
from .position import Position
from .registers import Copies

FIRST_BIT = 7


class Player(wiring.Component):
    """A position counter, and a scan counter that picks one bit of the graphics after another.

    The scan counter steps on every clock, or for a stretched player on the clock after Hφ2, or
    after both Hφ1 and Hφ2. START waits for such a step, so a stretched player begins a clock
    further right, and a reset re-times one that is being drawn. Nothing clears the scan counter:
    it stops when it has come round.

    Members:
        clock, reset: For the position counter.
        copies: From NUSIZn.
        graphics: GRPn, old or new as VDELPn chooses.
        reflect: REFPn.
        pixel: The player is on.
        center: The main copy is leaving its second bit. RESMPn resets the missile with this.
    """

    clock: In(ObjectClock)
    reset: In(1)
    copies: In(Copies)
    graphics: In(8)
    reflect: In(1)
    pixel: Out(1)
    center: Out(1)

    def __init__(self) -> None:
        self.position = Position()
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.position = position = self.position
        step = Signal(init=1)
        drawing = Signal()
        scan = Signal(3, init=FIRST_BIT)

        double, quad = self.copies == Copies.DOUBLE, self.copies == Copies.QUAD
        phase, start = position.phase, position.start[0]
        flip_flop = self.clock.flip_flop
        flip_flop(m, step, ~(double | quad) | (phase == H2) | double & (phase == H1))
        on = flip_flop(m, drawing, Mux(step, start | drawing & (scan != 0), drawing))
        bit = flip_flop(m, scan, (scan - (step & drawing))[:3])

        m.d.comb += [
            position.clock.eq(self.clock),
            position.reset.eq(self.reset),
            position.copies.eq(self.copies),
            self.pixel.eq(on & self.graphics.bit_select(Mux(self.reflect, ~bit, bit), 1)),
            self.center.eq(step & (scan == FIRST_BIT - 1) & ~position.is_copy),
        ]
        return m
