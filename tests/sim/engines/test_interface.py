"""What `Engine` promises, on each engine."""

import numpy as np
import pytest

from colorclock.sim.engines import ENGINES, Condition, MemoryInfo, SignalInfo, start
from colorclock.sim.errors import InputError
from tests.marks import slow_but
from tests.needs import program
from tests.sim.engines.example import EXAMPLE


@pytest.fixture(params=slow_but(ENGINES, "native", "amaranth"))
def engine(request):
    if request.param == "verilator":
        program("verilator")
    return start(EXAMPLE, request.param)


def test_names_follow_the_submodules_without_the_root(engine):
    assert engine.signals["counter.count"] == SignalInfo(8)
    assert engine.signals["count"] == SignalInfo(8, signed=True)
    assert engine.signals["fsm_state"].states == {0: "IDLE", 1: "BUSY"}
    assert engine.signals["pad.colour"].states == {0: "RED", 1: "GREEN", 2: "BLUE"}
    assert engine.memories == {"ram": MemoryInfo(8, 12), "rom": MemoryInfo(70, 2)}
    assert not [name for name in engine.signals if "$" in name or name.endswith("clk")]


def test_run_samples_each_clock_and_ends_after_a_stop(engine):
    samples = np.zeros(200, np.uint32)
    assert engine.run(200, samples) == engine.clock == 101
    assert samples[:102].tolist() == [*range(101), 0]
    assert engine.run(0) == 0
    assert engine.run(3) == 3
    assert (engine.get("counter.count"), engine.get("count")) == (104, -104)
    assert engine.get("wide") == (1 << 69) + 103


def test_run_refuses_a_buffer_that_it_would_overrun(engine):
    for samples in np.zeros(9, np.uint32), np.zeros(10, np.uint8):
        with pytest.raises(ValueError, match="at least 10 uint32"):
            engine.run(10, samples)


def test_logic_settles_after_a_set(engine):
    assert (engine.get("stop"), engine.get("count")) == (0, 0)
    engine.set("counter.count", 100)
    assert (engine.get("stop"), engine.get("count")) == (1, -100)
    engine.set("step", 3)
    engine.run(1)
    assert engine.get("total") == 103


def test_fields_are_set_and_read_alone(engine):
    engine.set("pad.fire", 1)
    engine.set("pad.tilt", -2)
    assert (engine.get("pad"), engine.get("pad.tilt")) == (0b1110_00_1, -2)


def test_memories(engine):
    engine.write("ram", 0, b"\x2a")
    engine.write("rom", 0, [3 << 68])
    engine.run(1)
    assert (engine.get("first"), engine.get("wide")) == (42, 3 << 68)
    engine.set("pad.fire", 1)
    engine.run(14)
    assert engine.read("ram").tolist() == [42, *range(254, 243, -1)]
    assert engine.read("ram", 1, 2).dtype == np.uint8
    assert engine.read("rom").tolist() == [3 << 68, 0]


@pytest.mark.parametrize(
    "method, args, message",
    [
        ("get", ["counter.cuont"], "no signal 'counter.cuont'; did you mean counter.count"),
        ("set", ["count", 1], "count is driven by logic"),
        ("set", ["step", 16], "16 does not fit step, which has 4 bits"),
        ("set", ["step", -1], "-1 does not fit"),
        ("read", ["rum"], "no memory 'rum'"),
        ("read", ["ram", 10, 3], "3 rows from 10 are outside ram"),
        ("write", ["ram", -1, b"a"], "outside ram"),
        ("write", ["ram", 0, [1, 256]], "does not fit ram"),
        ("restore", [b""], "another design or engine"),
        ("start_recording", [["wide"]], "more than 64 bits"),
    ],
)
def test_misuse_is_refused_and_changes_nothing(method, args, message):
    engine = start(EXAMPLE, "amaranth")
    before = engine.snapshot()
    with pytest.raises(InputError, match=message):
        getattr(engine, method)(*args)
    assert engine.snapshot() == before


def test_a_snapshot_brings_back_everything(engine):
    engine.set("pad.fire", 1)
    engine.run(5)
    saved, ram = engine.snapshot(), engine.read("ram").tolist()
    for _ in range(2):
        engine.set("step", 2)
        engine.run(20)
        assert engine.get("count") == -45
        engine.restore(saved)
        assert (engine.clock, engine.get("count"), engine.get("step")) == (5, -5, 1)
        assert engine.read("ram").tolist() == ram


def test_a_recording_has_each_clock(engine):
    engine.set("step", 2)
    engine.set("pad.colour", 2)
    engine.run(1)
    engine.start_recording(["counter.count", "pad.colour"])
    assert [engine.run(3000), engine.run(2)] == [50, 2]
    recording = engine.stop_recording()
    assert recording["counter.count"].tolist() == list(range(2, 106, 2))
    assert recording["pad.colour"].tolist() == [2] * 52
    engine.run(1)
    assert engine.get("count") == -108


@pytest.mark.parametrize(
    ("conditions", "clocks"),
    [
        ([Condition("counter.count", 7, 9)], 7),
        ([Condition("counter.count", 0, 0)], 101),  # it was true only before the first clock
        ([Condition("counter.count", 0, 20, inside=False)], 21),
        ([Condition("count", -128, -30)], 30),
        ([Condition("count", -5, 5, inside=False), Condition("colour", 2, 2)], 3),
        ([Condition("wide", (1 << 69) + 4, (1 << 69) + 4)], 5),
    ],
)
def test_run_until_ends_after_the_clock_that_makes_a_condition_true(engine, conditions, clocks):
    samples = np.zeros(200, np.uint32)
    assert engine.run_until(conditions, 200, samples) == engine.clock == clocks
    assert samples[: clocks + 1].tolist() == [*range(clocks), 0]
