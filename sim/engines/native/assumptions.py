"""Chooses the signals that it pays to take as constant, and makes the test for that."""

from collections.abc import Iterator, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np

from .costs import Costs, Part
from .graph import Graph, Node, Op
from .samples import Moments, moments_of
from .savings import Savings
from .steady import Steady

_USUAL = 0.6  # The least share of the moments at which a value has to hold.
_SETTING_HOLDS = 0.99  # A run that was not sampled may have another setting all the time.
_TEST, _OR, _COMPARE = 3.5, 1.3, 2  # The instructions of a test, and of each term in it.
_PASSES = 2


class Choice(NamedTuple):
    """Attributes:
    gain: In instructions for each clock.
    chance: That the assumptions hold.
    """

    savings: Savings
    gain: float
    chance: float


class _Usual(NamedTuple):
    node: Node
    value: Node
    moments: Moments


class Chooser:
    def __init__(self, costs: Costs) -> None:
        self._costs, self._samples = costs, costs.profile.samples
        self._candidates = sorted(
            self._usual_values(), key=lambda each: (-each.moments.bit_count(), each.node.index)
        )

    def choose(self, part: Part, moments: Moments, penalty: float = 0) -> Choice:
        """Each assumption that adds to the gain, from the surest on.

        `penalty` is what a clock loses if they do not hold, beyond the test.
        """
        best = self._judge(Savings(self._costs, part, moments), moments, penalty)
        users, owns = self._costs.users, best.savings.owns
        candidates = [each for each in self._candidates if any(map(owns, users[each.node]))]
        for usual in candidates * _PASSES:
            if usual.node not in best.savings.known:
                savings = best.savings.copy()
                savings.assume(*usual)
                trial = self._judge(savings, moments, penalty)
                best = trial if trial.gain > best.gain else best
        return best

    def _usual_values(self) -> Iterator[_Usual]:
        chosen = self._costs.profile.chosen
        flags, middle = self._samples.flags(chosen), chosen.bit_count() // 2
        fewest = _USUAL * chosen.bit_count()
        for node, item in self._costs.nodes.items():
            if not item.cost or item.moments.bit_count() > fewest:
                column = self._samples[node]
                value = np.partition(column[flags], middle)[middle]  # What most are is the median.
                if (moments := moments_of(column == value) & chosen).bit_count() > fewest:
                    yield _Usual(node, self._costs.graph.const(int(value)), moments)

    def _judge(self, savings: Savings, moments: Moments, penalty: float) -> Choice:
        checks, trust, count = _TEST, 1.0, max(moments.bit_count(), 1)
        for node, value in savings.assumed.items():
            if self._costs.steady[node]:
                trust *= _SETTING_HOLDS
            else:
                checks += _OR if _is_zero_register(node, value) else _COMPARE
        chance = trust * savings.moments.bit_count() / count
        gain = trust * savings.total() - (checks + (1 - chance) * penalty) * count
        return Choice(savings, gain / self._samples.count, chance)


def test_of(graph: Graph, assumed: Mapping[Node, Node], steady: Steady) -> Node:
    """Steady logic is kept as one bit, and registers are ORed. The rest is compared in turn."""
    settings, zeros, comparisons = [], [], []
    for node, value in assumed.items():
        if steady[node]:
            settings.append(graph.ne(node, value))
        elif _is_zero_register(node, value):
            zeros.append(node)
        elif node.op is Op.EQ:
            comparisons.append((node.args[0], node.args[1], bool(value.mask)))
        else:
            comparisons.append((node, value, True))
    strays = reduce(graph.or_, zeros, reduce(graph.or_, settings, graph.zero))
    return graph.all_([(strays, graph.zero, True), *comparisons])


def _is_zero_register(node: Node, value: Node) -> bool:
    return node.op is Op.READ and not value.mask
