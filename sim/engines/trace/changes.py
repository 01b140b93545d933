"""The changes of a trace's variables, as a list that does not depend on the file's format.

An entry is a variable's number and its new value, or `CLOCK`, which begins each clock.
`changes.h` has the same for C.
"""

import ctypes
import functools
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler import load_library
from ..view import View

CLOCK = 0xFFFFFFFF

Entries = NDArray[np.uint32]

_ONE_WORD, _FIELDS, _WIDE = range(3)
_WORD = np.dtype("u2,u2,u4,u4,u4")
_GROUP = np.dtype("u8,u4,u4")


class Variable(NamedTuple):
    """Bits of a row, which all the names for them share."""

    bit: int
    width: int
    states: tuple[tuple[int, str], ...]

    @property
    def words(self) -> range:
        """The lowest bit of each of its entries."""
        return range((self.width - 1) // 32 * 32, -1, -32)


@functools.cache
def c_function(file: str, function: str, arguments: int) -> Callable[..., int]:
    """A function from a C file of this package, whose arguments are addresses and counts."""
    texts = (Path(__file__).with_name(name).read_text("utf-8") for name in ("changes.h", file))
    found = getattr(load_library("".join(texts), ["-O2"]), function)
    found.restype, found.argtypes = ctypes.c_size_t, [ctypes.c_uint64] * arguments
    return lambda *values: int(found(*values))


class Finder:
    """Compares each row with the one before. `variables` are in the order of their bits."""

    def __init__(self, variables: Sequence[Variable]) -> None:
        self.most_per_clock = 1 + sum(len(variable.words) for variable in variables)
        self._variables = variables
        self._before: NDArray[np.uint8] | None = None

    def find(self, rows: NDArray[np.uint8], out: Entries) -> int:
        """Returns the number of entries. In the first row of all, everything has changed."""
        count = self._compare(~rows[0] if self._before is None else self._before, rows, out)
        self._before = rows[-1].copy()
        return count

    def _compare(self, previous: NDArray[np.uint8], rows: NDArray[np.uint8], out: Entries) -> int:
        entries, before = [], int.from_bytes(previous.tobytes(), "little")
        for row in rows:
            now = int.from_bytes(row.tobytes(), "little")
            changed, before = now ^ before, now
            entries.append((CLOCK, 0))
            for number, variable in enumerate(self._variables):
                mask = (1 << variable.width) - 1
                if changed >> variable.bit & mask:
                    value = now >> variable.bit & mask
                    entries += [(number, value >> low & 0xFFFFFFFF) for low in variable.words]
        out[: len(entries)] = entries
        return len(entries)


class CompiledFinder(Finder):
    """The same in C, whose time goes by the bytes that change rather than by the variables."""

    def __init__(self, view: View, variables: Sequence[Variable]) -> None:
        super().__init__(variables)
        # Word 0 has no bits, for the bytes that no variable has.
        words: list[tuple[int, ...]] = [(0, True, 0, 0, 0)]
        groups = [(_without(range(at, at + 1), at), 0, _FIELDS) for at in range(view.row_size)]
        for span, numbers in _neighbours(variables):
            first = len(words)
            for number in numbers:
                bit, width, _ = variable = variables[number]
                for low in variable.words:
                    offset, shift = divmod(bit + low, 8)
                    words.append((shift, False, offset, (1 << min(width - low, 32)) - 1, number))
            words[-1] = (words[-1][0], True, *words[-1][2:])
            if len(words) - first > len(numbers) or span[0] // 64 != span[-1] // 64:
                kind = _WIDE
            else:
                kind = _ONE_WORD if len(numbers) == 1 and view.is_whole(bit, width) else _FIELDS
            for at in span:
                groups[at] = _without(span, at), first, kind
        self._tables = np.array(groups, _GROUP), np.array(words, _WORD)
        self._addresses = [table.ctypes.data for table in self._tables]
        self._find = c_function("changes.c", "find_changes", 7)

    def _compare(self, previous: NDArray[np.uint8], rows: NDArray[np.uint8], out: Entries) -> int:
        data = previous.ctypes.data, rows.ctypes.data, *rows.shape, out.ctypes.data
        return self._find(*self._addresses, *data)


def _neighbours(variables: Sequence[Variable]) -> Iterator[tuple[range, list[int]]]:
    """The runs of variables that share bytes, and those bytes."""
    span, numbers = range(0), list[int]()
    for number, (bit, width, _) in enumerate(variables):
        if not width:
            continue
        if numbers and bit // 8 >= span.stop:
            yield span, numbers
            numbers = []
        span = range(span.start if numbers else bit // 8, max(span.stop, (bit + width + 7) // 8))
        numbers.append(number)
    if numbers:
        yield span, numbers


def _without(span: range, at: int) -> int:
    """A mask for the block of 64 bytes that has byte `at`, without those of the span."""
    return ~((1 << len(span)) - 1 << span.start >> at // 64 * 64) & (1 << 64) - 1
