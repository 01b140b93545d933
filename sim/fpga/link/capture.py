"""Setting a board's logic analyser, and reading it."""

import time
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
from amaranth.lib import data
from numpy.typing import NDArray

from colorclock.hdl.link.protocol import (
    SAMPLE_BYTES,
    Capture,
    Device,
    Sample,
    size_of,
    unpack,
)
from colorclock.sim.errors import InputError

from .connection import Connection
from .planning import trace_cycles

_POLL_SECONDS = 0.05
_FIELDS = data.Layout.cast(Sample)


@dataclass(frozen=True)
class Cycles:
    """Each field of `Sample` in each cycle, and which of them had the trigger."""

    fields: Mapping[str, NDArray[np.uint64]]
    trigger: int

    @property
    def summary(self) -> str:
        line, clock = (self.fields[name][self.trigger] for name in ("line", "clock"))
        return f"line {line}, clock {clock}, cycle {self.trigger} of {len(self.fields['addr'])}"


class Window:
    """The cycles to take around a trigger, which the board's ring must be able to hold."""

    def __init__(self, board: Connection, before: int, after: int) -> None:
        self._board, self._before, self._after = board, before, after
        self._depth = trace_cycles(board.identity.room)
        if not self._depth:
            raise InputError(
                f"this bitstream for the {board.identity.board} had no block RAM left for a trace; "
                "build it with a smaller program"
            )
        if before + 1 + after > self._depth:
            raise InputError(
                f"the board holds {self._depth} cycles; "
                f"give a --before and an --after that add up to {self._depth - 1} at most"
            )

    def capture(self, trigger: bytes, seconds: float, *, restart: bool) -> Cycles | None:
        """None if the trigger does not come in time. Soon after a restart, fewer come before it."""
        board = self._board
        board.set(Device.TRIGGER, 0)
        board.write(Device.TRIGGER, trigger)
        with board.switched_off() if restart else nullcontext():
            board.set(Device.TRIGGER, 1 + self._after)

        deadline = time.monotonic() + seconds
        while not (
            state := unpack(Capture, board.read(Device.TRIGGER, 0, size_of(Capture)))
        ).is_done:
            if time.monotonic() > deadline:
                return None
            time.sleep(_POLL_SECONDS)
        return self._read(state.row, self._depth if state.is_full else state.row)

    def _read(self, end: int, filled: int) -> Cycles:
        count = min(self._before + 1 + self._after, filled)
        first = (end - count) % self._depth
        # The ring repeats through the device's addresses.
        rows = self._board.read(Device.SAMPLES, first * SAMPLE_BYTES, count * SAMPLE_BYTES)
        samples = np.frombuffer(rows, "<u8")
        fields = {
            str(name): samples >> np.uint64(field.offset) & np.uint64((1 << field.width) - 1)
            for name, field in _FIELDS
        }
        return Cycles(fields, count - 1 - self._after)
