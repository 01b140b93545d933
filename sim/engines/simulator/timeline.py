"""Simulated time, in femtoseconds: the clocks, which the kernel runs, and Python's timers."""

import ctypes
from collections.abc import Callable

from .kernel import Clock, Kernel
from .state import SignalSlot

HORIZON = 1 << 60
"""The kernel counts from an epoch, which moves up before its 64 bits can run out."""


class Timeline:
    """Attributes:
    epoch: The time from which the kernel counts.
    due: The clocks that `advance` has come to, and that have yet to be toggled.
    """

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._clocks: list[tuple[SignalSlot, int, int]] = []
        self._slow_clocks: list[tuple[SignalSlot, int, int]] = []
        self.reset()

    def reset(self) -> None:
        self.due: list[SignalSlot] = []
        self._timers: dict[Callable[[], None], int] = {}
        self._deadline: int | None = None
        self.epoch = self._kernel.now = 0
        clocks = [Clock(phase, half, slot.index) for slot, phase, half in self._clocks]
        self._running = (Clock * len(clocks))(*clocks)
        self._kernel.clocks = start = ctypes.addressof(self._running)
        self._kernel.clocks_end = start + ctypes.sizeof(self._running)
        for slot, phase, half_period in self._slow_clocks:
            self._start_slow_clock(slot, phase, half_period)
        self._set_limit()

    @property
    def now(self) -> int:
        return self.epoch + int(self._kernel.now)

    def add_clock(self, slot: SignalSlot, phase: int, half_period: int) -> None:
        """Time must not have begun."""
        fits = 0 <= phase < HORIZON and 0 < half_period < HORIZON
        (self._clocks if fits else self._slow_clocks).append((slot, phase, half_period))
        self.reset()

    def _start_slow_clock(self, slot: SignalSlot, phase: int, half_period: int) -> None:
        """One whose times the kernel cannot hold runs on timers."""

        def toggle() -> None:
            self.due.append(slot)
            self.set_timer(half_period, toggle)

        self.set_timer(phase, toggle)

    def set_timer(self, interval: int, wake: Callable[[], None]) -> None:
        assert interval >= 0
        self._timers[wake] = self.now + interval
        self._set_limit()

    def set_deadline(self, deadline: int | None) -> None:
        """The kernel runs no clock at or after this time."""
        self._deadline = deadline
        self._set_limit()

    def _set_limit(self) -> None:
        limit = self.epoch + HORIZON if self._deadline is None else self._deadline
        self._kernel.limit = min(min([limit, *self._timers.values()]) - self.epoch, HORIZON)

    def advance(self) -> bool:
        """Move to the next event, if there is one, and wake its timers."""
        times = [*self._timers.values(), *(self.epoch + clock.at for clock in self._running)]
        if not times:
            return False
        now = min(times)
        for (slot, _, half_period), clock in zip(self._clocks, self._running, strict=True):
            clock.at -= now - self.epoch
            if not clock.at:
                clock.at = half_period
                self.due.append(slot)
        self.epoch, self._kernel.now = now, 0
        self._kernel.time_step += 1
        for wake in [wake for wake, time in self._timers.items() if time == now]:
            del self._timers[wake]
            wake()
        self._set_limit()
        return True
