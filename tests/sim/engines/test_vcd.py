"""Traces, read back with pyvcd, with Surfer's reader and with GTKWave's converter."""

import re
import subprocess

import pytest
from amaranth.hdl import Module, Signal
from amaranth.lib import enum, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Out

from colorclock.sim.engines import Design, start
from colorclock.sim.engines.trace import changes as finding
from colorclock.sim.engines.trace import fst as fst_format
from colorclock.sim.engines.trace import writer
from colorclock.sim.errors import InputError
from tests.needs import package, program
from tests.sim.engines.example import EXAMPLE
from tests.sim.engines.random_design import RandomDesign
from tests.waves import read_as_surfer, read_vcd

DESIGNS = [EXAMPLE, pytest.param(Design("random", lambda: RandomDesign(0)), marks=pytest.mark.slow)]


def trace(path, design=EXAMPLE, engine="native", names=None, clocks=4):
    engine = start(design, engine)
    engine.run(1)
    engine.start_trace(path, names or list(engine.signals), 1000)
    while engine.clock <= clocks:
        engine.run(clocks + 1 - engine.clock)
    engine.stop_trace()
    return path


def test_a_trace_has_times_scopes_states_and_fields(tmp_path):
    path = trace(tmp_path / "t.vcd")
    changes = read_vcd(path)
    assert "$timescale 1 ps $end" in path.read_text()
    assert changes["example.clk"] == {500 * n: 1 - n % 2 for n in range(2, 10)}
    assert changes["example.counter.count"] == {1000: 1, 2000: 2, 3000: 3, 4000: 4}
    assert changes["example.count"] == {1000: 255, 2000: 254, 3000: 253, 4000: 252}
    assert changes["example.fsm_state"] == {1000: "IDLE", 3000: "BUSY", 4000: "IDLE"}
    assert changes["example.colour"] == {1000: "RED", 2000: "GREEN", 3000: "BLUE", 4000: "3"}
    assert changes["example.pad.colour"] == {1000: "RED"}
    assert changes["example.wide"][2000] == (1 << 69) + 1


def test_only_the_chosen_signals_are_traced(tmp_path):
    changes = read_vcd(trace(tmp_path / "t.vcd", names=["counter.count"]))
    assert set(changes) == {"example.clk", "example.counter.count"}


@pytest.mark.parametrize("design", DESIGNS)
def test_the_compiled_and_the_python_writer_give_the_same_text(tmp_path, design):
    native = trace(tmp_path / "native.vcd", design, "native", clocks=1100)
    reference = trace(tmp_path / "amaranth.vcd", design, "amaranth", clocks=1100)
    assert native.read_bytes() == reference.read_bytes()


@pytest.mark.parametrize("engine", ["native", "amaranth"])
@pytest.mark.parametrize("design", DESIGNS)
def test_fst_has_what_vcd_has(tmp_path, design, engine):
    package("pylibfst")
    vcd, fst = (trace(tmp_path / name, design, engine, clocks=20) for name in ("t.vcd", "t.fst"))
    assert read_as_surfer(fst) == read_as_surfer(vcd)
    assert sorted(tmp_path.iterdir()) == [fst, vcd]


def test_short_stretches_and_blocks_lose_nothing(tmp_path, monkeypatch):
    package("pylibfst")
    whole = read_as_surfer(trace(tmp_path / "whole.vcd", clocks=100))
    monkeypatch.setattr(writer, "_STRETCH", 7)
    monkeypatch.setattr(fst_format, "_BLOCK", 100)
    for name in "t.vcd", "t.fst":
        assert read_as_surfer(trace(tmp_path / name, clocks=100)) == whole


def test_a_processor_without_avx2_gives_the_same_text(tmp_path, monkeypatch):
    usual = trace(tmp_path / "usual.vcd", clocks=300)
    for flags in [], ["-U__SSE2__"]:
        monkeypatch.setattr(finding, "vector_flags", flags.copy)
        finding.c_library.cache_clear()
        try:
            assert trace(tmp_path / "t.vcd", clocks=300).read_bytes() == usual.read_bytes()
        finally:
            finding.c_library.cache_clear()


def test_the_busiest_variables_get_the_shortest_codes(tmp_path):
    rows = [f"rows[{n}]" for n in range(200)]

    class Quiet(wiring.Component):
        zero: Out(1)

        def elaborate(self, platform):
            m = Module()
            m.submodules.rows = Memory(shape=8, depth=len(rows), init=[])
            count = Signal(20)
            m.d.sync += count.eq(count + 1)
            return m

    text = trace(tmp_path / "t.vcd", Design("quiet", Quiet), "amaranth", [*rows, "count"])
    codes = {name: code for code, name in re.findall(r"(\S+) (\S+) \$end", text.read_text())}
    assert (len(codes["count"]), len(codes["rows[199]"])) == (1, 2)


@pytest.mark.parametrize("letters", [11, 12, 40])  # The first just fits in a table's line.
def test_states_with_long_names_and_gaps(tmp_path, letters):
    names = {0: "A", 1: "B" * letters, 3: "D", 6: "G"}
    state = enum.Enum("State", {name: value for value, name in names.items()})

    class Stepper(wiring.Component):
        zero: Out(1)

        def elaborate(self, platform):
            m = Module()
            now = Signal(state)
            m.d.sync += now.eq(now + 1)
            return m

    path = trace(tmp_path / "t.vcd", Design("stepper", Stepper), names=["now"], clocks=8)
    expected = [names.get(n % 8, str(n % 8)) for n in range(1, 9)]
    assert list(read_vcd(path)["stepper.now"].values()) == expected


def test_a_trace_of_no_clocks_has_its_header(tmp_path):
    text = trace(tmp_path / "t.vcd", names=["count"], clocks=0).read_text()
    assert " count $end" in text and text.endswith("$enddefinitions $end\n")


def test_every_engine_traces_rows_of_memories(tmp_path):
    names = ["ram[1]", "rom[0x0]", "count"]
    native, reference = (trace(tmp_path / e, EXAMPLE, e, names) for e in ("native", "amaranth"))
    assert native.read_bytes() == reference.read_bytes()
    assert read_as_surfer(native)["example.rom.[0x0]"] == {1000: 1 << 69}


def test_a_recording_can_begin_and_end_within_a_trace(tmp_path):
    engine = start(EXAMPLE)
    engine.run(1)
    engine.start_trace(tmp_path / "both.vcd", ["count"], 1000)
    engine.run(1)
    engine.start_recording(["counter.count"])
    engine.run(1)
    assert engine.stop_recording()["counter.count"].tolist() == [2]
    while engine.clock < 5:
        engine.run(1)
    engine.stop_trace()
    alone = trace(tmp_path / "alone.vcd", names=["count"])
    assert (tmp_path / "both.vcd").read_bytes() == alone.read_bytes()


@pytest.mark.parametrize("period", [999_999, 33_333_331, 99_999_989, 200_000_000, 10**15 + 1])
def test_long_times_are_written_whole(tmp_path, period):
    engine = start(EXAMPLE)
    engine.start_trace(tmp_path / "t.vcd", ["count"], period)
    while engine.clock < 300:
        engine.run(1)
    engine.stop_trace()
    edges = [clock * period + half for clock in range(300) for half in (0, period // 2)]
    assert list(read_vcd(tmp_path / "t.vcd")["example.clk"]) == edges


def test_pyvcd_and_surfer_read_the_same_and_no_code_has_a_digit(tmp_path):
    path = trace(tmp_path / "t.vcd", Design("random", lambda: RandomDesign(0)), "amaranth")
    codes = re.findall(r"^\$var \w+ \d+ (\S+)", path.read_text(), re.MULTILINE)
    assert len(set(codes)) > 30  # In order of ASCII, the digits would be the 14th to the 23rd.
    assert not re.search(r"\d", "".join(codes))
    assert read_as_surfer(path) == read_vcd(path)


def test_names_stay_text(tmp_path):
    design = Design("$end my game\n", EXAMPLE.build, root="chip")
    assert "_end_my_game_.count" in read_vcd(trace(tmp_path / "t.vcd", design))


def test_gtkwave_reads_it(tmp_path):
    fst = tmp_path / "t.fst"
    subprocess.run([program("vcd2fst"), trace(tmp_path / "t.vcd"), fst], check=True)
    text = subprocess.run([program("fst2vcd"), fst], capture_output=True, text=True).stdout
    assert "sBUSY" in text
    assert "b11111100" in text


def test_a_file_that_cannot_be_written(tmp_path):
    with pytest.raises(InputError, match="cannot write .*t.vcd: No such file"):
        trace(tmp_path / "missing" / "t.vcd")


def test_time_cannot_go_back_within_a_trace(tmp_path):
    engine = start(EXAMPLE, "native")
    saved = engine.snapshot()
    engine.start_trace(tmp_path / "t.vcd", ["count"], 1000)
    engine.run(2)
    with pytest.raises(InputError, match="back in time"):
        engine.restore(saved)
    engine.stop_trace()
