"""Feeds Amaranth's own VCD writer with the changes of each delta cycle."""

import numpy as np

from ..private import Prepared, VcdWriter
from .state import MemorySlot, SignalSlot, State


class Tracer:
    def __init__(self, state: State, prepared: Prepared, **options: object) -> None:
        self._writer = VcdWriter(state, prepared, **options)
        self._state = state
        self._before = np.array(state.words, np.uint64)
        self._deltas = 0

    def record(self, now: int) -> bool:
        """Write one delta cycle's changes, and tell whether there were any."""
        state, time = self._state, self._time(now)
        if len(self._before) < len(state.words):
            added = np.array(state.initial[len(self._before) :], np.uint64)
            self._before = np.concatenate([self._before, added])
        words = np.frombuffer(state.words, np.uint64)
        changed = (words != self._before).nonzero()[0]
        self._before[changed] = words[changed]
        del words  # The array cannot grow while it is in view.
        places = dict.fromkeys(filter(None, map(state.owner, changed.tolist())))
        for slot, row in places:
            if isinstance(slot, SignalSlot):
                self._writer.update_signal(time, slot.signal)
            elif isinstance(slot, MemorySlot):
                self._writer.update_memory(time, slot.memory, row)
        self._deltas += 1
        return bool(places)

    def close(self, now: int) -> None:
        self._writer.close(self._time(now))

    def _time(self, now: int) -> int:
        return now + self._deltas * int(self._writer.fs_per_delta)
