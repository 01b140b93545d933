"""Amaranth's testbenches and processes, with short cuts for what they do on every clock."""

from collections.abc import Callable
from typing import Any

from amaranth.hdl import ClockDomain, Elaboratable, ValueLike

from ..private import Coroutine, Prepared, coroutines, domain_of
from .scheduler import Scheduler
from .ticks import TickTrigger, TickWatcher


class _Context(coroutines.SimulatorContext):  # type: ignore[misc]
    def __init__(
        self, prepared: Prepared, engine: object, scheduler: Scheduler, coroutine: Coroutine
    ) -> None:
        super().__init__(prepared, engine, coroutine)
        self._scheduler, self._coroutine = scheduler, coroutine
        self._ticks: dict[object, TickTrigger] = {}

    def tick(
        self, domain: str | ClockDomain = "sync", *, context: Elaboratable | None = None
    ) -> TickTrigger:
        key = domain if context is None else (domain, context)
        if (tick := self._ticks.get(key)) is None:
            found = domain_of(super().tick(domain, context=context))
            source = self._scheduler, self._coroutine, found
            tick = self._ticks[key] = TickTrigger(*source, TickWatcher(*source, is_steady=False))
        return tick


class ProcessContext(_Context, coroutines.ProcessContext):  # type: ignore[misc]
    pass


class TestbenchContext(_Context, coroutines.TestbenchContext):  # type: ignore[misc]
    def get(self, expr: ValueLike) -> Any:
        return self._scheduler.read(expr)

    def set(self, expr: ValueLike, value: Any) -> None:
        slot = self._scheduler.state.signals.get(id(expr))
        if slot is None or slot.is_comb or type(value) is not int:
            super().set(expr, value)
        else:
            slot.update(value)
            self._scheduler.settle()


class Process(coroutines.AsyncProcess):  # type: ignore[misc]
    """A testbench or a process, which gets a fresh context of ours each time that it starts."""

    def __init__(
        self,
        prepared: Prepared,
        engine: object,
        scheduler: Scheduler,
        constructor: Callable[[_Context], object],
        *,
        testbench: bool,
        background: bool,
    ) -> None:
        kind = TestbenchContext if testbench else ProcessContext

        def start(amaranths_context: object) -> object:
            return constructor(kind(prepared, engine, scheduler, self))

        super().__init__(prepared, engine, start, testbench=testbench, background=background)
