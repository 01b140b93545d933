"""Takes the design, its processes and its testbenches through time, in Amaranth's order.

A time step is delta cycles until nothing changes, and then the testbenches that those woke. The
kernel runs both delta cycles and time steps for as long as no coroutine is concerned in them.
"""

from typing import Any

from amaranth.hdl import Const, ShapeCastable, Signal, Value, ValueCastable, ValueLike

from ..private import Coroutine, Prepared, pyeval
from . import stalls
from .changes import ChangeLog
from .kernel import ENDLESS, FULL, REPORTS, SETTLED, SPENT, UNSETTLED, WOKEN, Kernel
from .model import Model
from .routine import policy
from .state import State
from .timeline import Timeline
from .watchers import Awaited, Trigger, Watchers

_FUEL = 1 << 19
"""The work between two reviews of how the design is run. Ctrl-C has to wait for one too."""


class Scheduler:
    """Attributes:
    triggered: Triggers that have fired, and have yet to take their samples.
    """

    def __init__(self, prepared: Prepared) -> None:
        self.kernel = Kernel()
        self.state = State(self.kernel)
        self.model = Model(prepared, self.state, self.kernel)
        self.timeline = Timeline(self.kernel)
        self.log = ChangeLog(self.kernel, self.state, self.timeline)
        self.watchers = Watchers(self.kernel, self.state, self.model)
        self.processes: list[Coroutine] = []
        self.testbenches: list[Coroutine] = []
        self.triggered: set[Trigger] = set()
        self._turn = -1  # The testbenches up to this one have had a turn in this time step.
        self.kernel.fuel = -1 if policy() == "always" else _FUEL

    def reset(self) -> None:
        self.log.flush()
        self.model.store()
        self.triggered.clear()
        self.state.reset()
        self.timeline.reset()
        self.watchers.reset()
        for coroutine in self.processes + self.testbenches:
            coroutine.reset()
        self.kernel.deltas = 0

    def read(self, expr: ValueLike) -> Any:
        """A value, in the form that its shape gives it."""
        if slot := self.state.signals.get(id(expr)):
            return slot.curr
        bits = pyeval.eval_value(self.state, Value.cast(expr))
        if isinstance(expr, ValueCastable) and isinstance(shape := expr.shape(), ShapeCastable):
            return shape.from_bits(bits)
        return bits

    # Time steps

    def advance(self) -> bool:
        self._start_step()
        self._next_time()
        return self._is_critical()

    def run(self, deadline: int | None = None) -> None:
        """Advance until a time, or else for as long as any coroutine is critical."""
        self.timeline.set_deadline(deadline)
        while deadline is None or self.timeline.now < deadline:
            self._start_step()
            while deadline is not None or self._is_critical():
                if (status := self.kernel.run()) == SETTLED:
                    break
                self._attend(status)
                self._finish_step()
            has_future = self._next_time()
            if deadline is None and not self._is_critical():
                return
            if not has_future:
                if deadline is None:
                    raise stalls.deadlock(self.processes + self.testbenches)
                return

    def _next_time(self) -> bool:
        self.log.flush()
        return self.timeline.advance()

    def _is_critical(self) -> bool:
        for testbench in self.testbenches:
            if testbench.critical:
                return True
        return any(process.critical for process in self.processes)

    def _start_step(self) -> None:
        while self.timeline.due:
            clock = self.timeline.due.pop()
            clock.update(1 - clock.curr)
        if self.log.traces:  # They count a delta cycle even where nothing happens.
            self.state.words[UNSETTLED] = 1
        self._finish_step()

    def _finish_step(self) -> None:
        self._turn = -1
        self.settle()
        ran = True
        while ran:
            ran = False
            for turn, testbench in enumerate(self.testbenches):
                if testbench.runnable:
                    self._turn = max(self._turn, turn)
                    self._resume(testbench)
                    ran = True
            self._turn = len(self.testbenches)
        self._turn = -1

    def has_had_turn(self, coroutine: Coroutine) -> bool:
        """Whether it would have run by now, had the start of this time step woken it."""
        return coroutine in self.processes or self.testbenches.index(coroutine) <= self._turn

    def _resume(self, coroutine: Coroutine) -> None:
        coroutine.runnable = False
        coroutine.run()
        if (awaited := coroutine.waits_on) is not None:
            if not isinstance(awaited, Awaited):
                kind = "processes" if coroutine in self.processes else "testbenches"
                raise AssertionError(f"Async {kind} may only await simulation triggers")
            if self.model.is_inlined and not awaited.is_early and self._sees_delays(awaited):
                self.model.store()

    # Delta cycles

    def settle(self) -> None:
        while True:
            while self.triggered:
                self.triggered.pop().run()
            for process in self.processes:
                if process.runnable:
                    self.model.store()
                    self._resume(process)
            if self.state.pending:
                self._commit()
            if (status := self.kernel.settle()) == SETTLED:
                return
            self._attend(status)
            if status == SPENT:
                return

    def _commit(self) -> None:
        """End a delta cycle in which Python took part. The design saw none of its changes."""
        words = self.state.words
        if words[UNSETTLED]:
            self.model.run_delta()
            if words[REPORTS]:
                self.model.report()
        self.state.commit()
        self.log.record()

    def _attend(self, status: int) -> None:
        if status == WOKEN:
            for watcher in self.watchers.linked:
                watcher.poll()
            if self.state.words[REPORTS]:
                self.model.report()
                self.log.record()
        elif status == FULL:
            self.log.flush()
        elif status == SPENT:
            self._review()
        elif status == ENDLESS:
            self.kernel.deltas = 0
            raise stalls.oscillation(self.model)

    # Speed

    def _review(self) -> None:
        """Move to the fastest way of running that the waiting coroutines allow, and that pays."""
        self.kernel.fuel = _FUEL
        if not self.model.is_inlined and self._may_inline():
            self.model.inline()
        self.model.form.routine.compile_if_due()
        for watcher in self.watchers.linked:
            if watcher.condition:
                watcher.condition.compile_if_due()

    def _may_inline(self) -> bool:
        if self.log.traces or self.kernel.has_odd_clock:
            return False
        if any(process.waits_on and process.waits_on.parts()[0] for process in self.processes):
            return False
        watched = (slot for watcher in self.watchers.linked for slot in watcher.slots)
        waits = [testbench.waits_on for testbench in self.testbenches if testbench.waits_on]
        return not any(map(self.model.inlines, watched)) and not any(map(self._sees_delays, waits))

    def _sees_delays(self, awaited: Awaited) -> bool:
        """Whether it may fire while logic is changing, and take a sample of inlined logic."""
        signals, samples = awaited.parts()
        slot_of = self.state.get_signal
        if all(self.model.netlist.is_free(slot_of(signal)) for signal in signals):
            return False
        return any(
            self.model.inlines(slot_of(v)) if isinstance(v, Signal) else not isinstance(v, Const)
            for v in map(Value.cast, samples)
        )
