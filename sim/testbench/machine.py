"""The public face of a running machine. The work is done below, in `harness` and `debug`."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.debug import animation, instructions, profile, trace, triggers
from colorclock.sim.debug.diff import runs
from colorclock.sim.debug.diff.comparison import Comparison
from colorclock.sim.debug.explain import Explanation, explain
from colorclock.sim.debug.findings import Findings
from colorclock.sim.debug.instructions import Instruction
from colorclock.sim.debug.peek import peek
from colorclock.sim.debug.profile import Profile
from colorclock.sim.debug.report import Reporter
from colorclock.sim.errors import InputError
from colorclock.sim.harness.harness import DEFAULT_LIMIT, Snapshot
from colorclock.sim.harness.history import Act, Force
from colorclock.sim.harness.stops import AtEvent, Stop
from colorclock.sim.harness.when import When
from colorclock.sim.machines.target import Target, known

from . import arguments
from .arguments import integer
from .frame import Frame


class Machine:
    """A machine that is switched on, with a program in it. `boot` makes one."""

    def __init__(self, target: Target) -> None:
        self._target, self._harness = target, target.harness
        self._frame = functools.lru_cache(maxsize=1)(Frame)
        self._findings = Findings(target)

    @property
    def name(self) -> str:
        return self._target.spec.name

    @property
    def controls(self) -> tuple[str, ...]:
        """The names that `hold` takes. It also takes `paddle0=N` to `paddle3=N`."""
        return self._target.spec.controls.names

    @property
    def seed(self) -> int | None:
        """Of a random power-on."""
        return self._target.options.seed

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
        frames, cycles = integer("frames", frames), integer("cycles", cycles)
        if frames < 0 or cycles < 0:
            raise InputError("time does not run backwards; restore a snapshot instead")
        self._harness.run(frames=frames, cycles=cycles)

    def step(self, clocks: int = 1) -> None:
        """Run for one colour clock, or for that many."""
        self._harness.step(integer("clocks", clocks, least=0))

    def run_until(
        self,
        condition: Callable[[Machine], object] | str | None = None,
        *,
        frame: int | None = None,
        cycle: int | None = None,
        label: str | int | None = None,
        write: str | int | None = None,
        beam: tuple[int, int] | None = None,
        limit: int | None = None,
        nth: int = 1,
    ) -> None:
        """Run until one thing happens, or raise `TimeLimitError` after `limit` more frames.

        Args:
            condition: A trigger, such as `write:lives==0`; or a function, which is called with the
                machine now and at the end of each frame.
            frame: The end of that frame.
            cycle: The start of that CPU cycle.
            label: The end of the cycle that fetches the opcode at a label or address.
            write: The end of a cycle that writes to a label, register or address.
            beam: The end of that (line, colour clock).
            limit: 600 by default, except for a frame or a cycle, which is a limit in itself.
            nth: Which time that a trigger, a label, a write or a beam position is met.
        """
        if sum(goal is not None for goal in (condition, frame, cycle, label, write, beam)) != 1:
            raise InputError("give run_until one of condition, frame, cycle, label, write and beam")
        harness, nth = self._harness, integer("nth", nth, least=1)
        limit = None if limit is None else integer("limit", limit)
        frames = DEFAULT_LIMIT if limit is None else limit
        if stop := self._stop(condition, label, write, beam):
            stop.wait(harness, frames, nth)
        elif nth != 1:
            raise InputError("nth counts a trigger, a label, a write or a beam position; give one")
        elif frame is not None:
            harness.wait_until(When(integer("frame", frame)), limit)
        elif cycle is not None:
            harness.wait_until(When(integer("cycle", cycle), is_cycle=True), limit)
        elif callable(condition):
            harness.poll(lambda: condition(self), frames)
        else:
            raise arguments.wrong("condition", condition, "a trigger or a function")

    def _stop(self, trigger: object, label: object, write: object, beam: object) -> Stop | None:
        if label is not None:
            return triggers.fetch(self._target, arguments.place("label", label))
        if write is not None:
            return triggers.write(self._target, arguments.place("write", write))
        if beam is not None:
            return AtEvent(self._target.beam_event(*arguments.pair("beam", beam, "(line, clock)")))
        return triggers.parse(self._target, trigger) if isinstance(trigger, str) else None

    # Controls

    def hold(self, *controls: str) -> None:
        """Hold exactly these controls from now on."""
        names = [arguments.text("a control", control) for control in controls]
        self._harness.stimulate(Act(self._target.spec.controls.parse(names)))

    def press(self, *controls: str, frames: int = 2) -> None:
        """Hold these controls as well for some frames, then let go of them for as many."""
        before, frames = self._harness.inputs.held, integer("frames", frames, least=0)
        self.hold(*before, *controls)
        self.run(frames=frames)
        self.hold(*before)
        self.run(frames=frames)

    def type(self, text: str) -> None:
        """Press the keys of a text in turn, and run until the last is up again."""
        strokes = self._target.spec.controls.strokes(arguments.text("text", text))
        self._harness.stimulate(Act(strokes))
        self.run(frames=self._harness.inputs.frames_of_typing)

    # State

    def address(self, place: str | int) -> int:
        """The address that a label, `label+2`, `$80` or a number stands for."""
        return self._target.symbols.address(arguments.place("place", place))

    def peek(self, place: str | int, count: int = 1, *, rom: bool = False) -> bytes:
        """Bytes of RAM, ROM or registers, with no effect on the machine.

        Where a ROM covers RAM, this is the RAM, unless `rom` is true or the place is a ROM's label.
        """
        place, count = arguments.place("place", place), integer("count", count)
        return peek(self._target, place, count, arguments.flag("rom", rom))

    def poke(self, place: str | int, data: bytes | int) -> None:
        """Overwrite bytes of RAM."""
        self._harness.poke(self.address(place), arguments.byte_values("data", data))

    @property
    def ram(self) -> NDArray[np.uint8]:
        """A copy of all RAM, as in `ram_N.npy`. It is read-only: `poke` changes the machine's."""
        ram = self._harness.driver.ram
        ram.flags.writeable = False
        return ram

    @property
    def signals(self) -> list[str]:
        """The name of every signal."""
        return self._target.signals

    def signal(self, name: str) -> Any:
        """The value of a signal, such as `cpu.a`. It is a text for `program.instruction`."""
        if arguments.text("name", name) in trace.NOTES:
            return trace.notes_now(self._target)[name]
        return self._harness.engine.get(self._target.known_signal(name))

    def force(self, name: str, value: int) -> None:
        """Hold a register or an input at a value, whatever the logic does, until `release`."""
        signal = self._target.known_signal(arguments.text("name", name))
        self._harness.stimulate(Force(signal, integer("value", value)))

    def release(self, name: str) -> None:
        """A register keeps the value until it is next written."""
        signal = self._target.known_signal(arguments.text("name", name))
        self._harness.stimulate(Force(signal, None))

    def memory(self, name: str) -> NDArray:
        """A copy of one of the gateware's memories, such as `cart.rom`."""
        engine = self._harness.engine
        return engine.read(known(arguments.text("name", name), engine.memories, "memory"))

    def snapshot(self) -> Snapshot:
        """The whole state, with the controls and the disks."""
        return self._harness.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        self._harness.restore(arguments.instance("snapshot", snapshot, Snapshot, "a snapshot"))

    # Debugging

    def trace(
        self, path: str | PathLike[str], signals: Iterable[str] | None = None, *, before: int = 0
    ) -> AbstractContextManager[None]:
        """Trace what runs inside a `with`, and the cycles `before` it, to a .vcd or .fst file.

        `signals` are patterns, like `tia.*`.
        """
        names = trace.choose(self._target, arguments.patterns("signals", signals))
        clocks = max(integer("before", before), 0) * self._harness.clocks_per_cycle
        return trace.tracing(self._target, arguments.path("path", path), names, clocks)

    def explain(self, x: int, y: int, why_not: str | None = None) -> Explanation:
        """Why the pixel in that column and row of the last frame has its colour.

        `why_not` names an object that it does not show, such as `player0`, or is `all`.
        """
        name = None if why_not is None else arguments.text("why_not", why_not)
        return explain(self._target, integer("x", x), integer("y", y), name)

    def instructions(self) -> list[Instruction]:
        """All that the CPU began during the last frame."""
        return instructions.in_last_frame(self._target)

    def profile(self, frames: int = 1) -> Profile:
        """Where the CPU's cycles went in that many of the last frames."""
        return profile.of_last_frames(self._target, integer("frames", frames))

    def findings(self) -> list[str]:
        """What the summary of a run says of odd line counts and of the stack."""
        return self._findings.report()

    def diff(self, other: Machine, frames: int = 300) -> Comparison:
        """Run both for that many frames, or to the end of the first whose picture differs."""
        arguments.instance("other", other, Machine, "a machine")
        return runs.compare(self._target, other._target, integer("frames", frames, least=1))

    def beam_map(self, path: str | PathLike[str]) -> None:
        """Draw the last frame's raster, with its register writes and lost cycles, as a PNG."""
        from colorclock.sim.debug import beam_map  # Pillow is slow to import

        arguments.path("path", path).write_bytes(beam_map.draw(self._target))

    def report(self, path: str | PathLike[str]) -> None:
        """Write the last frame as an HTML page, in which a click on a pixel gives its cause."""
        arguments.path("path", path).write_bytes(Reporter(self._target).page())

    def animation(self, path: str | PathLike[str]) -> AbstractContextManager[None]:
        """Write the frames that end inside a `with` to an animated .png or .gif file."""
        return animation.recording(self._harness, arguments.path("path", path))
