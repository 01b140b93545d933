"""Listings, in ATASCII or in text, as the lines that a BASIC can ENTER."""

import codecs
import re
from dataclasses import dataclass

from colorclock.sim import files
from colorclock.sim.errors import InputError

from ..screen import GRAPHICS

EOL = b"\x9b"
MAX_BYTES = 256 << 10  # several times what fits in memory
MAX_LINE = 254  # with its EOL, what the interpreter reads at once
MAX_LINE_NUMBER = 32767

_BLANKS = b" \t\r\n\f\v"
_PADDING = b"\x00\x1a"  # what CP/M, DOS and XMODEM leave at a file's end
_STATEMENT = re.compile(rb"\d{1,9}[ \t]*[A-Za-z?.#*%_-]")
_NUMBER = re.compile(rb"\d+")
_UNNUMBERED = re.compile(rb"(RUN|NEW|REM\b.*)", re.IGNORECASE | re.DOTALL)
_STRING_OR_TAB = re.compile(rb'("[^"]*"?)|\t')
_REMARK = re.compile(r'(?:\s*\d*|(?:"[^"]*"|[^"])*?(?::|THEN))\s*(?:REM|\.|--)', re.IGNORECASE)

# What a word processor or a web page makes of plain characters, and ATASCII's own as Unicode.
_LOOKALIKES = dict(zip("“”„‘’–—−\xa0\u202f\u2009", '"""\'\'---   ', strict=True))
_FROM_UNICODE = str.maketrans({**_LOOKALIKES, **GRAPHICS, "\ufeff": "", "\u200b": ""})


@dataclass(frozen=True)
class Line:
    """A line of the program in ATASCII, without its EOL. `place` counts the file's lines from 1."""

    place: int
    text: bytes


def is_listing(data: bytes, named_as_one: bool = False) -> bool:
    """Whether the first line and most others begin as a statement does. For plain text, or a file
    with a listing's name, less will do.
    """
    rows = [row.strip(_BLANKS) for row in _rows(data[:MAX_BYTES], strict=False)]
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
    for place, row in enumerate(_rows(data, strict=True), 1):
        text = row.lstrip(_BLANKS).rstrip(b" ")
        if not text or _UNNUMBERED.fullmatch(text):
            continue
        if not (number := _NUMBER.match(text)):
            raise InputError(f"line {place}: {shown(text)} has no line number; give it one")
        # Indentation means nothing, and must not count towards the limit.
        statements = text[number.end() :].lstrip(b" ")
        digits = number[0].lstrip(b"0") or b"0"
        if len(digits) > 5 or int(digits) > MAX_LINE_NUMBER:
            raise InputError(
                f"line {place}: the line number of {shown(text)} is above {MAX_LINE_NUMBER}; "
                "use a lower one"
            )
        text = (digits + b" " + statements).rstrip(b" ")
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


def _rows(data: bytes, strict: bool) -> list[bytes]:
    """The file's lines in ATASCII. Unless `strict`, a character that it lacks is replaced."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = files.decode(data, "replace").encode()
    data = data.removeprefix(codecs.BOM_UTF8).rstrip(_PADDING)
    try:
        text = files.decode(data)
    except UnicodeDecodeError:
        if EOL in data and data.count(EOL) >= len(re.findall(rb"\n *\d+ ", data)):
            return data.split(EOL)
        # Bytes above 127 are ATASCII's, though the line ends are not.
        rows = data.replace(EOL, b"\n").split(b"\n") if b"\n" in data else data.split(b"\r")
    else:
        lines = text.split("\n" if "\n" in text else "\r")
        rows = [_to_atascii(line, place, strict) for place, line in enumerate(lines, 1)]
    return [
        _STRING_OR_TAB.sub(lambda match: match[1] or b" ", row.rstrip(b"\r\t ")) for row in rows
    ]


def _to_atascii(line: str, place: int, strict: bool) -> bytes:
    plain = line.translate(_FROM_UNICODE)
    if strict and (foreign := re.search(r"[^\x00-\x7f]", plain)):
        if not _REMARK.match(plain[: min(foreign.start(), 4 * MAX_LINE)]):
            raise InputError(f"line {place}: the 800XL has no character {foreign[0]!r}; replace it")
    return plain.encode("ascii", errors="replace")
