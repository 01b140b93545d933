"""A waveform file. Amaranth's own writer declares its variables and says how values look."""

import functools
from array import array
from collections.abc import Callable, Iterable, Sequence

from amaranth.hdl import Signal

from ..private import Prepared, VcdWriter, traced_as
from .state import MemorySlot, SignalSlot, Slot, State

_REMEMBERED = 1 << 16  # values of structs and enums, which Amaranth is slow to format


class Trace:
    def __init__(self, state: State, prepared: Prepared, **options: object) -> None:
        self._writer = VcdWriter(state, prepared, **options)
        self._state = state
        self._words = array("Q", state.words)
        self._deltas = 0
        self._update = functools.cache(self._make_update)
        self._shown = functools.lru_cache(_REMEMBERED)(self._show)

    def write(self, deltas: Iterable[tuple[int, list[int], list[int]]]) -> None:
        """Each delta cycle is a time, the indices of the words that changed, and their values."""
        words, update = self._words, self._update
        words.extend(self._state.initial[len(words) :])
        for now, indices, values in deltas:
            for index, value in zip(indices, values, strict=True):
                words[index] = value
            time = self._time(now)
            for index in indices:
                update(index)(time)
            self._deltas += 1

    def close(self, now: int) -> None:
        self._writer.close(self._time(now))

    def _time(self, now: int) -> int:
        time: int = now + self._deltas * self._writer.fs_per_delta
        return time

    def _make_update(self, index: int) -> Callable[[int], None]:
        """What writes the signal or the row that a word is part of, given the time."""
        slot, row = self._state.owner(index)
        start, words, file = slot.index + row * slot.size, self._words, self._writer.vcd_writer
        variables = self._variables(slot, row)
        if slot.size == 1 and [isinstance(form, Signal) for _, form in variables] == [True]:
            ((variable, _),) = variables
            return lambda time: file.change(variable, time, slot.join([words[start]]))

        def update(time: int) -> None:
            value = slot.join(words[start : start + slot.size])
            for variable, shown in self._shown(slot, row, value):
                file.change(variable, time, shown)

        return update

    def _variables(self, slot: Slot, row: int) -> Sequence[tuple[object, object]]:
        """Those of a signal or a row, each with the form in which it shows the value."""
        variables: Sequence[tuple[object, object]] = ()
        if isinstance(slot, SignalSlot):
            variables = self._writer.vcd_signal_vars.get(slot.signal, ())
        elif isinstance(slot, MemorySlot) and slot.memory in self._writer.vcd_memory_vars:
            variables = self._writer.vcd_memory_vars[slot.memory][row]
        return variables

    def _show(self, slot: Slot, row: int, value: int) -> list[tuple[object, int | str]]:
        return [(each, traced_as(form, value)) for each, form in self._variables(slot, row)]
