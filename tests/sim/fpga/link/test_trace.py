"""`colorclock board trace`, against the simulator's own trace of the same moment."""

from bisect import bisect_right
from pathlib import Path

import pytest

from tests.waves import read_vcd, values

PERIOD = 279365
SAME = (
    "beam.line beam.clock cpu.bus__phi2 cpu.bus__addr cpu.bus__rw cpu.sync cpu.rdy cpu.halt_n "
    "program.register"
).split()
NOTES = "program.instruction", "program.label", "program.source"


def by_clock(path, top, first, count):
    """Each variable's value in each of `count` clocks, from the trace's clock `first` on."""
    waves = {name.removeprefix(f"{top}."): wave for name, wave in read_vcd(Path(path)).items()}
    start = min(waves["clk"]) + first * PERIOD

    def column(wave):
        times, levels = list(wave), values(wave)
        return [levels[bisect_right(times, start + n * PERIOD) - 1] for n in range(count)]

    return {name: column(wave) for name, wave in waves.items()}


def assert_as_simulated(colorclock, desk, program, trigger, top, steps):
    window = "--trigger", trigger, "--before", 150, "--after", 100
    outcome = colorclock("board", "trace", program, "--restart", *window, "--port", desk.port)
    assert outcome.status == 0 and "cycle 150 of 251" in outcome.out
    assert colorclock("run", program, *window, "--out", "run").status == 0

    # The simulator's window counts from the end of the trigger's cycle.
    ours = by_clock("board.vcd", top, steps, 240 * steps)
    theirs = by_clock("run/trace.vcd", top, 0, 240 * steps)
    for name in SAME:
        assert ours[name] == theirs[name], name
    for name in NOTES:
        assert ours[name][30 * steps :] == theirs[name][30 * steps :], name
    for clock in range(steps - 1, 240 * steps, steps):
        data = "cpu.bus__r_data" if ours["cpu.bus__rw"][clock] else "cpu.bus__w_data"
        assert ours[data][clock] == theirs[data][clock] == ours["bus.data"][clock]
    assert ours["trigger"].index(1) == 149 * steps
    return ours


def test_the_2600s_trace_is_the_simulators(colorclock, vcs):
    ours = assert_as_simulated(colorclock, vcs, "threes", "write:TIM64T", "atari2600", 3)
    assert "STA WSYNC" in ours["program.instruction"]


@pytest.mark.slow
def test_the_800xls_trace_is_the_simulators_through_an_interrupt_and_dma(colorclock, xl):
    ours = assert_as_simulated(colorclock, xl, "maxtermind", "nmi", "atari800xl", 2)
    assert "NMI" in ours["program.instruction"] and 0 in ours["cpu.halt_n"]


@pytest.mark.parametrize(
    "trigger, at_trigger",
    [
        ("write:WSYNC", {"program.register": "WSYNC", "cpu.bus__rw": 0}),
        ("write:VSYNC==0", {"program.register": "VSYNC", "cpu.bus__w_data": 0}),
        ("read:INPT4", {"program.register": "INPT4", "cpu.bus__rw": 1}),
    ],
)
@pytest.mark.slow
def test_a_running_program_is_traced_without_being_named(colorclock, vcs, trigger, at_trigger):
    vcs.wait(3)
    options = "--trigger", trigger, "--out", "deep/bus.vcd", "--before", 20, "--after", 9
    assert colorclock("board", "trace", *options, "--port", vcs.port).status == 0
    waves = by_clock("deep/bus.vcd", "atari2600", 20 * 3, 3)
    assert waves["trigger"] == [1, 1, 1]
    assert any(all(waves[name][n] == value for name, value in at_trigger.items()) for n in range(3))
    assert waves["program.label"][0].startswith("$")


@pytest.mark.slow
def test_the_whole_ring_is_read_in_order(colorclock, vcs):
    vcs.wait(3)
    options = "--trigger", "beam:100,20", "--before", 1900, "--after", 147
    assert colorclock("board", "trace", *options, "--port", vcs.port).status == 0
    waves = by_clock("board.vcd", "atari2600", 0, 2048 * 3)
    clocks = [
        228 * line + x for line, x in zip(waves["beam.line"], waves["beam.clock"], strict=True)
    ]
    assert 228 * 100 + 20 in clocks[1900 * 3 : 1901 * 3]
    assert clocks == list(range(clocks[0], clocks[0] + 2048 * 3))


@pytest.mark.slow
def test_just_after_a_restart_there_is_less_before_the_trigger(colorclock, vcs, cartridge):
    assert colorclock("board", "load", cartridge, "--port", vcs.port).status == 0
    outcome = colorclock("board", "trace", "--trigger", "pc:$F000", "--restart", "--port", vcs.port)
    assert "cycle 6 of 107" in outcome.out


@pytest.mark.parametrize(
    "options, status, words",
    [
        (["--trigger", "lines==263"], 2, "a board cannot"),
        (["--trigger", "write:WSYNC!=3"], 2, "a board cannot"),
        (["--trigger", "write:WSINC"], 2, "did you mean wsync"),
        (["--trigger", "write:WSYNC", "--before", 2000], 2, "holds 2048 cycles"),
        (["--trigger", "write:WSYNC", "--out", "game.bin"], 2, "ends in .vcd"),
        (["--trigger", "pc:$0500", "--wait", 1], 1, "did not happen in 1 s"),
    ],
)
@pytest.mark.slow
def test_what_cannot_be_traced_leaves_the_old_trace(colorclock, vcs, options, status, words):
    Path("board.vcd").write_text("old")
    outcome = colorclock("board", "trace", *options, "--port", vcs.port)
    assert outcome.status == status and words in outcome.err
    assert Path("board.vcd").read_text() == "old"
