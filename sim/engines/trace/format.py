"""What the writers of VCD and FST have in common."""

import functools
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .changes import CLOCK, Entries, Variable

CLOCK_NAME = "clk"


class Stretch(NamedTuple):
    """Whole clocks, from the one numbered `first`, and the rows that `NoteTable` made for them."""

    first: int
    entries: Entries
    notes: NDArray[np.uint32]


class Format(ABC):
    """Writes one file. A subclass opens it and declares the variables.

    Args:
        names: The number of each name's variable. Those of notes follow the `variables`.
        period: Of the clock, in picoseconds.
    """

    def __init__(
        self, variables: Sequence[Variable], names: Mapping[str, int], period: int
    ) -> None:
        self._variables, self._names = variables, names
        self._period = period
        self._words, self._longest = bytearray(), 0
        self._stored: dict[str, tuple[int, int]] = {}
        states: list[tuple[int, int, int]] = []
        rows = []
        for variable in variables:
            rows.append((variable.width, len(states), len(variable.states)))
            states += [(value, *self.store(state)) for value, state in variable.states]
        self._tables = np.array(rows, np.uint32), np.array(states, np.uint32)

    def store(self, text: str) -> tuple[int, int]:
        """Keep a text among the words, once, and give its start and size."""
        if text not in self._stored:
            spelt = self._spell(text or "-")
            self._stored[text] = len(self._words), len(spelt)
            self._words += spelt
            self._longest = max(self._longest, len(spelt))
        return self._stored[text]

    @abstractmethod
    def write(self, stretch: Stretch) -> None: ...

    @abstractmethod
    def close(self, end: int | None) -> None:
        """`end` is the clock after the last, if there was any."""

    @abstractmethod
    def _spell(self, text: str) -> bytes: ...

    def _width(self, number: int) -> int:
        return self._variables[number].width

    def _is_text(self, number: int) -> bool:
        return number >= len(self._variables) or bool(self._variables[number].states)

    def _hierarchy(self) -> Iterator[tuple[int, list[str], str, int]]:
        """For each name: the scopes to leave, those to enter, its last part and its variable."""
        current: list[str] = []
        for name in sorted(self._names, key=lambda name: (name.split(".")[:-1], name)):
            *scope, leaf = map(word, name.split("."))
            shared = next(n for n in range(len(current), -1, -1) if current[:n] == scope[:n])
            yield len(current) - shared, scope[shared:], leaf, self._names[name]
            current = scope
        yield len(current), [], "", -1

    def _cursor(self, stretch: Stretch) -> tuple[NDArray[np.uint64], object]:
        """A `struct cursor`, and what must live as long as it is used."""
        notes = np.concatenate([stretch.notes, np.full((1, 4), CLOCK, np.uint32)])
        words = np.frombuffer(self._words + bytes(32), np.uint8)
        start = stretch.entries.ctypes.data
        fields = [start, start + stretch.entries.nbytes, notes.ctypes.data]
        fields += [0, stretch.first * self._period, self._period]
        fields += [table.ctypes.data for table in (*self._tables, words)]
        return np.array(fields, np.uint64), (notes, words)

    def _clocks(self, stretch: Stretch) -> Iterator[tuple[int, list[tuple[int, int | bytes]]]]:
        """Without C: the time of each clock, and its variables with their values or texts."""
        starts = np.flatnonzero(stretch.entries[:, 0] == CLOCK)
        notes: dict[int, list[tuple[int, int | bytes]]] = {}
        for clock, number, start, size in stretch.notes.tolist():
            notes.setdefault(clock, []).append((number, bytes(self._words[start : start + size])))
        for clock, entries in enumerate(np.split(stretch.entries, starts[1:])):
            values: dict[int, int] = {}
            for number, value in entries[1:].tolist():
                values[number] = values.get(number, 0) << 32 | value
            changes = [(number, self._shown(number, value)) for number, value in values.items()]
            yield (stretch.first + clock) * self._period, notes.get(clock, []) + changes

    def _shown(self, number: int, value: int) -> int | bytes:
        states = self._variables[number].states
        return self._spell(dict(states).get(value, str(value))) if states else value


@functools.cache
def word(text: str) -> str:
    """A name as one word of printable ASCII that cannot be taken for a keyword or an escape."""
    return re.sub(r"^\$|^$|[^!-~]|\\", "_", text)
