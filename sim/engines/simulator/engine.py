"""The scheduler behind the interface that Amaranth's simulator wants of an engine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from amaranth.hdl import DriverConflict, Signal, Value, ValueLike

from ..private import Combination, Prepared, core, pyeval
from .context import Process
from .scheduler import Scheduler
from .vcd import Trace
from .watchers import Trigger, Waker


class Engine(core.BaseEngine):  # type: ignore[misc]
    def __init__(self, prepared: Prepared) -> None:
        self.scheduler = scheduler = Scheduler(prepared)
        self._prepared, self._state = prepared, scheduler.state
        self.reset, self.advance = scheduler.reset, scheduler.advance
        self.step_design = scheduler.settle

    @property
    def now(self) -> int:
        return self.scheduler.timeline.now

    def add_clock_process(self, clock: Signal, *, phase: int, period: int) -> None:
        slot, scheduler = self._state.get_signal(clock), self.scheduler
        if slot.is_comb:
            raise DriverConflict("Clock signal is already driven by combinational logic")
        scheduler.kernel.has_odd_clock |= not scheduler.model.netlist.is_free(slot)
        scheduler.timeline.add_clock(slot, phase, period // 2)

    def add_async_process(self, simulator: object, process: Callable[..., object]) -> None:
        self.scheduler.processes.append(self._start(process, testbench=False, background=True))

    def add_async_testbench(
        self, simulator: object, process: Callable[..., object], *, background: bool
    ) -> None:
        testbench = self._start(process, testbench=True, background=background)
        self.scheduler.testbenches.append(testbench)

    def _start(self, constructor: Callable[..., object], **kind: bool) -> Process:
        return Process(self._prepared, self, self.scheduler, constructor, **kind)

    def get_value(self, expr: ValueLike) -> int:
        value: int = self.scheduler.read(Value.cast(expr))
        return value

    def set_value(self, expr: ValueLike, value: int) -> None:
        pyeval.eval_assign(self._state, Value.cast(expr), value)
        if len(self._state.pending) > 1:  # One may be a clock, which races the others.
            self.scheduler.model.store()

    @contextmanager
    def write_vcd(self, **options: Any) -> Iterator[None]:
        self.scheduler.model.store()
        trace = Trace(self._state, self._prepared, **options)
        self.scheduler.log.add(trace)
        try:
            yield
        finally:
            try:
                self.scheduler.log.remove(trace)
            finally:
                trace.close(self.now)

    # For Amaranth's triggers

    def add_trigger_combination(self, combination: Combination, *, oneshot: bool) -> Trigger:
        return Trigger(self, combination, self.scheduler.triggered, oneshot=oneshot)

    @property
    def state(self) -> "Engine":
        return self

    def set_delay_waker(self, interval: int, waker: Callable[[], None]) -> None:
        self.scheduler.timeline.set_timer(interval, waker)

    def add_signal_waker(self, signal: Signal, waker: Waker) -> None:
        self.scheduler.watchers.add_waker(self._state.get_signal(signal), waker)
