"""The television: its standards, its colours, and the shape of its picture.

The palettes are computed from the phase of each hue against the colour burst. Real consoles have
a trimmer for that phase, so no palette is the right one; these sit near the factory setting.
"""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.errors import InputError

CLOCKS_PER_LINE = 228
_SCREEN_CLOCKS = 192  # the colour clocks of a line that fill a 4:3 screen


@dataclass(frozen=True)
class Standard:
    """`zoom` is the width of a colour clock in a picture that gives a line three rows."""

    name: str
    clock_hz: int
    lines: int
    visible_lines: int
    zoom: int
    pal_colors: bool = False

    @property
    def timing(self) -> str:
        """The name of the standard whose number of lines this one has."""
        return PAL.name if self.lines == PAL.lines else NTSC.name

    @property
    def period_ps(self) -> int:
        return round(1e12 / self.clock_hz)


NTSC = Standard("ntsc", 3_579_545, 262, 240, 5)
PAL = Standard("pal", 3_546_895, 312, 288, 6, pal_colors=True)
PAL60 = Standard("pal60", 3_546_895, 262, 240, 5, pal_colors=True)  # a PAL 2600 with NTSC's lines
STANDARDS = {standard.name: standard for standard in (NTSC, PAL, PAL60)}
ROWS_PER_LINE = 3

_SATURATION = 0.2
_YUV_TO_RGB = np.array([[1, 1, 1], [0, -0.395, 2.032], [1.140, -0.581, 0]])


def standard(name: str) -> Standard:
    if name.lower() not in STANDARDS:
        raise InputError(f"there is no television standard {name!r}; use ntsc, pal or pal60")
    return STANDARDS[name.lower()]


@dataclass(frozen=True)
class Colors:
    """What a video chip makes of a colour value, which is a hue and a luminance of four bits each.

    Attributes:
        luma: Of each luminance, from 0 to 1.
        ntsc, pal: The angle of each hue in the UV plane, in degrees. None is grey.
    """

    luma: tuple[float, ...]
    ntsc: tuple[float | None, ...]
    pal: tuple[float | None, ...]


@functools.cache
def palette(colors: Colors, tv: Standard) -> NDArray[np.uint8]:
    """Red, green and blue for each of the 256 colour values."""
    luma = np.array(colors.luma)
    yuv = np.zeros((16, 16, 3))
    yuv[..., 0] = luma
    for hue, degrees in enumerate(colors.pal if tv.pal_colors else colors.ntsc):
        if degrees is not None:
            angle = np.radians(degrees)
            yuv[hue, :, 0] = 0.07 + 0.88 * luma  # the colour carrier lifts the level a little
            yuv[hue, :, 1:] = _SATURATION * np.cos(angle), _SATURATION * np.sin(angle)
    rgb: NDArray[np.uint8] = (np.clip(yuv @ _YUV_TO_RGB, 0, 1) * 255).round().astype(np.uint8)
    return rgb.reshape(256, 3)


@dataclass(frozen=True)
class Placement:
    """Where a picture lies on a 4:3 screen, in the screen's pixels."""

    screen: tuple[int, int]
    corner: tuple[int, int]
    size: tuple[int, int]


def place(lines: int, clocks: int, tv: Standard) -> Placement:
    """A picture of that many lines and colour clocks goes in the middle."""
    screen_lines = max(tv.visible_lines, lines)
    return Placement(
        (_SCREEN_CLOCKS * tv.zoom, screen_lines * ROWS_PER_LINE),
        ((_SCREEN_CLOCKS - clocks) // 2 * tv.zoom, (screen_lines - lines) // 2 * ROWS_PER_LINE),
        (clocks * tv.zoom, lines * ROWS_PER_LINE),
    )


def show(rgb: NDArray[np.uint8], columns_per_clock: int, tv: Standard) -> NDArray[np.uint8]:
    """Stretch rows of pixels to the right proportions, and put them on the screen."""
    placed = place(len(rgb), rgb.shape[1] // columns_per_clock, tv)
    wide = rgb.repeat(tv.zoom, axis=1)
    if columns_per_clock == 2:
        wide = ((wide[:, 0::2].astype(np.uint16) + wide[:, 1::2]) // 2).astype(np.uint8)
    screen = np.zeros((*placed.screen[::-1], 3), np.uint8)
    (left, top), (width, height) = placed.corner, placed.size
    screen[top : top + height, left : left + width] = wide.repeat(ROWS_PER_LINE, axis=0)
    return screen
