"""The listing of `mads -l:FILE`.

    Source: game.asm
         8 FFFF> 2000-2039> A9 00   Start   lda #0
        33 01,4002 60                       rts

A range starts a segment of the file. `01,` is one of the assembler's own banks, which only the
program maps to the machine's, so blocks are found by their bytes.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..blocks import Block, Statement
from .mads_sources import Sources, Words, split
from .symbol_file import Lines, SymbolFile, named_operand

_ROW = re.compile(
    r" *(?P<number>\d{1,9})(?: FFFF>)?"
    r"(?: (?P<equate>= )?(?:[0-9A-F]{2,4},)?(?P<address>[0-9A-F]{4,16})(?:-[0-9A-F]{4}>)?"
    r"(?P<code>(?: [0-9A-F]{2}(?= |$)){0,8})(?P<more> \+(?= |$))?)?(?= |$)"
)
_TEXT_COLUMN = 32
_OPENERS, _CLOSERS = (".proc", ".local"), (".endp", ".endl")
_MOVES = ("org", *_OPENERS, *_CLOSERS)


class _Row(NamedTuple):
    address: int | None
    is_equate: bool
    code: bytes
    has_more: bool  # than the bytes that are listed
    words: Words
    source: str
    macro: str


def recognises(lines: Lines) -> bool:
    return any(line.lstrip().startswith("Source: ") for _, line in lines[:3])


def read(lines: Lines, folder: Path) -> SymbolFile:
    """The files of source are looked for from `folder`, if an include's end is in doubt."""
    symbols = SymbolFile()
    scopes: list[str] = []
    block: Block | None = None
    is_open = False
    for row in _relocated(list(_rows(lines, Sources(symbols, folder)))):
        label, word, operand = row.words
        if word in _CLOSERS:
            del scopes[-1:]
        if word in _MOVES:
            block = None
        if word in _OPENERS:
            label = label or re.split(r"[\s,(]", operand)[0]
        name = ".".join([*scopes, label]) if label.strip("@") and not row.macro else ""
        if row.is_equate or row.address is None or word == "org":
            if row.address is not None:
                symbols.add_label(name, row.address)
        elif (name or row.code) and row.address <= 0xFFFF:
            if not block or row.address < block.end or (row.address > block.end and not is_open):
                block = symbols.new_block(row.address)
            block.end, is_open = row.address, row.has_more
            symbols.add_label(name, row.address, block, describes=not scopes and label[:1] != "?")
            if row.code:
                is_one = len(row.code) <= 3  # and not a macro command, such as MVA
                named = named_operand(operand) if is_one else ""
                block.add(Statement(row.address, row.source, row.macro, named), row.code)
        if word in _OPENERS:
            scopes.append(label)
    return symbols


def _rows(lines: Lines, sources: Sources) -> Iterator[_Row]:
    for _, line in lines:
        line = line.expandtabs()
        if not (row := _ROW.match(line)):
            sources.mark(line.strip())
            continue
        text = line[max(row.end() + 1, _TEXT_COLUMN) :]
        if origin := sources.place(int(row["number"]), text):
            yield _Row(
                int(row["address"], 16) if row["address"] else None,
                bool(row["equate"]),
                bytes.fromhex(row["code"] or ""),
                bool(row["more"]),
                split(text),
                *origin,
            )


def _relocated(rows: list[_Row]) -> list[_Row]:
    """After `org RUN,LOAD`, the first line shows where it is loaded; the rest, where they run."""
    placed = [n for n, row in enumerate(rows) if row.code or row.words.word in _MOVES]
    for before, at, after in zip(placed, placed[1:], placed[2:], strict=False):
        org, row, following = rows[before].words, rows[at], rows[after]
        if org.word == "org" and "," in org.operand and not row.has_more:
            if following.code and following.address:
                rows[at] = row._replace(address=max(following.address - len(row.code), 0))
    return rows
