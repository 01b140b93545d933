"""The monitor's beam. It runs by itself, so nothing that a program does can disturb it."""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from .modes import Mode


class Timing(data.Struct):
    """Where the beam is. `de` is high in the picture, and `active_line` all through its lines."""

    de: 1
    hsync_n: 1
    vsync_n: 1
    active_line: 1


class Rgb(data.Struct):
    red: 8
    green: 8
    blue: 8


class Raster(wiring.Component):
    """
    Args:
        first_y: The line at which it starts.

    Members:
        run: It waits while this is low.
        x, y: Counted from the leading edges of the syncs.
        timing: One clock behind `x` and `y`.
    """

    run: Signal
    x: Signal
    y: Signal
    timing: Timing

    def __init__(self, mode: Mode, first_y: int) -> None:
        self._mode = mode
        super().__init__(
            {
                "run": In(1),
                "x": Out(range(mode.h.total)),
                "y": Out(range(mode.v.total), init=first_y),
                "timing": Out(Timing),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        h, v, x, y = self._mode.h, self._mode.v, self.x, self.y

        with m.If(x == h.total - 1):
            m.d.sync += [x.eq(0), y.eq(Mux(y == v.total - 1, 0, y + 1))]
        with m.Elif(self.run):
            m.d.sync += x.eq(x + 1)

        with m.Switch(x):
            with m.Case(0):
                m.d.sync += [
                    self.timing.hsync_n.eq(0),
                    self.timing.vsync_n.eq(y >= v.sync),
                    self.timing.active_line.eq((y >= v.start) & (y < v.start + v.active)),
                ]
            with m.Case(h.sync):
                m.d.sync += self.timing.hsync_n.eq(1)
            with m.Case(h.start):
                m.d.sync += self.timing.de.eq(self.timing.active_line)
            with m.Case(h.start + h.active):
                m.d.sync += self.timing.de.eq(0)
        return m
