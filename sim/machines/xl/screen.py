"""The text on an 800XL's screen, from the fixture's log of the characters that ANTIC drew."""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from colorclock.sim.engines import Engine

FIELDS = {"name": 8, "line": 8, "cycle": 7, "delay": 1, "mode": 4, "width": 2, "chbase": 8}
"""The widths of the fields of a log entry, from bit 0."""

# The colour clocks that each value of DMACTL's width shows.
_WINDOWS = (range(0), range(0x40, 0xC0), range(0x30, 0xD0), range(0x2C, 0xDE))
_WIDE_MODES = (6, 7)  # 64 characters of eight colour clocks, not 128 of four

# The OS's two character sets in the order of screen codes, and the pages that hold them.
_ASCII = "".join(map(chr, range(32, 96)))
_LOWER = "abcdefghijklmnopqrstuvwxyz"
_STANDARD = f"{_ASCII}♥├▕┘┤┐╱╲◢▗◣▝▘▔▂▖♣┌─┼●▄▎┬┴▌└␛↑↓←→♦{_LOWER}♠|↰◀▶"
_INTERNATIONAL = f"{_ASCII}áùÑÉçôòì£ïüäÖúóöÜâûîéèñêåàÅ␛↑↓←→¡{_LOWER}Ä|↰◀▶"
_FONTS = {0xE0: _STANDARD, 0xCC: _INTERNATIONAL}

GRAPHICS = {
    shape: chr(code if code >= 96 else code - 64)
    for code, shape in enumerate(_STANDARD)
    if not shape.isascii()
}
"""The ATASCII character that each shape outside ASCII stands for."""


def capture(engine: Engine) -> NDArray:
    """The log of the frame that has just ended."""
    return engine.read("fixture.screen.log", 0, engine.get("fixture.screen.count"))


def text(log: Iterable[int]) -> str:
    """A line for each character row, without its trailing spaces.

    A row has the characters whose middles are within the playfield, so a scrolled one is as long
    as one that is not.
    """
    rows: dict[int, str] = {}
    for line, character in filter(None, map(_shown, map(int, log))):
        rows[line] = rows.get(line, "") + character
    return "".join(f"{row.rstrip(' ')}\n" for row in rows.values())


@functools.lru_cache(maxsize=1 << 14)  # most of a screen is as it was in the last frame
def _shown(word: int) -> tuple[int, str] | None:
    """An entry's line and character, if it is within the playfield."""
    entry = _unpack(word)
    wide = entry["mode"] in _WIDE_MODES
    left = 2 * entry["cycle"] + 4 + entry["delay"]
    if left + (4 if wide else 2) not in _WINDOWS[entry["width"]]:
        return None
    return entry["line"], _character(entry["name"], entry["chbase"], wide)


def _unpack(word: int) -> dict[str, int]:
    entry = {}
    for name, bits in FIELDS.items():
        word, entry[name] = divmod(word, 1 << bits)
    return entry


def _character(name: int, chbase: int, wide: bool) -> str:
    """A program's own font is taken to start at CHBASE, in the standard order."""
    font = _FONTS.get(chbase & 0xFC)
    if not wide:
        return (font or _STANDARD)[name & 0x7F]
    second_half = 64 if font and chbase & 0x02 else 0
    return (font or _STANDARD)[second_half + (name & 0x3F)]
