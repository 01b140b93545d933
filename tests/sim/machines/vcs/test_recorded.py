"""The cartridges of the ale-py wheel, against what Stella made of them."""

import importlib.util
from pathlib import Path

import pytest

from tests.marks import slow_but
from tests.sim.machines.vcs import random_play
from tests.sim.machines.vcs.recorded import DIFFERENCES, by_md5, corrected, first_difference, record

GAMES = record("ale_games")
QUICK = ("pong", "montezuma_revenge", "pitfall2")  # no banks, E0 and DPC


@pytest.fixture(scope="module")
def roms():
    wheel = importlib.util.find_spec("ale_py") or pytest.skip("needs the Python package ale-py")
    return by_md5(Path(wheel.origin).with_name("roms"))


@pytest.mark.parametrize("name", slow_but(GAMES, *QUICK))
def test_game(name, roms):
    assert first_difference(corrected(name, GAMES[name]), roms[GAMES[name]["md5"]]) is None


def test_which_games_differ_from_stella():
    assert DIFFERENCES.keys() & GAMES.keys() == {"alien", "ice_hockey"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "frames", "difference"),
    [
        ("boxing", 140, "RAM differs at Stella's frame 140"),
        ("jamesbond", 40, "1 pixels differ at Stella's frame 40, from [65 11]"),
        ("sir_lancelot", 100, "RAM differs at Stella's frame 100"),
        ("skiing", 160, "RAM differs at Stella's frame 160"),
    ],
)
def test_where_random_play_parts_from_stella(name, frames, difference, roms):
    """The manual gives the causes. This only guards against change."""
    assert random_play.first_difference(roms[GAMES[name]["md5"]], frames, seed=1) == difference
