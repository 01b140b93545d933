"""The symbol files of other assemblers, told apart by their content.

| Assembler | Written by        | A line                                          |
|-----------|-------------------|-------------------------------------------------|
| dasm      | -sFILE            | Start    f000    (R )                           |
| ca65      | ld65 -Ln FILE     | al 00F000 .Start                                |
| ca65      | ld65 --dbgfile    | sym id=2,name="Start",val=0xF000,type=lab       |
| MADS      | -t:FILE           | 00  2000  START                                 |
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from colorclock.sim import files
from colorclock.sim.errors import InputError

MAX_BYTES = 32 << 20

_WHAT = "a symbol file from dasm (-s), ld65 (-Ln or --dbgfile) or MADS (-t)"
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
_DEBUG_FIELD = re.compile(r'(\w+)=("[^"]*"|[^,]*)')
_MACRO_LINE, _C_LINE = "2", "1"


@dataclass
class SymbolFile:
    """
    Attributes:
        labels: Values, by name in lower case.
        places: The name for each address, as it is spelt.
        lines: The "file:line" of the code at each address, if the file has them.
    """

    labels: dict[str, int] = field(default_factory=dict)
    places: dict[int, str] = field(default_factory=dict)
    lines: dict[int, str] = field(default_factory=dict)

    def add(self, name: str, value: int, is_place: bool = True) -> None:
        name = "".join(character for character in name if character.isprintable())
        if name and 0 <= value <= 0xFFFF:
            self.labels.setdefault(name.lower(), value)
            # Of two names for one address, a local or generated one gives way.
            if is_place and _rank(name) > _rank(self.places.get(value, "")):
                self.places[value] = name


def _rank(name: str) -> int:
    return 0 if not name else 2 if name.lstrip("_")[:1].isalpha() and name[:2] != "__" else 1


def read(paths: Iterable[Path]) -> SymbolFile:
    """All of these files together. Where they disagree, the first wins."""
    symbols = SymbolFile()
    for path in paths:
        text = files.text(files.read(path, MAX_BYTES, _WHAT))
        lines = [(n, line.strip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
        lines = [(number, line) for number, line in lines if not _HEADING.fullmatch(line)]
        if not lines:
            raise InputError(f"{path} has no symbols; give {_WHAT}")
        is_debug = re.match(r"version\s+major=", lines[0][1])
        try:
            (_read_debug if is_debug else _read_list)(lines, symbols)
        except _Unreadable as fault:
            number, line = fault.args
            raise InputError(
                f"{path}, line {number}: cannot read {line[:40]!r}; give {_WHAT}"
            ) from None
    return symbols


class _Unreadable(Exception):
    """The number and the text of a line."""


def _read_list(lines: list[tuple[int, str]], symbols: SymbolFile) -> None:
    """A line can fit two formats, as `ADD 0080 str` does, so the whole file has to fit one."""
    furthest = lines[0]
    for pattern in _FORMATS:
        matches = list(_matching(pattern, lines))
        if len(matches) == len(lines):
            for fields in map(re.Match.groupdict, matches):
                if not (fields.get("unknown") or fields.get("text")):
                    symbols.add(fields["name"], int(fields["value"], 16))
            return
        furthest = max(furthest, lines[len(matches)])
    raise _Unreadable(*furthest)


def _matching(pattern: re.Pattern[str], lines: list[tuple[int, str]]) -> Iterator[re.Match[str]]:
    for _, line in lines:
        if not (match := pattern.fullmatch(line)):
            return
        yield match


def _read_debug(lines: list[tuple[int, str]], symbols: SymbolFile) -> None:
    """A line of source covers spans, and a span is a stretch of a segment."""
    records: dict[str, dict[str, dict[str, str]]] = {"file": {}, "seg": {}, "span": {}}
    parsed = []
    for number, line in lines:
        kind, *rest = line.split(maxsplit=1)
        fields = {key: value.strip('"') for key, value in _DEBUG_FIELD.findall("".join(rest))}
        if not fields:
            raise _Unreadable(number, line)
        records.get(kind, {})[fields.get("id", "")] = fields
        parsed.append((number, line, kind, fields))

    for number, line, kind, fields in parsed:
        try:
            if kind == "sym" and "val" in fields:
                symbols.add(fields["name"], int(fields["val"], 0), fields["type"] == "lab")
            elif kind == "line" and "span" in fields and fields.get("type") != _MACRO_LINE:
                source = f"{records['file'][fields['file']]['name']}:{int(fields['line'])}"
                for span in map(records["span"].__getitem__, fields["span"].split("+")):
                    start = int(records["seg"][span["seg"]]["start"], 0) + int(span["start"])
                    for address in range(max(start, 0), min(start + int(span["size"]), 0x10000)):
                        if fields.get("type") == _C_LINE or address not in symbols.lines:
                            symbols.lines[address] = source
        except (KeyError, ValueError):
            raise _Unreadable(number, line) from None
