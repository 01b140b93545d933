"""A trace that is being written."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ..view import Field, View
from .changes import CompiledFinder, Finder, Variable
from .format import Stretch, word
from .fst import Fst
from .notes import Notes, NoteTable
from .vcd import Vcd

_STRETCH = 1 << 14  # clocks that are gathered before they are written


class TraceWriter:
    """Writes signals of a view to an FST file if the path ends so, and else to a VCD file.

    Changes are held back until the notes that belong among them are known.

    Args:
        view: Has the notes' `reads` too, and best has them first.
        compiled: Whether there is a C compiler to be used.

    Attributes:
        finder: An engine may give it rows itself, after `make_room`.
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
        reads, self._lookahead = (notes.reads, notes.lookahead) if notes else ((), 0)
        head_size = max((view.bytes_of(name).start + 8 for name in reads), default=0)
        by_name = {name: _variable(view.fields[name]) for name in names}
        self.finder = finder = (CompiledFinder if compiled else Finder)(
            view, by_name.values(), _STRETCH + self._lookahead, head_size
        )
        numbers = {variable: number for number, variable in enumerate(finder.variables)}
        declared = {name: numbers[variable] for name, variable in by_name.items()}
        declared |= {name: n for n, name in enumerate(notes.names if notes else (), len(numbers))}

        self._path = Path(path)
        kind = Fst if self._path.suffix.lower() == ".fst" else Vcd
        with self._writing():
            self._format = kind(self._path, top, finder.variables, declared, period_ps, compiled)
        columns = {name: view.in_place(name, finder.heads) for name in reads}
        self._notes = notes and NoteTable(notes, columns, compiled, self._format.store)
        self._first = 0  # the first clock that the finder holds
        self._end: int | None = None  # of those that have been written

    def add(self, clock: int, rows: NDArray[np.uint8]) -> None:
        """Take the rows of the clocks from `clock` on. Their view begins as ours does."""
        while len(rows):
            room = self.make_room(clock)
            self.finder.add(rows[:room])
            clock, rows = clock + room, rows[room:]

    def make_room(self, clock: int) -> int:
        """Returns how many rows the finder can take, from that of this clock on."""
        if clock != self._first + self.finder.clocks:  # a snapshot has skipped some
            self._flush()
            self._first = clock
        elif not self.finder.room:
            self._flush(keep=self._lookahead)
        return self.finder.room

    def close(self) -> None:
        try:
            self._flush()
        finally:
            with self._writing():
                self._format.close(self._end)

    def _flush(self, keep: int = 0) -> None:
        """Write all but the last `keep` clocks."""
        if not (clocks := self.finder.clocks - keep):
            return
        stretch = Stretch(self._first, self.finder.entries(clocks))
        if self._notes:
            found = self._notes.find(self.finder.clocks)
            stretch = stretch._replace(notes=found, texts=self._notes.texts)
        try:
            with self._writing():
                self._format.write(stretch)
        finally:  # Whatever happened, these clocks must not be written twice.
            self._end = self._first = self._first + clocks
            self.finder.drop(clocks)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"cannot write {self._path}: {error.strerror}; choose another place"
            raise InputError(cause) from error


def _variable(field: Field) -> Variable:
    bit, info, source = field
    if not info.states or info.width > 32:
        return Variable(bit, info.width, (), source)
    states = {value & (1 << info.width) - 1: word(state) for value, state in info.states.items()}
    return Variable(bit, info.width, tuple(sorted(states.items())), source)
