"""A trace that is being written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ..view import Field, View
from .changes import CLOCK, CompiledFinder, Finder, Variable
from .format import Stretch, word
from .fst import Fst
from .notes import Notes, NoteTable
from .vcd import Vcd

_STRETCH = 1 << 13  # clocks that are gathered before they are written


class TraceWriter:
    """Writes signals of a view to an FST file if the path ends so, and else to a VCD file.

    Changes are held back until the notes that belong among them are known.

    Args:
        view: Has the notes' `reads` too, and best has them first.
        compiled: Whether there is a C compiler to be used.
    """

    def __init__(
        self,
        path: Path,
        top: str,
        view: View,
        names: Sequence[str],
        period_ps: int,
        compiled: bool,
        notes: Notes | None = None,
    ) -> None:
        if period_ps < 2:
            raise ValueError("a clock lasts at least 2 ps")
        by_name = {name: _variable(view.fields[name]) for name in names}
        variables = sorted(set(by_name.values()))
        numbers = {variable: number for number, variable in enumerate(variables)}
        declared = {name: numbers[variable] for name, variable in by_name.items()}
        declared |= {name: n for n, name in enumerate(notes.names if notes else (), len(variables))}

        self._path, self._view = Path(path), view
        self._finder = CompiledFinder(view, variables) if compiled else Finder(variables)
        kind = Fst if self._path.suffix.lower() == ".fst" else Vcd
        with self._writing():
            self._format = kind(self._path, top, variables, declared, period_ps, compiled)
        self._notes = notes and NoteTable(notes, len(variables), self._format.store)
        self._reads, self._lookahead = (notes.reads, notes.lookahead) if notes else ((), 0)
        self._read_bytes = max(
            (view.fields[name].bit // 64 * 8 + 16 for name in self._reads), default=0
        )

        # What is held back: from clock `_first` up to `_end`.
        self._first = 0
        self._end: int | None = None
        self._entries, self._count = np.empty((0, 2), np.uint32), 0
        self._read_rows: list[NDArray[np.uint8]] = []

    def add(self, clock: int, rows: NDArray[np.uint8]) -> None:
        """Take the rows of the clocks from `clock` on. Their view begins as ours does."""
        rows = np.ascontiguousarray(rows[:, : self._view.row_size])
        if clock != self._end:  # a snapshot has skipped some
            self._flush()
            self._first = clock
        needed = self._count + len(rows) * self._finder.most_per_clock
        if needed > len(self._entries):
            held, self._entries = self._entries[: self._count], np.empty((2 * needed, 2), np.uint32)
            self._entries[: self._count] = held
        self._count += self._finder.find(rows, self._entries[self._count :])
        self._read_rows.append(rows[:, : self._read_bytes].copy())
        self._end = clock + len(rows)
        if self._end - self._first >= _STRETCH + self._lookahead:
            self._flush(keep=self._lookahead)

    def close(self) -> None:
        try:
            self._flush()
        finally:
            with self._writing():
                self._format.close(self._end)

    def _flush(self, keep: int = 0) -> None:
        """Write all but the last `keep` clocks."""
        if not self._count:
            return
        rows, entries = np.concatenate(self._read_rows), self._entries[: self._count]
        clocks, cut = len(rows) - keep, _start_of_last(entries, keep)
        notes = np.empty((0, 4), np.uint32)
        if self._notes:
            columns = {name: self._view.column(name, rows) for name in self._reads}
            notes = self._notes.changes(columns, clocks)
        try:
            with self._writing():
                self._format.write(Stretch(self._first, entries[:cut], notes))
        finally:  # Whatever happened, these clocks must not be written twice.
            self._first, self._count = self._first + clocks, len(entries) - cut
            self._entries[: self._count] = entries[cut:]
            self._read_rows = [rows[clocks:]]

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"cannot write {self._path}: {error.strerror}; choose another place"
            raise InputError(cause) from error


def _start_of_last(entries: NDArray[np.uint32], clocks: int) -> int:
    """Where the last so many clocks begin. It looks at little more than those."""
    reach = clocks
    while clocks:
        reach = min(4 * reach, len(entries))
        starts = np.flatnonzero(entries[-reach:, 0] == CLOCK)
        if len(starts) >= clocks:
            return len(entries) - reach + int(starts[-clocks])
    return len(entries)


def _variable(field: Field) -> Variable:
    width = field.info.width
    states = {value & (1 << width) - 1: word(state) for value, state in field.info.states.items()}
    return Variable(field.bit, width, tuple(sorted(states.items())) if width <= 32 else ())
