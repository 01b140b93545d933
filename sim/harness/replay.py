"""Running a machine's history again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from . import sample
from .events import Event
from .harness import Harness
from .history import Entry
from .television import CLOCKS_PER_LINE

Signals = dict[str, NDArray[np.int64]]

_NEAR = 8 * CLOCKS_PER_LINE  # a checkpoint is kept this far before a long seek, for the next ones


class Replay:
    """Takes `player` through the history of `harness`.

    The player is by default a twin, so that the machine itself may be in the middle of a trace.
    """

    def __init__(self, harness: Harness, player: Harness | None = None) -> None:
        self.player = player or harness.twin
        self.now = harness.engine.clock
        self._history = harness.history
        self._pending: list[Entry] = []

    def seek(self, clock: int) -> None:
        """Go to the start of a clock, or to cycle 0 if that is later."""
        checkpoint = self._history.checkpoint_before(clock)
        self.player.load(checkpoint)
        self._pending = self._history.entries_after(checkpoint)
        if clock - checkpoint.clock > 2 * _NEAR:
            self.run_to(clock - _NEAR)
            stimuli = self._history.stimuli - len(self._pending)
            near = replace(self.player.save(), stimuli=stimuli)
            self._history = self._history.with_earlier_checkpoint(near)
        self.run_to(clock)

    def run_to(self, clock: int) -> int | None:
        """Returns the last clock on the way that had the event being watched for."""
        player, engine, found = self.player, self.player.engine, None
        while True:
            while self._pending and self._pending[-1].clock <= engine.clock:
                player.apply(self._pending.pop().stimulus)
            if engine.clock >= clock:
                return found
            goal = min(clock, self._pending[-1].clock) if self._pending else clock
            if player.advance(goal - engine.clock, live=False) & sample.EVENT:
                found = engine.clock - 1

    def last(self, event: Event, before: int) -> int | None:
        """The last clock before that one in which an event happened."""
        for checkpoint in reversed(self._history.checkpoints):
            if checkpoint.clock < before:
                self.seek(checkpoint.clock)
                with self.player.watching(event):
                    if (found := self.run_to(before)) is not None:
                        return found
                before = checkpoint.clock
        return None

    def record(self, names: Sequence[str], start: int, end: int) -> tuple[int, Signals]:
        """The first clock recorded, and these signals from `start` up to `end`."""
        self.seek(start)
        engine = self.player.engine
        first = engine.clock
        engine.start_recording(list(dict.fromkeys(names)))
        try:
            self.run_to(end)
        finally:
            columns = engine.stop_recording()
        return first, {name: column.astype(np.int64) for name, column in columns.items()}


@contextmanager
def rewound(harness: Harness, clocks: int) -> Iterator[None]:
    """Inside the `with`, the machine is that many clocks earlier. Then it runs up to now again."""
    replay = Replay(harness, player=harness)
    replay.seek(replay.now - clocks)
    try:
        yield
    finally:
        replay.run_to(replay.now)
