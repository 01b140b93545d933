"""Stretches of a program as its assembler laid them out, and where in a ROM each one lies.

Banks share their addresses, so a label or a line belongs to a block, and not to an address.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

REACH = 256
"""How far past a label an address is still described by it."""

_PAGE = 256  # no bank is smaller, so a byte is as far into a page of ROM as into its own
_CAR_HEADER = 16
_SAMPLE = 64  # the bytes that a search compares


class Location(NamedTuple):
    """A byte in one of the gateware's memories."""

    memory: str
    row: int


class Statement(NamedTuple):
    """A line that makes bytes. It lasts until the next one.

    Attributes:
        source: As `file:line`. For the lines of a macro, it is the call.
        macro: The `file:line` in the macro's body.
        operand: As it was written, if it has a name.
    """

    address: int
    source: str
    macro: str = ""
    operand: str = ""


@dataclass(eq=False)
class Block:
    """The CPU's addresses from `start` up to `end`.

    Attributes:
        offset: Where the assembler says that it starts in the file it wrote, if it says.
        known: Its bytes by address, as far as the assembler lists them.
        labels: By address, without the local ones.
        location: Of its first byte, once it has been found in a ROM.
    """

    start: int
    end: int
    offset: int | None = None
    known: dict[int, int] = field(default_factory=dict)
    labels: dict[int, str] = field(default_factory=dict)
    statements: list[Statement] = field(default_factory=list)
    location: Location | None = None

    def add(self, statement: Statement, code: bytes) -> None:
        """Statements come in the order of their addresses."""
        self.statements.append(statement)
        self.known.update(enumerate(code, statement.address))
        self.end = max(self.end, statement.address + len(code))

    def statement_at(self, address: int) -> Statement | None:
        index = bisect_right(self.statements, address, key=lambda each: each.address)
        return self.statements[index - 1] if index else None

    def has(self, address: int, code: bytes) -> bool:
        return bool(code) and all(self.known.get(at) == b for at, b in enumerate(code, address))

    def agreement(self, content: bytes, address: int) -> float:
        """The share of the known bytes that are in `content`, which starts at `address`."""
        addresses, values = self.columns
        inside = (addresses >= address) & (addresses < address + len(content))
        found = np.frombuffer(content, np.uint8)[addresses[inside] - address]
        return float((found == values[inside]).mean()) if len(found) else 0

    @cached_property
    def columns(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The addresses and the values of `known`."""
        return np.fromiter(self.known, np.int64), np.fromiter(self.known.values(), np.int64)


def nearest_label(labels: Mapping[int, str], address: int, lowest: int) -> str:
    """As `loop+3`, by a label from `lowest` on."""
    for offset in range(min(REACH, address - lowest + 1) if labels else 0):
        if label := labels.get(address - offset):
            return f"{label}+{offset}" if offset else label
    return ""


def tie(blocks: Sequence[Block], roms: Mapping[str, bytes], program: str | None) -> None:
    """Give the blocks of one file their locations, if most of their bytes are in one of the ROMs.

    A file that lists no bytes is taken to describe `program`, the ROM that is being run.
    """
    listed = sum(len(block.known) for block in blocks)
    for memory, rom in roms.items():
        if listed or memory == program:
            rows = _rows(blocks, rom)
            if rows and 2 * sum(len(block.known) for block in rows) >= listed:
                for block, row in rows.items():
                    block.location = Location(memory, row)
                return


def is_stale(blocks: Sequence[Block], roms: Mapping[str, bytes]) -> bool:
    """Whether blocks that have been through `tie` list other bytes than their ROM has."""

    header = _header(blocks)

    def differs(block: Block) -> bool:
        if not block.location:
            return block.offset is not None and block.offset >= header
        memory, row = block.location
        return block.agreement(roms[memory][row : row + block.end - block.start], block.start) < 1

    listed = [block for block in blocks if block.known]
    return bool(listed) and (any(map(differs, listed)) or not any(b.location for b in listed))


def _rows(blocks: Sequence[Block], rom: bytes) -> dict[Block, int]:
    """A ROM is written in the order of its source, which settles it if a block comes twice."""
    rows, written, header = {}, 0, _header(blocks)
    for block in blocks:
        row = _stated_row(block, rom, header)
        if row is None and len(found := _search(block, rom)):
            row = int(found[np.argmax(found >= written)])
        if row is not None:
            rows[block], written = row, row + block.end - block.start
    return rows


def _header(blocks: Sequence[Block]) -> int:
    """The bytes that the assembler's file has before the ROM, by how most of it lies in a page."""
    sizes: Counter[int] = Counter()
    for block in blocks:
        if block.offset is not None:
            sizes[(block.offset - block.start) % _PAGE] += block.end - block.start
    return _CAR_HEADER if sizes[_CAR_HEADER] > sizes[0] else 0


def _stated_row(block: Block, rom: bytes, header: int) -> int | None:
    size = block.end - block.start
    if block.offset is None or not 0 <= (row := block.offset - header) <= len(rom) - size:
        return None
    fits = not block.known or block.agreement(rom[row : row + size], block.start) > 0.9
    return row if fits else None


def _search(block: Block, rom: bytes) -> NDArray[np.int64]:
    """The rows from which the block's bytes are found."""
    if not block.known:
        return np.arange(0)
    rows = np.arange(block.start % _PAGE, len(rom) - (block.end - block.start) + 1, _PAGE)
    addresses, values = (column[:: len(column) // _SAMPLE + 1] for column in block.columns)
    found = np.frombuffer(rom, np.uint8)[rows[:, None] + addresses - block.start]
    return np.compress((found == values).all(axis=1), rows)
