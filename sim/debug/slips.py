"""Where a frame of another length fell out of step with the frame before it."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from colorclock.sim.harness.replay import Replay
from colorclock.sim.machines.target import Target

from . import instructions
from .instructions import Instruction

_Visit = tuple[str, int]  # an instruction, and which time in its frame it ran


def in_last_frame(target: Target) -> str:
    """The first WSYNC that let the CPU go on another line than before. Nothing if none did."""
    harness, replay = target.harness, Replay(target.harness)
    start, end = harness.frame_clocks
    replay.seek_frame(harness.frames - 1)
    earlier = instructions.between(target, replay, replay.player.engine.clock, start)
    usual = {visit: line for visit, _, line in _waits(earlier)}
    previous = None
    for visit, wait, line in _waits(instructions.between(target, replay, start, end)):
        if slip := line - usual.get(visit, line):
            lines = f"{abs(slip)} line{'s' * (abs(slip) > 1)} {'later' if slip > 0 else 'earlier'}"
            since = f"\nthe WSYNC before is {previous.summary}" if previous else ""
            return f"{wait.summary} is the first to end {lines} than in the frame before{since}"
        previous = wait
    return ""


def _waits(run: list[Instruction]) -> Iterator[tuple[_Visit, Instruction, int]]:
    """Each store to WSYNC, and the line on which the CPU went on."""
    times: Counter[str] = Counter()
    for instruction, following in pairwise(run):
        if instruction.text.endswith(" WSYNC"):
            key = f"{instruction.bank} {instruction.address}"
            times[key] += 1
            yield (key, times[key]), instruction, following.line
