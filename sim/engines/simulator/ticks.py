"""`ctx.tick()`, with the meaning that Amaranth gives it, on the kernel's watches.

Amaranth builds each tick from five triggers, which costs more than a clock of most designs. Here
one watcher serves tick after tick, and the kernel sits out those that `repeat` and `until` ignore.
"""

from __future__ import annotations

import operator
from collections.abc import AsyncIterator, Generator, Sequence
from typing import Any

from amaranth.hdl import Shape, Signal, Value, ValueCastable, ValueLike
from amaranth.sim import BrokenTrigger, DomainReset

from ..private import Coroutine, Domain, coroutines
from .netlist import edges_of
from .routine import Routine
from .scheduler import Scheduler
from .watchers import Awaited, Watcher, watch_for

Tick = tuple[Any, ...]

_MOST_SKIPPED = 1 << 62
_TICKS_IN_PYTHON = 16  # Most waits are over sooner than a condition can be made into a routine.


class TickWatcher(Watcher, Awaited):
    """What a coroutine waits on for a tick.

    Attributes:
        is_steady: It is for a loop that must see every tick, so that missing one breaks it.
    """

    def __init__(
        self, scheduler: Scheduler, coroutine: Coroutine, domain: Domain, is_steady: bool
    ) -> None:
        self._scheduler, self._coroutine = scheduler, coroutine
        self.samples: Sequence[ValueLike] = ()
        self.result: Tick = ()
        self.is_steady, self.is_broken = is_steady, False
        edges = edges_of(domain, scheduler.state)
        self._edges = [slot for slot, _ in edges]
        self.is_early = all(map(scheduler.model.netlist.is_free, self._edges))
        self.watches = [watch_for(slot.index, rising, not rising) for slot, rising in edges]
        self.clock = self.watches[0]
        self._async_reset = self.watches[1] if len(edges) > 1 else None
        self._woken_by = 0  # Until the coroutine resumes: 1 for the clock, and 2 for the reset.
        self.slots = list(self._edges)
        if domain.rst is not None:
            self.slots.append(scheduler.state.get_signal(domain.rst))
            self.clock.reset = self.slots[-1].index
        self._words, self._reset = scheduler.state.words, self.clock.reset

    def parts(self) -> tuple[Sequence[Signal], Sequence[ValueLike]]:
        return [slot.signal for slot in self._edges], self.samples

    def initial_eligible(self) -> bool:
        """Amaranth asks this of a coroutine's first trigger."""
        return False

    def poll(self) -> None:
        ticked = self.clock.hit
        edges = ticked | self._async_reset.hit << 1 if self._async_reset else ticked
        if not edges:
            return
        for watch in self.watches:
            watch.hit = 0
        coroutine, scheduler = self._coroutine, self._scheduler
        if coroutine.waits_on is not self:
            self._miss(edges)
            return
        # Had a skipped tick woken it, would it be waiting again by now?
        if self.is_steady and self.clock.skipped_in == scheduler.kernel.time_step:
            self.is_broken = not scheduler.has_had_turn(coroutine)
        self.result = ticked == 1, self._words[self._reset] == 1
        if self.samples:
            self.result += tuple(map(scheduler.read, self.samples))
        self._woken_by = edges
        coroutine.runnable, coroutine.waits_on = True, None

    def _miss(self, edges: int) -> None:
        """A single tick breaks too, if its other edge comes before its coroutine has resumed."""
        if self._woken_by and not self.is_steady:
            self.is_broken |= bool(edges & ~self._woken_by)
        else:
            self.is_broken = self.is_steady
            self._scheduler.watchers.unlink(self)

    def __await__(self) -> Generator[TickWatcher, None, Tick]:
        if not self.is_broken:
            if not self.is_linked:
                self._scheduler.watchers.link(self)
            yield self
            self._woken_by = 0
        if self.is_broken:
            self.is_broken = self.is_steady
            raise BrokenTrigger
        return self.result

    def skip(self, ticks: int, condition: Routine | None = None) -> None:
        """Let the kernel pass so many ticks, unless the condition holds or the domain is reset."""
        self.clock.skip, self.condition = ticks, condition
        self.clock.until = condition and condition.address
        self.clock.delta = self._scheduler.kernel.delta

    def close(self) -> None:
        self._scheduler.watchers.unlink(self)


class TickTrigger(coroutines.TickTrigger):  # type: ignore[misc]
    def __init__(
        self,
        scheduler: Scheduler,
        coroutine: Coroutine,
        domain: Domain,
        once: TickWatcher,
        samples: tuple[ValueLike, ...] = (),
    ) -> None:
        self._source, self._once, self._samples = (scheduler, coroutine, domain), once, samples

    def sample(self, *exprs: ValueLike) -> TickTrigger:
        for expr in exprs:
            Value.cast(expr)
        return TickTrigger(*self._source, self._once, self._samples + exprs)

    def __await__(self) -> Generator[TickWatcher, None, Tick]:
        self._once.samples = self._samples
        return self._once.__await__()

    def _steady(self, *more: ValueLike) -> TickWatcher:
        watcher = TickWatcher(*self._source, is_steady=True)
        watcher.samples = self._samples + more
        return watcher

    async def __aiter__(self) -> AsyncIterator[Tick]:
        watcher = self._steady()
        while True:
            yield await watcher

    async def repeat(self, count: int) -> Tick:
        if (left := operator.index(count)) <= 0:
            await super().repeat(count)  # Raises Amaranth's error.
        watcher = self._steady()
        try:
            while left:
                watcher.skip(allowed := min(left - 1, _MOST_SKIPPED))
                _, reset, *values = await watcher
                if reset:
                    raise DomainReset
                left -= allowed - watcher.clock.skip + 1
            return tuple(values)
        finally:
            watcher.close()

    async def until(self, condition: ValueLike) -> Tick:
        if not _is_plain(condition):
            await super().until(condition)  # Raises Amaranth's error.
        value, model = Value.cast(condition), self._source[0].model
        watcher, ticks, form = self._steady(value), 0, None
        try:
            while True:
                if ticks >= _TICKS_IN_PYTHON:
                    routine = watcher.condition if form is model.form else None
                    watcher.skip(_MOST_SKIPPED, routine or (form := model.form).condition(value))
                _, reset, *values, done = await watcher
                if reset:
                    raise DomainReset
                if done:
                    return tuple(values)
                ticks += 1
        finally:
            watcher.close()


def _is_plain(condition: object) -> bool:
    """Whether it is a number, rather than a struct, an enum's view or no value at all."""
    if isinstance(condition, ValueCastable):
        return isinstance(condition.shape(), Shape)
    return isinstance(condition, ValueLike)
