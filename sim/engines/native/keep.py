"""Skips the logic of the cases while its sources, which are all steady, have not changed.

The values of that logic are kept in variables, and worked out again after a clock that changes a
source. So is the next value of a settled register, which is written only when it is due to change.
"""

from collections.abc import Mapping, Sequence, Set
from functools import reduce
from typing import NamedTuple

from .changes import Changes, any_of, share_bits
from .graph import Graph, Node, Register, ones
from .place import usage
from .shortcuts import add_shortcuts
from .split import Case
from .steady import settle, sources_of, steady_nodes
from .writes import Target, Write, logic_of, substitute

_LEAST_USE = 0.15  # The share of clocks that must need a value, for it to be worth keeping.
_DUE_BITS = 16


class Kept(NamedTuple):
    cases: list[Case]
    """As they read the kept values, and note their changes."""
    refresh: list[Write]
    """To go before each clock. Before the first, every bit of `CHANGED` must be set."""
    changes: Changes


def keep(
    graph: Graph, usual: Sequence[Case], lively: Set[Target], others: Sequence[Case] = ()
) -> Kept:
    """The `others` seldom run, so what only they write is steady. They come last in the result."""
    targets = [write.target for case in (*others, *usual) for write in case.writes]
    cases, settled, busy = settle(graph, usual, lively)
    cases = [add_shortcuts(graph, case, steady_nodes([case], busy)) for case in (*cases, *others)]
    steady = steady_nodes(cases, busy)
    cases = [_with_one_steady_test(graph, case, steady) for case in cases]

    nodes = _worth_keeping(cases[: len(usual)], steady)
    nodes += [case.unusual[0] for case in cases]
    nodes += [write.value for writes in settled for write in writes]
    kept: dict[Node, Node] = {}
    refresh = []
    for node in nodes:
        if node.args and node not in kept:
            kept[node] = graph.read(Register(f"own.kept{len(kept)}", node.width))
            refresh.append(Write(kept[node].param, ones(node.width), node))
            cases[0].profile.define(kept[node], node)

    for number, writes in enumerate(settled):
        noting, making = _when_due(graph, Register(f"own.due{number}", _DUE_BITS), writes)
        refresh += noting
        cases[number] = cases[number]._replace(writes=[*making, *cases[number].writes])

    watched = frozenset().union(*sources_of(logic_of(refresh)).values())
    changes = Changes(graph, cases, list(dict.fromkeys(targets)), watched)
    noted = [_reading(graph, case, kept) for case in changes.noted()]
    return Kept(noted, changes.if_changed(refresh), changes)


def _with_one_steady_test(graph: Graph, case: Case, steady: Set[Node]) -> Case:
    together = reduce(graph.or_, (node for node in case.unusual if node in steady), graph.zero)
    return case._replace(unusual=[together, *(n for n in case.unusual if n not in steady)])


def _worth_keeping(cases: Sequence[Case], steady: Set[Node]) -> list[Node]:
    """The steady nodes that a write, or logic that is not steady, often uses."""
    writes = [write for case in cases for write in case.writes]
    nodes = logic_of(writes)
    wanted = {node for write in writes for node in write.inputs}
    wanted.update(arg for node in nodes if node not in steady for arg in node.args)
    uses = [(case.chance, usage(case.writes, case.profile)) for case in cases]
    return [
        node
        for node in nodes
        if node in steady and node in wanted
        if sum(chance * use.get(node, 0) for chance, use in uses) > _LEAST_USE
    ]


def _when_due(
    graph: Graph, due: Register, settled: Sequence[Write]
) -> tuple[list[Write], list[Write]]:
    """The writes that set a bit of `due` for each settled write, and those that then make it."""
    bits = share_bits([write.target for write in settled], 0, due.width)
    is_due = any_of(graph, due, ones(due.width))
    noting, making = [], []
    for write in settled:
        bit = bits[write.target]
        noting.append(Write(due, bit, graph.const(bit), write.guard))
        making.append(write._replace(guard=(is_due, any_of(graph, due, bit))))
    if settled:
        making.append(Write(due, ones(due.width), graph.zero, (is_due,)))
    return noting, making


def _reading(graph: Graph, case: Case, kept: Mapping[Node, Node]) -> Case:
    unusual = [kept.get(node, node) for node in case.unusual]
    return case._replace(unusual=unusual, writes=substitute(graph, case.writes, kept))
