"""Value change dumps, made from rows.

The format is that of IEEE 1364-2005 section 18, with GTKWave's `string` variables for states.
"""

import ctypes
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .layout import Layout
from .notes import Columns, Notes, NoteWriter

CLOCK_NAME = "clk"
_CLOCK_CODE = "!"
# `$` starts a keyword and `#` a time, and some readers take a digit for a part of the value.
_CODE_LETTERS = re.sub(r"[$#\d]", "", "".join(map(chr, range(ord("!"), ord("~") + 1))))
_TEXT = "string 1"
_MAX_TIME_TEXT = 64  # Both of a clock's times and edges.


class Variable(NamedTuple):
    """Bits of a row that have a code in the file. Names for the same bits share it."""

    bit: int
    width: int
    states: tuple[tuple[int, str], ...]


class VcdWriter:
    """Writes whole clocks at a time, so that the file is valid wherever a run ends."""

    def __init__(
        self,
        path: Path,
        top: str,
        layout: Layout,
        names: Sequence[str],
        period_ps: int,
        compiled: bool,
        notes: Notes | None = None,
    ) -> None:
        if period_ps < 2:
            raise ValueError("a clock lasts at least 2 ps")
        variables = {name: _variable(layout, name) for name in names}
        codes = {v: _code(n) for n, v in enumerate(sorted(set(variables.values())), 1)}
        formatter = _CompiledFormatter if compiled else _Formatter
        self._formatter = formatter(codes, layout.row_size, period_ps)
        self._path = path
        self._period = period_ps
        self._end: int | None = None
        try:
            self._file = Path(path).open("wb")
        except OSError as error:
            raise self._failure(error) from error
        noted = {
            name: _code(n) for n, name in enumerate(notes.names if notes else (), len(codes) + 1)
        }
        self._notes = notes and NoteWriter(notes, noted, period_ps)
        self.reads = notes.reads if notes else ()
        declared = {name: f"{_kind(v)} {codes[v]}" for name, v in variables.items()}
        declared |= {name: f"{_TEXT} {code}" for name, code in noted.items()}
        self._write("".join(_header(top, declared)).encode())

    def add(self, clock: int, rows: NDArray[np.uint8], columns: Columns) -> None:
        """Write the clocks from `clock` on. `columns` has the signals of `reads`."""
        if self._end is None:
            self._formatter.previous[:] = ~rows[0]  # So that everything has changed.
        self._end = clock + len(rows)
        text = self._formatter.format(clock, rows)
        self._write(self._notes.add(clock, columns, text) if self._notes else text)
        self._formatter.previous[:] = rows[-1]

    def close(self) -> None:
        try:
            with self._file:
                if self._notes:
                    self._file.write(self._notes.flush())
                if self._end is not None:
                    self._file.write(b"#%d\n" % (self._end * self._period))
        except OSError as error:
            raise self._failure(error) from error

    def _write(self, text: bytes | memoryview) -> None:
        try:
            self._file.write(text)
        except OSError as error:
            raise self._failure(error) from error

    def _failure(self, error: OSError) -> InputError:
        return InputError(f"cannot write {self._path}: {error.strerror}; choose another place")


def _variable(layout: Layout, name: str) -> Variable:
    info, (slot, shift) = layout.signals[name], layout.probes[name]
    mask = (1 << info.width) - 1
    states = {value & mask: _word(state) for value, state in info.states.items()}
    bit = 8 * layout.slots[slot].offset + shift
    return Variable(bit, info.width, tuple(sorted(states.items())) if info.width <= 64 else ())


def _word(text: str) -> str:
    """A name as one word of printable ASCII that cannot be taken for a keyword or an escape."""
    return re.sub(r"^\$|^$|[^!-~]|\\", "_", text)


def _code(number: int) -> str:
    more, last = divmod(number, len(_CODE_LETTERS))
    return (_code(more) if more else "") + _CODE_LETTERS[last]


def _kind(variable: Variable) -> str:
    return _TEXT if variable.states else f"wire {variable.width}"


def _header(top: str, declared: dict[str, str]) -> Iterator[str]:
    """`declared` has the kind, the size and the code of each name."""
    yield "$version colorclock $end\n$timescale 1 ps $end\n"
    yield f"$scope module {_word(top)} $end\n"
    yield f"$var wire 1 {_CLOCK_CODE} {CLOCK_NAME} $end\n"
    current: list[str] = []
    for name in sorted(declared, key=lambda name: (name.split(".")[:-1], name)):
        *scope, leaf = name.split(".")
        while current != scope[: len(current)]:
            current.pop()
            yield "$upscope $end\n"
        for module in scope[len(current) :]:
            current.append(module)
            yield f"$scope module {_word(module)} $end\n"
        yield f"$var {declared[name]} {_word(leaf)} $end\n"
    yield "$upscope $end\n" * (len(current) + 1)
    yield "$enddefinitions $end\n"


class _Formatter:
    """Turns rows into value changes. `vcd.c` does the same, faster."""

    def __init__(self, codes: dict[Variable, str], row_size: int, period: int) -> None:
        self.previous = np.zeros(row_size, np.uint8)
        self._codes = codes
        self._period = period

    def format(self, clock: int, rows: NDArray[np.uint8]) -> bytes | memoryview:
        lines = []
        before = int.from_bytes(self.previous.tobytes(), "little")
        for time, row in enumerate(rows, clock):
            now = int.from_bytes(row.tobytes(), "little")
            changed, before = now ^ before, now
            lines.append(f"#{time * self._period}\n1{_CLOCK_CODE}\n")
            for (bit, width, states), code in self._codes.items():
                if changed >> bit & (1 << width) - 1:
                    value = now >> bit & (1 << width) - 1
                    if states:
                        lines.append(f"s{dict(states).get(value, value)} {code}\n")
                    else:
                        lines.append(f"{value}{code}\n" if width == 1 else f"b{value:b} {code}\n")
            lines.append(f"#{time * self._period + self._period // 2}\n0{_CLOCK_CODE}\n")
        return "".join(lines).encode()


class _CompiledFormatter(_Formatter):
    def __init__(self, codes: dict[Variable, str], row_size: int, period: int) -> None:
        from .compiler import load_library

        super().__init__(codes, row_size, period)
        source = Path(__file__).with_name("vcd.c").read_text(encoding="utf-8")
        self._format = load_library(source, ["-O2"]).format_rows
        self._format.restype = ctypes.c_size_t
        self._format.argtypes = [ctypes.c_void_p] * 7 + [ctypes.c_uint64] * 4

        # These tables are laid out as the structs of vcd.c.
        table: list[list[int]] = []
        states: list[list[int]] = []
        words = bytearray()
        self._most = _MAX_TIME_TEXT
        for variable, code in codes.items():
            tail = f"{'' if variable.width == 1 and not variable.states else ' '}{code}\n".encode()
            ending = int.from_bytes(tail, "little")
            table.append([*variable[:2], ending, len(tail), len(states), len(variable.states)])
            for value, state in variable.states:
                states.append([value, len(words), len(state)])
                words += state.encode()
            longest = max((len(state) for _, state in variable.states), default=0)
            self._most += 16 + max(variable.width, longest)
        first = np.full(row_size, len(table), np.uint32)
        for number, (bit, width, *_) in reversed(list(enumerate(table))):
            first[bit // 8 : (bit + width + 7) // 8] = number
        table.append([8 * row_size, 0, 0, 0, 0, 0])  # Ends every search.
        self._tables: list[NDArray] = [
            np.array(table, np.uint64),
            first,
            np.array(states, np.uint64),
            np.frombuffer(bytes(words), np.uint8),
            self.previous,
        ]
        self._addresses = [array.ctypes.data for array in self._tables]
        self._text = np.empty(0, np.uint8)

    def format(self, clock: int, rows: NDArray[np.uint8]) -> bytes | memoryview:
        if len(self._text) < self._most * len(rows):
            self._text = np.empty(self._most * len(rows), np.uint8)
        buffers = rows.ctypes.data, self._text.ctypes.data
        size = self._format(*self._addresses, *buffers, *rows.shape, clock, self._period)
        return self._text.data[:size]
