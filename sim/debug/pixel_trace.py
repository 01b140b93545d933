"""What a machine's `Causes` look into: the signals before a pixel, and the CPU's writes."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from colorclock.sim.harness.replay import Replay
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.machines.target import Target

REACH = 17 * CLOCKS_PER_LINE
"""How far back signals are followed. ANTIC fetches a screen byte up to 16 lines ahead."""

_NEVER = "not written by the CPU since power-on"


class Paragraph(NamedTuple):
    """One about a register or an address has that `place`, and the clock of its last `write`.

    If there was such a write, its description takes the place of `text`.
    """

    heading: str
    text: str
    place: str = ""
    write: int | None = None


class PixelTracer:
    """A `machines.spec.PixelTrace` for any pixel from one clock up to another.

    Args:
        last_write: Given an address, a clock and a value of `program.bank`, finds the clock of
            the last write before it.
        more: Signals to have, beside those of the machine's `Causes`.
    """

    def __init__(
        self,
        target: Target,
        replay: Replay,
        window: tuple[int, int],
        last_write: Callable[[int, int, int], int | None],
        more: Sequence[str] = (),
    ) -> None:
        self.clock, end = window
        self.paragraphs: list[Paragraph] = []
        self.addresses: dict[str, int] = {}
        self._target, self._last_write = target, last_write
        names = ["beam.clock", *target.spec.causes.signals, *more]
        self._first, self._arrays = replay.record(names, self.clock - REACH, end)
        self._lists: dict[str, list[int]] = {name: a.tolist() for name, a in self._arrays.items()}
        self._moments: dict[tuple[tuple[str, int], ...], list[int]] = {}

    def move_to(self, clock: int) -> None:
        """Begin a new report."""
        self.clock, self.paragraphs, self.addresses = clock, [], {}

    def value(self, name: str, clock: int | None = None) -> int:
        row = (self.clock if clock is None else clock) - self._first
        return self._lists[name][row if row > 0 else 0]

    def state(self, name: str) -> str:
        return self._target.harness.engine.signals[name].states[self.value(name)]

    def latest(self, before: int, **wanted: int) -> int | None:
        if (clocks := self._moments.get(key := tuple(wanted.items()))) is None:
            agree = np.all([self._arrays[name] == value for name, value in key], axis=0)
            clocks = self._moments[key] = (np.flatnonzero(agree) + self._first).tolist()
        count = bisect_left(clocks, before)
        return clocks[count - 1] if count and clocks[count - 1] >= self.clock - REACH else None

    def tell(self, heading: str, text: str) -> None:
        self.paragraphs.append(Paragraph(heading, text))

    def who_wrote(
        self, role: str, place: str | int, before: int, bank: int | None = None
    ) -> int | None:
        if isinstance(place, str):
            name, address = place, self._target.registers.addresses[place.lower()]
        else:
            name, address = f"${place:04X}{'' if bank is None else f' in bank {bank}'}", place
        clock = self._last_write(address, before, 0 if bank is None else bank + 1)
        self.paragraphs.append(Paragraph(f"{role}: {name}", _NEVER, name, clock))
        return clock

    def retract(self) -> None:
        self.paragraphs.pop()

    def shows(self, winner: str, register: str | None) -> str:
        """The sentence for what `investigate` returned."""
        name = self._target.spec.causes.names.get(winner, winner)
        return f"It shows {name}{f', in {register}' if register else ''}."
