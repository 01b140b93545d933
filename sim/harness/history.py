"""A machine's history, kept so that any of it can be run again.

The gateware is deterministic, so a few checkpoints will do, with a list of what the host did in
between.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .inputs import Action, Inputs
from .raster import Raster
from .when import When

FRAMES_BETWEEN_CHECKPOINTS = 32


class Poke(NamedTuple):
    memory: str
    row: int
    data: bytes


class Schedule(NamedTuple):
    actions: tuple[tuple[When, Action], ...]


class Act(NamedTuple):
    action: Action


class Force(NamedTuple):
    """A value of None lets the signal go."""

    signal: str
    value: int | None


Stimulus = Poke | Schedule | Act | Force
"""Something that the host does to a machine."""


@dataclass(frozen=True)
class Checkpoint:
    """All that a machine is at one clock, after that many stimuli."""

    clock: int
    stimuli: int
    engine: object
    inputs: Inputs
    samples: NDArray[np.uint32]
    frame: Raster | None
    peripherals: object
    forced: Mapping[str, int]


@dataclass(frozen=True, eq=False, repr=False)
class Entry:
    """A stimulus, and the list of those before it."""

    number: int
    clock: int
    stimulus: Stimulus
    earlier: Entry | None


@dataclass(frozen=True)
class History:
    """Never changed, so that a snapshot can share it. The first checkpoint is at cycle 0."""

    checkpoints: tuple[Checkpoint, ...] = ()
    latest: Entry | None = None

    @property
    def stimuli(self) -> int:
        return self.latest.number if self.latest else 0

    def with_stimulus(self, clock: int, stimulus: Stimulus) -> History:
        return replace(self, latest=Entry(self.stimuli + 1, clock, stimulus, self.latest))

    def with_checkpoint(self, newest: Checkpoint) -> History:
        """Older ones are thinned out, so that their number grows with the logarithm of time.

        Going back by some time then costs at most about that time again.
        """
        kept = [newest]
        for index in reversed(range(len(self.checkpoints))):
            gap_without = kept[-1].clock - self.checkpoints[index - 1].clock
            if index == 0 or gap_without > newest.clock - kept[-1].clock:
                kept.append(self.checkpoints[index])
        return replace(self, checkpoints=tuple(reversed(kept)))

    def with_earlier_checkpoint(self, checkpoint: Checkpoint) -> History:
        by_time = sorted((*self.checkpoints, checkpoint), key=lambda each: each.clock)
        return replace(self, checkpoints=tuple(by_time))

    def checkpoint_before(self, clock: int) -> Checkpoint:
        """The latest one at or before a clock, else the first."""
        earlier = (each for each in reversed(self.checkpoints) if each.clock <= clock)
        return next(earlier, self.checkpoints[0])

    def entries_after(self, checkpoint: Checkpoint) -> list[Entry]:
        """The latest first."""
        entries, entry = [], self.latest
        while entry and entry.number > checkpoint.stimuli:
            entries.append(entry)
            entry = entry.earlier
        return entries
