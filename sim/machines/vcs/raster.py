"""A frame of the 2600, rebuilt from what the television got."""

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.harness import television
from colorclock.sim.harness.raster import Raster
from colorclock.sim.harness.television import CLOCKS_PER_LINE

from .timing import HBLANK_CLOCKS

_FIRST_ON_SCREEN = {"ntsc": 18, "pal": 21}


class VcsRaster(Raster):
    """VSYNC can end anywhere in a line. That line, whole, is the first row of the next frame."""

    columns_per_clock = 1
    first_line, first_clock = 0, HBLANK_CLOCKS
    colors = television.Colors(
        # The TIA has three luminance bits, on a ladder whose steps shrink toward white.
        luma=tuple((level // 2 / 7) ** 0.78 * 0.93 for level in range(16)),
        ntsc=(None, *(168 - 26.2 * step for step in range(15))),
        pal=(None, None, 155, 200, 130, 235, 100, 270, 65, 305, 35, 328, 10, 350, None, None),
    )

    def __init__(
        self,
        number: int,
        cycle: int,
        samples: NDArray[np.uint32],
        tv: television.Standard,
        previous: "VcsRaster | None",
    ) -> None:
        head = previous.tail if previous else samples[:0]
        beam = np.concatenate([head, samples], dtype="<u2", casting="unsafe")
        self._color = beam.view(np.uint8)[0::2]
        self._line_starts = np.flatnonzero(beam <= 0xFF)  # The high byte is the beam's x.
        self.tail: NDArray[np.uint32] = beam[self._line_starts[-1] :].astype(np.uint32)
        super().__init__(number, cycle, len(self._line_starts) - 1, samples, tv)

    def _decode(self) -> NDArray[np.uint8]:
        starts = self._line_starts[:, None]
        clocks = starts[:-1] + np.arange(HBLANK_CLOCKS, CLOCKS_PER_LINE)
        drawn = clocks < starts[1:]  # RSYNC leaves the rest of its line black
        return np.where(drawn, self._color.take(clocks, mode="clip"), 0).astype(np.uint8)

    def clock_of(self, column: int, row: int) -> int | None:
        clock = int(self._line_starts[row]) + HBLANK_CLOCKS + column
        return clock - len(self._color) if clock < self._line_starts[row + 1] else None

    @property
    def visible_rows(self) -> slice:
        """A long frame gets a taller picture, as a television's vertical hold would allow."""
        first = _FIRST_ON_SCREEN[self.tv.timing]
        return slice(first, max(first + self.tv.visible_lines, self.lines - 4))
