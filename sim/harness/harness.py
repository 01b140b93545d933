"""A running model of any machine, which keeps its inputs, its frames and its history."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from colorclock.sim.engines import Condition
from colorclock.sim.errors import InputError, TimeLimitError

from . import sample
from .controls import Controls
from .driver import Driver
from .events import Event
from .history import (
    FRAMES_BETWEEN_CHECKPOINTS,
    Act,
    Checkpoint,
    Force,
    History,
    Poke,
    Schedule,
    Stimulus,
)
from .inputs import Inputs
from .raster import Raster
from .television import CLOCKS_PER_LINE
from .watchdog import Watchdog, whereabouts
from .when import When

DEFAULT_LIMIT = 600
"""The frames to wait for something, unless told otherwise."""

_RESET_CLOCKS = 64


@dataclass(frozen=True)
class Snapshot:
    """A moment of a machine, in memory, to come back to."""

    _owner: dict[str, object]
    _checkpoint: Checkpoint
    _picture: bytes  # the checkpoint's frame and samples, which are most of its size, compressed
    _history: History


class Harness:
    """Powers a machine on, and runs the CPU's reset sequence.

    Args:
        connect: Starts an engine, and gives the driver that has put the program in it.

    Attributes:
        listeners: Are told of each frame as it ends.
        first_clock: That of the first opcode fetch.
    """

    def __init__(self, connect: Callable[[], Driver]) -> None:
        self._connect = connect
        self.driver = connect()
        self.engine, self.tv = self.driver.engine, self.driver.tv
        self.clocks_per_cycle = self.driver.clocks_per_cycle
        self.watchdog = Watchdog(self.engine)
        self.listeners: list[Callable[[Raster], None]] = [self.watchdog]
        self.inputs = Inputs()
        self.history = History()
        self._down: Controls | None = None
        self._frame: Raster | None = None
        self._samples = np.empty(self.driver.longest_frame, np.uint32)
        self._filled = 0
        self._forced: Mapping[str, int] = {}
        self._awaited: list[Condition] = []

        self._apply_controls()
        while not self.engine.get("cpu.sync"):
            assert self.engine.clock < _RESET_CLOCKS, "the CPU does not come out of reset"
            self.engine.run(1)
        self.first_clock = self.engine.clock
        self.history = self.history.with_checkpoint(self.save())

    @cached_property
    def twin(self) -> Harness:
        """A second machine with the same program, for replays."""
        return Harness(self._connect)

    # Time

    @property
    def cycle(self) -> int:
        return self.cycle_at(self.engine.clock)

    def cycle_at(self, clock: int) -> int:
        """CPU cycles since the first opcode fetch, stalled ones included."""
        return (clock - self.first_clock) // self.clocks_per_cycle

    def frame_near(self, when: When) -> int:
        """The frame that a moment would be in, if all had the standard length."""
        cycles = self.tv.lines * CLOCKS_PER_LINE // self.clocks_per_cycle
        return when.number // cycles + 1 if when.is_cycle else when.number

    @property
    def frames(self) -> int:
        """How many have ended."""
        return self._frame.number if self._frame else 0

    @property
    def frames_begun(self) -> int:
        return self.frames + bool(self._filled)

    @property
    def frame(self) -> Raster:
        """The last that ended."""
        if self._frame is None:
            raise InputError("no frame has ended yet; call run(frames=1) first")
        return self._frame

    @property
    def frame_clocks(self) -> tuple[int, int]:
        """The first clock of the last frame, and of the one after it."""
        end = self.engine.clock - self._filled
        return end - len(self.frame.samples), end

    # Running

    def run(self, *, frames: int = 0, cycles: int = 0) -> None:
        self.run_to(When(self.frames + frames))
        self.run_to(When(self.cycle + cycles, is_cycle=True))

    def run_to(self, when: When, deadline: int | None = None) -> bool:
        """Run to the end of a frame or the start of a cycle, unless frame `deadline` ends first."""
        while clocks := self._clocks_before(when):
            if deadline is not None and self.frames >= deadline:
                return False
            self.advance(clocks)
        return True

    def step(self, clocks: int) -> None:
        end = self.engine.clock + clocks
        while self.engine.clock < end:
            self.advance(end - self.engine.clock)

    def stops_before(self, limits: Sequence[When]) -> Iterator[int]:
        """Run to the first of the limits, and give the last sample whenever the engine stops."""
        while clocks := min(map(self._clocks_before, limits)):
            yield self.advance(clocks)

    def wait_until(self, when: When, limit: int | None = None) -> None:
        """Run to a moment that is yet to come, within `limit` frames if that is given."""
        if when.number < (self.cycle if when.is_cycle else self.frames):
            raise InputError(f"{when} has passed; restore a snapshot to go back")
        if not self.run_to(when, None if limit is None else self.frames + limit):
            raise self.timeout(f"{'cycle' if when.is_cycle else 'frame'} {when.number}", limit)

    def poll(self, condition: Callable[[], object], limit: int = DEFAULT_LIMIT) -> None:
        """Run until a condition holds. It is asked now, and as each of that many frames ends."""
        deadline = self.frames + limit
        while not condition():
            if self.frames >= deadline:
                raise self.timeout("the condition", limit)
            self.run(frames=1)

    def timeout(self, goal: str, frames: int | None) -> TimeLimitError:
        return TimeLimitError(
            f"{goal} was not reached in {frames} frames; the CPU is at {whereabouts(self.engine)}"
        )

    @contextmanager
    def watching(self, event: Event) -> Iterator[None]:
        """Inside the `with`, `advance` stops at the event."""
        self.engine.set("event_mask", event.mask)
        self.engine.set("event_value", event.value)
        self.engine.write("fixture.lows", 0, event.lows)
        self.engine.write("fixture.data", 0, event.data)
        try:
            yield
        finally:
            self.engine.set("event_mask", 0)

    @contextmanager
    def watching_signal(self, condition: Condition) -> Iterator[None]:
        """Inside the `with`, `advance` stops after a clock that leaves the condition true."""
        self._awaited = [condition]
        try:
            yield
        finally:
            self._awaited = []

    def advance(self, clocks: int, live: bool = True) -> int:
        """Run up to that many clocks, or until the host is needed. Returns the last sample.

        A replay is not `live`: nobody is told of its frames.
        """
        self._apply_controls()
        if (planned := self.inputs.next_cycle) is not None:
            clocks = min(clocks, self._clocks_before(When(planned, is_cycle=True)))
        room = self._samples[self._filled : self._filled + clocks]
        assert len(room), "the fixture let a frame grow too long"
        if self._awaited or self._forced:
            strays = [Condition(name, at, at, inside=False) for name, at in self._forced.items()]
            self._filled += self.engine.run_until([*self._awaited, *strays], len(room), room)
            self._apply_forces()
        else:
            self._filled += self.engine.run(len(room), room)
        self.driver.serve()
        last = int(self._samples[self._filled - 1])
        if last & sample.FRAME_END:
            self._end_frame(live)
        return last

    def _end_frame(self, live: bool) -> None:
        samples, self._filled = self._samples[: self._filled].copy(), 0
        self._frame = frame = self.driver.raster(self.frames + 1, self.cycle, samples, self._frame)
        self.inputs.end_frame()
        if live:
            if frame.number % FRAMES_BETWEEN_CHECKPOINTS == 0:
                self.history = self.history.with_checkpoint(self.save())
            for listener in self.listeners:
                listener(frame)

    def _clocks_before(self, when: When) -> int:
        """How far `advance` may go without passing that moment. It stops at each frame anyway."""
        if not when.is_cycle:
            return len(self._samples) if self.frames < when.number else 0
        return max(self.first_clock + when.number * self.clocks_per_cycle - self.engine.clock, 0)

    # Stimuli

    def stimulate(self, stimulus: Stimulus) -> None:
        """Every change from outside goes through here, so that a replay can make it again."""
        self.apply(stimulus)
        self.history = self.history.with_stimulus(self.engine.clock, stimulus)

    def apply(self, stimulus: Stimulus) -> None:
        match stimulus:
            case Poke(memory, row, data):
                self.engine.write(memory, row, data)
            case Schedule(actions):
                self.inputs.plan(actions)
            case Act(action):
                self.inputs.do(action)
                self._apply_controls()
            case Force(signal, None):
                self._forced = {name: at for name, at in self._forced.items() if name != signal}
                self._down = None  # an input goes back to what the controls say
                self._apply_controls()
            case Force(signal, int(value)):
                self.engine.set(signal, value)
                self._forced = {**self._forced, signal: value}

    def peek(self, address: int, count: int = 1) -> bytes:
        return self.engine.read(*self.driver.locate(address, count), count).tobytes()

    def poke(self, address: int, data: bytes) -> None:
        self.stimulate(Poke(*self.driver.locate(address, len(data)), data))

    def _apply_controls(self) -> None:
        if self.inputs.has_plans:
            self.inputs.catch_up(self.frames, self.cycle)
        if (down := self.inputs.down) != self._down:
            self._down = down
            self.driver.drive(down)
            self._apply_forces()

    def _apply_forces(self) -> None:
        for name, value in self._forced.items():
            self.engine.set(name, value)

    # State

    def snapshot(self) -> Snapshot:
        checkpoint = self.save()
        picture = zlib.compress(pickle.dumps((checkpoint.frame, checkpoint.samples)), 1)
        without = replace(checkpoint, frame=None, samples=np.empty(0, np.uint32))
        return Snapshot(self._kind, without, picture, self.history)

    def restore(self, snapshot: Snapshot) -> None:
        for trait, ours in self._kind.items():
            if snapshot._owner[trait] != ours:
                raise InputError(f"that snapshot is of another {trait}; take one of this machine")
        frame, samples = pickle.loads(zlib.decompress(snapshot._picture))
        self.load(replace(snapshot._checkpoint, frame=frame, samples=samples))
        self.history = snapshot._history

    def save(self) -> Checkpoint:
        return Checkpoint(
            self.engine.clock,
            self.history.stimuli,
            self.engine.snapshot(),
            self.inputs.copy(),
            self._samples[: self._filled].copy(),
            self._frame,
            self.driver.save(),
            self._forced,
        )

    def load(self, checkpoint: Checkpoint) -> None:
        self.engine.restore(checkpoint.engine)
        self.engine.set("event_mask", 0)
        self.inputs, self._frame, self._down = checkpoint.inputs.copy(), checkpoint.frame, None
        self._filled = len(checkpoint.samples)
        self._samples[: self._filled] = checkpoint.samples
        self.driver.restore(checkpoint.peripherals)
        self._forced = checkpoint.forced

    @cached_property
    def _kind(self) -> dict[str, object]:
        """What the host knows of the machine, which no snapshot brings back."""
        return {
            "machine or engine": (type(self.driver), type(self.engine)),
            "TV standard": self.tv,
            "size of memory": len(self.driver.ram),
            "number of sound channels": self.driver.channels,
        }
