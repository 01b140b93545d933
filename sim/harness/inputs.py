"""A machine's inputs: what is held now, and what is to be held or typed, and when."""

from __future__ import annotations

import heapq
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from .controls import Controls, Strokes
from .when import When

Action = Controls | Strokes


@dataclass
class Inputs:
    """Holding and typing go on side by side. A text waits for the one before it."""

    _held: Controls = frozenset()
    _typing: deque[Strokes] = field(default_factory=deque)
    _by_frame: list[tuple[int, int, Action]] = field(default_factory=list)
    _by_cycle: list[tuple[int, int, Action]] = field(default_factory=list)
    _planned: int = 0
    _typed: int = 0  # the frames of the first text that are over

    @property
    def down(self) -> Controls:
        return self._held | self._typing[0][self._typed] if self._typing else self._held

    @property
    def held(self) -> Controls:
        return self._held

    @property
    def frames_of_typing(self) -> int:
        return sum(map(len, self._typing)) - self._typed

    @property
    def has_plans(self) -> bool:
        return bool(self._by_frame or self._by_cycle or self._typing)

    @property
    def next_cycle(self) -> int | None:
        return self._by_cycle[0][0] if self._by_cycle else None

    def do(self, action: Action) -> None:
        if isinstance(action, frozenset):
            self._held = action
        elif action:
            self._typing.append(action)

    def plan(self, plans: Iterable[tuple[When, Action]]) -> None:
        for when, action in plans:
            self._planned += 1  # of two plans for one moment, the later is carried out last
            queue = self._by_cycle if when.is_cycle else self._by_frame
            heapq.heappush(queue, (when.number, self._planned, action))

    def end_frame(self) -> None:
        if self._typing:
            self._typed = (self._typed + 1) % len(self._typing[0])
            if not self._typed:
                self._typing.popleft()

    def catch_up(self, frames: int, cycle: int) -> None:
        """Do all that was planned up to the end of that many frames and the start of that cycle."""
        for queue, now in (self._by_frame, frames), (self._by_cycle, cycle):
            while queue and queue[0][0] <= now:
                self.do(heapq.heappop(queue)[2])

    def copy(self) -> Inputs:
        return replace(
            self,
            _typing=self._typing.copy(),
            _by_frame=self._by_frame[:],
            _by_cycle=self._by_cycle[:],
        )
