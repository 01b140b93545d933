"""What the writers of VCD and FST have in common."""

import functools
import re
from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler import address_of
from .changes import END_OF_CLOCK, Entries, Variable, bounds
from .notes import Found

CLOCK_NAME = "clk"

_NOT_IN_A_WORD = re.compile(r"^\$|^$|[^!-~]|\\")
_NO_TEXT = 0xFFFFFFFF
_OVERRUN = bytes(16)  # C copies words 16 bytes at a time.


class Stretch(NamedTuple):
    """Whole clocks, from the one numbered `first`, and what a `NoteTable` has for them."""

    first: int
    entries: Entries
    notes: Found = np.empty((0, 2), np.int32)
    texts: array = array("I")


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
        self._words, self._longest = bytearray(_OVERRUN), 0
        note_names = sum(number >= len(variables) for number in names.values())
        self._shown = np.full(note_names, _NO_TEXT, np.uint32)
        self._stored: dict[str, tuple[int, int]] = {}
        states: list[tuple[int, int, int]] = []
        rows = []
        for variable in variables:
            rows.append((variable.width, len(states), len(variable.states)))
            states += [(value, *self.store(state)) for value, state in variable.states]
        self._tables = np.array(rows, np.uint32), np.array(states, np.uint32), self._shown
        self._addresses = [table.ctypes.data for table in self._tables]

    def store(self, text: str) -> tuple[int, int]:
        """Keep a text among the words, once, and give its start and size."""
        if text not in self._stored:
            spelt = self._spell(text or "-")
            self._stored[text] = len(self._words) - len(_OVERRUN), len(spelt)
            self._words[-len(_OVERRUN) :] = spelt + _OVERRUN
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

    def _hierarchy(self) -> Iterator[tuple[int, list[str], list[tuple[str, int]]]]:
        """For each scope: how many to leave, those to enter, and its names with their variables."""
        scopes: dict[str, list[tuple[str, int]]] = {}
        for name, number in sorted(self._names.items()):
            scope, dot, leaf = name.rpartition(".")
            scopes.setdefault(scope + dot, []).append((word(leaf), number))
        current: list[str] = []
        for parts, leaves in sorted((scope.split(".")[:-1], own) for scope, own in scopes.items()):
            parts = list(map(word, parts))
            shared = next(n for n in range(len(current), -1, -1) if current[:n] == parts[:n])
            yield len(current) - shared, parts[shared:], leaves
            current = parts
        yield len(current), [], []

    def _cursor(self, stretch: Stretch) -> NDArray[np.uint64]:
        """A `struct cursor`, which holds until a text is stored."""
        variables, states, shown = self._addresses
        fields = [*bounds(stretch.entries), *bounds(stretch.notes)]
        fields += [0, stretch.first * self._period, self._period, variables, states]
        fields += [address_of(memoryview(self._words)) or 0, len(self._variables), len(self._shown)]
        return np.array([*fields, stretch.texts.buffer_info()[0], shown], np.uint64)

    def _clocks(self, stretch: Stretch) -> Iterator[tuple[int, list[tuple[int, int | bytes]]]]:
        """Without C: the time of each clock, and its variables with their values or texts."""
        ends = np.flatnonzero(stretch.entries[:, 1] == END_OF_CLOCK) + 1
        notes = dict(stretch.notes.tolist())
        for clock, entries in enumerate(np.split(stretch.entries, ends[:-1])):
            values: dict[int, int] = {}
            for value, number in entries[:-1].tolist():
                values[number] = values.get(number, 0) << 32 | value
            changes = list(self._show(stretch.texts, notes[clock])) if clock in notes else []
            changes += [(number, self._named(number, value)) for number, value in values.items()]
            yield (stretch.first + clock) * self._period, changes

    def _show(self, texts: array, note: int) -> Iterator[tuple[int, int | bytes]]:
        """The variables that a note changes, and their texts."""
        for name in range(len(self._shown)):
            at = 2 * ((note + 1) * len(self._shown) + name)
            start, size = texts[at : at + 2]
            if self._shown[name] != start:
                self._shown[name] = start
                yield len(self._variables) + name, bytes(self._words[start : start + size])

    def _named(self, number: int, value: int) -> int | bytes:
        states = self._variables[number].states
        return self._spell(dict(states).get(value, str(value))) if states else value


@functools.cache
def word(text: str) -> str:
    """A name as one word of printable ASCII that cannot be taken for a keyword or an escape."""
    return _NOT_IN_A_WORD.sub("_", text)
