"""The file of a listing as lines of ATASCII. It is in one of four forms:

ATASCII                 lines end in EOL, and bit 7 is inverse video
ATASCII, saved again    an editor took each byte for a character of its own code page
ATASCII, with line ends a tool changed each EOL, and nothing else
text                    with ATASCII's graphics, if any, as Unicode's

Here a string of characters below U+0100 stands for those ATASCII codes.
"""

import codecs
import logging
import re
import unicodedata
from collections.abc import Iterator

from colorclock.sim import files
from colorclock.sim.errors import InputError

from ..screen import GRAPHICS

log = logging.getLogger("colorclock")

EOL = b"\x9b"
STATEMENT = r"\d{1,9}[ \t]*[A-Za-z?.#*%_-]"
"""How a numbered line begins."""

_EOL = EOL.decode("latin-1")
_PADDING = "\x00\x1a"  # what CP/M, DOS and XMODEM leave at a file's end
_CODE_PAGES = ("cp1252", "latin-1", "mac-roman", "cp437")

# A line end of another kind than the file's own. In a string, CR and LF are graphics. U+FFFD is
# what is left of an EOL that was read as UTF-8.
_STRAY_END = re.compile(
    r'REM[^\r\n\ufffd]*|"[^"]*"|'
    rf"(?P<end>\r\n?+|[\n\ufffd])(?=[ \t]*+(?:{STATEMENT}|\d*+[\r\n]|$|RUN|NEW|REM))",
    re.IGNORECASE | re.ASCII,
)
_STRING_OR_TAB = re.compile(r'("[^"]*"?)|\t')
_REMARK = re.compile(r'(?:\s*\d*|(?:"[^"]*"|[^"])*?(?::|THEN))\s*(?:REM|\.|--)', re.IGNORECASE)
_LONGEST_CODE = 1024  # before a remark

# What tells inverse video from the accents and the punctuation of Windows-1252.
_NEVER_IN_TEXT = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f\x81\x8d\x8f\x90\x9d]")
_LITERAL = re.compile(r'("[^"\r\n]*"?|DATA[^\r\n]*)|(?:REM|--|(?<=\d )\.)[^\r\n]*', re.IGNORECASE)
_INVERSE_WORD = re.compile(r"[\xa0-\xbf\xc1-\xda\xe1-\xfa]{3}|\xfd")  # or the bell
_INVERSE_KEY = re.compile(r"(?<![A-Za-z0-9])[\xb0-\xb9\xc1-\xda]+")  # as a menu shows one

# What a word processor or a web page makes of plain characters, and ATASCII's own as Unicode.
_LOOKALIKES = dict(zip("“”„‘’–—−\xa0\u202f\u2009", '"""\'\'---   ', strict=True))
_PLAIN = str.maketrans({**_LOOKALIKES, "\ufeff": "", "\u200b": ""})
_FROM_UNICODE = str.maketrans(GRAPHICS)


def lines(data: bytes, strict: bool) -> list[bytes]:
    """Unless `strict`, nothing is refused or warned of."""
    data = data.removeprefix(codecs.BOM_UTF8)
    codes = data.decode("latin-1").rstrip(_PADDING)
    data = data[: len(codes) + -len(codes) % 4]  # a wide character needs its zeros
    text = files.decode(data) if files.is_text(data) else ""
    # Hearts are zeros, so ATASCII can pass for UTF-16, or for no text at all.
    is_misread = not text or codes.lstrip()[:1].isdigit() and not text.lstrip()[:1].isdigit()
    is_bytewise = is_misread or len(text) == len(data)
    text = text.rstrip(_PADDING)

    if atascii := codes if is_bytewise and _EOL in codes else _as_it_was(text):
        rows = [row.lstrip("\r\n") for row in atascii.split(_EOL)]
        return _encoded(list(_split_further(rows)), "latin-1", strict)
    if is_misread or is_bytewise and _has_inverse_video(codes, strict):
        return _encoded(_text_lines(codes), "latin-1", strict)
    rows = _text_lines(unicodedata.normalize("NFC", text).translate(_PLAIN))
    plain = [row.translate(_FROM_UNICODE) for row in rows]
    return _encoded(plain, "ascii" if strict else "latin-1", strict)


def _as_it_was(text: str) -> str | None:
    """The ATASCII that an editor read in a code page and then saved, if the text is that."""
    for code_page in _CODE_PAGES:
        eol = EOL.decode(code_page)
        ends = re.findall(rf"{eol}(?=\s*+(?:\d+ |\Z))", text, re.ASCII)
        if ends and 2 * len(ends) > len(re.findall(r"[\r\n] *+\d+ ", text)):
            return text.translate(
                {
                    ord(character): code
                    for code in range(0x80, 0x100)
                    if (character := bytes([code]).decode(code_page, "ignore"))
                }
            )
    return None


def _has_inverse_video(codes: str, strict: bool) -> bool:
    """Of a file of single bytes with a text's line ends. A guess comes with a warning."""
    if codes.isascii():
        return False
    if _NEVER_IN_TEXT.search(codes):
        return True
    literals = " ".join(_LITERAL.findall(codes))
    if literals.isascii() or not _LITERAL.sub("", codes).isascii():
        return False
    if not (_INVERSE_WORD.search(literals) or _INVERSE_KEY.sub("", literals).isascii()):
        return False
    if strict:
        first = next(character for character in literals if not character.isascii())
        log.warning(
            f"the listing's {first!r} and the like are taken as ATASCII's inverse video; "
            "if they are letters, which the 800XL lacks, replace them"
        )
    return True


def _text_lines(text: str) -> list[str]:
    rows = [row.rstrip("\r") for row in text.split("\n" if "\n" in text else "\r")]
    return [
        _STRING_OR_TAB.sub(lambda match: match[1] or " ", row.rstrip("\t "))
        for row in _split_further(rows)
    ]


def _split_further(rows: list[str]) -> Iterator[str]:
    for row in rows:
        start = 0
        for match in _STRAY_END.finditer(row):
            if match["end"]:
                yield row[start : match.start()]
                start = match.end()
        yield row[start:]


def _encoded(rows: list[str], encoding: str, strict: bool) -> list[bytes]:
    for place, row in enumerate(rows if strict else [], 1):
        try:
            row.encode(encoding)
        except UnicodeEncodeError as error:
            if not _REMARK.match(row[: min(error.start, _LONGEST_CODE)]):
                raise InputError(
                    f"line {place}: the 800XL has no character {row[error.start]!r}; replace it"
                ) from None
    return [row.encode(encoding, errors="replace") for row in rows]
