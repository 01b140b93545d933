"""What every engine offers. An engine knows netlists, not Ataris."""

from __future__ import annotations

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .trace.notes import Notes

if TYPE_CHECKING:
    from amaranth.lib import wiring

T = TypeVar("T")


class TrainingRun(NamedTuple):
    """A short run from power-on, in which `native` learns what is common in a design.

    It changes the speed of the model, and never a result.

    Attributes:
        inputs: The values of those that do not keep their own.
        memories: The first rows of memories of bytes.
    """

    clocks: int
    inputs: Mapping[str, int] = {}
    memories: Mapping[str, bytes] = {}


@dataclass(frozen=True)
class Factory(Generic[T]):
    """Makes something by calling what `module:name` names, which is imported only then."""

    name: str
    arguments: tuple[str | int, ...] = ()

    def __call__(self) -> T:
        made: T = pkgutil.resolve_name(self.name)(*self.arguments)
        return made


@dataclass(frozen=True)
class Design:
    """A component to simulate, with one clock domain, `sync`.

    Two outputs have a meaning to `Engine.run`, if the component has them: `sample`, of up to 32
    bits, and `stop`.

    Attributes:
        name: Names the cache entry and the trace's top scope.
        build: Makes the component. A compiled engine calls a `Factory` only when a file behind
            it has changed. It calls any other function every time, and caches the compilation.
        root: A submodule whose name is left off the names of signals and memories, so that a
            machine inside a test fixture has `cpu.a` rather than `machine.cpu.a`.
        training: Gives the runs for `native`, which makes one with idle inputs if there are none.
    """

    name: str
    build: Callable[[], wiring.Component]
    root: str = ""
    training: Callable[[], Sequence[TrainingRun]] = tuple


@dataclass(frozen=True)
class SignalInfo:
    """A named signal. `states` names the values of an enum or of an FSM's state."""

    width: int
    signed: bool = False
    states: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class MemoryInfo:
    width: int
    depth: int


class Condition(NamedTuple):
    """A signal is from `low` to `high`; or, if not `inside`, it is not."""

    name: str
    low: int
    high: int
    inside: bool = True

    def holds(self, value: int) -> bool:
        return (self.low <= value <= self.high) == self.inside

    @property
    def opposite(self) -> Condition:
        return self._replace(inside=not self.inside)


class Engine(ABC):
    """One running copy of a design, from power-on.

    Signals and memories have dotted names that follow the submodules: `cpu.a`, `riot.ram`. Values
    are seen as they have settled before the next clock edge.
    """

    signals: Mapping[str, SignalInfo]
    memories: Mapping[str, MemoryInfo]
    clock: int
    """Clock edges since power-on."""

    @abstractmethod
    def get(self, name: str) -> int:
        """The value of any signal."""

    @abstractmethod
    def set(self, name: str, value: int) -> None:
        """Drive an input of the design, which keeps the value, or overwrite a register."""

    @abstractmethod
    def read(self, memory: str, start: int = 0, count: int | None = None) -> NDArray:
        """A copy of a memory's rows, in the smallest unsigned type that holds one."""

    @abstractmethod
    def write(self, memory: str, start: int, rows: ArrayLike | bytes) -> None:
        """Overwrite rows of a memory, read-only ones included."""

    @abstractmethod
    def run(self, clocks: int, samples: NDArray[np.uint32] | None = None) -> int:
        """Run for `clocks` clocks, or to the end of one in which `stop` is high.

        Returns how many were run. `samples[n]` gets `sample` as it was during the nth of them.
        """

    def run_until(
        self,
        conditions: Sequence[Condition],
        clocks: int,
        samples: NDArray[np.uint32] | None = None,
    ) -> int:
        """Like `run`, but it also ends after a clock that leaves any of the conditions true."""
        for done in range(clocks):
            stops = "stop" in self.signals and self.get("stop")
            self.run(1, None if samples is None else samples[done:])
            if stops or any(each.holds(self.get(each.name)) for each in conditions):
                return done + 1
        return max(clocks, 0)

    @abstractmethod
    def snapshot(self) -> object:
        """The whole state, with inputs and `clock`, for `restore` on an engine of the same kind."""

    @abstractmethod
    def restore(self, snapshot: object) -> None: ...

    @abstractmethod
    def take_over(self, other: Engine) -> None:
        """Copy the inputs, registers, memories and `clock` of any engine with the same design.

        Transparent read ports, and signals that are only in part a register, are left alone.
        """

    @abstractmethod
    def start_trace(
        self, path: Path, names: Sequence[str], period_ps: int, notes: Notes | None = None
    ) -> None:
        """Write these signals to a .vcd or .fst file as clocks are run.

        Clock n is at n * `period_ps`. A name may also be a row of a memory, as in `ram[0x80]`.
        """

    @abstractmethod
    def stop_trace(self) -> None: ...

    @abstractmethod
    def start_recording(self, names: Sequence[str]) -> None:
        """Keep these signals, of up to 64 bits, in memory as clocks are run."""

    @abstractmethod
    def stop_recording(self) -> dict[str, NDArray[np.uint64]]:
        """The value of each recorded signal during each clock."""
