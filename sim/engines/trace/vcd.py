"""Value change dumps: IEEE 1364-2005 section 18, with GTKWave's `string` variables for text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .changes import Entries, Variable, c_library
from .format import CLOCK_NAME, Format, Stretch, word

# `$` starts a keyword and `#` a time, and some readers take a digit for a part of the value.
_CODE_LETTERS = re.sub(r"[$#\d]", "", "".join(map(chr, range(ord("!"), ord("~") + 1))))
_ESCAPES = [chr(n) if re.match(r"[!-\[\]-~]", chr(n)) else f"\\{n:03o}" for n in range(256)]
_CHUNK = 1 << 17  # Text is written while it is still in the CPU's cache.
_SLACK = 96  # For a line beyond its value, for a clock's times, and for copies that overrun.
_LINE, _ENDING = np.dtype("S15,u1"), np.dtype("S7,u1")
_TEXT = "string 1"
_NARROW = 8  # bits
_COUNTED = 100_000  # changes, to tell which variables are busiest


class Vcd(Format):
    """Writes whole clocks at a time, so that the file is valid wherever a run ends.

    The header waits for the first of them, whose busiest variables get the shortest codes.
    """

    def __init__(
        self,
        path: Path,
        top: str,
        variables: Sequence[Variable],
        names: Mapping[str, int],
        period: int,
        compiled: bool,
    ) -> None:
        super().__init__(variables, names, period)
        self._top, self._count = top, len(variables) + len(self._shown)
        self._endings: list[bytes] | None = None
        self._line_tables: NDArray[np.uint64] | None = None
        self._most_bits = sum(variable.width for variable in variables)
        self._format = c_library().format_changes if compiled else None
        self._text = np.empty(0, np.uint8)
        self._file = path.open("wb")

    def write(self, stretch: Stretch) -> None:
        endings = self._begin(stretch.entries) if self._endings is None else self._endings
        if self._format is None:
            self._file.writelines(self._format_slowly(stretch, endings))
            return
        # A clock can have every variable.
        most = _CHUNK + self._most_bits + (self._count + 1) * (_SLACK + self._longest)
        if len(self._text) < most:
            self._text = np.empty(most, np.uint8)
        cursor, text = self._cursor(stretch), self._text.data
        if self._line_tables is None:
            self._line_tables = self._tabulate(cursor)
        tables = cursor, self._line_tables, self._ending_table, self._text
        arguments = [table.ctypes.data for table in tables]
        while size := self._format(*arguments, _CHUNK):
            self._file.write(text[:size])

    def close(self, end: int | None) -> None:
        with self._file:
            if self._endings is None:
                self._begin(np.empty((0, 2), np.uint32))
            if end is not None:
                self._file.write(b"#%d\n" % (end * self._period))

    def _spell(self, text: str) -> bytes:
        return _escaped(text)

    def _begin(self, entries: Entries) -> list[bytes]:
        """Writes the header, and returns what follows the values of each variable."""
        some = entries[:: len(entries) // _COUNTED + 1, 1].view(np.int32)
        changes = np.bincount(some + 1, minlength=self._count + 1)[1:]
        ranks = np.argsort(np.argsort(-changes, kind="stable"))
        codes = [_code(rank + 1) for rank in ranks.tolist()]
        kinds = [_TEXT if each.states else f"wire {each.width}" for each in self._variables]
        kinds += [_TEXT] * len(self._shown)
        self._endings = [
            f"{'' if kind == 'wire 1' else ' '}{code}\n".encode()
            for kind, code in zip(kinds, codes, strict=True)
        ]
        self._ending_table = np.array([(each, len(each)) for each in self._endings], _ENDING)
        self._file.write("".join(self._header(kinds, codes)).encode())
        return self._endings

    def _tabulate(self, cursor: NDArray[np.uint64]) -> NDArray[np.uint64]:
        """For each variable, the address of its lines by value, or what to do instead."""
        line_tables = np.empty(len(self._variables) + 1, np.uint64)
        count = sum(1 << each.width for each in self._variables if each.width <= _NARROW)
        self._lines = np.empty(count, _LINE)
        tables = cursor, line_tables, self._ending_table, self._text, self._lines
        c_library().tabulate(*(table.ctypes.data for table in tables), _NARROW)
        return line_tables

    def _header(self, kinds: Sequence[str], codes: Sequence[str]) -> Iterator[str]:
        yield "$version colorclock $end\n$timescale 1 ps $end\n"
        yield f"$scope module {word(self._top)} $end\n$var wire 1 {_code(0)} {CLOCK_NAME} $end\n"
        for left, entered, leaves in self._hierarchy():
            yield "$upscope $end\n" * left
            yield from (f"$scope module {scope} $end\n" for scope in entered)
            yield "".join([f"$var {kinds[n]} {codes[n]} {leaf} $end\n" for leaf, n in leaves])
        yield "$upscope $end\n$enddefinitions $end\n"

    def _format_slowly(self, stretch: Stretch, endings: Sequence[bytes]) -> Iterator[bytes]:
        """As vcd.c does."""
        for time, changes in self._clocks(stretch):
            yield b"#%d\n1!\n" % time
            for number, value in changes:
                if isinstance(value, bytes):
                    yield b"s" + value
                else:
                    yield _bits(value, self._width(number))
                yield endings[number]
            yield b"#%d\n0!\n" % (time + self._period // 2)


def _bits(value: int, width: int) -> bytes:
    return (f"{value}" if width == 1 else f"b{value:b}").encode()


def _escaped(text: str) -> bytes:
    """One word, with GTKWave's octal escapes for spaces and all that is not printable ASCII."""
    return text.encode(errors="replace").decode("latin-1").translate(_ESCAPES).encode()


def _code(number: int) -> str:
    more, last = divmod(number, len(_CODE_LETTERS))
    return (_code(more) if more else "") + _CODE_LETTERS[last]
