"""Measurements that need a process to themselves, for the sake of its CPU time and its memory."""

import os
import sys
import time
import zlib
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from colorclock.sim.debug.trace import tracing
from colorclock.sim.engines import start
from colorclock.sim.engines.verilator import VerilatorEngine
from colorclock.sim.harness.harness import Snapshot
from colorclock.sim.harness.raster import Raster
from colorclock.sim.loading import programs
from colorclock.sim.machines.registry import spec_for
from colorclock.sim.machines.target import Target
from colorclock.sim.testbench.boot import boot, power_on
from colorclock.sim.testbench.machine import Machine

from . import workloads

_FIRST_LINE = 100  # Timing starts in mid-picture, so that even a short run draws something.
_CLOCKS_PER_HOLD = 300_000  # Five frames.


class Timing(NamedTuple):
    clocks: int
    seconds: float
    digest: int
    """Of every pixel and sound sample that the run made, and of RAM at its end."""
    peak_bytes: int | None
    trace_bytes: int | None = None


def cpu_seconds() -> float:
    """What this process and the compilers that it ran have used since it began."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def time_build(workload: str, engine: str, trace: Path) -> float:
    """The time to make a model that can be traced, if the cache is empty."""
    design = workloads.spec_of(workload).driver.design
    before = cpu_seconds()
    model = start(design, engine)
    model.start_trace(trace, list(model.signals), 2)
    model.run(1)
    model.stop_trace()
    return cpu_seconds() - before


def time_start(workload: str, engine: str, frames: int) -> float:
    """The time from the start of the interpreter to the end of some frames."""
    boot(workloads.find(workload).program, engine=engine).run(frames=frames)
    return cpu_seconds()


_prepared: dict[str, tuple[Target, Snapshot]] = {}


def time_run(
    workload: str, engine: str, clocks: int, trace: Path | None, own: bool = False
) -> Timing:
    """Every call runs the same stretch of the workload. A trace has every signal, and no notes.

    Args:
        own: Whether it is Verilator that writes the trace.
    """
    if workload not in _prepared:
        target = _prepare(workload, engine)
        _prepared[workload] = target, target.harness.snapshot()
    target, snapshot = _prepared[workload]
    harness = target.harness
    harness.restore(snapshot)
    digest = hashing = 0

    def add_frame(frame: Raster) -> None:
        nonlocal digest, hashing
        before = time.process_time_ns()
        digest = zlib.crc32(frame.samples.data, digest)
        hashing += time.process_time_ns() - before

    harness.listeners = [add_frame]
    with ExitStack() as stack:
        if trace:
            stack.enter_context((_own_trace if own else _trace)(target, trace))
        harness.run(cycles=1)  # Loads whatever a trace needs.
        first, before = harness.engine.clock, time.process_time_ns()
        _play(target, workloads.find(workload).controls, clocks)
    seconds = (time.process_time_ns() - before - hashing) / 1e9
    for rest in harness.driver.ram, harness.save().samples:
        digest = zlib.crc32(rest.data, digest)
    size = trace.stat().st_size if trace else None
    return Timing(harness.engine.clock - first, seconds, digest, _peak_bytes(), size)


def _trace(target: Target, path: Path) -> AbstractContextManager[None]:
    return tracing(target, path, list(target.signals))


def _own_trace(target: Target, path: Path) -> AbstractContextManager[None]:
    engine = target.harness.engine
    assert isinstance(engine, VerilatorEngine)
    return engine.own_trace(path, target.harness.tv.period_ps)


def _play(target: Target, controls: tuple[str, ...], clocks: int) -> None:
    machine, steps = Machine(target), target.harness.clocks_per_cycle
    holds = [held for control in controls for held in ((control,), ())] or [()]
    cycles, stretch = clocks // steps, _CLOCKS_PER_HOLD // steps
    for done, held in zip(range(0, cycles, stretch), cycle(holds)):
        machine.hold(*held)
        machine.run(cycles=min(stretch, cycles - done))


def _prepare(workload: str, engine: str) -> Target:
    """Amaranth would take hours to reach the busy part, so it takes over from `native` there."""
    chosen = workloads.find(workload)
    fast = _power_on(chosen.program, "native" if engine == "amaranth" else engine)
    chosen.prepare(machine := Machine(fast))
    machine.run_until(beam=(_FIRST_LINE, 0))
    if engine != "amaranth":
        return fast
    slow = _power_on(chosen.program, engine)
    slow.harness.engine.take_over(fast.harness.engine)
    slow.harness.load(replace(fast.harness.save(), engine=slow.harness.engine.snapshot()))
    return slow


def _power_on(name: str, engine: str) -> Target:
    program, options = programs.find(name), programs.Options(engine)
    return power_on(spec_for(program, options), program, options)


def _peak_bytes() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024
