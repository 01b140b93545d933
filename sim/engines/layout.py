"""Where a design's signals lie in a *row*: the bytes that hold every signal during one clock.

All engines fill the same rows, so traces and recordings are made from them by the same code.
"""

from __future__ import annotations

import functools
import json
from dataclasses import dataclass
from typing import NamedTuple

from .base import MemoryInfo, SignalInfo


class Slot(NamedTuple):
    """A little-endian value in a row. Signals that are the same wires share one."""

    offset: int
    width: int
    stored: bool
    """It is an input or a register, so it can be set."""

    @property
    def size(self) -> int:
        return bytes_for(self.width)


class Probe(NamedTuple):
    """Where a signal starts: a field of a struct is part of its struct's slot."""

    slot: int
    shift: int


@dataclass(frozen=True)
class Layout:
    slots: list[Slot]
    signals: dict[str, SignalInfo]
    probes: dict[str, Probe]
    memories: dict[str, MemoryInfo]

    @property
    def row_size(self) -> int:
        """A multiple of 8, so that rows can be compared a word at a time."""
        end = max((slot.offset + slot.size for slot in self.slots), default=1)
        return -(-end // 8) * 8

    def dumps(self) -> bytes:
        signals = {
            name: [*self.probes[name], info.width, info.signed, list(info.states.items())]
            for name, info in self.signals.items()
        }
        memories = {name: [info.width, info.depth] for name, info in self.memories.items()}
        return json.dumps([self.slots, signals, memories]).encode()

    @staticmethod
    def loads(text: bytes) -> Layout:
        slots, signals, memories = json.loads(text)
        return Layout(
            [Slot(*slot) for slot in slots],
            {name: SignalInfo(row[2], row[3], dict(row[4])) for name, row in signals.items()},
            {name: Probe(row[0], row[1]) for name, row in signals.items()},
            {name: MemoryInfo(*row) for name, row in memories.items()},
        )


@functools.cache
def bytes_for(width: int) -> int:
    """The size of a slot or of a memory's row: 1, 2, 4, or a multiple of 8."""
    return next((size for size in (1, 2, 4) if width <= 8 * size), -(-width // 64) * 8)
