"""The CPU's writes, with the instructions that made them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from colorclock.sim.harness import sample
from colorclock.sim.harness.replay import Replay
from colorclock.sim.machines.target import Target

from . import instructions
from .instructions import Instruction

_BUS = ("cpu.bus__addr", "cpu.bus__w_data")
_LONGEST_STRETCH = 1 << 16  # clocks


@dataclass(frozen=True)
class Write:
    """A write by the CPU. `line` and `clock` are where the beam was when it had taken effect."""

    address: int
    value: int
    frame: int
    line: int
    clock: int
    cycle: int
    instruction: Instruction

    def __str__(self) -> str:
        return (
            f"${self.value:02X} was written in frame {self.frame}, line {self.line}, "
            f"clock {self.clock} (cycle {self.cycle})\n"
            f"by {self.instruction.summary}"
        )


def write_at(target: Target, replay: Replay, clock: int) -> Write:
    """The one that ends in that clock."""
    return writes_at(target, replay, [clock])[clock]


def writes_at(target: Target, replay: Replay, clocks: Iterable[int]) -> dict[int, Write]:
    """Those that end in these clocks. Neighbours share a replay."""
    stretches: list[list[int]] = []
    for clock in sorted(clocks):
        last = stretches[-1] if stretches else None
        if last and clock - last[-1] < instructions.LONGEST and clock - last[0] < _LONGEST_STRETCH:
            last.append(clock)
        else:
            stretches.append([clock])
    return dict(pair for stretch in stretches for pair in _in_stretch(target, replay, stretch))


def _in_stretch(target: Target, replay: Replay, clocks: list[int]) -> Iterator[tuple[int, Write]]:
    ran = instructions.between(target, replay, clocks[0] - instructions.LONGEST, clocks[-1])
    began = [instruction.cycle for instruction in ran]
    first, signals = replay.record([*_BUS, *instructions.BEAM, "sample"], clocks[0], clocks[-1] + 2)
    ends = signals["sample"] & sample.FRAME_END != 0
    ended = replay.player.frames - ends.sum() + np.cumsum(ends)
    for clock in clocks:
        row, cycle = clock - first, target.harness.cycle_at(clock)
        address, value = (int(signals[name][row]) for name in _BUS)
        line, x = (int(signals[name][row + 1]) for name in instructions.BEAM)
        # On the 2600, the line that a frame ends in is the next frame's first.
        frame = int(ended[row + 1]) + (not ends[row + 1] or not line)
        by = ran[bisect_right(began, cycle) - 1]
        yield clock, Write(address, value, frame, line, x, cycle, by)
