"""The kernel's log of what each delta cycle changes, which it keeps while there are traces."""

from array import array
from collections.abc import Iterator

from .kernel import Kernel
from .state import State
from .timeline import Timeline
from .vcd import Trace

_LOG_WORDS = 1 << 16


class ChangeLog:
    """Its records are a time, a count, and so many pairs of a word's index and its new value."""

    def __init__(self, kernel: Kernel, state: State, timeline: Timeline) -> None:
        self.traces: list[Trace] = []
        self._kernel, self._state, self._timeline = kernel, state, timeline

    def add(self, trace: Trace) -> None:
        self.flush()
        self.traces.append(trace)
        self._before = array("Q", self._state.words)
        self._make_room()

    def remove(self, trace: Trace) -> None:
        try:
            self.flush()
        finally:
            self.traces.remove(trace)
            if not self.traces:
                self._kernel.log = None

    def record(self) -> None:
        """Log a delta cycle that the kernel has not."""
        if self.traces:
            if len(self._before) < len(self._state.words):
                self.flush()
                self._before.extend(self._state.initial[len(self._before) :])
                self._make_room()
            if self._kernel.record():
                self.flush()

    def flush(self) -> None:
        """Pass the log on. Do so before the timeline's epoch moves, as its times count from it."""
        if self.traces and self._kernel.logged:
            words, self._kernel.logged = self._log[: self._kernel.logged].tolist(), 0
            for trace in self.traces:
                trace.write(self._records(words))

    def _records(self, words: list[int]) -> Iterator[tuple[int, list[int], list[int]]]:
        end = 0
        while end < len(words):
            time, start = self._timeline.epoch + words[end], end + 2
            end = start + 2 * words[end + 1]
            yield time, words[start:end:2], words[start + 1 : end : 2]

    def _make_room(self) -> None:
        """The log has room for one more record than it should hold."""
        kernel, size = self._kernel, len(self._before)
        self._log = array("Q", bytes(8 * (_LOG_WORDS + 2 + 2 * size)))
        self._shown = array("B", self._state.shown())
        kernel.log, kernel.before, kernel.shown = (
            each.buffer_info()[0] for each in (self._log, self._before, self._shown)
        )
        kernel.log_size, kernel.state_size = _LOG_WORDS, size
