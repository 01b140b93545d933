"""A board in simulation, with a pseudo-terminal for its USB serial port."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from colorclock.sim.engines import Design, Engine, start
from colorclock.sim.errors import InputError

from .. import design
from ..bench import RING_BYTES, Bench
from ..catalog import BoardInfo
from ..design import Loaded

_SLICES_PER_SECOND = 2000  # of the board's time, between looks at the port


class SimulatedBoard:
    """Runs a `Bench`, whose PLL locks at once."""

    def __init__(self, engine: Engine, clock_hz: int) -> None:
        self.engine, self._clock_hz = engine, clock_hz
        self._queued = self._taken = 0
        engine.set("locked", 1)

    @classmethod
    def of(cls, loaded: Loaded, board: BoardInfo) -> Self:
        design.check_fit(loaded, board)
        platform = design.platform_for(board, loaded.mode)
        bench = Design("board", lambda: Bench(platform, loaded.system(board)), root="board")
        return cls(start(bench), platform.clocks["pixel"])

    @property
    def free_bytes(self) -> int:
        return (self.engine.get("adapter.sent") - self._queued - 1) % RING_BYTES

    def exchange(self, outgoing: bytes) -> bytes:
        """Queue up to `free_bytes` for the board, and run a slice. Returns what it sent."""
        engine = self.engine
        for byte in outgoing:
            engine.write("adapter.to_board", self._queued, [byte])
            self._queued = (self._queued + 1) % RING_BYTES
        engine.set("queued", self._queued)
        engine.run(self._clock_hz // _SLICES_PER_SECOND)

        first, self._taken = self._taken, engine.get("adapter.received")
        rows = range(first, first + (self._taken - first) % RING_BYTES)
        return engine.read("adapter.from_board").take(rows, mode="wrap").tobytes()

    def serve(self, port: int) -> None:
        """Run for ever, no faster than a real board. What nobody reads is lost in the end."""
        while True:
            due = time.monotonic() + 1 / _SLICES_PER_SECOND
            outgoing = b""
            with suppress(BlockingIOError):
                outgoing = os.read(port, self.free_bytes)
            with suppress(BlockingIOError):
                os.write(port, self.exchange(outgoing))
            if (early := due - time.monotonic()) > 0:
                time.sleep(early)


@contextmanager
def pseudo_terminal() -> Iterator[tuple[int, str]]:
    """The board's end, which never blocks, and the path of the other.

    That one is held open too, so that programs can come and go on it.
    """
    if not hasattr(os, "openpty"):
        raise InputError("this system has no pseudo-terminals; use Linux, macOS or WSL")
    import tty

    ours, theirs = os.openpty()
    try:
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        yield ours, os.ttyname(theirs)
    finally:
        os.close(ours)
        os.close(theirs)
