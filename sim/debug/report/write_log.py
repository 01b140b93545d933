"""The CPU's writes since power-on, kept so that any pixel's can be found without a replay."""

from bisect import bisect_left
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.harness.replay import Replay
from colorclock.sim.machines.target import Target

_PINS = ("cpu.bus__phi2", "cpu.halt_n", "cpu.bus__rw", "cpu.bus__addr", "program.bank")
_STRETCH = 1 << 19  # clocks that are recorded at a time
_ADDRESSES = np.arange(1 << 16)


class WriteLog:
    """Has every write in a window of time, and each address's last before that.

    An address is kept with its `program.bank` above its 16 bits.
    """

    def __init__(self, target: Target) -> None:
        self._harness, self._decoded_lines = target.harness, target.spec.decoded_lines
        self._start = 0
        self._earlier: dict[int, NDArray[np.int64]] = defaultdict(lambda: np.full(1 << 16, -1))
        self._clocks = self._addresses = np.zeros(0, np.int64)
        self._by_address: dict[int, list[int]] = {}

    def move_to(self, start: int, end: int) -> None:
        """The window only moves forward."""
        replay = Replay(self._harness)
        for first in range(self._start, start, _STRETCH):
            clocks, addresses = _writes(replay, first, min(first + _STRETCH, start))
            for bank in np.unique(addresses >> 16).tolist():
                rows = addresses >> 16 == bank
                np.maximum.at(self._earlier[bank], addresses[rows] & 0xFFFF, clocks[rows])
        self._start = max(start, 0)
        self._clocks, self._addresses = _writes(replay, start, end)
        self._by_address = {}

    def last(self, address: int, before: int, bank: int) -> int | None:
        """The clock of the last write before that one, to an address or a mirror of it."""
        key = bank << 16 | address
        if (clocks := self._by_address.get(key)) is None:
            decoded = self._decoded_lines(address)
            mirrors = _ADDRESSES & decoded == address & decoded if decoded < 0xFFFF else address
            recent = self._clocks[(self._addresses ^ key) & (decoded | ~0xFFFF) == 0]
            clocks = [int(self._earlier[bank][mirrors].max()), *recent.tolist()]
            self._by_address[key] = clocks
        clock = clocks[max(bisect_left(clocks, before) - 1, 0)]
        return clock if 0 <= clock < before else None


def _writes(replay: Replay, start: int, end: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Their clocks and their addresses."""
    first, pins = replay.record(_PINS, start, end)
    phi2, halt_n, rw, address, bank = (pins[name] for name in _PINS)
    rows = np.flatnonzero(phi2 & halt_n & ~rw)
    return first + rows, bank[rows] << 16 | address[rows]
