"""Plays MAXTER MIND with the joystick and the keys, going by the screen and the sound alone."""

from collections.abc import Sequence
from itertools import permutations

from colorclock.sim.testbench.bench import Bench, CheckFailed
from colorclock.sim.testbench.machine import Machine

from .maxtermind_screen import COLOURS, GUESSES, PEGS, Row, Screen, Series

NO_PEGS: Series = (None,) * PEGS
BLANK_ROW = Row(NO_PEGS, 0, 0)

_KEY_FRAMES = 4  # down, and then up: the OS ignores a key that comes again sooner


class Player:
    """Starts by waiting for the game to load.

    Attributes:
        sounding: For each frame since the last control was pressed, whether it had any sound.
    """

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.sounding: list[bool] = []
        self.machine.run(frames=1)
        self.machine.run_until(
            lambda _: self.screen.face == 0 and len(set(self.screen.tray)) == COLOURS
        )
        self.machine.run(frames=2)

    @property
    def screen(self) -> Screen:
        return Screen(self.machine.frame.pixels)

    @property
    def message(self) -> str:
        return (self.machine.frame.text or "").rstrip().rpartition("\n")[2].strip()

    def press(self, control: str, frames: int = 1) -> None:
        self.sounding = []
        for held in (control,), ():
            self.machine.hold(*held)
            self.wait(frames)

    def key(self, name: str) -> None:
        self.press(f"key_{name}", _KEY_FRAMES)

    def wait(self, frames: int) -> None:
        for _ in range(frames):
            self.machine.run(frames=1)
            sound = self.machine.frame.sound
            self.sounding.append(bool(sound.min() != sound.max()))

    def pick(self, colour: int) -> None:
        face = self.screen.face
        assert face is not None
        for _ in range(abs(colour - face)):
            self.press("right" if colour > face else "left")
        self.press("fire")

    def guess(self, series: Sequence[int]) -> None:
        for colour in reversed(series):
            self.pick(colour)
        self.key("return")

    def solve(self) -> int:
        """Guess only what agrees with all the bars so far. Returns the number of guesses."""
        possible = list(permutations(range(COLOURS), PEGS))
        for number in range(GUESSES):
            if self.screen.answer != NO_PEGS or not possible:
                break
            self.guess(guess := possible[0])
            row = self.screen.rows[number]
            if row == Row(guess, PEGS, 0):
                return number + 1
            possible = [answer for answer in possible if marked(guess, answer) == row]
        raise CheckFailed("the bars did not lead to the answer while it was hidden")


def marked(guess: Series, answer: Series) -> Row:
    """The row that the rules give for a guess."""
    greens = sum(ours == theirs for ours, theirs in zip(guess, answer, strict=True))
    return Row(guess, greens, len(set(guess) & set(answer)) - greens)


def play(bench: Bench) -> None:
    player = Player(bench.machine)
    bench.check("the title is on the screen", "MAXTER" in (bench.machine.frame.text or ""))
    bench.check("the answer is hidden, and no row has a peg", _is_new(player.screen))
    bench.dump()
    _edit_a_guess(bench, player)

    player.press("option", 2)
    answer = player.screen.answer
    bench.check(
        "OPTION shows five different colours", None not in answer and len(set(answer)) == PEGS
    )
    bench.dump()
    player.press("start", 2)
    bench.check("START begins a new game", _is_new(player.screen))

    guesses = player.solve()
    screen = player.screen
    bench.check(
        f"a solver that reads the bars wins, in {guesses} guesses", "YOU FOUND IT" in player.message
    )
    bench.check(
        "the answer is shown, and agrees with the bars of every guess",
        all(row == marked(row.series, screen.answer) for row in screen.rows[:guesses]),
    )
    player.wait(30)
    bench.check("a win plays a tune", player.sounding.count(True) > 20)


def _edit_a_guess(bench: Bench, player: Player) -> None:
    player.pick(2)
    player.pick(4)
    bench.check("the face follows the joystick", player.screen.face == 4)
    two = (None, None, None, 4, 2)
    bench.check("a guess fills from the right", player.screen.rows[0].series == two)
    bench.check("a legal entry is silent", not any(player.sounding))

    player.pick(4)
    bench.check("a colour used twice gives a click", any(player.sounding))
    player.key("return")
    bench.check("RETURN before the guess is full gives a click", any(player.sounding))
    bench.check("neither changes the board", player.screen.rows[:2] == [Row(two, 0, 0), BLANK_ROW])
    bench.dump()

    player.key("space")
    bench.check(
        "the space bar takes back one choice", player.screen.rows[0].series == (*NO_PEGS[1:], 2)
    )


def _is_new(screen: Screen) -> bool:
    return screen.answer == NO_PEGS and screen.rows == [BLANK_ROW] * GUESSES
