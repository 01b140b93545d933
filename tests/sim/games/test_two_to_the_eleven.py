import pytest

from colorclock.sim import boot
from colorclock.sim.games import two_to_the_eleven
from colorclock.sim.games.tiles.rules import DIGIT, EMPTY, TwoToTheEleven, roomiest
from colorclock.sim.testbench.bench import Bench
from tests.sim.games.tile_games import set_up, started, tiles


def shows_a_win(player):
    player.look()
    return player.screen.shows(player.machine.frame.pixels, "won_banner")


def winning_pushes(position):
    """Follow the twelve roomiest positions at each step, until one of them has won."""
    ways = {position: ()}
    while not any(position.won for position in ways):
        further = {
            after: (*way, direction)
            for position, way in ways.items()
            for direction, after in position.moves.items()
        }
        best = sorted(further, key=lambda after: (-after.board.count(EMPTY), after.board))[:12]
        ways = {position: further[position] for position in best}
        assert ways
    return next(way for position, way in ways.items() if position.won)


@pytest.mark.slow
def test_the_testbench_plays_to_the_end():
    bench = Bench(boot("2048"))
    two_to_the_eleven.play(bench)
    assert "the game ends when no tile can move" in bench.checked


@pytest.mark.slow
def test_a_game_is_won_with_the_joystick_and_goes_on():
    player = started("2048")
    for direction in winning_pushes(player.position):
        player.push(direction)
    assert max(player.state.board) == DIGIT + 11
    assert shows_a_win(player)
    two_to_the_eleven.check_rules(Bench(player.machine), player.moves)

    player.fire()
    assert not shows_a_win(player)
    player.push(player.moves[-1].direction)
    player.push(roomiest(player.position))
    assert player.moves[-1].after != player.moves[-1].before
    assert shows_a_win(player)


def test_a_tile_slides_one_cell_a_frame():
    player = started("2048")
    set_up(player, TwoToTheEleven(tiles("- - - 5" + " -" * 12), 1))
    player.machine.hold("left")
    places = []
    for _ in range(3):
        player.wait(1)
        places.append(player.state.board.index(DIGIT + 5))
    assert places == [2, 1, 0]
