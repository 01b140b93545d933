"""Rewrites logic so that a test skips it while it can only give 0.

`a & b`, where `a` is a setting that is mostly off, or is seldom high, becomes `a ? b : 0`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce

from .graph import FALSE, TRUE, Graph, Node, Op, cone
from .profile import Profile
from .steady import Steady
from .writes import Write, rewritten

_WORTH_A_TEST = 2  # operations
_SELDOM = 0.3  # The greatest chance of a bit that is tested although it is not a setting.


def add_shortcuts(
    graph: Graph, writes: Sequence[Write], profile: Profile, steady: Steady
) -> list[Write]:
    inputs = {node for write in writes for node in write.inputs}
    nodes = cone(inputs)
    users = Counter([*inputs, *(arg for node in nodes for arg in node.args)])
    new: dict[Node, Node] = {}

    def is_own(node: Node) -> bool:
        return bool(node.args) and users[node] == 1 and not steady[node]

    def cost(node: Node) -> int:
        return 1 + sum(map(cost, node.args)) if is_own(node) else 0

    def terms(node: Node) -> Iterator[Node]:
        for arg in node.args:
            yield from terms(arg) if arg.op is Op.AND and is_own(arg) else [arg]

    def chance(term: Node) -> float:
        return profile.chance(graph.ne(term, graph.zero), TRUE)

    def gated(setting: Node, value: Node, otherwise: Node) -> Node:
        is_on = graph.ne(setting, graph.zero)
        return graph.mux(is_on, value, graph.zero) if chance(setting) < 0.5 else otherwise

    def conjunction(node: Node, plain: Node) -> Node:
        settings = [term for term in terms(node) if steady[term]]
        others = [term for term in terms(node) if not steady[term]]
        rare = min(others, key=chance)
        skipped = sum(cost(term) + 1 for term in others if term is not rare) * (1 - chance(rare))
        if rare.mask == 1 and chance(rare) < _SELDOM and skipped > _WORTH_A_TEST + 0.5:
            rest = [new[term] for term in (*settings, *others) if term is not rare]
            return graph.mux(new[rare], reduce(graph.and_, [*rest, graph.one]), graph.zero)
        if not settings or sum(map(cost, others)) + len(others) <= _WORTH_A_TEST:
            return plain
        setting = reduce(graph.and_, settings)
        busy = reduce(graph.and_, [new[term] for term in others])
        whole = graph.and_(setting, busy)
        return gated(setting, busy if setting.mask == busy.mask == 1 else whole, whole)

    def shortened(node: Node, plain: Node) -> Node:
        if node.op is Op.AND:
            return conjunction(node, plain)
        if (choice := or_zero(node)) and steady[choice[2]] and not choice[2].is_const:
            return gated(choice[2], plain, plain) if cost(choice[0]) >= _WORTH_A_TEST else plain
        return plain

    for node in nodes:
        if steady[node]:
            new[node] = node
        else:
            new[node] = shortened(node, graph.remake(node, [new[arg] for arg in node.args]))
    return rewritten(writes, new)


def or_zero(node: Node) -> tuple[Node, int, Node] | None:
    """The test, its values and the arm, if this is a choice of two between that arm and 0."""
    if node.op is Op.SELECT and node.args[0].mask == 1:
        test, low, high = node.args
        if not low.mask or not high.mask:
            return (test, FALSE, low) if low.mask else (test, TRUE, high)
    return None
