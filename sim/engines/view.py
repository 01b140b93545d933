"""A *view*: the part of a row that a trace or a recording wants, with any rows of memories."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .base import SignalInfo
from .layout import Layout, bytes_for

BLOCK = 64
"""Rows are compared so many bytes at a time."""

_MEMORY_ROW = re.compile(r"(.+)\[(0x[0-9a-f]+|[0-9]+)\]")


class MemoryRow(NamedTuple):
    memory: str
    row: int


class Field(NamedTuple):
    """Where a signal lies in a view's row. `source` is the first bit of its slot."""

    bit: int
    info: SignalInfo
    source: int


class _Part(NamedTuple):
    """A signal, from bit `shift` of a source of that `width`."""

    source: int | MemoryRow
    width: int
    shift: int
    info: SignalInfo


class View:
    """Signals, and rows of memories named as `ram[0x80]`, laid out group after group.

    In a group, the narrow go before the wide, and structs last, which spares a trace branches.
    An address past the end of a memory wraps, as it does on a chip with fewer address lines.

    Attributes:
        offsets: Of each of the layout's slots, or row of a memory, that is in it.
    """

    def __init__(self, layout: Layout, *groups: Iterable[str]) -> None:
        self.offsets: dict[int | MemoryRow, int] = {}
        self.fields: dict[str, Field] = {}
        self._widths: dict[int, int] = {}
        self._end = 0
        for names in groups:
            parts = {name: _part(layout, name) for name in names}
            structs = {part.source for part in parts.values() if part.info.width < part.width}
            widths = {part.source: part.width for part in parts.values()}
            for source in sorted(widths, key=lambda s: (s in structs, bytes_for(widths[s]))):
                self._add(source, widths[source])
            for name, part in parts.items():
                start = 8 * self.offsets[part.source]
                self.fields[name] = Field(start + part.shift, part.info, start)

    @property
    def row_size(self) -> int:
        """Whole blocks. A value is read with the 8 bytes from its first."""
        return -(-(self._end + 8) // BLOCK) * BLOCK

    def bytes_of(self, name: str) -> slice:
        """Those of a signal that has them to itself."""
        bit, info, _ = self.fields[name]
        if not self.is_whole(bit, info.width):
            raise ValueError(f"{name} is only a part of a signal")
        return slice(bit // 8, bit // 8 + bytes_for(info.width))

    def in_place(self, name: str, rows: NDArray[np.uint8]) -> NDArray[np.unsignedinteger]:
        """Such a signal in some rows, not copied."""
        its_bytes = rows[:, self.bytes_of(name)]
        return its_bytes.view(f"<u{its_bytes.shape[1]}")[:, 0]

    def column(self, name: str, rows: NDArray[np.uint8]) -> NDArray[np.unsignedinteger]:
        """A signal of up to 64 bits, in each of some rows, in a type that is just wide enough."""
        bit, info, _ = self.fields[name]
        size = bytes_for(info.width)
        if self.is_whole(bit, info.width):
            return self.in_place(name, rows).copy()
        start, shift = divmod(bit, 8)
        bits = np.unpackbits(rows[:, start : start + size + 1], axis=1, bitorder="little")
        bits[:, shift + info.width :] = 0
        packed = np.packbits(bits[:, shift : shift + 8 * size], axis=1, bitorder="little")
        return np.ascontiguousarray(packed).view(f"<u{size}")[:, 0]

    def is_whole(self, bit: int, width: int) -> bool:
        """Whether these bits have their bytes to themselves, as a field of a struct has not."""
        return self._widths.get(bit) == width

    def _add(self, source: int | MemoryRow, width: int) -> None:
        if source not in self.offsets:
            size = bytes_for(width)
            self.offsets[source] = start = self._end + -self._end % min(size, 8)
            self._end, self._widths[8 * start] = start + size, width


def aligned(count: int, size: int) -> NDArray[np.uint8]:
    """Rows of zeros that start with a line of the CPU's cache."""
    memory = np.zeros(count * size + BLOCK, np.uint8)
    return memory[-memory.ctypes.data % BLOCK :][: count * size].reshape(count, size)


def _part(layout: Layout, name: str) -> _Part:
    match = _MEMORY_ROW.fullmatch(name) if name.endswith("]") else None
    if match and match[1] in layout.memories:
        memory = layout.memories[match[1]]
        row = MemoryRow(match[1], int(match[2], 0) % memory.depth)
        return _Part(row, memory.width, 0, SignalInfo(memory.width))
    info, (slot, shift) = layout.signal(name), layout.probes[name]
    return _Part(slot, layout.slots[slot].width, shift, info)


def of_columns(
    columns: Mapping[str, NDArray[np.uint64]], infos: Mapping[str, SignalInfo]
) -> tuple[View, NDArray[np.uint8]]:
    """A view and its rows, for signals that no engine made, of up to 64 bits."""
    view = View(Layout.of(infos), columns)
    rows = np.zeros((len(next(iter(columns.values()))), view.row_size), np.uint8)
    for name, column in columns.items():
        start, size = view.fields[name].bit // 8, bytes_for(infos[name].width)
        rows[:, start : start + size] = column.astype(f"<u{size}")[:, None].view(np.uint8)
    return view, rows
