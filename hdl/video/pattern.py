"""The test pattern. It needs only the raster."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .modes import Mode
from .raster import Rgb

_BARS = 8


class ColorBars(wiring.Component):
    """White, yellow, cyan, green, magenta, red, blue and black, above grey ramps, in a white frame.

    The bars show that each colour has its own lane, the ramps that each of its bits arrives, and
    the frame that the monitor crops nothing.

    Members:
        x, y: From `Raster`.
        rgb: One clock later, as its `timing` is.
    """

    x: In(10)
    y: In(10)
    rgb: Out(Rgb)

    def __init__(self, mode: Mode) -> None:
        self._mode = mode
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        h, v, x, y = self._mode.h, self._mode.v, self.x, self.y
        right, bottom = h.start + h.active - 1, v.start + v.active - 1

        bar = Signal(range(_BARS))
        for number in range(_BARS):
            with m.If(x == h.start - 1 + number * h.active // _BARS):
                m.d.sync += bar.eq(number)

        with m.If((x < h.start) | (x > right) | (y < v.start) | (y > bottom)):
            m.d.sync += self.rgb.eq(0)
        with m.Elif((x == h.start) | (x == right) | (y == v.start) | (y == bottom)):
            m.d.sync += self.rgb.eq(-1)
        with m.Elif(y < v.start + v.active * 3 // 4):
            no_blue, no_red, no_green = bar
            m.d.sync += self.rgb.eq(~Cat(off.replicate(8) for off in (no_red, no_green, no_blue)))
        with m.Else():
            m.d.sync += self.rgb.eq((x - h.start)[:8].replicate(3))
        return m
