"""A *view*: the part of a row that a trace or a recording wants, with any rows of memories."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .base import SignalInfo
from .layout import Layout, bytes_for

_MEMORY_ROW = re.compile(r"(.+)\[(0x[0-9a-f]+|[0-9]+)\]")


class MemoryRow(NamedTuple):
    memory: str
    row: int


class Field(NamedTuple):
    """Where a signal lies in a view's row."""

    bit: int
    info: SignalInfo


class View:
    """Signals, and rows of memories named as `ram[0x80]`, laid out in the order given.

    An address past the end of a memory wraps, as it does on a chip with fewer address lines.

    Attributes:
        offsets: Of each of the layout's slots, or row of a memory, that is in it.
    """

    def __init__(self, layout: Layout, names: Iterable[str]) -> None:
        self.offsets: dict[int | MemoryRow, int] = {}
        self.fields: dict[str, Field] = {}
        self._widths: dict[int, int] = {}
        self._end = 0
        for name in names:
            if (match := _MEMORY_ROW.fullmatch(name)) and match[1] in layout.memories:
                memory = layout.memories[match[1]]
                row = MemoryRow(match[1], int(match[2], 0) % memory.depth)
                self.fields[name] = Field(
                    8 * self._add(row, memory.width), SignalInfo(memory.width)
                )
            else:
                info, (slot, shift) = layout.signal(name), layout.probes[name]
                self.fields[name] = Field(
                    8 * self._add(slot, layout.slots[slot].width) + shift, info
                )

    @property
    def row_size(self) -> int:
        """Rows are compared 16 bytes at a time, and a value is read with the 8 from its first."""
        return (self._end + 8 + 15) // 16 * 16

    def column(self, name: str, rows: NDArray[np.uint8]) -> NDArray[np.unsignedinteger]:
        """A signal of up to 64 bits, in each of some rows, in a type that is just wide enough."""
        bit, info = self.fields[name]
        size = bytes_for(info.width)
        if self.is_whole(bit, info.width):
            return rows[:, bit // 8 : bit // 8 + size].view(f"<u{size}")[:, 0].copy()
        start, shift = divmod(bit, 8)
        bits = np.unpackbits(rows[:, start : start + size + 1], axis=1, bitorder="little")
        bits[:, shift + info.width :] = 0
        packed = np.packbits(bits[:, shift : shift + 8 * size], axis=1, bitorder="little")
        return np.ascontiguousarray(packed).view(f"<u{size}")[:, 0]

    def is_whole(self, bit: int, width: int) -> bool:
        """Whether these bits have their bytes to themselves, as a field of a struct has not."""
        return self._widths.get(bit) == width

    def _add(self, source: int | MemoryRow, width: int) -> int:
        if source not in self.offsets:
            size = bytes_for(width)
            self.offsets[source] = self._end + -self._end % min(size, 8)
            self._end = self.offsets[source] + size
            self._widths[8 * self.offsets[source]] = width
        return self.offsets[source]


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
