"""Times each workload on each engine, taking the engines in turn so that they share any noise."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple, TypeVar

from colorclock.sim.errors import InputError
from colorclock.sim.harness.television import NTSC

from . import worker
from .processes import fresh_process
from .worker import Timing
from .workloads import spec_of

T = TypeVar("T")

CLOCKS_PER_FRAME = 228 * NTSC.lines
TRACED_FRAMES = 8  # Each writes tens of megabytes.
AMARANTH_CLOCKS = 228 * 6


class _Mode(NamedTuple):
    """A way to run an engine. `own` is as in `time_run`."""

    engine: str
    label: str
    suffix: str = ""
    own: bool = False


OFF, VCD, FST, OWN_VCD, OWN_FST = "off", "VCD", "FST", "--trace", "--trace-fst"
_OTHER_TRACES = (
    _Mode("native", FST, ".fst"),
    _Mode("verilator", OWN_VCD, ".vcd", own=True),
    _Mode("verilator", OWN_FST, ".fst", own=True),
)
_JUDGE = _Mode("native", "judge")


@dataclass(frozen=True)
class Speed:
    clocks_per_second: float
    frames_per_second: float
    times_real_time: float
    peak_bytes: int | None
    trace_bytes_per_frame: float | None

    @staticmethod
    def of(timings: Sequence[Timing]) -> "Speed":
        rate = median(timing.clocks / timing.seconds for timing in timings)
        last = timings[-1]
        size = last.trace_bytes and last.trace_bytes / last.clocks * CLOCKS_PER_FRAME
        return Speed(rate, rate / CLOCKS_PER_FRAME, rate / NTSC.clock_hz, last.peak_bytes, size)


@dataclass(frozen=True)
class Result:
    """One workload on one engine.

    Attributes:
        traced: With our own writer, to VCD.
        agrees: Whether every timed run gave the pixels, sound and RAM that `native` gives.
        other_traces: By label: `FST` on `native`, and Verilator's own two.
    """

    workload: str
    machine: str
    engine: str
    cold_build_seconds: float
    warm_start_seconds: float
    untraced: Speed
    traced: Speed
    agrees: bool
    other_traces: dict[str, Speed] = field(default_factory=dict)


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

        starts = self._starts(workload)
        speeds: dict[str, dict[str, Speed]] = {engine: {} for engine in self._engines}
        agrees = dict.fromkeys(self._engines, True)
        for mode, speed, is_right in self._speeds(workload, frames):
            speeds[mode.engine][mode.label] = speed
            agrees[mode.engine] &= is_right
        for engine, own in speeds.items():
            times = self._builds[machine, engine], starts[engine]
            usual = own.pop(OFF), own.pop(VCD)
            yield Result(workload, machine, engine, *times, *usual, agrees[engine], own)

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

    def _speeds(self, workload: str, frames: int) -> Iterator[tuple[_Mode, Speed, bool]]:
        """With each, whether it agreed with a run of `native` of the same length."""

        def clocks(mode: _Mode) -> int:
            if mode.engine == "amaranth":
                return AMARANTH_CLOCKS
            return (min(frames, TRACED_FRAMES) if mode.suffix else frames) * CLOCKS_PER_FRAME

        def run(mode: _Mode, clocks: int) -> Timing:
            trace = self._trace.with_suffix(mode.suffix) if mode.suffix else None
            job = workload, mode.engine, clocks, trace, mode.own
            timing = processes[mode].submit(worker.time_run, *job).result()
            if trace:
                trace.unlink()
            return timing

        timings: dict[_Mode, list[Timing]] = {mode: [] for mode in self._modes(workload)}
        self._tell(f"{workload}: timing")
        with ExitStack() as stack:
            processes = {
                mode: stack.enter_context(fresh_process(self._cache)) for mode in (*timings, _JUDGE)
            }
            for _ in range(self._rounds):
                for mode, each in timings.items():
                    each.append(run(mode, clocks(mode)))
            for mode, each in timings.items():
                right = run(_JUDGE, clocks(mode)).digest
                yield mode, Speed.of(each), all(timing.digest == right for timing in each)

    def _modes(self, workload: str) -> Iterator[_Mode]:
        """Those that can be had here: FST needs a library, and Verilator's needs zlib's headers."""
        for engine in self._engines:
            yield from (_Mode(engine, OFF), _Mode(engine, VCD, ".vcd"))
        for mode in (each for each in _OTHER_TRACES if each.engine in self._engines):
            self._tell(f"{workload}: preparing {mode.label} on {mode.engine}")
            trace = self._trace.with_suffix(mode.suffix)
            try:
                self._once(worker.time_run, workload, mode.engine, 0, trace, mode.own)
            except InputError as error:
                self._tell(f"{workload}: leaving it out, as {error}")
            else:
                yield mode
