"""The video modes, from CEA-861, and how each machine's picture lies in them."""

from dataclasses import dataclass
from fractions import Fraction

from ..ports import CLOCKS_PER_LINE

LINES_PER_ROW = 2


@dataclass(frozen=True)
class Axis:
    """The parts of a line or of a frame, in their order."""

    sync: int
    back_porch: int
    active: int
    front_porch: int

    @property
    def start(self) -> int:
        return self.sync + self.back_porch

    @property
    def total(self) -> int:
        return self.start + self.active + self.front_porch


@dataclass(frozen=True)
class Mode:
    """A progressive mode. Both syncs are active low.

    Attributes:
        vic: Its video identification code.
        machine_lines: The lines in a frame of a machine for this television standard.
    """

    vic: int
    pixel_hz: int
    h: Axis
    v: Axis
    machine_lines: int

    @property
    def pace(self) -> Fraction:
        """Colour clocks for each pixel, such that the machine's frame is as long as ours."""
        return Fraction(self.machine_lines * CLOCKS_PER_LINE, self.h.total * self.v.total)


MODES = {
    "ntsc": Mode(2, 27_000_000, Axis(62, 60, 720, 16), Axis(6, 30, 480, 9), machine_lines=262),
    "pal": Mode(17, 27_000_000, Axis(64, 68, 720, 12), Axis(5, 39, 576, 5), machine_lines=312),
    "640x480": Mode(1, 25_200_000, Axis(96, 48, 640, 16), Axis(2, 33, 480, 10), machine_lines=262),
}


@dataclass(frozen=True)
class Picture:
    """The part of a machine's frame that is shown, and how it is stored.

    Attributes:
        first_line, rows: The machine's lines.
        first_clock: The colour clock at the left edge.
        words: In a row.
        pixels: In a word, the leftmost in the low bits.
        bits: Of a pixel: the high ones of its colour value.
        zoom: A pixel's width on the monitor.
        stored_rows: All of them for a frame buffer, or a power of two for line buffers.
    """

    first_line: int
    rows: int
    first_clock: int
    words: int
    pixels: int
    bits: int
    zoom: int
    stored_rows: int

    @property
    def word_width(self) -> int:
        return self.pixels * self.bits

    @property
    def column_width(self) -> int:
        return (self.words - 1).bit_length()

    @property
    def address_width(self) -> int:
        """An address is a word's place in its row, below its row."""
        return self.column_width + (self.stored_rows - 1).bit_length()

    @property
    def is_line_buffered(self) -> bool:
        return self.stored_rows < self.rows

    def corner(self, mode: Mode) -> tuple[int, int]:
        """The raster's position at the top left of the picture, which is centred."""
        return (
            mode.h.start + (mode.h.active - self.words * self.pixels * self.zoom) // 2,
            mode.v.start + (mode.v.active - self.rows * LINES_PER_ROW) // 2,
        )


def vcs_picture(mode: Mode) -> Picture:
    """Five pixels of seven bits all but fill a block RAM's 36, so PAL's frame takes 18 blocks."""
    rows = mode.v.active // LINES_PER_ROW
    return Picture(
        first_line=21 if mode is MODES["pal"] else 18,
        rows=rows,
        first_clock=68,
        words=32,
        pixels=5,
        bits=7,
        zoom=4,
        stored_rows=rows,
    )


def xl_picture(mode: Mode) -> Picture:
    """As wide as the monitor, about the playfield's centre. A word is two colour clocks."""
    words = mode.h.active // 8
    return Picture(
        first_line=8,
        rows=240,
        first_clock=128 - words,
        words=words,
        pixels=4,
        bits=8,
        zoom=2,
        stored_rows=4,
    )
