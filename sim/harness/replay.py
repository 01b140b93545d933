"""Running a machine's history again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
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
        self._harness, self._player = harness, player
        self.now = harness.engine.clock
        self._history = harness.history
        self._pending: list[Entry] = []

    @property
    def player(self) -> Harness:
        return self._player or self._harness.twin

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

    def seek_frame(self, number: int) -> None:
        """Go to the start of a frame."""
        checkpoints = self._history.checkpoints
        earlier = [each for each in checkpoints if each.frame and each.frame.number < number]
        self.seek((earlier or checkpoints[:1])[-1].clock)
        self.run_to(self.now, frame=number - 1)

    def run_to(self, clock: int, frame: int | None = None) -> int | None:
        """Or to the end of a frame. Returns the last clock on the way with the watched event."""
        player, engine, found = self.player, self.player.engine, None
        while True:
            while self._pending and self._pending[-1].clock <= engine.clock:
                player.apply(self._pending.pop().stimulus)
            if engine.clock >= clock or player.frames == frame:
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
        return self.player.engine.clock, self._record(names, lambda: self.run_to(end))

    def record_frame(self, names: Sequence[str]) -> Signals:
        """These signals from here to the end of the frame."""
        return self._record(names, lambda: self.run_to(self.now, frame=self.player.frames + 1))

    def _record(self, names: Sequence[str], run: Callable[[], object]) -> Signals:
        engine = self.player.engine
        engine.start_recording(list(dict.fromkeys(names)))
        try:
            run()
        finally:
            columns = engine.stop_recording()
        return {name: column.astype(np.int64) for name, column in columns.items()}


@contextmanager
def rewound(harness: Harness, clocks: int) -> Iterator[None]:
    """Inside the `with`, the machine is that many clocks earlier. Then it runs up to now again."""
    replay = Replay(harness, player=harness)
    replay.seek(replay.now - clocks)
    try:
        yield
    finally:
        replay.run_to(replay.now)
