"""Skips the logic of the cases while its sources, which are all steady, have not changed.

The values of that logic are kept in variables, and worked out again after a clock that changes a
source. So is the next value of a settled register, which is written only when it is due to change.
"""

from collections.abc import Sequence
from typing import NamedTuple

from .changes import Changes, any_of, share_bits
from .graph import Graph, Node, Register, ones
from .place import usage
from .split import Case
from .steady import Steady, sources_of
from .writes import Target, Write, logic_of, substitute

_LEAST_USE = 0.05  # The share of clocks that must need a value, for it to be worth keeping.
_DUE_BITS = 16


class Kept(NamedTuple):
    cases: list[Case]
    """As they read the kept values, and note their changes."""
    refresh: list[Write]
    """To go before each clock. Before the first, every bit of `CHANGED` must be set."""
    changes: Changes


def keep(
    graph: Graph,
    cases: Sequence[Case],
    settled: Sequence[Sequence[Write]],
    steady: Steady,
    targets: Sequence[Target],
) -> Kept:
    """`settled` has those writes of each case. For `targets`, see `Changes`."""
    cases, samples = list(cases), cases[0].profile.samples
    kept: dict[Node, Node] = {}
    refresh = []
    for node in *_worth_keeping(cases, steady), *(w.value for each in settled for w in each):
        if node.args and node not in kept:
            kept[node] = graph.read(Register(f"own.kept{len(kept)}", node.width))
            refresh.append(Write(kept[node].param, ones(node.width), node))
            samples.registers[kept[node].param] = samples[node]

    for number, writes in enumerate(settled):
        noting, making = _when_due(graph, Register(f"own.due{number}", _DUE_BITS), writes)
        refresh += noting
        cases[number] = cases[number]._replace(writes=[*making, *cases[number].writes])

    watched = frozenset().union(*sources_of(logic_of(refresh)).values())
    changes = Changes(graph, cases, targets, watched)
    noted = [case._replace(writes=substitute(graph, case.writes, kept)) for case in changes.noted()]
    return Kept(noted, changes.if_changed(refresh), changes)


def _worth_keeping(cases: Sequence[Case], steady: Steady) -> list[Node]:
    """The steady nodes that a write, or logic that is not steady, often uses."""
    writes = [write for case in cases for write in case.writes]
    nodes = logic_of(writes)
    wanted = {node for write in writes for node in write.inputs}
    wanted.update(arg for node in nodes if not steady[node] for arg in node.args)
    uses = [usage(case.writes, case.profile) for case in cases]
    return [
        node
        for node in nodes
        if steady[node] and node in wanted
        if sum(use.get(node, 0) for use in uses) > _LEAST_USE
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
