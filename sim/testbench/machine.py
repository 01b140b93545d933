"""The public face of a running machine. The work is done below, in `harness` and `debug`."""

from __future__ import annotations

import difflib
import functools
from collections.abc import Callable, Iterable, Mapping
from contextlib import AbstractContextManager
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.debug import animation, instructions, trace
from colorclock.sim.debug.explain import Explanation, explain
from colorclock.sim.debug.instructions import Instruction
from colorclock.sim.errors import InputError
from colorclock.sim.harness.harness import DEFAULT_LIMIT, Snapshot
from colorclock.sim.harness.history import Act
from colorclock.sim.harness.when import When
from colorclock.sim.machines.target import Target

from .frame import Frame


class Machine:
    """A machine that is switched on, with a program in it. `boot` makes one."""

    def __init__(self, target: Target) -> None:
        self._target, self._harness = target, target.harness
        self._frame = functools.lru_cache(maxsize=1)(Frame)

    @property
    def name(self) -> str:
        return self._target.spec.name

    @property
    def controls(self) -> tuple[str, ...]:
        """The names that `hold` takes. It also takes `paddle0=N` to `paddle3=N`."""
        return self._target.spec.controls.names

    # Time

    @property
    def cycle(self) -> int:
        """CPU cycles since the first opcode fetch, stalled ones included."""
        return self._harness.cycle

    @property
    def frames(self) -> int:
        """How many frames have ended."""
        return self._harness.frames

    @property
    def frame(self) -> Frame:
        """The last frame that ended."""
        return self._frame(self._harness.frame)

    def run(self, *, frames: int = 0, cycles: int = 0) -> None:
        """Run until that many more frames have ended, and then for that many cycles."""
        if frames < 0 or cycles < 0:
            raise InputError("time does not run backwards; restore a snapshot instead")
        self._harness.run(frames=frames, cycles=cycles)

    def run_until(
        self,
        condition: Callable[[Machine], object] | None = None,
        *,
        frame: int | None = None,
        cycle: int | None = None,
        label: str | int | None = None,
        write: str | int | None = None,
        beam: tuple[int, int] | None = None,
        limit: int | None = None,
    ) -> None:
        """Run until one thing happens, or raise `TimeLimitError` after `limit` more frames.

        Args:
            condition: Called with the machine now and at the end of each frame.
            frame: The end of that frame.
            cycle: The start of that CPU cycle.
            label: The end of the cycle that fetches the opcode at a label or address.
            write: The end of a cycle that writes to a label, register or address.
            beam: The end of that (line, colour clock).
            limit: 600 by default, except for a frame or a cycle, which is a limit in itself.
        """
        if sum(goal is not None for goal in (condition, frame, cycle, label, write, beam)) != 1:
            raise InputError("give run_until one of condition, frame, cycle, label, write and beam")
        harness, target = self._harness, self._target
        frames = DEFAULT_LIMIT if limit is None else limit
        if frame is not None:
            harness.wait_until(When(frame), limit)
        elif cycle is not None:
            harness.wait_until(When(cycle, is_cycle=True), limit)
        elif condition is not None:
            harness.poll(lambda: condition(self), frames)
        elif label is not None:
            harness.wait_for(target.fetch_event(label), frames)
        elif write is not None:
            harness.wait_for(target.write_event(write), frames)
        elif beam is not None:
            harness.wait_for(target.beam_event(*beam), frames)

    # Controls

    def hold(self, *controls: str) -> None:
        """Hold exactly these controls from now on."""
        self._harness.stimulate(Act(self._target.spec.controls.parse(controls)))

    def press(self, *controls: str, frames: int = 2) -> None:
        """Hold these controls as well for some frames, then let go of them for as many."""
        before = self._harness.inputs.held
        self.hold(*before, *controls)
        self.run(frames=frames)
        self.hold(*before)
        self.run(frames=frames)

    def type(self, text: str) -> None:
        """Press the keys of a text in turn, and run until the last is up again."""
        self._harness.stimulate(Act(self._target.spec.controls.strokes(text)))
        self.run(frames=self._harness.inputs.frames_of_typing)

    # State

    def address(self, place: str | int) -> int:
        """The address that a label, `label+2`, `$80` or a number stands for."""
        return self._target.symbols.address(place)

    def peek(self, place: str | int, count: int = 1) -> bytes:
        """Bytes of RAM, read without any effect on the machine."""
        return self._harness.peek(self.address(place), count)

    def poke(self, place: str | int, data: bytes | int) -> None:
        """Overwrite bytes of RAM."""
        if isinstance(data, int) and not 0 <= data <= 255:
            raise InputError(f"{data} is not a byte; give 0 to 255, or bytes")
        self._harness.poke(self.address(place), bytes([data] if isinstance(data, int) else data))

    @property
    def ram(self) -> NDArray[np.uint8]:
        """A copy of all RAM, as in `ram_N.npy`."""
        return self._harness.driver.ram

    @property
    def signals(self) -> list[str]:
        """The name of every signal."""
        return self._target.signals

    def signal(self, name: str) -> int:
        """The value of a signal, such as `cpu.a`."""
        engine = self._harness.engine
        return engine.get(_known(name, engine.signals, "signal"))

    def memory(self, name: str) -> NDArray:
        """A copy of one of the gateware's memories, such as `cart.rom`."""
        engine = self._harness.engine
        return engine.read(_known(name, engine.memories, "memory"))

    def snapshot(self) -> Snapshot:
        """The whole state, with the controls and the disks."""
        return self._harness.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        self._harness.restore(snapshot)

    # Debugging

    def trace(
        self, path: str | PathLike[str], signals: Iterable[str] | None = None, *, before: int = 0
    ) -> AbstractContextManager[None]:
        """Trace what runs inside a `with`, and the cycles `before` it, to a .vcd or .fst file.

        `signals` are patterns, like `tia.*`.
        """
        names = trace.select(self._target.signals, signals)
        clocks = max(before, 0) * self._harness.clocks_per_cycle
        return trace.tracing(self._target, Path(path), names, clocks)

    def explain(self, x: int, y: int) -> Explanation:
        """Why the pixel in that column and row of the last frame has its colour."""
        return explain(self._target, x, y)

    def instructions(self) -> list[Instruction]:
        """All that the CPU began during the last frame."""
        return instructions.in_last_frame(self._target)

    def beam_map(self, path: str | PathLike[str]) -> None:
        """Draw the last frame's raster, with its register writes and lost cycles, as a PNG."""
        from colorclock.sim.debug import beam_map  # Pillow is slow to import

        Path(path).write_bytes(beam_map.draw(self._target))

    def animation(self, path: str | PathLike[str]) -> AbstractContextManager[None]:
        """Write the frames that end inside a `with` to an animated .png or .gif file."""
        return animation.recording(self._harness, Path(path))


def _known(name: str, names: Mapping[str, object], kind: str) -> str:
    if name not in names:
        near = difflib.get_close_matches(name, list(names), 3, cutoff=0)
        raise InputError(f"there is no {kind} {name!r}; the nearest are {', '.join(near)}")
    return name
