"""The three wires, AN0 to AN2, on which ANTIC tells GTIA what to draw, a code each colour clock.

Altirra Hardware Reference Manual, 6.9, table 17.
"""

from amaranth.lib import enum

HBLANK_END = 0x22
"""The first colour clock that is drawn."""
HBLANK_START = 0xDE
"""The first colour clock that is blanked."""


class An(enum.Enum, shape=3):
    """A code is on the wires in the clock before the colour clock that it describes.

    The blanking code says how GTIA is to read the next line. On a high-resolution line, the low two
    bits of `PF0` to `PF3` are two pixels, AN1 the left one.
    """

    BACKGROUND = 0b000
    VSYNC = 0b001
    BLANK = 0b010
    BLANK_HIRES = 0b011
    PF0 = 0b100
    PF1 = 0b101
    PF2 = 0b110
    PF3 = 0b111
