"""The three bugs that are planted in tests/sim/game.asm, each found from the command line."""

import json
from pathlib import Path

import pytest

OUT = Path("vcd/game")


@pytest.fixture
def run(colorclock, dot):
    def run(bug, *options):
        cartridge, listing = dot(bug)
        status, out, err = colorclock("run", cartridge, "--symbols", listing, "--no-vcd", *options)
        assert (status, err) == (0, "")
        return out

    return run


def test_a_sound_game_gets_no_remark(run):
    assert run(0, "--input", "10:fire", "--frames", 20).count("\n") == 1


def test_a_frame_that_is_a_line_too_long(run):
    out = run(1, "--trigger", "lines!=262")
    assert "trigger: a frame with lines != 262, in frame 241," in out
    assert "game.asm:242) is the first to end 1 line later" in out and "game.asm:237" in out
    assert "1 frame has 263 lines, and not the usual 262; it is frame 241" in out


def test_a_stack_that_reaches_a_variable(run):
    out = run(4, "--input", "10:fire", "--trigger", "stack")
    assert "trigger: a push onto a variable, in frame 11," in out and "    in $F094  PHA" in out
    assert "reached lives, a variable at $F9, in frame 11;" in out and "game.asm:267" in out


@pytest.mark.slow
def test_a_table_across_a_page(run):
    out = run(2, "--frames", 115, "--profile")
    assert " 114  $F04F  LDA (ptrs+10),Y  (ScoreLoop+23, game.asm:108)" in out
    assert (OUT / "profile.txt").read_text() in out


def test_diff_leads_from_the_first_pixel_to_the_first_clock(colorclock, dot):
    (good, listing), (bad, its_listing) = dot(0), dot(2)
    status, out, _ = colorclock("diff", good, bad, "--symbols", listing, "--symbols-b", its_listing)
    assert status == 1 and "is frame 114" in out and "85,39: $1E in A and $00 in B" in out
    assert "game.asm:112" in out and Path("vcd/diff/diff.png").exists()
    status, out, _ = colorclock(
        "diff", "vcd/diff/a.vcd", "vcd/diff/b.vcd", "--signals", "cpu.state"
    )
    assert status == 1 and "cpu.state: READ in A and PAGE_FIX in B" in out and "game.asm:108" in out


def test_diff_finds_no_difference_where_there_is_none(colorclock, dot):
    same = colorclock("diff", dot(0)[0], dot(4)[0], "--frames", 9, "--input", "3:right")
    assert same == (0, "The pictures and the sound are the same in 9 frames.\n", "")


def test_a_random_power_on_is_printed_and_kept(colorclock, cartridge):
    out = colorclock("run", cartridge, "--frames", 1, "--no-vcd", "--power-on", "random").out
    kept = json.loads(Path("vcd/stripes/run.json").read_text())["power_on"]
    assert out.startswith(f"power-on: {kept}\n") and kept.startswith("random:")
    ram = Path("vcd/stripes/ram_1.npy").read_bytes()
    Path("a.txt").write_text(f"colorclock-inputs 1\npower_on {kept}\nframes 1\n")
    for options, same in ([], True), (["--power-on", "fixed"], False):
        colorclock("run", cartridge, "--inputs", "a.txt", "--no-vcd", *options)
        assert (Path("vcd/stripes/ram_1.npy").read_bytes() == ram) == same


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("diff stripes.bin a.vcd", "only one of"),
        ("diff a.vcd b.vcd", "a.vcd is no file"),
        ("diff a.vcd b.vcd --frames 3", "--frames is for programs"),
        ("diff stripes.bin basic", "for one machine"),
        ("run stripes.bin --nth 2", "give --trigger"),
        ("run stripes.bin --trigger write:$80 --nth 9 --frames 4", "only 3 of 9 times"),
        ("run stripes.bin --power-on dirty", "--power-on: 'dirty'"),
    ],
)
def test_a_mistake_gets_a_short_message(colorclock, cartridge, arguments, cause):
    status, _, err = colorclock(*arguments.split())
    assert status == 2 and cause in err and err.count("\n") == 1
