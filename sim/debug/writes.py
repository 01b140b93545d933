"""Finding who last wrote to an address."""

from __future__ import annotations

from dataclasses import dataclass

from colorclock.sim.harness.replay import Replay
from colorclock.sim.machines.target import Target

from . import instructions
from .instructions import Instruction

_BUS = ("cpu.bus__addr", "cpu.bus__w_data")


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


def last_write(
    target: Target, replay: Replay, address: int, before: int
) -> tuple[int, Write] | None:
    """The last write to an address or its mirrors before a clock, and the clock it was in."""
    clock = replay.last(target.spec.write_event(address), before)
    return None if clock is None else (clock, write_at(target, replay, clock))


def write_at(target: Target, replay: Replay, clock: int) -> Write:
    """The one that ends in that clock."""
    _, signals = replay.record([*_BUS, *instructions.BEAM], clock, clock + 2)
    address, value = (int(signals[name][0]) for name in _BUS)
    line, x = (int(signals[name][1]) for name in instructions.BEAM)
    # On the 2600, the line that a frame ends in is the next frame's first.
    frame = replay.player.frames_begun if line else replay.player.frames + 1
    by = instructions.between(target, replay, clock - instructions.LONGEST, clock)[-1]
    cycle = target.harness.cycle_at(clock)
    return Write(address, value, frame, line, x, cycle, by)
