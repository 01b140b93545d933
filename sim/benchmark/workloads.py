"""The programs that are timed, and how each is brought to its busy part."""

from collections.abc import Callable
from dataclasses import dataclass

from colorclock.sim.errors import InputError
from colorclock.sim.loading import programs
from colorclock.sim.machines.registry import spec_for
from colorclock.sim.machines.spec import MachineSpec
from colorclock.sim.testbench.machine import Machine

_PRIMES = "1 FOR N=3 TO 1E9 STEP 2:FOR D=3 TO SQR(N) STEP 2:IF N/D<>INT(N/D) THEN NEXT D:P=P+1\n"


@dataclass(frozen=True)
class Workload:
    """`controls` are pressed in turn while it is timed, to keep a game in play."""

    program: str
    prepare: Callable[[Machine], None]
    controls: tuple[str, ...] = ()


def _start_threes(machine: Machine) -> None:
    machine.run(frames=10)
    machine.press("reset")
    machine.run(frames=30)


def _start_maxtermind(machine: Machine) -> None:
    machine.run(frames=1)
    machine.run_until(lambda _: "MAXTER" in (machine.frame.text or "").upper())
    machine.run(frames=10)


def _count_primes(machine: Machine) -> None:
    machine.run(frames=1)
    machine.run_until(lambda _: "READY" in (machine.frame.text or ""))
    machine.type(f"{_PRIMES}2 NEXT N\nRUN\n")
    machine.run(frames=10)
    if not (machine.frame.text or "").rstrip().endswith("RUN"):
        raise InputError("the benchmark's BASIC program stopped; the BASIC or the OS is at fault")


WORKLOADS = {
    "threes": Workload("threes", _start_threes, ("left", "up", "right", "down")),
    "maxtermind": Workload("maxtermind", _start_maxtermind, ("right", "fire")),
    "basic": Workload("basic", _count_primes),
}


def find(name: str) -> Workload:
    """One of ours, or any other program, which is timed from its 60th frame with no input."""
    return WORKLOADS.get(name) or Workload(name, lambda machine: machine.run(frames=60))


def spec_of(name: str) -> MachineSpec:
    return spec_for(programs.find(find(name).program), programs.Options())
