"""Plays CODE-BREAKER, in either BASIC, with the keys.

Five tries find the code only about one time in five, so the testbench reads it from memory. That
gives a loss and a win in two games.
"""

import re
from dataclasses import dataclass

import numpy as np

from colorclock.sim.testbench.bench import Bench
from colorclock.sim.testbench.machine import Machine

PLACES = TRIES = 5
FIGURES = "1234567"
EMPTY = "-" * PLACES

_BLUES = (7, 8, 9)  # hues
_LEFT, _TOP = 32, 24  # of the playfield, in the frame
_WIDTH, _HEIGHT = 16, 8  # of a character in ANTIC mode 6
_FIRST_COLUMN = 8
_STARP = 0x8C  # points to BASIC's strings, of which CODE$ is the first


@dataclass(frozen=True)
class Try:
    figures: str
    blue: tuple[bool, ...]
    hits: int | None = None


class Player:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    @property
    def text(self) -> str:
        return self.machine.frame.text or ""

    @property
    def is_over(self) -> bool:
        return "PRESS START" in self.text

    @property
    def tries(self) -> list[Try]:
        """The numbered rows on the screen, with the one being filled in."""
        found: list[Try] = []
        for line, text in enumerate(self.text.splitlines()):
            if match := re.fullmatch(rf"\* TRY {len(found) + 1} ([1-7-]{{5}}) +(\d?) +\*", text):
                blue = tuple(self._is_blue(line, place) for place in range(PLACES))
                found.append(Try(match[1], blue, int(match[2]) if match[2] else None))
        return found

    def wait_for_game(self) -> None:
        self.machine.run(frames=1)
        self.machine.run_until(lambda _: [row.figures for row in self.tries] == [EMPTY])

    def enter(self, figures: str) -> None:
        """Finish the current try, and wait until it has been marked."""
        number = len(self.tries)
        self.machine.type(figures)
        self.machine.run_until(lambda _: len(self.tries) > number or self.is_over)

    def guess(self, wrong: int | None = None) -> str:
        """The code, which the game's first key has drawn, but for the figure in one place."""
        strings = int.from_bytes(self.machine.peek(_STARP, 2), "little")
        figures = list(self.machine.peek(strings, PLACES).decode())
        if wrong is not None:
            figures[wrong] = FIGURES[FIGURES.index(figures[wrong]) - 1]
        return "".join(figures)

    def _is_blue(self, line: int, place: int) -> bool:
        top, left = _TOP + _HEIGHT * line, _LEFT + _WIDTH * (_FIRST_COLUMN + place)
        cell = self.machine.frame.pixels[top : top + _HEIGHT, left : left + _WIDTH]
        lit = cell[cell != 0]
        return bool(lit.size and np.isin(lit >> 4, _BLUES).all())


def play(bench: Bench) -> None:
    machine = bench.machine
    player = Player(machine)
    player.wait_for_game()
    bench.check("play starts under the title", "CODE-BREAKER" in player.text.splitlines()[0])
    bench.dump()

    machine.type("08A \n")
    bench.check("other keys are ignored", player.tries == [Try(EMPTY, (False,) * PLACES)])
    first = player.guess(wrong=0)
    machine.type(f"{first[0]}9{first[1]}")
    machine.run(frames=4)
    bench.check("figures fill the try from the left", player.tries[0].figures == first[:2] + "---")

    player.enter(first[2:])
    for place in range(1, TRIES):
        player.enter(player.guess(wrong=place))
    code, tries = player.guess(), player.tries
    bench.check(
        "five misses stay on the screen, and the code is shown",
        len(tries) == TRIES and f"THE CODE WAS {code}" in player.text,
    )
    bench.check("the right figures are blue and counted, and no others", _agree(tries, code))
    bench.dump()

    machine.press("start", frames=4)
    player.wait_for_game()
    player.enter("12345")
    bench.check("START begins a new game, with a new code", player.guess() != code)
    for figures in "76543", player.guess():
        player.enter(figures)
    tries = player.tries
    bench.check(
        "five blue figures win, and show WELL DONE",
        all(tries[-1].blue) and "WELL DONE" in player.text,
    )
    bench.check("the earlier tries were marked by that code", _agree(tries, tries[-1].figures))
    bench.check("the score is one won and one lost", "WON 1  LOST 1" in player.text)
    bench.dump()


def _agree(tries: list[Try], code: str) -> bool:
    return all(
        row.blue == tuple(ours == theirs for ours, theirs in zip(row.figures, code, strict=True))
        and row.hits == sum(row.blue)
        for row in tries
    )
