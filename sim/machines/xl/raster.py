"""A frame of the 800XL, rebuilt from what the television got."""

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.harness.raster import Raster
from colorclock.sim.harness.television import CLOCKS_PER_LINE, Colors, Standard

from . import screen

_LINES, _CLOCKS = slice(8, 248), slice(32, 224)
ROWS, COLUMNS = _LINES.stop - _LINES.start, 2 * (_CLOCKS.stop - _CLOCKS.start)
FIRST_CLOCK = _CLOCKS.start

_PAL_STEPS = (0, 1, 2, 3, 4, 5, 7, 8, 9, 10, 12, 13, 14, 15, 16)


class XlRaster(Raster):
    """`characters` is the fixture's log of those that ANTIC drew."""

    columns_per_clock = 2
    first_line, first_clock = _LINES.start, _CLOCKS.start
    colors = Colors(
        luma=tuple((level / 15) ** 0.9 for level in range(16)),
        ntsc=(None, *(163 - 25.7 * step for step in range(15))),
        pal=(None, *(135 - 22.5 * step for step in _PAL_STEPS)),
    )

    def __init__(
        self,
        number: int,
        cycle: int,
        samples: NDArray[np.uint32],
        tv: Standard,
        characters: NDArray,
    ) -> None:
        super().__init__(number, cycle, tv.lines, samples, tv)
        self._characters = characters

    @property
    def text(self) -> str:
        return screen.text(self._characters)

    def clock_of(self, column: int, row: int) -> int:
        return (_LINES.start + row - self.lines) * CLOCKS_PER_LINE + _CLOCKS.start + column // 2

    def _decode(self) -> NDArray[np.uint8]:
        # Counted from the end: the first frame begins at power-on, a few clocks off line 0.
        from_first_line = self.samples[-(self.lines - _LINES.start) * CLOCKS_PER_LINE :]
        lines = from_first_line.reshape(-1, CLOCKS_PER_LINE)[:ROWS]
        return lines[:, _CLOCKS].astype("<u2").view(np.uint8)
