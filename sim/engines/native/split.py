"""Makes a copy of the step for each phase of a design, with all that the phase rules out gone.

The copies also take the design's seldom signals to be 0. A clock in which one is not runs the
whole step instead.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from .graph import FALSE, TRUE, Graph, Node, Op, cone, negated
from .profile import Profile
from .writes import Target, Write, substitute


class Case(NamedTuple):
    """A copy of the step.

    Attributes:
        test: It is chosen if this is 1, and the test of no earlier case was.
        unusual: It may run only if these are all 0.
        profile, chance: The moments at which it is chosen, and their share of all.
    """

    test: Node
    unusual: Sequence[Node]
    writes: Sequence[Write]
    profile: Profile
    chance: float

    @property
    def inputs(self) -> list[Node]:
        return [*self.unusual, *(node for write in self.writes for node in write.inputs)]

    def often_written(self) -> set[Target]:
        return {write.target for write in self.writes if self.profile.is_often(write.guard)}


def split(
    graph: Graph,
    writes: Sequence[Write],
    profile: Profile,
    phases: Sequence[Node],
    seldom: Sequence[Node],
) -> Iterator[Case]:
    """A case for each phase, and one for when none is high."""
    quiet = {node: value for each in seldom for node, value in _implied(graph, each, 0).items()}
    earlier: dict[Node, Node] = {}
    chance = 1.0
    for phase in (*(graph.not_(graph.eq(each, graph.zero)) for each in phases), graph.one):
        test = _fold(graph, phase, earlier)
        known = earlier | _implied(graph, phase, 1) | _implied(graph, test, 1)
        unusual = [_fold(graph, node, known) for node in seldom]
        folded = _needed(graph, substitute(graph, writes, known | quiet), quiet)
        share = 1 if test is graph.one else profile.chance(test, TRUE)
        yield Case(test, unusual, folded, profile.given(test, TRUE), chance * share)
        earlier |= _implied(graph, phase, 0) | _implied(graph, test, 0)
        profile, chance = profile.given(test, FALSE), chance * (1 - share)


def _needed(graph: Graph, writes: Sequence[Write], known: Mapping[Node, Node]) -> list[Write]:
    """The writes, but for those to registers that are 0 and are only ever cleared."""
    idle = {node.param for node in known if node.op is Op.READ and known[node] is graph.zero}
    idle -= {write.target for write in writes if write.value is not graph.zero}
    return [write for write in writes if write.target not in idle]


def _fold(graph: Graph, node: Node, known: Mapping[Node, Node]) -> Node:
    return graph.substitute(cone([node]), known)[node]


def _implied(graph: Graph, node: Node, value: int) -> dict[Node, Node]:
    """The nodes that are constant when this bit has that value, or when this word is 0."""
    if node.is_const:
        return {}
    known = {node: graph.const(value)}
    if (plain := negated(node)) is not None:
        known |= _implied(graph, plain, 1 - value)
    elif node.op is Op.EQ and value and node.args[1].is_const:
        known[node.args[0]] = node.args[1]
    elif node.op is (Op.AND if value else Op.OR):
        for arg in node.args:
            if arg.mask == 1:
                known |= _implied(graph, arg, value)
    return known
