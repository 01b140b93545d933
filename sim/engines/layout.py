"""Where a design's signals lie in a *row*: the bytes that hold every signal during one clock.

All engines fill the same rows, and the same views of them for traces and recordings.
"""

from __future__ import annotations

import difflib
import functools
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from ..errors import InputError
from .base import MemoryInfo, SignalInfo

T = TypeVar("T")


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
        return max((slot.offset + slot.size for slot in self.slots), default=1)

    def signal(self, name: str) -> SignalInfo:
        return _look_up(self.signals, name, "signal")

    def memory(self, name: str) -> MemoryInfo:
        return _look_up(self.memories, name, "memory")

    @staticmethod
    def of(signals: Mapping[str, SignalInfo]) -> Layout:
        """For signals that no design made, such as those captured on a board."""
        slots = [Slot(8 * n, info.width, False) for n, info in enumerate(signals.values())]
        return Layout(
            slots, dict(signals), {name: Probe(n, 0) for n, name in enumerate(signals)}, {}
        )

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


def to_rows(values: Sequence[int], width: int) -> bytes:
    """A memory's contents, with each value cut to its width. Most large ones begin as zeros."""
    size, mask = bytes_for(width), (1 << width) - 1
    if not any(values):
        return bytes(size * len(values))
    return b"".join([(value & mask).to_bytes(size, "little") for value in values])


def _look_up(known: Mapping[str, T], name: str, kind: str) -> T:
    try:
        return known[name]
    except KeyError:
        near = difflib.get_close_matches(name, known, 3)
        hint = f"; did you mean {' or '.join(near)}?" if near else ""
        raise InputError(f"the design has no {kind} {name!r}{hint}") from None
