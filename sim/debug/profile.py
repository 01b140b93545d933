"""Where the CPU's cycles went: by routine, by part of the frame, and to page crossings."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from colorclock.sim.errors import InputError
from colorclock.sim.harness.replay import Replay
from colorclock.sim.machines.target import Target

from .cycles import FrameCycles
from .instructions import Reader, Spelling

MAX_FRAMES = 600
_CROSSINGS_LISTED = 10


class Count(NamedTuple):
    """Cycles in a frame: their mean, their worst, and the first frame that had the worst."""

    mean: float
    worst: int
    frame: int


@dataclass(frozen=True)
class Profile:
    """Printed, it is the report of `--profile`.

    Attributes:
        frames: Their numbers.
        routines: The cycles that each used, without those for which the CPU was stopped.
        stopped: Those, by cause.
        lengths, spare: The cycles in each part of the frame, and those spent waiting in it.
        crossings: The cycles that each instruction lost by crossing a page.
    """

    frames: range
    routines: dict[str, Count]
    stopped: dict[str, Count]
    lengths: dict[str, Count]
    spare: dict[str, Count]
    crossings: dict[str, Count]

    def __str__(self) -> str:
        frames, crossings = self.frames, list(self.crossings.items())
        which = f"frames {frames[0]} to {frames[-1]}" if len(frames) > 1 else f"frame {frames[0]}"
        stopped = {f"stopped by {cause}": count for cause, count in self.stopped.items()}
        spare = {
            f"{part}, of {self.lengths[part].mean:.0f}": count for part, count in self.spare.items()
        }
        tables = [
            _table("routine", "most", self.routines | stopped),
            _table("spare in the", "least", spare),
            _table("lost to a page crossing by", "most", dict(crossings[:_CROSSINGS_LISTED])),
        ]
        return "\n\n".join([f"CPU cycles a frame, in {which}", *filter(None, tables)])


def _table(heading: str, worst: str, counts: dict[str, Count]) -> str:
    rows = [f"{c.mean:9.1f} {c.worst:6} {c.frame:9}  {name}" for name, c in counts.items()]
    return "\n".join([f"{'mean':>9} {worst:>6} {'in frame':>9}  {heading}", *rows]) if rows else ""


def of_last_frames(target: Target, count: int) -> Profile:
    harness = target.harness
    last = harness.frame.number
    if not 1 <= count <= min(last, MAX_FRAMES):
        raise InputError(
            f"frames is {count}; a profile can take the last 1 to {min(last, MAX_FRAMES)}"
        )
    frames = range(last - count + 1, last + 1)
    used: list[Counter[Spelling]] = []
    tallies: dict[str, list[Counter[str]]] = defaultdict(list)
    entries: set[Spelling] = set()
    for cycles in _frames(target, frames):
        used.append(cycles.used())
        entries |= cycles.entries()
        tallies["stopped"].append(cycles.stopped())
        tallies["lengths"].append(cycles.by_part(np.ones(len(cycles), bool)))
        tallies["spare"].append(cycles.by_part(cycles.spare()))
        tallies["crossings"].append(Counter(each.summary for each in cycles.crossings()))

    routine = _routines({each for tally in used for each in tally}, entries)
    for tally in used:
        total: Counter[str] = Counter()
        tallies["routines"].append(total)
        for instruction, cycles_used in tally.items():
            total[routine[instruction]] += cycles_used
    counts = {kind: _counts(each, frames, kind) for kind, each in tallies.items()}
    return Profile(frames, **counts)


def _frames(target: Target, frames: range) -> Iterator[FrameCycles]:
    replay, reader = Replay(target.harness), Reader(target)
    replay.seek_frame(frames.start)
    for _ in frames:
        yield FrameCycles(target, reader, replay.record_frame(FrameCycles.signals(target)))


def _counts(tallies: list[Counter[str]], frames: range, kind: str) -> dict[str, Count]:
    """The parts of a frame stay in order, and count only in the frames that have them."""
    counts, of_parts = {}, kind in ("lengths", "spare")
    for name in dict.fromkeys(name for tally in reversed(tallies) for name in tally):
        had = {n: tally[name] for n, tally in zip(frames, tallies, strict=True) if name in tally}
        worst = (min if kind == "spare" else max)(had, key=had.__getitem__)
        counts[name] = Count(
            sum(had.values()) / len(had if of_parts else frames), had[worst], worst
        )
    return counts if of_parts else dict(sorted(counts.items(), key=lambda item: -item[1].mean))


def _routines(instructions: set[Spelling], entries: set[Spelling]) -> dict[Spelling, str]:
    """A routine runs from a label to the next; or else from where a call or a jump landed."""
    starts: dict[str, list[int]] = defaultdict(list)
    for bank, address in sorted((entry.bank, entry.address) for entry in entries):
        starts[bank].append(address)

    def routine(instruction: Spelling) -> str:
        if instruction.label or not instruction.code:
            return instruction.label.partition("+")[0] or f"taking an {instruction.text}"
        addresses = starts[instruction.bank]
        index = bisect_right(addresses, instruction.address)
        start = addresses[index - 1] if index else instruction.address & 0xFF00
        return f"${start:04X} {instruction.bank}".strip()

    return {instruction: routine(instruction) for instruction in instructions}
