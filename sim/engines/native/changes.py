"""Notes in one word, `CHANGED`, which registers and memories the last clock may have changed.

Each case has a bit, which stands for all that it often writes. The other bits are shared out among
the targets, and are set beside each of their rare writes.
"""

from collections.abc import Callable, Sequence, Set
from functools import cached_property, reduce
from operator import or_

import numpy as np

from .graph import FALSE, WORD, Graph, Register, ones
from .profile import Profile
from .split import Case
from .steady import sources_of
from .writes import CHANGED, Condition, Guard, Target, Write, logic_of

_OFTEN = 0.15  # of a case's clocks
_HOST = 1  # No clock sets this bit. It stands for all that the host may have set before a run.
_FIRST_WATCHED, _FIRST_OTHER = 8, 31  # A mask of the bits below 31 fits in an instruction.
_CASES = ones(_FIRST_WATCHED) & ~_HOST


class Changes:
    """Shares out the bits, and guards writes by them.

    Args:
        targets: All that the design writes, with those of each of its parts together.
        watched: Those whose changes make work for the step. Only a real change of one is noted.
    """

    def __init__(
        self, graph: Graph, cases: Sequence[Case], targets: Sequence[Target], watched: Set[Target]
    ) -> None:
        self._graph, self._cases, self._watched = graph, cases, watched
        self._often = [_often_written(case) - watched for case in cases]
        pairs = zip(cases, self._often, strict=True)
        rare = {w.target for case, often in pairs for w in case.writes if w.target not in often}
        self._own = {
            **share_bits([t for t in targets if t in watched], _FIRST_WATCHED, _FIRST_OTHER),
            **share_bits(
                [t for t in targets if t in rare and t not in watched], _FIRST_OTHER, WORD
            ),
        }
        self._bits = dict(self._own)
        for number, often in enumerate(self._often):
            for target in often:
                self._bits[target] = self._bits.get(target, 0) | case_bit(number)

    def noted(self) -> list[Case]:
        """The cases as they note their changes. Before each, `CHANGED` must be its `case_bit`."""
        pairs = zip(self._cases, self._often, strict=True)
        return [case._replace(writes=self._noted(case.writes, often)) for case, often in pairs]

    def if_changed(self, writes: Sequence[Write]) -> list[Write]:
        """The writes, each made only after a change to one of its sources."""
        masks = self._masks(writes)
        levels = _pooled(masks, lambda _: 0), _pooled(masks, lambda m: m.bit_length() // 3), masks
        return [
            write._replace(guard=(*self._tests(own), *write.guard))
            for write, *own in zip(writes, *levels, strict=True)
        ]

    def roughly_if_changed(self, writes: Sequence[Write]) -> list[list[Write]]:
        """The same for very many writes, of which those with nearby sources share a test.

        They come in three lists: those that no case makes due, that some do, and that all do.
        """
        every_case = reduce(or_, map(case_bit, range(len(self._cases))))
        seldom, often, always = lists = [list[Write]() for _ in range(3)]
        for write, mask in zip(writes, _pooled(self._masks(writes), _roughly), strict=True):
            if every_case & ~mask:
                guarded = write._replace(guard=(*self._tests([mask]), *write.guard))
                (often if mask & _CASES else seldom).append(guarded)
            else:
                always.append(write)
        return lists

    @cached_property
    def profile(self) -> Profile:
        """The samples, with `CHANGED` as each clock would leave it."""
        samples = self._cases[0].profile.samples
        words = samples.registers[CHANGED] = np.zeros(samples.count, np.uint64)
        for number, case in enumerate(self.noted()):
            within = case.profile.chosen
            words[samples.flags(within)] |= np.uint64(case_bit(number))
            for write in case.writes:
                bits = write.mask if write.target is CHANGED else write.notes
                if moments := bits and within & samples.holding(write.guard):
                    if write.notes:
                        moments &= samples.happening(write)
                    words[samples.flags(moments)] |= np.uint64(bits)
        return Profile.of(samples)

    def _noted(self, writes: Sequence[Write], often: Set[Target]) -> list[Write]:
        noted = []
        bits: dict[Guard, int] = {}
        for write in writes:
            bit = 0 if write.target in often else self._own.get(write.target, 0)
            if write.target in self._watched and isinstance(write.target, Register):
                write = write._replace(notes=bit)
            elif bit:
                bits[write.guard] = bits.get(write.guard, 0) | bit
            noted.append(write)
        return noted + [Write(CHANGED, b, self._graph.const(b), g) for g, b in bits.items()]

    def _masks(self, writes: Sequence[Write]) -> list[int]:
        """For each write, the bits of which one is set if its inputs may have changed."""
        sources = sources_of(logic_of(writes))
        return [
            reduce(or_, (self._bits.get(s, 0) for node in w.inputs for s in sources[node]), _HOST)
            for w in writes
        ]

    def _tests(self, masks: Sequence[int]) -> Guard:
        return tuple(any_of(self._graph, CHANGED, mask) for mask in dict.fromkeys(masks))


def _often_written(case: Case) -> set[Target]:
    return {write.target for write in case.writes if case.profile.share(write.guard) >= _OFTEN}


def any_of(graph: Graph, word: Register, bits: int) -> Condition:
    return Condition(graph.eq(graph.and_(graph.read(word), graph.const(bits)), graph.zero), FALSE)


def share_bits(targets: Sequence[Target], first: int, end: int) -> dict[Target, int]:
    """Neighbours, which mostly belong to one part of the design, share a bit."""
    return {each: 1 << first + n * (end - first) // len(targets) for n, each in enumerate(targets)}


def case_bit(number: int) -> int:
    return 2 << number % _CASES.bit_count()


def _roughly(mask: int) -> int:
    """The cases in a mask, or if it has none, the groups of four bits that it reaches."""
    return mask & _CASES or sum(1 << n for n in range(_FIRST_WATCHED, WORD, 4) if mask >> n & 0xF)


def _pooled(masks: Sequence[int], key: Callable[[int], int]) -> list[int]:
    """Each mask, with the bits of all the others that have its key."""
    pools: dict[int, int] = {}
    for mask in masks:
        pools[key(mask)] = pools.get(key(mask), 0) | mask
    return [pools[key(mask)] for mask in masks]
