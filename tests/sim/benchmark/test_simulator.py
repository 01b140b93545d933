"""The benchmark of `Simulator`, and the pytest flag. No test here judges a time."""

import json

import pytest

from colorclock.sim.benchmark.simulator.report import speed_table
from colorclock.sim.benchmark.simulator.speed import Speeds
from tests.needs import program

SUITE = """
from amaranth import Module, Signal
from amaranth.sim import Simulator

def test_counting():
    m, count = Module(), Signal(8)
    m.d.sync += count.eq(count + 1)
    async def testbench(context):
        await context.tick().repeat(300)
        assert context.get(count) == 44
    simulator = Simulator(m)
    simulator.add_clock(1e-6)
    simulator.add_testbench(testbench)
    simulator.run()

def test_the_engine_is_amaranths():
    assert type(Simulator(Module())._engine).__name__ == "PySimEngine"

def test_that_always_fails():
    assert False
"""


@pytest.mark.slow
def test_a_suite_is_switched_over_and_what_it_loses_is_named(colorclock, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_PLUGINS", "colorclock.cli.pytest_plugin")  # if not installed
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/conftest.py").write_text("from amaranth.sim import Simulator")
    (tmp_path / "theirs/test_theirs.py").write_text(SUITE)
    status, out, _ = colorclock("bench", "--suite", "theirs", "--json", "b.json")
    (suite,) = json.loads((tmp_path / "b.json").read_text())["suites"]
    assert (status, suite["passed"]) == (1, 2)
    assert suite["lost"] == ["theirs.test_theirs.test_the_engine_is_amaranths"]
    assert f"FAIL: {suite['lost'][0]} passes only on Amaranth's simulator." in out


def test_a_suite_with_no_test_is_refused(colorclock, tmp_path):
    status, _, err = colorclock("bench", "--suite", tmp_path)
    assert status == 2 and "no test in" in err


def test_the_table():
    rates = {"repeat": {"native": 1e7, "amaranth": 4e3}, "run_until": {"verilator": 5e6}}
    starts = {"native": 1.234, "verilator": 20, "amaranth": 0.5}
    lines = speed_table(Speeds(rates, starts, starts, [])).splitlines()
    assert [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:5]] == [
        ["repeat, clocks/s", "10,000,000", "", "4,000", "2500"],
        ["run_until, clocks/s", "", "5,000,000", "", ""],
        ["Cold start, s", "1.23", "20.00", "0.50", ""],
    ]


@pytest.mark.slow
def test_all_three_engines_play_the_same_sound(colorclock, tmp_path):
    program("verilator")
    options = "--program synthesiser --frames 1 --rounds 1 --json b.json".split()
    assert colorclock("bench", *options).status == 0
    found = json.loads((tmp_path / "b.json").read_text())["synthesiser"]
    assert set(found["rates"]["run_until"]) == {"native", "verilator", "amaranth"}
    assert found["disagreements"] == []
