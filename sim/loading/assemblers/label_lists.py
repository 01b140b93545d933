"""Files that give a value to each label, and say nothing of lines or banks.

| Assembler | Written by    | A line                 |
|-----------|---------------|------------------------|
| dasm      | -sFILE        | Start    f000    (R )  |
| ca65      | ld65 -Ln FILE | al 00F000 .Start       |
| MADS      | -t:FILE       | 00  2000  START        |
"""

import re
from collections.abc import Iterator

from .symbol_file import Lines, SymbolFile, Unreadable

_HEADING = re.compile(r"---.*|mads\s+\d.*|label table:|[;#].*", re.IGNORECASE)
_NAME, _VALUE = r"(?P<name>\S+)", r"(?P<value>[0-9a-f]{4,16})"
_FORMATS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"al\s+(?:c:)?{_VALUE}\s+\.?{_NAME}",
        rf"[0-9a-f]{{2,4}}\s+{_VALUE}\s+(?P<name>[^\s(]\S*)",
        rf"{_NAME}\s+{_VALUE}(?P<unknown>\s+\?+)?(?P<text>\s+str\b.*)?(?:\s+eqm)?(?:\s*\(.{{0,3}}\))?",
    )
]


def read(lines: Lines) -> SymbolFile:
    """A line can fit two formats, as `ADD 0080 str` does, so the whole file has to fit one."""
    lines = [(number, line.strip()) for number, line in lines]
    if len(lines) > 2 and lines[2][1].lower() == "label table:":
        del lines[1]  # MADS's command line
    lines = [(number, line) for number, line in lines if not _HEADING.fullmatch(line)]
    symbols, furthest = SymbolFile(), (0, "")
    for pattern in _FORMATS:
        matches = list(_matching(pattern, lines))
        if len(matches) == len(lines):
            for fields in map(re.Match.groupdict, matches):
                if not (fields.get("unknown") or fields.get("text")):
                    symbols.add_label(fields["name"], int(fields["value"], 16))
            return symbols
        furthest = max(furthest, lines[len(matches)])
    raise Unreadable(*furthest)


def _matching(pattern: re.Pattern[str], lines: Lines) -> Iterator[re.Match[str]]:
    for _, line in lines:
        if not (match := pattern.fullmatch(line)):
            return
        yield match
