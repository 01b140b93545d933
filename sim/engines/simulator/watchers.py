"""What the kernel watches on Python's behalf, and who is told when it moves."""

from __future__ import annotations

import ctypes
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from amaranth.hdl import Signal, ValueLike

from ..native.graph import WORD, ones
from ..private import TriggerState, parts_of
from .kernel import ZERO, Kernel, Watch
from .model import Model
from .routine import Routine
from .state import SignalSlot, State

EITHER = ones(WORD)

Waker = Callable[[int, int], bool]
"""Takes a signal's old and new values, and tells whether it wants the next change too."""


class Awaited:
    """What a coroutine can wait on.

    Attributes:
        is_early: It is known to fire only while the design is settled.
    """

    is_early = False

    def parts(self) -> tuple[Sequence[Signal], Sequence[ValueLike]]:
        """The signals that fire it, and the values that it samples."""
        raise NotImplementedError


class Trigger(TriggerState, Awaited):  # type: ignore[misc]
    """Any combination of Amaranth's triggers."""

    parts = parts_of


class Watcher(ABC):
    """Attributes:
    slots: The signals whose words the kernel reads for it.
    condition: What the kernel works out for it.
    """

    watches: Sequence[Watch]
    slots: Sequence[SignalSlot]
    condition: Routine | None = None
    is_linked = False

    @abstractmethod
    def poll(self) -> None:
        """Act on whatever has happened to its signals."""


class SignalWatcher(Watcher):
    """Passes each change of a signal to the wakers of Amaranth's triggers."""

    def __init__(self, slot: SignalSlot, watchers: Watchers) -> None:
        self.slots = [slot]
        self.watches = [watch_for(word.index, EITHER, EITHER) for word in slot.registers]
        self._watchers = watchers
        self._wakers: list[Waker] = []

    def add(self, waker: Waker) -> None:
        if not self.is_linked:
            self._watchers.link(self)
            self._value = self.slots[0].load()
        self._wakers.append(waker)

    def poll(self) -> None:
        before, self._value = self._value, self.slots[0].load()
        if before != self._value:
            self._wakers = [wake for wake in self._wakers if wake(before, self._value)]
            if not self._wakers:
                self._watchers.unlink(self)


class Watchers:
    """Attributes:
    linked: Those in the kernel's list. It is replaced, never changed, so a loop may unlink.
    """

    def __init__(self, kernel: Kernel, state: State, model: Model) -> None:
        self._kernel, self._state, self._model = kernel, state, model
        self.reset()

    def reset(self) -> None:
        self._by_signal: dict[SignalSlot, SignalWatcher] = {}
        self._relink([])

    def add_waker(self, slot: SignalSlot, waker: Waker) -> None:
        if slot not in self._by_signal:
            self._by_signal[slot] = SignalWatcher(slot, self)
        self._by_signal[slot].add(waker)

    def link(self, watcher: Watcher) -> None:
        if any(slot.compute for slot in watcher.slots):
            self._model.store()
        for watch in watcher.watches:
            watch.last, watch.hit = self._state.words[watch.index], 0
        watcher.is_linked = True
        self._relink([*self.linked, watcher])

    def unlink(self, watcher: Watcher) -> None:
        watcher.is_linked = False
        self._relink([each for each in self.linked if each is not watcher])

    def _relink(self, watchers: list[Watcher]) -> None:
        self.linked = watchers
        following = None
        for watcher in watchers:
            for watch in watcher.watches:
                watch.next, following = following, ctypes.addressof(watch)
        self._kernel.watches = following


def watch_for(index: int, rising: int, falling: int) -> Watch:
    """`rising` and `falling` are the bits of the word whose edges count."""
    return Watch(index=index, rising=rising, falling=falling, reset=ZERO)
