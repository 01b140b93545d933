"""A machine that is on, with the program in it and the names of its places."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from colorclock.sim.errors import InputError
from colorclock.sim.harness import events
from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.registers import Registers
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.loading.blocks import Location
from colorclock.sim.loading.programs import Options, Program
from colorclock.sim.loading.symbols import Symbols

from .spec import MachineSpec

MEMORY, ROW = "program.memory", "program.row"

# Signals of the fixture, which are no part of the machine.
_FIXTURE = ("fixture", "sample", "stop", "event_mask", "event_value", "instruction")


@dataclass(frozen=True)
class Target:
    """What the debugger, the commands and the public `Machine` all work on."""

    spec: MachineSpec
    program: Program
    options: Options
    harness: Harness
    registers: Registers
    symbols: Symbols

    @property
    def signals(self) -> list[str]:
        """The name of every signal of the machine."""
        return [name for name in self.harness.engine.signals if name.split(".")[0] not in _FIXTURE]

    @property
    def input_files(self) -> list[Path]:
        options = self.options
        given = [self.program.path, options.os, options.basic, *options.disks, *options.symbols]
        return [path for path in given if isinstance(path, Path)]

    def beam_event(self, line: int, clock: int) -> events.Event:
        lines = self.harness.driver.longest_frame // CLOCKS_PER_LINE
        if not (0 <= clock < CLOCKS_PER_LINE and 0 <= line <= lines):
            raise InputError(
                f"the beam is never at line {line}, clock {clock}; a line has {CLOCKS_PER_LINE}"
            )
        return events.beam(line, clock)

    def known_signal(self, name: str) -> str:
        return known(name, self.harness.engine.signals, "signal")

    def states(self, signal: str) -> dict[str, int]:
        """The values of an enum, by name."""
        return {name: value for value, name in self.harness.engine.signals[signal].states.items()}

    def location(self, memory: int, row: int) -> Location | None:
        """From the values of `MEMORY` and `ROW`. A ROM that is smaller than its place repeats."""
        if not memory:
            return None
        name = self.harness.engine.signals[MEMORY].states[memory]
        rom = self.harness.driver.roms.get(name)
        return Location(name, row % len(rom) if rom else row)

    def last_event_access(self) -> tuple[int, Location | None]:
        """The CPU's address at the last event, and what it reached."""
        address, memory, row = (self.harness.engine.get(f"fixture.{name}") for name in events.KEPT)
        return address, self.location(memory, row)


def known(name: str, names: Collection[str], kind: str) -> str:
    if name not in names:
        near = difflib.get_close_matches(name[:80], list(names), 3, cutoff=0)
        raise InputError(f"there is no {kind} {name[:80]!r}; the nearest are {', '.join(near)}")
    return name
