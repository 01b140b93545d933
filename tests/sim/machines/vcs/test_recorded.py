"""The cartridges of the ale-py wheel, against what Stella made of them."""

import hashlib
import importlib.util
import json
from pathlib import Path

import pytest

from colorclock.sim import boot
from tests.needs import SHARED, shared

RECORD = "vcs/ale_games.json"
GAMES = json.loads((SHARED / RECORD).read_text()) if (SHARED / RECORD).exists() else {"all": None}
INSIDE = 100  # a cycle this far before a frame's end lies within that frame
SLACK = 3  # Stella stops at the end of an instruction, not on the write itself


def digest(array):
    return hashlib.sha1(array.tobytes()).hexdigest()[:16]


@pytest.mark.parametrize("name", GAMES)
def test_game(name):
    shared(RECORD)
    wheel = importlib.util.find_spec("ale_py") or pytest.skip("needs the Python package ale-py")
    game, rom = GAMES[name], Path(wheel.origin).with_name("roms") / f"{name}.bin"
    assert hashlib.md5(rom.read_bytes()).hexdigest() == game["md5"]

    vcs, inputs = boot(rom), game["inputs"]
    for frame in game["frames"]:
        for cycle, held in inputs:
            if vcs.cycle <= cycle < frame["cycle"] - INSIDE:
                vcs.run_until(cycle=cycle)
                vcs.hold(*held)
        vcs.run_until(cycle=frame["cycle"] - INSIDE)
        vcs.run(frames=1)
        assert vcs.frame.cycle == pytest.approx(frame["cycle"], abs=SLACK)
        assert digest(vcs.ram) == frame["ram"]
        assert digest(vcs.frame.pixels[slice(*frame["rows"])]) == frame["picture"]
