"""Both tile games, on the gateware. The player holds each step to the model and to 262 lines."""

import random
from dataclasses import replace

import pytest

from colorclock.sim import boot
from colorclock.sim.games.tiles.rules import DIGIT, EMPTY, LINES, roomiest
from tests.sim.games.tile_games import RULES, set_up, started, tiles

pytestmark = pytest.mark.parametrize("name", RULES)


@pytest.mark.slow
def test_a_game_of_random_pushes_and_take_backs(name):
    player, choose = started(name, after=300), random.Random(1)
    while player.position.moves:
        control = choose.choice([*LINES, "fire"])
        player.fire() if control == "fire" else player.push(control)
        if choose.random() < 0.1:
            player.look()
    player.look()
    assert player.state.over
    assert any(move.before == move.after for move in player.moves)


@pytest.mark.slow
def test_random_boards_with_high_digits(name):
    player, choose = started(name), random.Random(2)
    small = tiles("- . :" if name == "threes" else "-")
    for _ in range(60):
        low = DIGIT + choose.randrange(1, 15)
        board = tuple(choose.choices([*small, low, low, low + 1, low + 2], k=16))
        set_up(player, replace(player.position, board=board, seed=choose.randrange(1, 0x10000)))
        direction = choose.choice(list(player.position.moves))
        player.push(direction)
        assert player.state.board != board


@pytest.mark.parametrize(
    "board",
    [
        "15 " * 16,  # the most merges
        "1 2 3 4  2 3 4 5  3 4 5 6  4 5 6 -",  # the longest search for a tile that can move
        "1 2 3 4  2 3 4 5  3 4 5 6  - 5 6 7",
        "1 2 3 4  2 3 4 5  3 4 5 6  8 9 7 7",
        "- 4 5 6  9 8 7 9  7 9 8 7  9 8 7 9",  # ends the game
        "- " * 15 + "16",  # the most empty cells
    ],
)
def test_the_longest_moves_fit_in_their_frames(name, board):
    player = started(name)
    position = replace(player.position, board=tiles(board))
    for direction in LINES:
        set_up(player, position)
        player.machine.poke("best", bytes(3))
        player.best = position.score
        player.push(direction)
        assert (player.state.board != position.board) == (direction in position.moves)


def test_a_move_taken_back_and_made_again_brings_the_same_tile(name):
    player = started(name)
    for _ in range(12):
        player.push(roomiest(player.position))
    last = player.moves[-1]
    player.fire()
    assert player.state == replace(last.before, best=last.after.best)
    player.push(last.direction)
    assert player.state == last.after


def test_a_held_stick_pushes_once_and_a_diagonal_not_at_all(name):
    player = started(name)
    set_up(player, replace(player.position, board=(EMPTY,) * 5 + (DIGIT + 5,) + (EMPTY,) * 10))
    counts = []
    for held in ("up", "right"), ("right",), ("right", "down"), ("right",), ("down",):
        player.machine.hold(*held)
        player.wait(12)
        counts.append(16 - player.state.board.count(EMPTY))
    assert counts == [1, 2, 2, 2, 3]


def test_a_push_during_a_move_is_not_lost(name):
    player = started(name)
    first = roomiest(player.position)
    second = next(d for d in player.position.push(first).moves if d != first)
    for held in (first,), (second,), ():
        player.machine.hold(*held)
        player.wait(1)
    player.wait(10)
    assert player.state.board == player.position.push(first).push(second).board


def test_reset_during_a_move_starts_afresh(name):
    player = started(name)
    player.machine.hold(roomiest(player.position))
    player.wait(1)
    player.reset()
    dealt = player.state
    player.fire()
    assert player.state == dealt


def test_on_the_title_fire_starts_a_game_and_the_stick_does_nothing(name):
    vcs = boot(name)
    vcs.run(frames=2)
    title = vcs.peek("board", 16)
    vcs.press("down")
    assert vcs.peek("board", 16) == title
    expected = RULES[name].new(vcs.frames | 0x8000)
    vcs.press("fire", frames=4)
    assert tuple(vcs.peek("board", 16)) == expected.board


def test_a_shift_a_merge_and_a_refused_push_each_sound_and_then_stop(name):
    player = started(name)
    player.wait(30)
    sounds = set()
    for row in "- 1 - -", "1 1 - -", "1 2 - -":
        set_up(player, replace(player.position, board=tiles(row) + (EMPTY,) * 12))
        player.push("left")
        assert player.heard
        sounds.add((player.machine.signal("tia.audc0"), player.machine.signal("tia.audv1") > 0))
        player.wait(30)
        assert not player.machine.frame.sound.any()
    assert len(sounds) == 3


def test_the_state_at_power_on_does_not_matter(name):
    choose = random.Random(3)
    registers = """
        nusiz0 nusiz1 colup0 colup1 colupf colubk ctrlpf refp0 refp1 pf0 pf1 pf2 grp0 grp1 grp0_old
        grp1_old enam0 enam1 enabl enabl_old vdelp0 vdelp1 vdelbl resmp0 resmp1 audv0 audv1 vblank
    """
    registers = [f"tia.{register}" for register in registers.split()]
    registers += "cpu.a cpu.x cpu.y cpu.s riot.ddra riot.ddrb riot.timer".split()

    def played(scrambled):
        vcs = boot(name)
        if scrambled:
            vcs.poke(0x80, choose.randbytes(128))
            for register in registers:
                width = vcs._harness.engine.signals[register].width
                vcs._harness.engine.set(register, choose.getrandbits(width) | 1)
        vcs.run(frames=1)
        seen = []
        for held in (), ("reset",), *[()] * 7, ("left",), (), ("down",), *[()] * 8:
            vcs.hold(*held)
            vcs.run(frames=1)
            seen.append((vcs.frame.pixels.tobytes(), vcs.peek(0x80, 0x70)))
        return seen

    clean = played(False)
    assert played(True) == clean == played(True)
