"""The changes of a trace's variables, as a list that does not depend on the file's format.

An entry is a new value and its variable's number, or `END_OF_CLOCK`. `changes.h` has the same
for C.
"""

import ctypes
import functools
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler import load_library, vector_flags
from ..view import BLOCK, View, aligned

END_OF_CLOCK = 0xFFFFFFFF

Entries = NDArray[np.uint32]

_MASKS = "firsts", "odds", "thirds", "in_runs"
_WORD = np.dtype("u1,u1,u1,u4,u4,u4,u4", align=True)
_BLOCK = np.dtype(
    [
        ("before", "u1", BLOCK),
        *((mask, "u8") for mask in (*_MASKS, "pending", "is_mixed")),
        ("padding", "u8", 2),
        ("masks", "u8", BLOCK),
        ("changes", "u8", BLOCK),
        ("runs", "u8", (BLOCK, 2)),
    ]
)
_CLOCKS, _COUNT = range(2)  # in a `struct finder`


class Variable(NamedTuple):
    """Bits of a row, which all the names for them share. For `source`, see `Field`."""

    bit: int
    width: int
    states: tuple[tuple[int, str], ...]
    source: int

    @property
    def words(self) -> range:
        """The lowest bit of each of its entries."""
        return range((self.width - 1) // 32 * 32, -1, -32)


@functools.cache
def c_library() -> ctypes.CDLL:
    """The C files of this package. Each function takes addresses and counts."""
    files = "changes.h", "changes.c", "vcd.c", "fst.c"
    source = "".join(Path(__file__).with_name(name).read_text("utf-8") for name in files)
    library = load_library(source, ["-O2", *vector_flags()])
    counts = {"find_in_rows": 4, "tabulate": 6, "format_changes": 5, "emit_changes": 4}
    for name, arguments in counts.items():
        function = getattr(library, name)
        function.restype, function.argtypes = ctypes.c_size_t, [ctypes.c_size_t] * arguments
    return library


class Finder:
    """Compares each row with the one before, and holds the changes of up to `most` clocks.

    Attributes:
        variables: In the order of their numbers, which is also that of their entries in a clock.
            The *plain* ones come first: those of up to 32 bits with their bytes to themselves.
        heads: The first `head_size` bytes of each of those clocks' rows.
    """

    def __init__(
        self, view: View, variables: Iterable[Variable], most: int, head_size: int
    ) -> None:
        ordered = sorted(set(variables))
        sharers = Counter(each.source for each in ordered)
        plain, others = list[Variable](), list[Variable]()
        for each in ordered:
            is_plain = sharers[each.source] == 1 and view.is_whole(each.bit, each.width)
            (plain if is_plain and 0 < each.width <= 32 else others).append(each)
        self.variables, self._plain = plain + others, len(plain)
        most_per_clock = 1 + len(ordered) + sum(each.width // 32 for each in others)
        self._entries = np.empty((most * most_per_clock, 2), np.uint32)
        self._ends = np.zeros(most, np.uint32)
        self.heads = np.zeros((most, -(-head_size // 32) * 32), np.uint8)
        self._state = np.zeros(2, np.uint64)
        self._before: int | None = None

    @property
    def clocks(self) -> int:
        return int(self._state[_CLOCKS])

    @property
    def room(self) -> int:
        return len(self._ends) - self.clocks

    def entries(self, clocks: int) -> Entries:
        """Those of the first so many clocks."""
        return self._entries[: self._ends[clocks - 1]]

    def drop(self, clocks: int) -> None:
        """Forget the first so many clocks."""
        held, count, cut = self.clocks, self._state[_COUNT], self._ends[clocks - 1]
        self._entries[: count - cut] = self._entries[cut:count]
        self._ends[: held - clocks] = self._ends[clocks:held] - cut
        self.heads[: held - clocks] = self.heads[clocks:held]
        self._state[:2] = held - clocks, count - cut

    def add(self, rows: NDArray[np.uint8]) -> None:
        """In the first row of all, everything has changed."""
        for row in rows:
            now = int.from_bytes(row.tobytes(), "little")
            changed, self._before = -1 if self._before is None else now ^ self._before, now
            entries = []
            for number, variable in enumerate(self.variables):
                mask = (1 << variable.width) - 1
                if changed >> variable.bit & mask:
                    value = now >> variable.bit & mask
                    entries += [(value >> low & 0xFFFFFFFF, number) for low in variable.words]
            entries.append((0, END_OF_CLOCK))
            clock, count = self._state.tolist()
            self._entries[count : count + len(entries)] = entries
            self._ends[clock], self.heads[clock] = count + len(entries), row[: self.heads.shape[1]]
            self._state[:] = clock + 1, count + len(entries)


class CompiledFinder(Finder):
    """The same in C, whose time goes by the bytes that change rather than by the variables.

    Attributes:
        callback: The addresses of a C function that takes the next row, and of its first argument.
    """

    def __init__(
        self, view: View, variables: Iterable[Variable], most: int, head_size: int
    ) -> None:
        super().__init__(view, variables, most, head_size)
        self._blocks = blocks = aligned(view.row_size // BLOCK, _BLOCK.itemsize).view(_BLOCK)[:, 0]
        plain = np.array([each[:2] for each in self.variables[: self._plain]], int).reshape(-1, 2)
        starts, widths = plain[:, 0] // 8, plain[:, 1]
        at = divmod(starts, BLOCK)
        blocks["masks"][at], blocks["changes"][at] = (1 << widths) - 1, np.arange(len(plain)) << 32
        masks = np.zeros((len(_MASKS), view.row_size), bool)
        firsts, odds, thirds, in_runs = masks
        for byte, mask in enumerate((firsts, odds, thirds, odds)):
            mask[starts[widths > 8 * byte] + byte] = True

        runs = blocks["runs"]
        words: list[tuple[int, ...]] = []
        for span, numbers in self._runs():
            others = ~((1 << len(span)) - 1 << span.start)
            for byte in span:
                in_runs[byte], block = True, byte // BLOCK
                runs[block, byte % BLOCK] = others >> block * BLOCK & (1 << BLOCK) - 1, len(words)
            for number in numbers:
                bit, width, *_ = variable = self.variables[number]
                for low in variable.words:
                    offset, shift = divmod(bit + low, 8)
                    ends = not low, not low and number == numbers[-1]
                    words.append((shift, *ends, offset, (1 << min(width - low, 32)) - 1, number, 0))
        self._words = np.array(words, _WORD)

        for name, mask in zip(_MASKS, masks, strict=True):
            blocks[name] = np.packbits(mask, bitorder="little").view(np.uint64)
        blocks["is_mixed"] = ~blocks["firsts"]
        fields = [0, 0, 0, *(each.ctypes.data for each in (self._entries, self._ends, self.heads))]
        fields += [self.heads.shape[1], *bounds(blocks), *bounds(self._words)]
        self._state = np.array(fields, np.uint64)
        function = ctypes.cast(c_library().find_changes, ctypes.c_void_p).value
        self.callback = function, self._state.ctypes.data

    def add(self, rows: NDArray[np.uint8]) -> None:
        c_library().find_in_rows(self.callback[1], rows.ctypes.data, len(rows), rows.strides[0])

    def _runs(self) -> Iterator[tuple[range, list[int]]]:
        """The other variables, in runs that share bytes; and those bytes."""
        span, numbers = range(0), list[int]()
        for number in range(self._plain, len(self.variables)):
            bit, width, *_ = self.variables[number]
            if not width:
                continue
            if numbers and bit // 8 >= span.stop:
                yield span, numbers
                numbers = []
            stop = max(span.stop, (bit + width + 7) // 8)
            span = range(span.start if numbers else bit // 8, stop)
            numbers.append(number)
        if numbers:
            yield span, numbers


def bounds(table: NDArray) -> tuple[int, int]:
    """The addresses of its start and its end."""
    start = table.ctypes.data
    return start, start + table.nbytes
