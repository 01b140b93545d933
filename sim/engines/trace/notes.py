"""Text in a trace that the host works out from the signals, such as a disassembly."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Columns = Mapping[str, NDArray[np.unsignedinteger]]

Found = NDArray[np.int32]
"""For each note, in order: its row, and a number for it. The numbers count up from 0."""

UNKNOWN = "?"


@dataclass(frozen=True)
class Notes:
    """Further variables of a trace, whose values are text.

    Attributes:
        names: Theirs, dotted like those of signals.
        reads: The signals that they are made from. None may be a field of a struct.
        lookahead: How many later clocks it may take to know a note.
        finder: Given the columns that will hold those signals, and whether it may compile C,
            gives a function that finds the notes in their first so many rows. That is called for
            overlapping stretches.
        texts: Given a note's number, gives a text for each name.
    """

    names: tuple[str, ...]
    reads: tuple[str, ...]
    lookahead: int
    finder: Callable[[Columns, bool], Callable[[int], Found]]
    texts: Callable[[int], Sequence[str]]


class NoteTable:
    """Finds notes, and has the texts of each stored when it is first seen.

    Args:
        store: Keeps a text for the writer, and gives its start and size.

    Attributes:
        texts: Those starts and sizes, by a note's number and a name. They begin at number -1,
            which stands in a trace's first clock if no other note does.
    """

    def __init__(
        self,
        notes: Notes,
        columns: Columns,
        compiled: bool,
        store: Callable[[str], tuple[int, int]],
    ) -> None:
        self._notes, self._find, self._store = notes, notes.finder(columns, compiled), store
        self.texts = array("I", store(UNKNOWN) * len(notes.names))
        self._known = 0
        self._has_begun = False

    def find(self, rows: int) -> Found:
        found = self._find(rows)
        for number in range(self._known, int(found[:, 1].max(initial=-1)) + 1):
            self.texts.extend([n for text in self._notes.texts(number) for n in self._store(text)])
            self._known += 1
        if not self._has_begun and 0 not in found[:1, 0]:
            found = np.insert(found, 0, (0, -1), axis=0)
        self._has_begun = True
        return found
