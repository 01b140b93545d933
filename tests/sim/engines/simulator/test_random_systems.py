"""The simulator against amaranth.sim, on random designs. COLORCLOCK_SEEDS=N tries more."""

import gc
import os
from collections import Counter

import amaranth.sim
import pytest

from colorclock.sim import Simulator
from colorclock.sim.engines.simulator import routine
from tests.sim.engines.simulator.random_bench import RandomBench
from tests.waves import read_as_surfer

SEEDS = range(int(os.environ.get("COLORCLOCK_SEEDS", 24)))
# Amaranth's `until` and `repeat` complain when a testbench that waits in them is dropped.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")

QUICK = (0, 1, 6, 9)


@pytest.fixture(autouse=True)
def drop_testbenches():
    yield
    gc.collect()


def seeds(chosen):
    return [pytest.param(seed, marks=() if seed in QUICK else pytest.mark.slow) for seed in chosen]


def assert_same(ours, theirs):
    for step, (got, expected) in enumerate(zip(ours, theirs, strict=False)):
        assert got == expected, f"at step {step}"
    assert len(ours) == len(theirs)


@pytest.mark.parametrize("seed", seeds(SEEDS))
def test_every_step_is_amaranths(seed, eager):
    expected = RandomBench(amaranth.sim.Simulator, seed).run()
    eager("always" if seed % 7 == 1 else "never")
    bench = RandomBench(Simulator, seed)
    assert_same(bench.run(), expected)
    bench.simulator.reset()
    bench.log = []
    assert_same(bench.run(), expected)


@pytest.mark.parametrize("seed", seeds(SEEDS[::3]))
def test_code_that_is_laid_out_by_a_run_gives_the_same_steps(
    seed, eager, bold, monkeypatch, tmp_path
):
    expected = RandomBench(amaranth.sim.Simulator, seed).run()
    eager("auto")
    monkeypatch.setenv("COLORCLOCK_CACHE", str(tmp_path))
    monkeypatch.setattr(routine, "_work", Counter())
    monkeypatch.setattr(routine, "_WORK_FOR_ANY", 0)
    monkeypatch.setattr(routine, "_WORK_PER_NODE", 40)
    for _ in range(3):
        assert_same(RandomBench(Simulator, seed).run(), expected)
    assert list(tmp_path.glob("models/delta-*"))


@pytest.mark.parametrize("seed", seeds(SEEDS[::6]))
def test_every_delta_cycle_in_a_trace_is_amaranths(seed, tmp_path):
    traces = []
    for number, simulator in enumerate([Simulator, amaranth.sim.Simulator]):
        path, bench = tmp_path / f"{number}.vcd", RandomBench(simulator, seed)
        bench.run({"vcd_file": str(path), "traces": [bench.own], "fs_per_delta": 1})
        traces.append(read_as_surfer(path))
    assert traces[0] == traces[1]
    assert any(len(changes) > 2 for changes in traces[0].values())
