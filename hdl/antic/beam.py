"""Where the beam is, and WSYNC. Altirra Hardware Reference Manual, 4.2, 4.9 and 4.10."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

CYCLES_PER_LINE = 114
LAST_CYCLE = CYCLES_PER_LINE - 1
NTSC_LINES, PAL_LINES = 262, 312
NTSC_VSYNC, PAL_VSYNC = 251, 275
VSYNC_LINES = 3
FIRST_LINE, VBLANK_LINE = 8, 248

_COUNT_CYCLE = 110  # the line counter increments as this cycle ends
_RELEASE_CYCLE = 103  # and the WSYNC latch is cleared, whatever is written


class Beam(wiring.Component):
    """The horizontal and vertical counters.

    Members:
        wsync: The CPU writes WSYNC in this cycle.
        cycle: 0 to 113. Cycle 0 is the missiles' DMA slot.
        count: The vertical counter. It runs ahead of the line, for cycle 111, and takes one more
            cycle to wrap, so it is 262 or 312 for one cycle a frame.
        vblank, vsync: Change for cycle 112, ahead of the line that they describe.
        rdy: Low from the second cycle after a write to WSYNC, and high again in cycle 105.
    """

    phi2: Signal
    pal: Signal
    wsync: Signal
    cycle: Signal
    count: Signal
    vblank: Signal
    vsync: Signal
    rdy: Signal

    def __init__(self, lead_in: int) -> None:
        cycle = -lead_in % CYCLES_PER_LINE
        # All ones rolls over to line 0 on either television standard.
        count = 0x1FF if 0 < cycle <= _COUNT_CYCLE else 0
        super().__init__(
            {
                "phi2": In(1),
                "pal": In(1),
                "wsync": In(1),
                "cycle": Out(7, init=cycle),
                "count": Out(9, init=count),
                "vblank": Out(1, init=1),
                "vsync": Out(1),
                "rdy": Out(1, init=1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cycle, count = self.cycle, self.count
        waiting = Signal()

        with m.If(self.phi2):
            m.d.sync += [cycle.eq(cycle + 1), self.rdy.eq(~waiting)]
            with m.If(self.wsync):
                m.d.sync += waiting.eq(1)

            with m.Switch(cycle):
                with m.Case(_RELEASE_CYCLE):
                    m.d.sync += waiting.eq(0)
                with m.Case(_COUNT_CYCLE):
                    m.d.sync += count.eq(count + 1)
                with m.Case(_COUNT_CYCLE + 1):
                    with m.If(count == Mux(self.pal, PAL_LINES, NTSC_LINES)):
                        m.d.sync += count.eq(0)
                    with m.If(count == FIRST_LINE):
                        m.d.sync += self.vblank.eq(0)
                    with m.If(count == VBLANK_LINE):
                        m.d.sync += self.vblank.eq(1)
                    with m.If(count == Mux(self.pal, PAL_VSYNC, NTSC_VSYNC)):
                        m.d.sync += self.vsync.eq(1)
                    with m.If(
                        count == Mux(self.pal, PAL_VSYNC + VSYNC_LINES, NTSC_VSYNC + VSYNC_LINES)
                    ):
                        m.d.sync += self.vsync.eq(0)
                with m.Case(LAST_CYCLE):
                    m.d.sync += cycle.eq(0)
        return m
