"""`explain`, and the options of `run` that answer questions."""

import json
import time
from pathlib import Path

import pytest
from PIL import Image

from tests.needs import package
from tests.waves import read_vcd, values

OUT = Path("vcd/stripes")


def test_explain_follows_the_inputs_and_leaves_a_runs_files_alone(colorclock):
    colorclock("run", "threes", "--frames", 9, "--no-vcd")
    pixel = "--frame", 9, "--pixel", "20,55"
    title, game = (
        colorclock("explain", "threes", *pixel, *more) for more in ([], ["--input", "2:reset"])
    )
    assert "the playfield, in COLUPF" in title.out and "STA COLUPF" in title.out
    assert "the background, in COLUBK" in game.out and ".oph:" in game.out
    assert Path("vcd/threes/explain.vcd").exists() and Path("vcd/threes/frame_9.png").exists()


@pytest.mark.parametrize(
    ("trigger", "clock", "frame"),
    [("pc:tick", 11, 2), ("write:colubk", 8, 2), ("WRITE:$80", 20, 2), ("beam:200,100", 100, 2)],
)
def test_a_trigger_traces_around_its_event(colorclock, cartridge, stripes, trigger, clock, frame):
    Path("a.lbl").write_text(f"al 00{stripes.labels['tick']:04X} .tick")
    window = "--trigger", trigger, "--before", 10, "--after", 5
    status, out, _ = colorclock("run", cartridge, "--symbols", "a.lbl", *window)
    assert status == 0 and f"in frame {frame}," in out and (OUT / f"ram_{frame}.npy").exists()
    clocks = read_vcd(OUT / "trace.vcd")["atari2600.beam.clock"]
    assert len(clocks) == 45 and values(clocks)[29] == clock
    assert f" {list(clocks)[29]} -1" in (OUT / "trace.gtkw").read_text()


def test_a_trigger_is_looked_for_within_the_vcd_window(colorclock, cartridge):
    assert (
        "in frame 5," in colorclock("run", cartridge, "--trigger", "write:$80", "--vcd", "5-9").out
    )


def test_a_trigger_that_never_fires_says_so_and_keeps_the_rest(colorclock, cartridge):
    status, _, err = colorclock("run", cartridge, "--trigger", "write:GRP0", "--frames", 4)
    assert status == 2 and "a write to GRP0 did not happen in 4 frames" in err
    assert len(json.loads((OUT / "run.json").read_text())["frames"]) == 4


def test_maps_logs_and_films_can_be_made_in_the_middle_of_a_trace(colorclock, cartridge):
    asked = "--dump 3 --vcd 2-4 --signals cpu.a --beam-map --log --gif 1-4 --apng 1-2"
    assert colorclock("run", cartridge, *asked.split()).status == 0
    assert (OUT / "log_3.txt").read_text().count("STX COLUBK") == 256
    assert Image.open(OUT / "beam_3.png").width > 228 * 6
    assert Image.open(OUT / "animation.gif").format == "GIF" and (OUT / "animation.png").exists()


def test_a_run_can_write_fst(colorclock, cartridge):
    package("pylibfst")
    assert colorclock("run", cartridge, "--frames", 1, "--fst").status == 0
    assert '"trace.fst"' in (OUT / "trace.gtkw").read_text() and not list(OUT.glob("*.vcd"))


@pytest.mark.parametrize(
    ("viewer", "options"),
    [("gtkwave", ["trace.gtkw"]), ("surfer", ["--command-file", "trace.sucl"])],
)
def test_view_opens_the_viewer_that_is_installed(
    colorclock, cartridge, monkeypatch, viewer, options
):
    stand_in = Path("bin", viewer)
    stand_in.parent.mkdir()
    stand_in.write_text('#!/bin/sh\nprintf "%s\\n" "$@" end > arguments\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("DISPLAY", ":99")
    monkeypatch.setattr(
        "colorclock.sim.debug.viewer.shutil",
        type("shutil", (), {"which": lambda name: str(stand_in) if name == viewer else None}),
    )
    assert colorclock("run", cartridge, "--frames", 1, "--view", "--out", "a b; c").status == 0
    deadline, record = time.monotonic() + 60, Path("arguments")
    while not (record.exists() and "end" in record.read_text()) and time.monotonic() < deadline:
        time.sleep(0.01)
    given = [line.removeprefix(f"{Path.cwd()}/a b; c/") for line in record.read_text().splitlines()]
    assert given == ["trace.vcd", *options, "end"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("explain stripes.bin --frame 9999999 --pixel 160,3", "outside the frame"),
        ("explain maxtermind --frame 2 --pixel 3,240", "outside the frame"),
        ("explain stripes.bin --frame 2 --pixel 3,270", "outside frame 2"),
        ("explain stripes.bin --frame 2 --pixel 3", "no pixel"),
        ("explain stripes.bin --pixel 3,3", "--frame"),
        ("run stripes.bin --trigger pc:main", "no label 'main'"),
        ("run stripes.bin --trigger red:$80", "no trigger"),
        ("run stripes.bin --trigger beam:3,300", "never at"),
        ("run stripes.bin --before 9", "give --trigger"),
        ("run stripes.bin --symbols stripes.bin", "line 1"),
        ("run stripes.bin --gif 1-5000", "at most 1800"),
        ("run stripes.bin --gif 1c-9c", "takes frames"),
    ],
)
def test_a_mistake_gets_a_short_message(colorclock, cartridge, arguments, cause):
    status, _, err = colorclock(*arguments.split())
    assert status == 2 and cause in err and err.count("\n") <= 2
