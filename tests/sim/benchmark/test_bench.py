"""The benchmark's bookkeeping. No test here judges a time."""

import json
from contextlib import nullcontext

import pytest

from colorclock.cli import main
from colorclock.sim.benchmark import measure, report, worker
from colorclock.sim.benchmark.measure import Result, Speed
from colorclock.sim.benchmark.worker import Timing
from colorclock.sim.benchmark.workloads import WORKLOADS
from colorclock.sim.engines import start
from colorclock.sim.testbench.boot import boot
from tests.needs import program
from tests.sim.engines.example import EXAMPLE
from tests.sim.engines.lockstep import everything
from tests.waves import read_as_surfer


def speed(rate, trace_bytes=None):
    return Speed.of([Timing(2 * rate, 2.0, 0, 50 << 20, trace_bytes)])


def result(engine, rate, agrees=True, **others):
    traced = speed(rate // 10, 200 * (rate // 5))
    return Result("threes", "2600", engine, 3.21, 0.257, speed(rate), traced, agrees, others)


def test_the_report():
    own = {"--trace": speed(1_789_772), "--trace-fst": speed(100_000)}
    results = [
        result("native", 35_795_450, FST=speed(300_000)),
        result("verilator", 7_159_090, **own),
    ]
    rows = [line.split("|")[1:-1] for line in report.as_table(results).splitlines()]
    assert [[cell.strip() for cell in row] for row in rows[2:4]] == [
        ["threes (2600)", "native", "off", "35.8", "599", "10.0", "", "50", "3.2", "0.26"],
        ["", "", "VCD", "3.6", "59.9", "1.0", "11.9", "50", "", ""],
    ]
    assert [row[2].strip() for row in rows[4:]] == ["FST", "off", "VCD", *own]
    assert report.comparisons(results) == [
        "threes: native is 5.0 times verilator, 2.0 times its --trace, 3.0 times its --trace-fst."
    ]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["own.vcd", "own.fst"])
def test_verilators_own_trace_has_the_run_and_leaves_its_state(tmp_path, name):
    program("verilator")
    engine, reference = (start(EXAMPLE, each) for each in ("verilator", "amaranth"))
    for clocks in 1, 3, 1:
        with engine.own_trace(tmp_path / name, 1000) if clocks == 3 else nullcontext():
            for _ in range(clocks):
                assert engine.run(1) == reference.run(1)
    assert everything(engine) == everything(reference)
    changes = read_as_surfer(tmp_path / name)
    (count,) = (values for name, values in changes.items() if name.endswith(".counter.count"))
    assert count == {1000: 1, 2000: 2, 3000: 3}


@pytest.mark.slow
def test_a_short_run_end_to_end(tmp_path, capsys, cartridge):
    program("stella")
    path = tmp_path / "new" / "bench.json"
    options = ["--program", str(cartridge), *"--engine native --frames 1 --rounds 1 --json".split()]
    assert main(["bench", *options, str(path)]) == 0
    assert "All frames agree." in capsys.readouterr().out
    (found,) = json.loads(path.read_text())["results"]
    assert (found["workload"], found["engine"], found["agrees"]) == (str(cartridge), "native", True)
    assert list(json.loads(path.read_text())["stella"]) == [str(cartridge)]
    assert set(found["traced"]) == set(found["untraced"]) == set(Speed.__annotations__)


@pytest.mark.slow
def test_engines_that_differ_fail_the_run(tmp_path, capsys, monkeypatch):
    results = [result("native", 100), result("amaranth", 100, agrees=False)]
    monkeypatch.setattr("colorclock.cli.bench.measure", lambda *args: results)
    assert main(["bench", "--program", "threes", "--json", str(tmp_path / "bench.json")]) == 1
    assert "FAIL: frames differ for amaranth on threes." in capsys.readouterr().out


def test_the_digest_is_repeatable_and_sees_a_change(monkeypatch):
    monkeypatch.setattr(worker, "_prepared", {})

    def digest():
        return worker.time_run("threes", "native", 2 * measure.CLOCKS_PER_FRAME, None).digest

    first = digest()
    assert digest() == first
    target, snapshot = worker._prepared["threes"]
    target.harness.restore(snapshot)
    target.harness.engine.set("tia.colubk", 0x44)
    worker._prepared["threes"] = target, target.harness.snapshot()
    assert digest() != first


@pytest.mark.slow
def test_the_basic_program_keeps_the_cpu_busy():
    machine = boot("basic")
    WORKLOADS["basic"].prepare(machine)
    machine.run(frames=120)
    machine.press("break")
    machine.type("?P>5\n")
    machine.run(frames=10)
    assert "STOPPED" in machine.frame.text
    assert machine.frame.text.partition("?P>5")[2].split()[0] == "1"


@pytest.mark.parametrize(
    "options", [["--frames", "0"], ["--engine", "x"], ["--program", "x"], ["--json", "file/b"]]
)
def test_bad_options_are_refused_before_any_work(options, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    monkeypatch.setattr("colorclock.cli.bench.measure", None)
    assert main(["bench", *options]) == 2
    assert capsys.readouterr().err.startswith("error: ")
