"""The 2600 in its test fixture, which cuts the picture into frames as a television would."""

from amaranth import Cat, Const, Module, Signal

from colorclock.hdl import riot
from colorclock.hdl.tia import registers as tia
from colorclock.hdl.vcs import Atari2600
from colorclock.sim.harness.fixture import Fixture, RegisterMap, Taps, named

from .timing import LONGEST_FRAME

_PORTS = named(riot.Register, "SWCHA", "SWACNT", "SWCHB", "SWBCNT")
_REGISTERS = [
    RegisterMap(0x000, 0x10BF, writes=named(tia.Register)),
    RegisterMap(0x000, 0x108F, reads=named(tia.ReadRegister)),
    RegisterMap(0x280, 0x1287, writes=_PORTS, reads=_PORTS),
    RegisterMap(0x280, 0x1285, reads=named(riot.Register, "INTIM", "TIMINT")),
    RegisterMap(0x280, 0x1297, writes=named(riot.Register, "TIM1T", "TIM8T", "TIM64T", "T1024T")),
]


class VcsFixture(Fixture):
    def __init__(self) -> None:
        super().__init__(Atari2600())

    def tap(self, m: Module) -> Taps:
        video = self.machine.video
        was_vsync = Signal()
        m.d.sync += was_vsync.eq(video.vsync)

        # The machine wakes a few clocks before line 0, and RSYNC can end a line at any clock.
        lines_begun = Signal(range(LONGEST_FRAME + 2))
        line = Signal.like(lines_begun)
        unsynced = Signal()
        frame_end = Signal()
        with m.If(video.x == 0):
            m.d.comb += [line.eq(lines_begun), unsynced.eq(lines_begun == LONGEST_FRAME)]
            m.d.sync += lines_begun.eq(lines_begun + 1)
        with m.Else():
            m.d.comb += line.eq(lines_begun - 1)
        m.d.comb += frame_end.eq(was_vsync & ~video.vsync | unsynced)
        with m.If(frame_end):
            m.d.comb += line.eq(0)  # this line is the next frame's first
            m.d.sync += lines_begun.eq(1)

        return Taps(Cat(video.color, video.x), line, frame_end, unsynced, Const(0), _REGISTERS)
