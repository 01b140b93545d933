"""Files that release 0.1.0 wrote still open, and its recordings replay to the same end.

`2600.txt` and `800xl.txt` are from `play --record`, with `history.oph` and `basic`. The folders
beside them are what `run --inputs --no-vcd` then wrote, less the larger files.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from colorclock import roms
from colorclock.sim import boot

HERE = Path(__file__).parent
STORED = HERE / "0.1.0"


@pytest.fixture
def history(tmp_path):
    path = tmp_path / "history.bin"
    path.write_bytes(roms.assemble(HERE / "history.oph").data)
    return path


def record(folder):
    return json.loads(Path(folder, "run.json").read_bytes())


def replay(colorclock, program, machine):
    recording = STORED / f"{machine}.txt"
    assert colorclock("run", program, "--inputs", recording, "--no-vcd", "--out", "out").status == 0
    then, now = record(STORED / machine), record("out")
    assert set(then.pop("files")) <= set(now["files"])
    frames = zip(then.pop("frames"), now["frames"], strict=True)
    assert all(old.items() <= new.items() for old, new in frames)
    assert then.items() <= now.items()


def test_a_2600_recording_replays(colorclock, history):
    replay(colorclock, history, "2600")
    for name in "frame_20.npy", "ram_20.npy":
        assert np.array_equal(np.load(f"out/{name}"), np.load(STORED / "2600" / name))


def test_an_800xl_recording_replays(colorclock):
    replay(colorclock, "basic", "800xl")
    (screen,) = (STORED / "800xl").glob("screen_*.txt")
    assert Path("out", screen.name).read_bytes() == screen.read_bytes()


@pytest.mark.parametrize("name", ["frame_20.npy", "frame_20.png"])
def test_a_stored_frame_still_matches(history, tmp_path, name):
    stored = shutil.copy(STORED / "2600" / name, tmp_path)  # as a difference is written beside it
    vcs = boot(history)
    for frame, controls in (3, ["up", "fire"]), (6, ["select"]), (9, ["p1left", "bw"]), (15, []):
        vcs.run_until(frame=frame)
        vcs.hold(*controls)
    vcs.run_until(frame=20)
    vcs.frame.assert_matches(stored)


def test_a_stored_run_is_known_for_one(colorclock, history):
    shutil.copytree(STORED / "2600", "out")
    assert colorclock("run", history, "--frames", 2, "--no-vcd", "--out", "out").status == 0
    assert not list(Path("out").glob("*_20.*")) and len(record("out")["frames"]) == 2
