"""A simulation's state: an array of 64-bit words, and a slot in it for each signal and memory.

The slots have the interface on which Amaranth evaluates values, assigns them, and traces them.
"""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

from amaranth.hdl import MemoryData, Shape, Signal

from ..native.graph import WORD, Array, Register, ones
from ..native.wide import word_widths
from ..private import initial_rows
from .kernel import FIRST_FREE, UNSETTLED, Kernel

_WORD_MASK = ones(WORD)


@dataclass(frozen=True, eq=False)
class Word(Register):
    index: int

    @staticmethod
    def at(index: int, width: int) -> Word:
        return Word(f"state[{index}]", width, index)


@dataclass(frozen=True, eq=False)
class Words(Array):
    index: int


def index_of(target: Register | Array) -> int:
    assert isinstance(target, Word | Words)
    return target.index


class Slot:
    """Where values of one shape are kept, each in `size` words, from `index` up to `end`."""

    def __init__(self, state: State, shape: Shape, values: Iterable[int]) -> None:
        self.width, self.size = shape.width, len(word_widths(shape.width))
        self._state, self._words = state, state.words
        self._sign = 1 << shape.width - 1 if shape.signed else 0
        mask, shifts = ones(shape.width), range(0, WORD * self.size, WORD)
        self.index = state.allocate((v & mask) >> s & _WORD_MASK for v in values for s in shifts)
        self.end = len(state.words)

    def load(self, row: int = 0) -> int:
        if self.size == 1:
            return (self._words[self.index + row] ^ self._sign) - self._sign
        start = self.index + row * self.size
        return self.join(self._words[start : start + self.size])

    def join(self, words: Sequence[int]) -> int:
        bits = words[0] if self.size == 1 else sum(w << WORD * n for n, w in enumerate(words))
        return (bits ^ self._sign) - self._sign

    def store(self, row: int, value: int) -> None:
        value &= ones(self.width)
        for number in range(self.size):
            self._words[self.index + row * self.size + number] = value >> WORD * number & _WORD_MASK

    def queue(self, row: int, value: int, mask: int) -> None:
        """Change some bits at the next commit."""
        before, changing = self._state.pending.get((self, row), (0, 0))
        self._state.pending[self, row] = before & ~mask | value & mask, changing | mask


class SignalSlot(Slot):
    """Attributes:
    is_comb: Logic drives it, so a testbench may not.
    compute: While its words are not kept up to date, what gives its value.
    """

    def __init__(self, state: State, signal: Signal) -> None:
        super().__init__(state, signal.shape(), [signal.init])
        self.signal = signal
        self.is_comb = False
        self.compute: Callable[[], int] | None = None
        widths = enumerate(word_widths(self.width), self.index)
        self.registers = [Word.at(index, width) for index, width in widths]

    @property
    def curr(self) -> int:
        return self.load() if self.compute is None else self.compute()

    @property
    def next(self) -> int:
        value, mask = self._state.pending.get((self, 0), (0, 0))
        return self.load() & ~mask | value

    def update(self, value: int) -> None:
        self.queue(0, value, (value ^ self.next) & ones(self.width))


class MemorySlot(Slot):
    """Rows of 0 fill it up to a power of two, so that any address can be read."""

    def __init__(self, state: State, memory: MemoryData) -> None:
        padding = (1 << max(memory.depth - 1, 0).bit_length()) - memory.depth
        super().__init__(state, Shape.cast(memory.shape), [*initial_rows(memory), *[0] * padding])
        self.memory = memory
        self.array = Words(f"(state + {self.index})", min(self.width, WORD), self.index)

    read = Slot.load

    def write(self, row: int, value: int, mask: int) -> None:
        self.queue(row, value, mask)


class State:
    """Attributes:
    slots: Each is made when first asked for, as a testbench may bring signals of its own.
    signals: The slot of each signal, by its `id`.
    pending: For a slot and a row, the bits that Python has set, and their mask.
    """

    def __init__(self, kernel: Kernel) -> None:
        self.words, self.initial = array("Q"), array("Q")
        self.slots: dict[Slot, Slot] = {}
        self.signals: dict[int, SignalSlot] = {}
        self.pending: dict[tuple[Slot, int], tuple[int, int]] = {}
        self._kernel = kernel
        self._memories: dict[MemoryData, MemorySlot] = {}
        self._scratch: dict[Hashable, list[Word]] = {}
        self._owners: list[Slot] = []
        self.allocate(int(index == UNSETTLED) for index in range(FIRST_FREE))

    def allocate(self, words: Iterable[int]) -> int:
        index = len(self.words)
        self.initial.extend(words)
        self.words.extend(self.initial[index:])
        self._kernel.state, _ = self.words.buffer_info()
        return index

    def get_signal(self, signal: Signal) -> SignalSlot:
        if id(signal) not in self.signals:
            self.signals[id(signal)] = slot = SignalSlot(self, signal)
            self._add(slot)
        return self.signals[id(signal)]

    def get_memory(self, memory: MemoryData) -> MemorySlot:
        if memory not in self._memories:
            self._memories[memory] = slot = MemorySlot(self, memory)
            self._add(slot)
        return self._memories[memory]

    def _add(self, slot: Slot) -> None:
        self.slots[slot] = slot
        self._owners.append(slot)

    def scratch(self, key: Hashable, width: int, init: int = 0) -> list[Word]:
        """Words of the engine's own, which are the same ones for the same key."""
        if key not in self._scratch:
            widths = word_widths(width)
            index = self.allocate(init & ones(bits) for bits in widths)
            self._scratch[key] = [Word.at(at, bits) for at, bits in enumerate(widths, index)]
        return self._scratch[key]

    def shown(self) -> bytearray:
        """For each word, 1 if it is a signal's or a memory's, and 0 if it is the engine's own."""
        flags = bytearray(len(self.words))
        for slot in self._owners:
            flags[slot.index : slot.end] = b"\1" * (slot.end - slot.index)
        return flags

    def owner(self, index: int) -> tuple[Slot, int]:
        """The slot and the row of a word that is shown."""
        slot = self._owners[bisect_right(self._owners, index, key=lambda slot: slot.index) - 1]
        return slot, (index - slot.index) // slot.size

    def commit(self) -> None:
        for (slot, row), (value, mask) in self.pending.items():
            if ((before := slot.load(row)) ^ value) & mask:
                slot.store(row, before & ~mask | value)
                self.words[UNSETTLED] = 1
        self.pending.clear()

    def reset(self) -> None:
        memoryview(self.words)[:] = memoryview(self.initial)
        self.pending.clear()
