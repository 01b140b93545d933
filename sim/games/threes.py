"""Plays a whole game of THREE·S, and checks each of its eleven rules.

The player holds every move to the model. The rules are checked again here without the model, from
what the RAM showed before and after each move.
"""

from collections.abc import Sequence

from colorclock.sim.testbench.bench import Bench

from .tiles.player import Move, Player
from .tiles.rules import COLON, DIGIT, DOT, EMPTY, LINES, Threes, roomiest, tightest

_TITLE_FRAMES = 40  # seeds a game that has an example of every rule, and is short


def play(bench: Bench) -> None:
    player = Player(bench, "threes", Threes)
    screen = player.screen
    player.wait(_TITLE_FRAMES)
    bench.check(
        "the title asks for RESET", screen.shows(bench.machine.frame.pixels, "start_banner")
    )
    bench.check("the title plays a tune", player.heard)
    bench.dump()

    player.reset()
    player.look()
    bench.dump()
    _take_a_move_back(bench, player)

    while player.position.next_tile <= DIGIT or len(set(player.position.board)) < 9:
        blocked = sorted(LINES.keys() - player.position.moves.keys())
        if blocked and all(move.before != move.after for move in player.moves):
            player.push(blocked[0])
        player.push(roomiest(player.position))
    bench.dump()
    in_effect = screen.board(bench.machine.frame.pixels).count(None)
    bench.check("a move has an effect and a sound", in_effect and player.heard)
    player.look()
    bench.check(
        "the screen shows the board, the next tile, the score and the high score",
        screen.board(bench.machine.frame.pixels) == player.state.board,
    )
    bench.dump()

    while player.position.moves:
        player.push(tightest(player.position))
    player.look()
    bench.dump()
    end = player.state
    for direction in LINES:
        player.push(direction)
    player.fire()
    check_rules(bench, player.moves)
    bench.check("rule 11: the game ends when no tile can move", end.over and player.state == end)

    player.reset()
    player.look()
    new = player.state
    bench.check(
        "rule 1: RESET starts a new game",
        not new.over and new.score == 0 and new.board.count(EMPTY) == 10,
    )
    bench.check(f"the high score stays at {end.score}", new.best == end.score)
    lines = bench.machine.frame.lines
    bench.check(
        f"{len(player.moves)} pushes went as the model said, in frames of 262 lines", lines == 262
    )


def _take_a_move_back(bench: Bench, player: Player[Threes]) -> None:
    boards = []
    for _ in range(2):
        player.push(roomiest(player.position))
        boards.append(player.state.board)
    for _ in range(2):
        player.fire()
        boards.append(player.state.board)
    bench.check(
        "rule 3: fire takes back one move, not two",
        boards[1] != boards[0] == boards[2] == boards[3],
    )


def check_rules(bench: Bench, moves: Sequence[Move]) -> None:
    """Rules 2 and 4 to 10. Each fails if the game gave no example of it."""
    seen = [_Analysis(move) for move in moves]
    shifts = [one for one in seen if one.joined]
    idle = [one for one in seen if not one.joined]
    joined = {(pair, tile) for one in seen for pair, tile in one.joined}
    apart = {pair for one in seen for pair in one.apart}

    bench.check(
        "rule 2: the joystick shifts tiles by one cell, in each direction",
        {one.move.direction for one in shifts} == set(LINES)
        and all(one.followed for one in seen)
        and all(tile == behind for (ahead, behind), tile in joined if ahead == EMPTY)
        and not any(ahead == EMPTY != behind for ahead, behind in apart),
    )
    bench.check(
        "rule 4: a dot merges only with a colon, into 0",
        {(pair, tile) for pair, tile in joined if EMPTY not in pair and min(pair) < DIGIT}
        == {((DOT, COLON), DIGIT), ((COLON, DOT), DIGIT)}
        and {(DOT, DOT), (COLON, COLON), (DOT, DIGIT)} <= apart
        and not {(DOT, COLON), (COLON, DOT)} & apart,
    )
    digits = {(*pair, tile) for pair, tile in joined if min(pair) >= DIGIT}
    bench.check(
        "rule 5: two equal digits merge into the next",
        digits
        and all(ahead == behind == tile - 1 for ahead, behind, tile in digits)
        and not any(ahead == behind >= DIGIT for ahead, behind in apart),
    )
    bench.check(
        "rule 6: a move brings one new tile, and a push that shifts nothing brings none",
        all(one.gained == 1 for one in shifts)
        and any(not one.move.before.over for one in idle)
        and all(one.move.after == one.move.before for one in idle),
    )
    bench.check(
        "rule 7: the tile in the preview comes in at the opposite edge",
        all(one.arrived == [one.move.before.next_tile] for one in shifts),
    )
    coming = [(max(move.after.board) - DIGIT, move.after.next_tile) for move in moves]
    bench.check(
        "rule 8: at first a new tile is a dot, a colon or 0",
        {tile for highest, tile in coming if highest < 4} == {DOT, COLON, DIGIT},
    )
    bonuses = [(highest, tile - DIGIT) for highest, tile in coming if tile > DIGIT]
    bench.check(
        "rule 9: with a 4 on the board, some are bonus digits, up to a quarter of the highest",
        bonuses and all(digit <= highest // 4 for highest, digit in bonuses),
    )
    bench.check(
        "rule 10: the score is the sum of 3^(n+1) over the digits",
        all(
            move.after.score == sum(3 ** (t - DIGIT + 1) for t in move.after.board if t >= DIGIT)
            for move in moves
        ),
    )


class _Analysis:
    """What one push did, line by line.

    Attributes:
        joined: In each line that moved, the first two cells to change and what the first became.
        apart: The neighbours ahead of those, which stayed as they were.
        followed: The tiles behind them each moved on by one cell.
        arrived: The new tiles at the far edge.
        gained: How many more tiles there are than the merges alone would have left.
    """

    def __init__(self, move: Move) -> None:
        self.move = move
        self.joined: list[tuple[tuple[int, int], int]] = []
        self.apart: list[tuple[int, int]] = []
        self.arrived: list[int] = []
        self.followed = True
        for cells in LINES[move.direction]:
            old, new = ([state.board[n] for n in cells] for state in (move.before, move.after))
            first = next((n for n in range(3) if old[n] != new[n]), 3)
            self.apart += [(old[n], old[n + 1]) for n in range(first)]
            if first < 3:
                self.joined.append(((old[first], old[first + 1]), new[first]))
                self.followed &= new[first + 1 : 3] == old[first + 2 :]
            if new[3] != (EMPTY if first < 3 else old[3]):
                self.arrived.append(new[3])
        merges = sum(EMPTY not in pair for pair, _ in self.joined)
        self.gained = move.before.board.count(EMPTY) - move.after.board.count(EMPTY) + merges
