"""Plays a whole game of 2^11. The player holds every move to the model."""

from collections.abc import Sequence

from colorclock.sim.testbench.bench import Bench

from .tiles.player import Move, Player
from .tiles.rules import DIGIT, EMPTY, LINES, TwoToTheEleven, roomiest, tightest

_TITLE_FRAMES = 30


def play(bench: Bench) -> None:
    player = Player(bench, "2048", TwoToTheEleven)
    screen = player.screen
    player.wait(_TITLE_FRAMES)
    bench.check(
        "the title asks for RESET", screen.shows(bench.machine.frame.pixels, "start_banner")
    )
    bench.dump()

    player.reset()
    player.look()
    bench.check("RESET starts a game with two tiles", player.state.board.count(EMPTY) == 14)
    bench.dump()
    start = player.state
    player.push(roomiest(player.position))
    player.fire()
    bench.check(
        "fire takes back a move", player.state.board == start.board != player.moves[0].after.board
    )

    while max(player.position.board) < DIGIT + 7:
        player.push(roomiest(player.position, depth=2))
    player.look()
    bench.check(
        "the screen shows the board, the score and the high score",
        screen.board(bench.machine.frame.pixels) == player.state.board,
    )
    bench.dump()

    while player.position.moves:
        player.push(tightest(player.position))
    player.look()
    check_rules(bench, player.moves)
    bench.check("the game ends when no tile can move", player.state.over)
    lines = bench.machine.frame.lines
    bench.check(
        f"{len(player.moves)} pushes went as the model said, in frames of 262 lines", lines == 262
    )


def check_rules(bench: Bench, moves: Sequence[Move]) -> None:
    """What the rules imply, checked without the model."""
    arrivals = [_total(move.after.board) - _total(move.before.board) for move in moves]
    bench.check(
        "each move brings a 2, or now and then a 4",
        set(arrivals) == {2, 4} and arrivals.count(4) < len(moves) / 4,
    )
    bench.check(
        "tiles slide as far as they can",
        all(_stranded(move) <= 1 for move in moves),  # the new tile may be
    )
    bench.check(
        "a merge scores the new tile's value",
        all(
            move.after.score - move.before.score
            == _merged(move.after.board) - _merged(move.before.board) - (4 if arrival == 4 else 0)
            for move, arrival in zip(moves, arrivals, strict=True)
        ),
    )


def _total(board: Sequence[int]) -> int:
    return sum(1 << tile - DIGIT for tile in board if tile != EMPTY)


def _merged(board: Sequence[int]) -> int:
    """The value of all the merges that would make these tiles out of 2s."""
    return sum(tile - DIGIT - 1 << tile - DIGIT for tile in board if tile != EMPTY)


def _stranded(move: Move) -> int:
    """How many tiles have an empty cell somewhere ahead of them."""
    lines = [[move.after.board[cell] for cell in cells] for cells in LINES[move.direction]]
    return sum(tile != EMPTY and EMPTY in line[:n] for line in lines for n, tile in enumerate(line))
