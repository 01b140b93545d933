"""Times each workload on each engine, taking the engines in turn so that they share any noise."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

from colorclock.sim.harness.television import NTSC

from . import worker
from .processes import fresh_process
from .worker import Timing
from .workloads import spec_of

T = TypeVar("T")

CLOCKS_PER_FRAME = 228 * NTSC.lines
TRACED_FRAMES = 4  # Each writes up to 20 MB.
AMARANTH_CLOCKS = 228 * 6

_JUDGE = "judge"


@dataclass(frozen=True)
class Speed:
    clocks_per_second: float
    frames_per_second: float
    times_real_time: float
    peak_bytes: int | None

    @staticmethod
    def of(timings: Sequence[Timing]) -> "Speed":
        rate = median(timing.clocks / timing.seconds for timing in timings)
        return Speed(rate, rate / CLOCKS_PER_FRAME, rate / NTSC.clock_hz, timings[-1].peak_bytes)


@dataclass(frozen=True)
class Result:
    """`agrees` is whether every timed run gave the pixels, sound and RAM that `native` gives."""

    workload: str
    machine: str
    engine: str
    cold_build_seconds: float
    warm_start_seconds: float
    untraced: Speed
    traced: Speed
    agrees: bool


def measure(
    workloads: Sequence[str],
    engines: Sequence[str],
    frames: int,
    rounds: int,
    tell: Callable[[str], None],
) -> Iterator[Result]:
    """The models are built in a cache of their own, so that the builds are cold."""
    with tempfile.TemporaryDirectory(prefix="colorclock-bench-") as folder:
        session = _Session(Path(folder), engines, rounds, tell)
        for workload in workloads:
            yield from session.results(workload, frames)


class _Session:
    def __init__(
        self, folder: Path, engines: Sequence[str], rounds: int, tell: Callable[[str], None]
    ) -> None:
        self._cache, self._trace = folder / "cache", folder / "trace.vcd"
        self._engines, self._rounds, self._tell = engines, rounds, tell
        self._builds: dict[tuple[str, str], float] = {}

    def _once(self, function: Callable[..., T], *args: Any) -> T:
        with fresh_process(self._cache) as process:
            return process.submit(function, *args).result()

    def results(self, workload: str, frames: int) -> Iterator[Result]:
        machine = spec_of(workload).key
        for engine in dict.fromkeys(["native", *self._engines]):
            if (machine, engine) not in self._builds:
                self._tell(f"{workload}: building for {engine}")
                seconds = self._once(worker.time_build, workload, engine, self._trace)
                self._builds[machine, engine] = seconds

        self._tell(f"{workload}: timing")
        starts = self._starts(workload)
        with ExitStack() as stack:
            names = *self._engines, _JUDGE
            processes = {name: stack.enter_context(fresh_process(self._cache)) for name in names}
            untraced = self._speeds(processes, workload, frames, None)
            traced = self._speeds(processes, workload, min(frames, TRACED_FRAMES), self._trace)
        for engine in self._engines:
            (off, off_agrees), (on, on_agrees) = untraced[engine], traced[engine]
            times = self._builds[machine, engine], starts[engine]
            yield Result(workload, machine, engine, *times, off, on, off_agrees and on_agrees)

    def _starts(self, workload: str) -> dict[str, float]:
        self._once(worker.time_start, workload, "native", 0)  # Assembles the ROMs.
        starts: dict[str, list[float]] = {engine: [] for engine in self._engines}
        for _ in range(self._rounds):
            for engine, times in starts.items():
                if engine != "amaranth":
                    times.append(self._once(worker.time_start, workload, engine, 1))
                elif not times:  # Once, and without the frame, which would take half a minute.
                    times.append(self._once(worker.time_start, workload, engine, 0))
        return {engine: median(times) for engine, times in starts.items()}

    def _speeds(
        self, processes: Mapping[str, Executor], workload: str, frames: int, trace: Path | None
    ) -> dict[str, tuple[Speed, bool]]:
        """Each engine's speed, and whether it agreed with a run of `native` of the same length."""

        def run(process: str, engine: str, clocks: int, trace: Path | None) -> Timing:
            job = processes[process].submit(worker.time_run, workload, engine, clocks, trace)
            return job.result()

        lengths = {
            engine: AMARANTH_CLOCKS if engine == "amaranth" else frames * CLOCKS_PER_FRAME
            for engine in self._engines
        }
        timings: dict[str, list[Timing]] = {engine: [] for engine in self._engines}
        for _ in range(self._rounds):
            for engine, clocks in lengths.items():
                timings[engine].append(run(engine, engine, clocks, trace))
        speeds = {}
        for engine, each in timings.items():
            right = run(_JUDGE, "native", lengths[engine], None).digest
            speeds[engine] = Speed.of(each), all(timing.digest == right for timing in each)
        return speeds
