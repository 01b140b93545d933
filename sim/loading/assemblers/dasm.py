"""The listing of `dasm -lFILE`.

    ------- FILE game.asm LEVEL 1 PASS 2
         77  0015                  d0 fd       .d         bne       .d      ; 31

The address is ORG's, and so a place in the file; the CPU's is worked out from the RORGs. A line
that calls a macro or includes a file has the number 0, and the lines of a macro count from 1.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..blocks import Block, Statement
from .dasm_expressions import evaluate
from .symbol_file import Lines, SymbolFile, Unreadable, named_operand, printable

_FILE = re.compile(r"-{7} FILE (?P<name>.*?)(?: LEVEL (?P<level>\d+) PASS \d+)?")
_HEAD = re.compile(r" *(?P<number>\d{1,9}) (?P<kind>[U ])(?P<org>[0-9a-f]{4,8})(?= |$)")
_BYTES = re.compile(r"(?:[0-9a-f]{2} ?){0,4}")
_BYTES_COLUMN, _FLAG_COLUMN = 31, 42
_EQUATES = ("=", "equ", "set")
_FILLS = ("org", "align", "ds")  # the bytes beside these are not at the line's address


class _Row(NamedTuple):
    number: int
    org: int
    is_variable: bool
    is_skipped: bool
    code: bytes
    label: str
    word: str
    operand: str
    text: str


@dataclass
class _Level:
    """A file or a macro that is being listed, and the last of its lines so far."""

    file: str
    is_macro: bool = False
    first: int | None = 0  # the line of the file before its first
    length: int | None = None
    last: int = 0

    @property
    def source(self) -> str:
        return "" if self.first is None else f"{self.file}:{self.first + self.last}"


@dataclass
class _Nest:
    """Follows a listing in and out of includes and macros."""

    levels: list[_Level] = field(default_factory=list)
    macros: dict[str, _Level] = field(default_factory=dict)
    defining: _Level | None = None

    def enter_file(self, name: str, is_new: bool) -> None:
        if is_new or not any(level.file == name for level in self.levels):
            if self.levels:
                self.step(0)
            self.levels.append(_Level(name))
            return
        self.levels.pop()
        while len(self.levels) > 1 and self._file.file != name:
            self.levels.pop()

    def step(self, number: int, repeats: bool = False) -> None:
        """To the next line, whose number may be 0. A REPEND has that of its REPEAT."""
        while (top := self.levels[-1]).is_macro:
            goes_on = number in (0, top.last + 1) or (repeats and number <= top.last)
            if goes_on and top.last != top.length:
                break
            self.levels.pop()
        top.last = number or top.last + 1

    def follow(self, row: _Row) -> None:
        """Into a macro, or out of one or of its definition."""
        top = self.levels[-1]
        if self.defining:
            if row.word == "endm":
                self.defining.length = top.last - (self.defining.first or 0) - 1
                self.defining = None
        elif row.word in ("mac", "macro") and not top.is_macro:
            self.defining = self.macros[row.operand.lower()] = _Level(top.file, True, top.last)
        elif row.word == "mexit" and top.is_macro:
            self.levels.pop()
        elif row.number == 0:
            macro = self.macros.get(row.word, _Level(top.file, True, first=None))
            self.levels.append(_Level(macro.file, True, macro.first, macro.length))

    @property
    def _file(self) -> _Level:
        return next(level for level in reversed(self.levels) if not level.is_macro)

    def statement(self, address: int, operand: str) -> Statement:
        top = self.levels[-1]
        return Statement(address, self._file.source, top.source if top.is_macro else "", operand)


def recognises(lines: Lines) -> bool:
    return lines[0][1].lstrip().startswith("------- FILE ")


def read(lines: Lines) -> SymbolFile:
    """`-L` lists every pass, and the last is the one that counts."""
    marks = ((index, _FILE.fullmatch(line.strip())) for index, (_, line) in enumerate(lines))
    lines = lines[max((i for i, mark in marks if mark and mark["level"] == "1"), default=0) :]
    reader = _Reader({row.label: _value(row) for row in _equates(lines)})
    for number, line in lines:
        if mark := _FILE.fullmatch(line.strip()):
            reader.nest.enter_file(printable(mark["name"]), bool(mark["level"]))
        elif (row := _parse(line)) and reader.nest.levels:  # the others are messages
            if not reader.take(row):
                raise Unreadable(number, row.text.strip())
    return reader.symbols


def _equates(lines: Lines) -> Iterator[_Row]:
    rows = (_parse(line) for _, line in lines)
    return (row for row in rows if row and row.word in _EQUATES and row.code)


def _value(equate: _Row) -> int:
    return int.from_bytes(equate.code, "big")


def _parse(line: str) -> _Row | None:
    if not (head := _HEAD.match(line := line.expandtabs())):
        return None
    shift = head.end() - len("      1  f000")
    listed = _BYTES.match(line, _BYTES_COLUMN + shift)
    flag, text = line[_FLAG_COLUMN + shift :][:1], line[_FLAG_COLUMN + shift + 1 :]
    label, _, rest = text.partition(";")[0].partition(" ")
    word, _, operand = rest.strip().partition(" ")
    if word[:1] == "=":
        word, operand = "=", word[1:]
    return _Row(
        int(head["number"]),
        int(head["org"], 16),
        head["kind"] == "U",
        flag == "-",
        bytes.fromhex(listed[0] if listed else ""),
        label,
        word.lower().lstrip(".#").partition(".")[0],
        operand.strip(),
        text,
    )


class _Reader:
    def __init__(self, equates: dict[str, int]) -> None:
        self.symbols, self.nest = SymbolFile(), _Nest()
        self._values = equates
        self._segment = self._scope = ""
        self._moved: dict[str, int] = {}  # by RORG, in each segment
        self._first_org: int | None = None
        self._block: Block | None = None

    def take(self, row: _Row) -> bool:
        """False if it has an address that cannot be worked out."""
        nest = self.nest
        if row.number == 0 and row.word == "include":
            return True
        nest.step(row.number, row.word == "repend")
        if not (top := nest.levels[-1]).is_macro:
            self.symbols.add_text(top.file, top.last, row.text)
        if row.is_skipped:
            return True
        if not nest.defining:
            if not self._move(row):
                return False
            self._assemble(row)
        nest.follow(row)
        return True

    def _address(self, row: _Row) -> int:
        return (row.org + self._moved.get(self._segment, 0)) & 0xFFFF

    def _move(self, row: _Row) -> bool:
        if row.word == "seg":
            self._segment = row.operand
        elif row.word == "rend":
            self._moved.pop(self._segment, None)
        elif row.word == "rorg":
            self._values["."] = self._address(row)
            if (address := evaluate(row.operand, self._values)) is None:
                return False
            self._moved[self._segment] = address - row.org
        if row.word in ("seg", "org", "rorg", "rend"):
            self._block = None
        return True

    def _assemble(self, row: _Row) -> None:
        address = self._address(row)
        if row.word in _EQUATES:
            if row.code:
                self._values[row.label] = _value(row)
                self.symbols.add_label(row.label, _value(row), describes=row.word != "set")
            return
        makes_bytes = row.word == "incbin" or bool(row.code and row.word not in ("org", "align"))
        if not (row.label or makes_bytes) or row.word == "eqm":
            return
        block = None if row.is_variable else self._block_at(address)
        if row.label:
            self._values[row.label] = address
            is_local = row.label[0] == "." or row.label[-1] == "$"
            self._scope = self._scope if is_local else row.label
            name = self._scope + row.label if is_local else row.label
            self.symbols.add_label(name, address, block, describes=not is_local)
        if block and makes_bytes:
            if self._first_org is None:
                self._first_org = row.org  # which is where the output starts
            if block.offset is None:
                block.offset = row.org - self._first_org - (address - block.start)
            statement = self.nest.statement(address, named_operand(row.operand))
            block.add(statement, b"" if row.word in _FILLS else row.code)

    def _block_at(self, address: int) -> Block:
        if self._block is None or address < self._block.end:
            self._block = self.symbols.new_block(address)
        self._block.end = address
        return self._block
