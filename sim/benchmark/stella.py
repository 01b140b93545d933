"""Stella's speed, for comparison. It is an emulator, with no gateware and no signals."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from statistics import median

from colorclock.sim import tools
from colorclock.sim.loading import programs
from colorclock.sim.machines.spec import MachineSpec

from .worker import cpu_seconds

_MACHINES = ("2600",)
_SHORT, _LONG = 1, 21  # emulated seconds. Their difference leaves out its start.


def times_real_time(specs: Mapping[str, MachineSpec], rounds: int) -> dict[str, float]:
    """For those of these programs that it runs, if it is installed."""
    if not (stella := shutil.which("stella")):
        return {}
    return {name: _time(stella, name, rounds) for name in specs if specs[name].key in _MACHINES}


def _time(stella: str, program: str, rounds: int) -> float:
    """By its `-profile`, which runs a cartridge from power-on with no input and no window."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "game.bin").write_bytes(programs.find(program).data)

        def seconds(emulated: int) -> float:
            before = cpu_seconds()
            command = [stella, "-profile", f"game.bin:{emulated}"]
            tools.check(command, Path(folder), "take Stella off PATH to go on without it")
            return cpu_seconds() - before

        return (_LONG - _SHORT) / median(seconds(_LONG) - seconds(_SHORT) for _ in range(rounds))
