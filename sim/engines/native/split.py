"""Finds a design's phases, and makes a copy of the step for each, without all that it rules out.

A phase is a bit that is often high and often low, and on which much depends: a clock enable.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .costs import BRANCH, Costs
from .graph import FALSE, TRUE, Graph, Node, Op, negated
from .profile import Profile
from .savings import Savings
from .steady import Steady
from .writes import Condition, Guard, Write, assume, logic_of

_LEAST_SHARE = 0.1  # Of a case's moments, for each of its halves.
_CODE_COST = 0.012  # The instructions in each clock that a copy of an operation has to save.
_TRIED = 3
_MOST_LEVELS = 3


class Case(NamedTuple):
    """A copy of the step, which is run when its guard holds. `profile` has those moments."""

    guard: Guard
    writes: Sequence[Write]
    profile: Profile


def split(graph: Graph, case: Case, steady: Steady) -> list[Case]:
    """Cases of which exactly one is run in each clock."""
    halves = _halves(graph, case, steady)
    return [each for half in halves for each in split(graph, half, steady)] or [case]


def _halves(graph: Graph, case: Case, steady: Steady) -> list[Case]:
    """By the best phase, or none if that does not pay."""
    if len(case.guard) == _MOST_LEVELS or not case.profile.chosen:
        return []
    gains = dict(_gains(Costs(graph, case.writes, case.profile, steady)))
    best, best_gain = [], 0.0
    for phase in sorted(gains, key=lambda phase: -gains[phase])[:_TRIED]:
        if gains[phase] > best_gain:
            halves = [_half(graph, case, phase, value) for value in (1, 0)]
            gain = gains[phase] - _CODE_COST * (sum(map(_size, halves)) - _size(case))
            if gain > best_gain:
                best, best_gain = halves, gain
    return best


def _gains(costs: Costs) -> Iterator[tuple[Node, float]]:
    """What each possible phase would save, in instructions for each clock."""
    graph, samples, chosen = costs.graph, costs.profile.samples, costs.profile.chosen
    for node, item in costs.nodes.items():
        if node.mask != 1 or negated(node) or item.moments.bit_count() < chosen.bit_count() / 2:
            continue
        halves = [samples.when(node, values) & chosen for values in (FALSE, TRUE)]
        if min(half.bit_count() for half in halves) > _LEAST_SHARE * chosen.bit_count():
            saved = -BRANCH * chosen.bit_count()
            for value, moments in enumerate(halves):
                savings = Savings(costs, (), moments)
                for known in _implied(graph, node, value).items():
                    savings.assume(*known, moments)
                saved += savings.total()
            yield node, saved / samples.count


def _half(graph: Graph, case: Case, phase: Node, value: int) -> Case:
    condition = Condition(phase, 1 << value)
    known = _implied(graph, phase, value)
    return Case(
        (*case.guard, condition),
        assume(graph, case.writes, known),
        case.profile.given(*condition),
    )


def _size(case: Case) -> int:
    return len(case.writes) + len(logic_of(case.writes))


def _implied(graph: Graph, node: Node, value: int) -> dict[Node, Node]:
    """The nodes that are constant when this bit has that value."""
    known = {node: graph.const(value)}
    if (plain := negated(node)) is not None:
        known |= _implied(graph, plain, 1 - value)
    elif node.op is Op.EQ and value and node.args[1].is_const:
        known[node.args[0]] = node.args[1]
    elif node.op is (Op.AND if value else Op.OR):
        for arg in node.args:
            if arg.mask == 1 and not arg.is_const:
                known |= _implied(graph, arg, value)
    return known
