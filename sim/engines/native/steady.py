"""Finds the registers and memories that seldom change, and the logic that depends on no others.

A register is *steady* if it is seldom written, as a setting is. So is one that only follows steady
logic. Those writes of it are *settled*: they become one, which is made only if it changes anything.
"""

from collections.abc import Iterable, Sequence, Set
from functools import reduce
from itertools import takewhile
from typing import NamedTuple

from .graph import TRUE, Graph, Node, Op, Register, cone, ones
from .split import Case
from .writes import Condition, Target, Write, logic_of, simplify_guard


class Settled(NamedTuple):
    cases: list[Case]
    """Without their settled writes."""
    writes: list[list[Write]]
    """Those of each case, which go before all its others."""
    busy: set[Target]
    """The targets that are not steady."""


def settle(graph: Graph, cases: Sequence[Case], lively: Set[Target]) -> Settled:
    """No `lively` target is taken to be steady."""
    sources = sources_of(logic_of(write for case in cases for write in case.writes))
    often = [case.often_written() for case in cases]
    busy = set(lively).union(*often)
    rest = [_by_target(case.writes) for case in cases]
    settled: list[list[Write]] = [[] for _ in cases]

    def settles(register: Register) -> bool:
        def is_steady(write: Write) -> bool:
            return all(busy & sources[node] <= {register} for node in write.inputs)

        found = []
        for number, case in enumerate(cases):
            if register in often[number]:
                leading = list(takewhile(is_steady, rest[number][register]))
                one = _as_one(graph, register, leading)
                later = rest[number][register][len(leading) :]
                if any(case.profile.is_often(write.guard) for write in (*one, *later)):
                    return False
                found.append((number, one, later))
        for number, one, later in found:
            settled[number] += one
            rest[number][register] = later
        return True

    targets = dict.fromkeys(target for each in rest for target in each)
    left = [t for t in targets if isinstance(t, Register) and t in busy and t not in lively]
    while found := {register for register in left if settles(register)}:
        busy -= found
        left = [register for register in left if register not in found]
    unsettled = [
        case._replace(writes=[write for writes in each.values() for write in writes])
        for case, each in zip(cases, rest, strict=True)
    ]
    return Settled(unsettled, settled, busy)


def steady_nodes(cases: Sequence[Case], busy: Set[Target]) -> set[Node]:
    sources = sources_of(cone(node for case in cases for node in case.inputs))
    return {node for node, own in sources.items() if busy.isdisjoint(own)}


def sources_of(nodes: Iterable[Node]) -> dict[Node, frozenset[Target]]:
    """The registers and memories on which each node of a cone depends."""
    sources: dict[Node, frozenset[Target]] = {}
    for node in nodes:
        own = [node.param] if node.op in (Op.READ, Op.LOAD) else []
        sources[node] = frozenset(own).union(*(sources[arg] for arg in node.args))
    return sources


def _by_target(writes: Sequence[Write]) -> dict[Target, list[Write]]:
    groups: dict[Target, list[Write]] = {}
    for write in writes:
        groups.setdefault(write.target, []).append(write)
    return groups


def _as_one(graph: Graph, register: Register, writes: Sequence[Write]) -> list[Write]:
    """A write with the effect of all these, or none if they have no effect."""
    old = new = graph.read(register)
    for write in writes:
        others = graph.and_(new, graph.const(ones(register.width) & ~write.mask))
        happens = reduce(graph.and_, (graph.is_in(*each) for each in write.guard), graph.one)
        new = graph.mux(happens, graph.or_(others, write.value), new)
    guard = simplify_guard([Condition(graph.ne(new, old), TRUE)])
    return [] if guard is None else [Write(register, ones(register.width), new, guard)]
