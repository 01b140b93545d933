"""Listings, in ATASCII or in text, as the lines that a BASIC can ENTER."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from colorclock.sim.errors import InputError

from . import atascii

MAX_BYTES = 256 << 10  # several times what fits in memory
MAX_LINE = 254  # with its EOL, what the interpreter reads at once
MAX_LINE_NUMBER = 32767

_BLANKS = b" \t\r\n\f\v"
_STATEMENT = re.compile(atascii.STATEMENT.encode())
# A line number is any number, rounded. But the E1 of `10E1=5` can only be a variable.
_NUMBER = re.compile(rb"(\d+\.?\d*|\.\d+)(E[+-]?([1-9]\d|0?[1-9])(?!\d*[=($]))?")
_UNNUMBERED = re.compile(rb"(RUN|NEW|REM\b.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Line:
    """A line of the program in ATASCII, without its EOL. `place` counts the file's lines from 1."""

    place: int
    text: bytes


def is_listing(data: bytes, named_as_one: bool = False) -> bool:
    """Whether the first line and most others begin as a statement does. For plain text, or a file
    with a listing's name, less will do.
    """
    rows = [row.strip(_BLANKS) for row in atascii.lines(data[:MAX_BYTES], strict=False)]
    rows = [row for row in rows if row and not _UNNUMBERED.fullmatch(row)]
    if not rows:
        return False
    statements = [bool(_STATEMENT.match(row)) and len(row) <= 4 * MAX_LINE for row in rows]
    mostly = 2 * sum(statements) > len(rows)
    if all(row.isascii() and row.decode().expandtabs().isprintable() for row in rows):
        return named_as_one or mostly or bool(_STATEMENT.match(rows[0]))
    return any(statements) if named_as_one else mostly and statements[0]


def parse(data: bytes) -> list[Line]:
    """The numbered lines. RUN, NEW and remarks without a number are dropped."""
    if len(data) > MAX_BYTES:
        raise InputError(
            f"the program is too large for memory: the listing has {len(data):,} bytes, "
            f"and the limit is {MAX_BYTES:,}; shorten it"
        )
    lines = []
    for place, row in enumerate(atascii.lines(data, strict=True), 1):
        text = row.lstrip(_BLANKS).rstrip(b" ")
        if not text or _UNNUMBERED.fullmatch(text):
            continue
        if not (number := _NUMBER.match(text)):
            raise InputError(f"line {place}: {shown(text)} has no line number; give it one")
        # Indentation means nothing, and must not count towards the limit.
        statements = text[number.end() :].lstrip(b" ")
        rounded = Decimal(number[0].decode()).to_integral_value(ROUND_HALF_UP)
        if rounded > MAX_LINE_NUMBER:
            raise InputError(
                f"line {place}: the line number of {shown(text)} is above {MAX_LINE_NUMBER}; "
                "use a lower one"
            )
        text = (b"%d %s" % (int(rounded), statements)).rstrip(b" ")
        if len(text) > MAX_LINE:
            raise InputError(
                f"line {place} has {len(text):,} characters, and the limit is {MAX_LINE}; split it"
            )
        lines.append(Line(place, text))
    if not lines:
        raise InputError("the listing has no numbered lines; give a BASIC program")
    return lines


def shown(text: bytes) -> str:
    """Part of a line, fit for a message."""
    printable = "".join(chr(code) if 32 <= code < 127 else "?" for code in text[:60])
    return f"'{printable}{'...' * (len(text) > 60)}'"
