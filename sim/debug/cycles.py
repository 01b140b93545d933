"""What the CPU did with each cycle of one frame."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.harness.registers import NO_REGISTER, READ, REGISTER
from colorclock.sim.harness.replay import Signals
from colorclock.sim.machines.target import Target

from .instructions import CROSSING, PINS, Reader, Spelling, crosses_page

_LONGEST_WAIT = 8  # instructions in a loop that only waits
_CALLS_AND_JUMPS = (0x20, 0x4C, 0x6C)


class FrameCycles:
    """Made from a recording of `signals`. An instruction counts for the cycles that it has here."""

    @staticmethod
    def signals(target: Target) -> list[str]:
        stalls = [name for levels in target.spec.stalls.values() for name in levels]
        return [*PINS, *CROSSING, "cpu.a", "cpu.x", "cpu.y", target.spec.blanks.signal, *stalls]

    def __init__(self, target: Target, reader: Reader, signals: Signals) -> None:
        self._spec, self._wsync = target.spec, target.registers.addresses["wsync"]
        ends = np.flatnonzero(signals["cpu.bus__phi2"])
        self._signals = {name: column[ends] for name, column in signals.items()}
        self._stalls = {
            cause: np.all([self._signals[name] == level for name, level in levels.items()], axis=0)
            for cause, levels in target.spec.stalls.items()
        }
        self._runs = ~np.any(list(self._stalls.values()), axis=0)
        self._crosses = crosses_page(target, self._signals)
        found = list(reader.read(signals))
        self._instructions = [instruction for _, instruction in found]
        self._starts = np.searchsorted(ends, [row for row, _ in found])
        # The cycles before the first fetch end an instruction of the frame before.
        self._owners = np.maximum(
            np.searchsorted(self._starts, np.arange(len(ends)), "right") - 1, 0
        )

    def __len__(self) -> int:
        return len(self._runs)

    def used(self) -> Counter[Spelling]:
        used: Counter[Spelling] = Counter()
        for instruction, cycles in zip(self._instructions, self._sum(self._runs), strict=False):
            used[instruction] += int(cycles)
        return used

    def stopped(self) -> Counter[str]:
        return Counter({cause: int(cycles.sum()) for cause, cycles in self._stalls.items()})

    def entries(self) -> set[Spelling]:
        """The instructions that a call, a jump, an interrupt or a switch of banks led to."""
        pairs = zip(self._instructions, self._instructions[1:], strict=False)
        return {
            to
            for by, to in pairs
            if not by.code or by.code[0] in _CALLS_AND_JUMPS or by.bank != to.bank
        }

    def crossings(self) -> list[Spelling]:
        crossed = self._sum(self._crosses)
        return [self._instructions[index] for index in np.flatnonzero(crossed[: len(self._starts)])]

    def spare(self) -> NDArray[np.bool_]:
        """The cycles that WSYNC took, and those of short loops that only wait.

        Such a loop stores nothing, and either reaches a chip's register or changes nothing. One
        that counts down is a timed delay, which is not spare.
        """
        signals, starts = self._signals, self._starts
        register = signals[REGISTER]
        writes = signals["cpu.bus__rw"] == 0
        stores = np.cumsum(self._runs & writes & (register != self._wsync))[starts]
        polls = np.cumsum((register != NO_REGISTER) & ((register >= READ) | writes))[starts]
        address = signals["cpu.bus__addr"][starts]
        state = (signals["cpu.a"] << 16 | signals["cpu.x"] << 8 | signals["cpu.y"])[starts]

        waits = np.zeros(len(starts) + 1, bool)
        for n in range(1, _LONGEST_WAIT + 1):
            loops = (address[n:] == address[:-n]) & (stores[n:] == stores[:-n])
            idle = np.flatnonzero(loops & ((polls[n:] > polls[:-n]) | (state[n:] == state[:-n])))
            waits[idle[:, None] + np.arange(n)] = True
        spare: NDArray[np.bool_] = waits[self._owners] & self._runs | self._stalls["WSYNC"]
        return spare

    def by_part(self, cycles: NDArray[np.bool_]) -> Counter[str]:
        """How many of these come before the picture, in it, and after it."""
        blanks = self._spec.blanks
        shown = np.flatnonzero(self._signals[blanks.signal] == 0)
        edges = [shown[0], shown[-1] + 1] if len(shown) else [len(self)] * 2
        parts: Counter[str] = Counter()
        names = blanks.before, "picture", blanks.after
        for name, part in zip(names, np.split(cycles, edges), strict=True):
            if len(part):
                parts[name] += int(part.sum())
        return parts

    def _sum(self, cycles: NDArray[np.bool_]) -> NDArray[np.int64]:
        """For each instruction."""
        return np.bincount(self._owners[cycles], minlength=len(self._starts))
