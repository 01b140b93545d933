"""Text in a trace that the host works out from the signals, such as a disassembly."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Columns = Mapping[str, NDArray[np.unsignedinteger]]

UNKNOWN = "?"


@dataclass(frozen=True)
class Notes:
    """Further variables of a trace, whose values are text.

    Attributes:
        names: Theirs, dotted like those of signals.
        reads: The signals that they are made from.
        lookahead: How many later clocks it may take to know a note.
        find: Given those signals during some clocks, gives the row of each note in order, and a
            number for it. It is called for overlapping stretches.
        texts: Given such a number, gives a text for each name. The numbers count up from 0.
    """

    names: tuple[str, ...]
    reads: tuple[str, ...]
    lookahead: int
    find: Callable[[Columns], tuple[NDArray[np.intp], NDArray[np.intp]]]
    texts: Callable[[int], Sequence[str]]


class NoteTable:
    """Turns notes into rows for a writer: a clock, a variable, and a text's start and size.

    Args:
        first_variable: The number of the first name's variable.
        store: Keeps a text for the writer, and gives its start and size.
    """

    def __init__(
        self, notes: Notes, first_variable: int, store: Callable[[str], tuple[int, int]]
    ) -> None:
        self._notes, self._first_variable, self._store = notes, first_variable, store
        # By a note's number and a name. Every variable needs a value in a trace's first clock, and
        # gets the one in row 0 if it has no other.
        self._texts = np.array([[store(UNKNOWN)] * len(notes.names)], np.uint32)
        self._shown: NDArray[np.uint32] | None = None

    def changes(self, columns: Columns, clocks: int) -> NDArray[np.uint32]:
        """Those of the first so many clocks that change a variable."""
        rows, numbers = self._notes.find(columns)
        rows, numbers = rows[rows < clocks], numbers[rows < clocks] + 1
        if new := range(len(self._texts) - 1, int(numbers.max(initial=0))):
            texts = [list(map(self._store, self._notes.texts(number))) for number in new]
            self._texts = np.concatenate([self._texts, np.array(texts, np.uint32)])
        if self._shown is None:
            self._shown = np.full((1, len(self._notes.names)), -1).astype(np.uint32)
            if 0 not in rows[:1]:
                rows, numbers = np.insert(rows, 0, 0), np.insert(numbers, 0, 0)

        texts_now = self._texts[numbers]
        starts = np.concatenate([self._shown, texts_now[..., 0]])
        self._shown = starts[-1:]
        note, name = np.nonzero(starts[1:] != starts[:-1])
        table = np.column_stack([rows[note], name + self._first_variable, texts_now[note, name]])
        return table.astype(np.uint32)
