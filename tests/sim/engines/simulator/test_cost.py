"""What is compiled, what is kept, and when Python is entered. No test here judges a time."""

import subprocess
import sys
from collections import Counter

import pytest
from amaranth.hdl import Signal

from colorclock.sim import InputError, Simulator
from colorclock.sim.engines.simulator import routine
from colorclock.sim.engines.simulator.scheduler import Scheduler
from tests.sim.engines.simulator.running import counter, run

LONG = 1_000_000


@pytest.fixture
def generated(tmp_path, monkeypatch):
    """The routines that C has been written for, with an empty cache."""
    monkeypatch.setenv("COLORCLOCK_CACHE", str(tmp_path))
    monkeypatch.delenv("COLORCLOCK_COMPILE", raising=False)
    monkeypatch.setattr(routine, "_work", Counter())
    made, generate = [], routine.Routine._generate
    monkeypatch.setattr(routine.Routine, "_generate", lambda it: made.append(it) or generate(it))
    return made


def count_to(clocks, step=1):
    m, count, _ = counter(step=step)

    async def testbench(context):
        await context.tick().repeat(clocks)
        return context.get(count)

    return run(Simulator, m, testbench)[0]


def test_only_a_long_run_is_compiled_and_only_once_for_its_content(generated):
    assert (count_to(1000), len(generated)) == (1000, 0)
    assert (count_to(LONG), len(generated)) == (LONG, 1)
    assert (count_to(LONG), len(generated)) == (LONG, 1)
    assert (count_to(LONG, step=3), len(generated)) == (3 * LONG, 2)


def test_short_runs_of_one_design_add_up(generated):
    assert [count_to(LONG // 20) for _ in range(20)] == [LONG // 20] * 20
    assert len(generated) == 1


def test_compiling_can_be_forced_and_forbidden(generated, monkeypatch):
    monkeypatch.setenv("COLORCLOCK_COMPILE", "never")
    assert (count_to(LONG), len(generated)) == (LONG, 0)
    monkeypatch.setenv("COLORCLOCK_COMPILE", "always")
    assert (count_to(1), len(generated)) == (1, 1)
    monkeypatch.setenv("COLORCLOCK_COMPILE", "yes")
    with pytest.raises(InputError, match="COLORCLOCK_COMPILE is 'yes'; choose from auto"):
        count_to(1)


@pytest.mark.parametrize(
    "wait",
    [
        lambda context, double: context.tick().repeat(LONG),
        lambda context, double: context.tick().until(double == 2 * LONG - 2),
        lambda context, double: context.delay(LONG * 1e-6),
    ],
)
def test_a_long_wait_stays_out_of_python(wait, monkeypatch):
    entries, attend = [], Scheduler._attend
    monkeypatch.setattr(Scheduler, "_attend", lambda *args: entries.append(attend(*args)))
    (m, count, _), double = counter(), Signal(33)
    m.d.comb += double.eq(count * 2)

    async def testbench(context):
        await wait(context, double)
        return context.get(double)

    assert run(Simulator, m, testbench) == [2 * LONG]
    assert len(entries) < LONG / 1000


def test_importing_it_loads_nothing_of_the_ataris():
    code = "import sys; from colorclock.sim import Simulator; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    parts = {".".join(name.split(".")[1:3]) for name in loaded if name.startswith("colorclock.")}
    assert parts <= {"sim", "sim.engines", "sim.cache", "sim.tools", "sim.files", "sim.errors"}


def test_with_no_compiler_the_error_says_how_to_get_one(monkeypatch):
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.setattr("shutil.which", lambda *args, **options: None)
    with pytest.raises(InputError, match="no C compiler found; install gcc or clang, or .*pip"):
        Simulator(counter()[0])
