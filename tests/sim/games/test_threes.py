import re
from dataclasses import replace

import pytest

from colorclock.sim import boot
from colorclock.sim.games import threes
from colorclock.sim.games.tiles.rules import DIGIT, DOT, Threes
from colorclock.sim.loading import assembled
from colorclock.sim.testbench.bench import Bench, CheckFailed
from tests.sim.games.tile_games import set_up, started, tiles


def test_the_testbench_checks_every_rule():
    bench = Bench(boot("threes"))
    threes.play(bench)
    rules = [int(match[1]) for claim in bench.checked if (match := re.match(r"rule (\d+)", claim))]
    assert sorted(rules) == list(range(1, 12))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("label", "offset", "claim"),
    [
        ("power_units", 1, "RAM has"),  # a 0 scores 2
        ("cell_order", 0, "RAM has"),  # a cell is never used
        ("glyphs", 8, "shows the board"),  # an empty cell has a mark
    ],
)
def test_the_testbench_fails_a_damaged_cartridge(label, offset, claim):
    image = assembled.image("threes")
    data = bytearray(image.data)
    data[image.labels[label] % len(data) + offset] ^= 1
    with pytest.raises(CheckFailed, match=claim):
        threes.play(Bench(boot(replace(image, data=bytes(data)))))


@pytest.mark.parametrize(
    ("highest", "bonuses"), [(3, ""), (4, "1"), (7, "1"), (8, "1 2"), (12, "1 2 3")]
)
def test_bonus_digits_run_from_1_to_a_quarter_of_the_highest(highest, bonuses):
    player = started("threes")
    board, seen = tiles(f"- {highest}" + " -" * 14), set()
    # One seed for each tile that the rules can bring next: the player holds the cartridge to it.
    by_tile = {
        position.push("left").next_tile: position
        for position in (Threes(board, seed, DOT, ()) for seed in range(1, 0x10000, 97))
    }
    for position in by_tile.values():
        set_up(player, position)
        player.push("left")
        seen.add(player.state.next_tile)
    assert seen == set(tiles(f". : 0 {bonuses}"))


def test_the_score_stops_at_six_nines():
    player = started("threes")
    set_up(player, Threes(tiles("10 10 11" + " -" * 13), 1, DIGIT, ()))
    player.look()
    assert player.state.score == 2 * 3**11 + 3**12
    player.push("left")
    player.look()
    assert player.state.score == 999_999
