"""Gives parts of a design a fast path, for the clocks in which they have little to do.

A part's fast path takes some signals to have their usual values: no strobe, an empty pipeline,
common settings. One test chooses between it and the whole of that part's logic.
"""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from .assumptions import Choice, Chooser, test_of
from .costs import Costs, Part, common_start
from .graph import FALSE, TRUE, cone
from .writes import Condition, Guard, Target, Write, assume, logic_of

_CODE_COST = 0.005  # The instructions in each clock that a copy of an operation has to save.
_LEAST_GAIN = 1  # instructions, each time
_STAKE = 0.3  # Of the inner parts' gain, what a clock loses if it misses the whole part's path.


class _Paths(NamedTuple):
    """`gain` is in instructions for each clock, and `size` in copies of operations."""

    gain: float
    size: int
    writes: list[Write]

    @property
    def worth(self) -> float:
        return self.gain - _CODE_COST * self.size


def add_fast_paths(
    costs: Costs, writes: Sequence[Write], parts: Mapping[Target, Part]
) -> list[Write]:
    if not costs.profile.chosen or not writes:
        return list(writes)
    return _Finder(costs, parts).best((), writes).writes


class _Finder:
    def __init__(self, costs: Costs, parts: Mapping[Target, Part]) -> None:
        self._costs, self._parts, self._chooser = costs, parts, Chooser(costs)

    def best(self, part: Part, writes: Sequence[Write]) -> _Paths:
        """One path for the whole part, or else the best for each of the parts within it."""
        inner: dict[Part, list[Write]] = {}
        for write in writes:
            inner.setdefault(self._parts.get(write.target, ())[: len(part) + 1], []).append(write)
        if len(inner) == 1 and part not in inner:
            return self.best(*inner.popitem())
        paths = [_Paths(0, 0, w) if p == part else self.best(p, w) for p, w in inner.items()]
        gains, sizes, lists = zip(*paths, strict=True)
        apart = _Paths(sum(gains), sum(sizes), [write for each in lists for write in each])

        outer, profile = self._outer_guard(part, writes), self._costs.profile
        moments = profile.chosen & profile.samples.holding(outer)
        choice = self._chooser.choose(part, moments, _STAKE * apart.gain / profile.weight)
        if choice.gain <= apart.worth + _LEAST_GAIN * profile.weight:
            return apart
        whole = self._whole(choice, outer, writes, apart)
        return whole if whole.worth > apart.worth else apart

    def _outer_guard(self, part: Part, writes: Sequence[Write]) -> Guard:
        """The conditions that the whole part shares with others."""
        guard = common_start([write.guard for write in writes])

        def is_shared(depth: int) -> bool:
            branch = self._costs.branches.get((guard[:depth], guard[depth].test))
            return branch is not None and branch.owner[: len(part)] != part

        return guard[: len(list(takewhile(is_shared, range(len(guard)))))]

    def _whole(
        self, choice: Choice, outer: Guard, writes: Sequence[Write], apart: _Paths
    ) -> _Paths:
        """When its test fails, the parts within may still take their own paths."""
        graph, savings = self._costs.graph, choice.savings
        shared = {node: node for node, item in self._costs.nodes.items() if not savings.owns(item)}
        fast = assume(graph, _within(outer, writes), shared | savings.known)
        size = len(fast) + len(set(logic_of(fast)) - set(cone(shared)))
        slow = apart._replace(gain=apart.gain * (1 - choice.chance) * _STAKE)
        if slow.worth <= 0:
            slow = _Paths(0, 0, list(writes))
        test = test_of(graph, savings.assumed, self._costs.steady)
        both = [
            write._replace(guard=(*outer, Condition(test, values), *write.guard))
            for values, each in ((TRUE, fast), (FALSE, _within(outer, slow.writes)))
            for write in each
        ]
        return _Paths(choice.gain + slow.gain, size + slow.size, both)


def _within(outer: Guard, writes: Sequence[Write]) -> list[Write]:
    return [write._replace(guard=write.guard[len(outer) :]) for write in writes]
