"""Rewrites logic so that a test skips it while it can only give 0.

`a & b`, where `a` is a setting that is off at power-on, becomes `a ? b : 0`. A word is put together
in the branches that give its parts, rather than after them.
"""

from collections import Counter
from collections.abc import Iterator, Set
from functools import reduce

from .graph import FALSE, TRUE, Graph, Node, Op, cone
from .split import Case
from .writes import rewritten

_WORTH_A_TEST = 2  # operations


def add_shortcuts(graph: Graph, case: Case, steady: Set[Node]) -> Case:
    nodes = cone(case.inputs)
    users = Counter([*set(case.inputs), *(arg for node in nodes for arg in node.args)])
    new: dict[Node, Node] = {}

    def is_own(node: Node) -> bool:
        return bool(node.args) and users[node] == 1 and node not in steady

    def cost(node: Node) -> int:
        return 1 + sum(map(cost, node.args)) if is_own(node) else 0

    def terms(node: Node) -> Iterator[Node]:
        for arg in node.args:
            yield from terms(arg) if arg.op is Op.AND and is_own(arg) else [arg]

    def gated(setting: Node, value: Node, otherwise: Node) -> Node:
        is_on = graph.ne(setting, graph.zero)
        is_off = case.profile.chance(is_on, TRUE) < 0.5
        return graph.mux(is_on, value, graph.zero) if is_off else otherwise

    def shortened(node: Node, plain: Node) -> Node:
        if node.op is Op.AND:
            settings = [term for term in terms(node) if term in steady]
            others = [term for term in terms(node) if term not in steady]
            if settings and sum(map(cost, others)) + len(others) > _WORTH_A_TEST:
                setting = reduce(graph.and_, settings)
                rest = reduce(graph.and_, [new[term] for term in others])
                whole = graph.and_(setting, rest)
                return gated(setting, rest if setting.mask == rest.mask == 1 else whole, whole)
        elif (choice := _or_zero(node)) and choice[2] in steady and not choice[2].is_const:
            return gated(choice[2], plain, plain) if cost(choice[0]) >= _WORTH_A_TEST else plain
        elif plain.op is Op.JOIN:
            return _merged(graph, list(zip(plain.args, plain.param, strict=True)), steady)
        elif plain.op is Op.OR:
            return _merged(graph, [(arg, 0) for arg in plain.args], steady)
        return plain

    for node in nodes:
        if node in steady:
            new[node] = node
        else:
            new[node] = shortened(node, graph.remake(node, [new[arg] for arg in node.args]))
    unusual = [new[node] for node in case.unusual]
    return case._replace(unusual=unusual, writes=rewritten(case.writes, new))


def _or_zero(node: Node) -> tuple[Node, int, Node] | None:
    """The test, its values and the arm, if this is a choice of two between that arm and 0."""
    if node.op is Op.SELECT and node.args[0].mask == 1:
        test, low, high = node.args
        if not low.mask or not high.mask:
            return (test, FALSE, low) if low.mask else (test, TRUE, high)
    return None


def _merged(graph: Graph, parts: list[tuple[Node, int]], steady: Set[Node]) -> Node:
    def onto(word: Node, part: Node, shift: int) -> Node:
        if part not in steady and (choice := _or_zero(part)):
            test, values, arm = choice
            return graph.select(test, [(values, onto(word, arm, shift)), (~values, word)])
        return graph.or_(word, graph.join([(part, shift)]))

    def rank(part: tuple[Node, int]) -> tuple[bool, bool]:
        return part[0] not in steady, _or_zero(part[0]) is not None

    word = graph.zero
    for part, shift in sorted(parts, key=rank):
        word = onto(word, part, shift)
    return word
