"""Plays a tile game through the controls, and holds the cartridge to the model at every step."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from colorclock.sim.loading import assembled
from colorclock.sim.testbench.bench import Bench

from .rules import Board, Position
from .screen import Screen

LINES_PER_FRAME = 262
_EFFECT_FRAMES = 16
_LONGEST_JOB = 8  # frames

P = TypeVar("P", bound=Position)


@dataclass(frozen=True)
class State:
    """What the console's RAM says."""

    board: Board
    next_tile: int
    score: int
    best: int
    over: bool


@dataclass(frozen=True)
class Move:
    before: State
    direction: str
    after: State


class Player(Generic[P]):
    """Each of its methods fails the bench if the cartridge does anything that the model does not.

    Attributes:
        position, best: What the model expects.
        moves: Every push so far, as the RAM showed it, whether or not it shifted anything.
        inputs: What was held from the end of each frame at which that changed.
        heard: Whether there has been any sound since the last control was pressed.
    """

    position: P

    def __init__(self, bench: Bench, name: str, rules: type[P]) -> None:
        self._bench, self._rules = bench, rules
        self._previous: P | None = None
        self.best = 0
        self.machine = bench.machine
        self.screen = Screen(assembled.image(name))
        self.moves: list[Move] = []
        self.inputs: dict[int, tuple[str, ...]] = {}
        self.heard = False

    @property
    def state(self) -> State:
        peek = self.machine.peek
        return State(
            tuple(peek("board", 16)),
            peek("next_tile")[0],
            int(peek("score", 3).hex()),
            int(peek("best", 3).hex()),
            peek("phase")[0] == self.machine.address("over"),
        )

    def wait(self, frames: int) -> None:
        for _ in range(frames):
            self.machine.run(frames=1)
            frame = self.machine.frame
            if frame.number > 1:  # the first is only the start-up code
                self._require("the frame has 262 lines", frame.lines == LINES_PER_FRAME)
            self.heard = self.heard or frame.sound.min() != frame.sound.max()

    def reset(self) -> None:
        """Start a game, which the number of frames since power-on seeds."""
        self.position = self._rules.new(self.machine.frames % 0x10000 | 0x8000)
        self._previous = None
        self._tap("reset")

    def push(self, direction: str) -> None:
        before = self.state
        if after := self.position.push(direction):
            self._previous, self.position = self.position, after
        self._tap(direction)
        self.moves.append(Move(before, direction, self.state))

    def fire(self) -> None:
        if self._previous and self.position.moves:
            self.position = self._previous
            self._previous = None
        self._tap("fire")

    def look(self) -> None:
        """Let the effects end, and require the picture to show what the model expects."""
        self.wait(_EFFECT_FRAMES)
        pixels, screen, position = self.machine.frame.pixels, self.screen, self.position
        self._require("the screen shows the score", screen.score(pixels) == position.score)
        self._require("the screen shows the high score", screen.best(pixels) == self.best)
        over = not position.moves
        self._require(
            "GAME OVER shows only at the end", screen.shows(pixels, "game_over_banner") == over
        )
        if not over:
            self._require("the screen shows the board", screen.board(pixels) == position.board)
            self._require("the preview is right", screen.preview(pixels) == position.preview)

    def _tap(self, control: str) -> None:
        self.heard = False
        for held in (control,), ():
            self.inputs[self.machine.frames] = held
            self.machine.hold(*held)
            self.wait(1)
        for _ in range(_LONGEST_JOB):
            if self.machine.peek("job") == bytes([self.machine.address("idle")]):
                break
            self.wait(1)
        state, position = self.state, self.position
        self.best = max(self.best, position.score)
        found = (state.board, state.score, state.best, state.over)
        expected = (position.board, position.score, self.best, not position.moves)
        self._require(f"after {control}, RAM has {expected}: it has {found}", found == expected)

    def _require(self, claim: str, holds: bool) -> None:
        """A check that is made too often to report."""
        if not holds:
            self._bench.check(claim, holds)
