"""Finds the registers and memories that seldom change, and the logic that depends on no others.

Such a register is *steady*, as a setting is. If it only follows steady logic, those writes of it
are *settled*: they become one, which is made only if it changes anything.
"""

from collections.abc import Iterable, Sequence, Set
from itertools import takewhile

from .graph import TRUE, Graph, Node, Op, Register, ones
from .profile import Profile
from .writes import Condition, Target, Write, by_target, next_value, simplify_guard

_WORTH_SETTLING = 0.1  # The share of clocks in which a register has to be written.


class Steady(dict[Node, bool]):
    """Whether a node is. It is worked out when it is asked for."""

    def __init__(self, busy: Set[Target]) -> None:
        self.busy = busy

    def __missing__(self, node: Node) -> bool:
        is_busy = node.op in (Op.READ, Op.LOAD) and node.param in self.busy
        self[node] = not is_busy and all(self[arg] for arg in node.args)
        return self[node]


def settle(
    graph: Graph, writes: Sequence[Write], profile: Profile, steady: Steady
) -> tuple[list[Write], list[Write]]:
    """The settled writes, which go first, and the others."""
    settled, others = [], []
    for target, own in by_target(writes).items():
        if isinstance(target, Register) and steady[graph.read(target)]:
            leading = list(takewhile(lambda write: all(steady[n] for n in write.inputs), own))
            if any(profile.share(write.guard) > _WORTH_SETTLING for write in leading):
                settled += _as_one(graph, target, leading)
                own = own[len(leading) :]
        others += own
    return settled, others


def sources_of(nodes: Iterable[Node]) -> dict[Node, frozenset[Target]]:
    """The registers and memories on which each node of a cone depends."""
    sources: dict[Node, frozenset[Target]] = {}
    for node in nodes:
        own = [node.param] if node.op in (Op.READ, Op.LOAD) else []
        sources[node] = frozenset(own).union(*(sources[arg] for arg in node.args))
    return sources


def _as_one(graph: Graph, register: Register, writes: Sequence[Write]) -> list[Write]:
    """A write with the effect of all these, or none if they have no effect."""
    old, new = graph.read(register), next_value(graph, register, writes)
    guard = simplify_guard([Condition(graph.ne(new, old), TRUE)])
    return [] if guard is None else [Write(register, ones(register.width), new, guard)]
