"""Finding who last wrote to an address."""

from __future__ import annotations

from dataclasses import dataclass

from colorclock.sim.harness.replay import Replay
from colorclock.sim.machines.target import Target

from . import instructions
from .instructions import Instruction


@dataclass(frozen=True)
class Write:
    """A write by the CPU. `line` and `clock` are where the beam was when it had taken effect."""

    value: int
    frame: int
    line: int
    clock: int
    cycle: int
    instruction: Instruction

    def __str__(self) -> str:
        by = self.instruction
        place = ", ".join(filter(None, (by.label, by.source)))
        return (
            f"${self.value:02X} was written in frame {self.frame}, line {self.line}, "
            f"clock {self.clock} (cycle {self.cycle})\n"
            f"by ${by.address:04X}  {by.text}{f'  ({place})' if place else ''}"
        )


def last_write(
    target: Target, replay: Replay, address: int, before: int
) -> tuple[int, Write] | None:
    """The last write to an address or its mirrors before a clock, and the clock it was in."""
    clock = replay.last(target.write_event(address), before)
    if clock is None:
        return None
    _, signals = replay.record(["cpu.bus__w_data", *instructions.BEAM], clock, clock + 2)
    line, x = (int(signals[name][1]) for name in instructions.BEAM)
    # On the 2600, the line that a frame ends in is the next frame's first.
    frame = replay.player.frames_begun if line else replay.player.frames + 1
    by = instructions.between(target, replay, clock - instructions.LONGEST, clock)[-1]
    cycle = target.harness.cycle_at(clock)
    return clock, Write(int(signals["cpu.bus__w_data"][0]), frame, line, x, cycle, by)
