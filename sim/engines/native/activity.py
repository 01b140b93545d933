"""Decides which registers and memories are to count as steady."""

from collections import Counter
from collections.abc import Sequence, Set

from .costs import Costs
from .graph import Graph, cone
from .profile import Profile
from .samples import Samples
from .steady import Steady, sources_of
from .writes import Target, Write, by_target

_SELDOM = 0.002  # What changes in a smaller share of the clocks is steady,
_SOMETIMES = 0.03  # and up to this share it is if that pays.
_REFRESH = 60  # The instructions that follow a change.
_NOTE = 2  # The instructions that it adds to a write.


def find_steady(
    graph: Graph, writes: Sequence[Write], samples: Samples, moving: Set[Target]
) -> Steady:
    """`moving` is never steady. Nor, if there are no samples, is anything that is written."""
    busy, prices = set(moving), {}
    for target, own in by_target(writes).items():
        changes = samples.changes(own)
        if changes >= _SELDOM * samples.count:
            busy.add(target)
            if changes < _SOMETIMES * samples.count and target not in moving:
                made = sum(samples.holding(write.guard).bit_count() for write in own)
                prices[target] = _REFRESH * changes + _NOTE * made

    costs = Costs(graph, writes, Profile.of(samples), Steady(frozenset(busy)))
    sources = sources_of(cone(costs.nodes))
    savings = Counter[frozenset[Target]]()
    for node, item in costs.nodes.items():
        savings[sources[node] & busy] += round(item.cost * item.moments.bit_count())
    worth = _worth_their_price(savings, prices)
    return Steady(busy - worth)


def _worth_their_price(
    savings: Counter[frozenset[Target]], prices: dict[Target, int]
) -> Set[Target]:
    """A saving is made if all of a set are steady, and is shared among them by their prices."""
    chosen = set(prices)
    while chosen:
        returns = dict.fromkeys((target for target in prices if target in chosen), 0.0)
        for targets, saving in savings.items():
            if targets <= chosen:
                total = sum(prices[target] for target in targets)
                for target in targets:
                    returns[target] += saving / total
        worst = min(returns, key=returns.__getitem__)
        if returns[worst] > 1:
            break
        chosen -= {worst, *(target for target in returns if not returns[target])}
    return chosen
