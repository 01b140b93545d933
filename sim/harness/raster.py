"""One frame as the television and the speaker got it: a sample for each colour clock."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from . import sample, television


class Raster(ABC):
    """A finished frame. Its pixels and sound are worked out when they are first asked for.

    Attributes:
        number: From 1.
        cycle: The CPU cycle at its end.
        lines: Its length.
        first_line, first_clock: Where the beam is in row 0 and column 0 of `pixels`.
    """

    columns_per_clock: ClassVar[int]
    first_line: ClassVar[int]
    first_clock: ClassVar[int]
    colors: ClassVar[television.Colors]

    def __init__(
        self,
        number: int,
        cycle: int,
        lines: int,
        samples: NDArray[np.uint32],
        tv: television.Standard,
    ) -> None:
        self.number, self.cycle, self.lines = number, cycle, lines
        self.samples, self.tv = samples, tv

    @cached_property
    def pixels(self) -> NDArray[np.uint8]:
        """The colour values as the chip put them out."""
        return self._decode()

    @cached_property
    def sound(self) -> NDArray[np.uint16]:
        """The level of the sound output during each colour clock; in stereo, left and right."""
        levels = (self.samples >> sample.SOUND_SHIFT).astype(np.uint16)
        levels &= (1 << sample.SOUND_BITS) - 1
        is_right = (levels[:2] & sample.RIGHT_CHANNEL).astype(bool)
        if not is_right.any():
            return levels
        levels &= sample.RIGHT_CHANNEL - 1
        whole = np.pad(levels, (0, len(levels) % 2), "reflect")
        pairs = whole.reshape(-1, 2).repeat(2, axis=0)[: len(levels)]
        return pairs[:, ::-1] if is_right[0] else pairs

    @property
    def text(self) -> str | None:
        """What is on the screen, if the machine has characters."""
        return None

    @property
    def palette(self) -> NDArray[np.uint8]:
        return television.palette(self.colors, self.tv)

    @property
    def visible_rows(self) -> slice:
        """The rows of `pixels` that a television shows."""
        return slice(0, len(self.pixels))

    def picture(self) -> NDArray[np.uint8]:
        """Rows, columns and RGB of the picture as a television shows it."""
        rgb = self.palette[self.pixels[self.visible_rows]]
        return television.show(rgb, self.columns_per_clock, self.tv)

    @abstractmethod
    def clock_of(self, column: int, row: int) -> int | None:
        """When a pixel was put out, counted from the frame's end. None if the beam skipped it."""

    @abstractmethod
    def _decode(self) -> NDArray[np.uint8]:
        """The pixels, from the samples."""
