"""Moves work into the branches that give its inputs, rather than doing it after them.

A word is put together where its parts are made, with the steady ones first. A choice by a value
that is itself chosen among constants is made in place of that value.
"""

from collections import Counter
from collections.abc import Sequence

from .graph import Graph, Node, Op
from .shortcuts import or_zero
from .steady import Steady
from .writes import Write, logic_of, rewritten


def sink(graph: Graph, writes: Sequence[Write], steady: Steady) -> list[Write]:
    nodes = logic_of(writes)
    users = Counter(arg for node in nodes for arg in node.args)
    new: dict[Node, Node] = {}
    for node in nodes:
        plain = new[node] = graph.remake(node, [new[arg] for arg in node.args])
        if steady[node]:
            new[node] = node
        elif plain.op is Op.JOIN:
            new[node] = _merged(graph, list(zip(plain.args, plain.param, strict=True)), steady)
        elif plain.op is Op.OR:
            new[node] = _merged(graph, [(arg, 0) for arg in plain.args], steady)
        elif plain.op is node.op is Op.SELECT and users[node.args[0]] == 1:
            test, *arms = plain.args
            if not steady[test] and _has_constant_leaves(test) and not any(a.args for a in arms):
                new[node] = _threaded(graph, test, plain)
    return rewritten(writes, new)


def _merged(graph: Graph, parts: list[tuple[Node, int]], steady: Steady) -> Node:
    def onto(word: Node, part: Node, shift: int) -> Node:
        if not steady[part] and (choice := or_zero(part)):
            test, values, arm = choice
            return graph.select(test, [(values, onto(word, arm, shift)), (~values, word)])
        return graph.or_(word, graph.join([(part, shift)]))

    def rank(part: tuple[Node, int]) -> tuple[bool, bool]:
        return not steady[part[0]], or_zero(part[0]) is not None

    word = graph.zero
    for part, shift in sorted(parts, key=rank):
        word = onto(word, part, shift)
    return word


def _has_constant_leaves(node: Node) -> bool:
    arms = node.args[1:]
    return node.op is Op.SELECT and all(a.is_const or _has_constant_leaves(a) for a in arms)


def _threaded(graph: Graph, test: Node, choice: Node) -> Node:
    if test.is_const:
        return graph.remake(choice, [test, *choice.args[1:]])
    return graph.remake(test, [test.args[0], *(_threaded(graph, a, choice) for a in test.args[1:])])
