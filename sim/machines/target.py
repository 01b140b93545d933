"""A machine that is on, with the program in it and the names of its places."""

from dataclasses import dataclass
from pathlib import Path

from colorclock.sim.errors import InputError
from colorclock.sim.harness import events
from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.registers import Registers
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.loading.programs import Options, Program
from colorclock.sim.loading.symbols import Symbols

from .spec import MachineSpec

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

    def fetch_event(self, place: str | int) -> events.Event:
        return self.spec.fetch_event(self.symbols.address(place), _spelt(place))

    def write_event(self, place: str | int) -> events.Event:
        return self.spec.write_event(self.symbols.address(place), _spelt(place))

    def beam_event(self, line: int, clock: int) -> events.Event:
        lines = self.harness.driver.longest_frame // CLOCKS_PER_LINE
        if not (0 <= clock < CLOCKS_PER_LINE and 0 <= line <= lines):
            raise InputError(
                f"the beam is never at line {line}, clock {clock}; a line has {CLOCKS_PER_LINE}"
            )
        return events.beam(line, clock)


def _spelt(place: str | int) -> str:
    return f"${place:04X}" if isinstance(place, int) else place
