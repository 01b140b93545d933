"""What a clock edge does: a list of guarded writes.

Every value and test is worked out from the state before the edge. Where two writes overlap, the
later one wins.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from .graph import WORD, Array, Graph, Node, Register, cone, negated, ones, swap

Target = Register | Array

CHANGED = Register("own.changed", WORD)
"""See `changes`."""


class Condition(NamedTuple):
    """That a test has one of a set of values."""

    test: Node
    values: int


Guard = tuple[Condition, ...]
"""Conditions that must all hold, outermost first, as in a nest of `if` statements."""


class Write(NamedTuple):
    """Replaces the bits of `mask` in a register, or in the word at `address` in an array.

    If that changes the register, the bits of `notes` are set in `CHANGED`.
    """

    target: Target
    mask: int
    value: Node
    guard: Guard = ()
    address: Node | None = None
    notes: int = 0

    @property
    def operands(self) -> list[Node]:
        return [self.value] if self.address is None else [self.value, self.address]

    @property
    def inputs(self) -> list[Node]:
        """The operands and the tests."""
        return [*self.operands, *(test for test, _ in self.guard)]


def simplify_guard(conditions: Iterable[Condition]) -> Guard | None:
    """The guard without what is constant or repeated, or None if it can never hold."""
    allowed: dict[Node, int] = {}
    for test, values in conditions:
        if (plain := negated(test)) is not None:
            test, values = plain, swap(values)
        possible = 1 << test.mask if test.is_const else allowed.get(test, test.all_values)
        if not values & possible:
            return None
        if possible & ~values:
            allowed[test] = values & possible
    return tuple(Condition(test, values) for test, values in allowed.items())


def conflict(a: Write, b: Write) -> bool:
    """Whether the order of two writes to one target may matter."""
    bits = a.mask & b.mask
    if a.value.is_const and b.value.is_const:
        bits &= a.value.mask ^ b.value.mask
    if not bits:
        return False
    allowed = dict(a.guard)
    return all(allowed.get(test, values) & values for test, values in b.guard)


def by_target(writes: Iterable[Write]) -> dict[Target, list[Write]]:
    groups: dict[Target, list[Write]] = {}
    for write in writes:
        groups.setdefault(write.target, []).append(write)
    return groups


def next_value(graph: Graph, register: Register, writes: Iterable[Write]) -> Node:
    """What a register's writes leave in it."""
    value = graph.read(register)
    for write in writes:
        others = graph.and_(value, graph.const(ones(register.width) & ~write.mask))
        happens = reduce(graph.and_, (graph.is_in(*each) for each in write.guard), graph.one)
        value = graph.mux(happens, graph.or_(others, write.value), value)
    return value


def logic_of(writes: Iterable[Write]) -> list[Node]:
    """Every node that the writes need, arguments first."""
    return cone(node for write in writes for node in write.inputs)


def substitute(graph: Graph, writes: Sequence[Write], changes: Mapping[Node, Node]) -> list[Write]:
    """The writes with some nodes replaced, and all that follows from that simplified."""
    return rewritten(writes, graph.substitute(logic_of(writes), changes))


def assume(graph: Graph, writes: Sequence[Write], known: Mapping[Node, Node]) -> list[Write]:
    """As `substitute`, less the writes that then give a register the value that it has."""
    needed: list[Write] = []
    written: set[Target] = set()
    for write in substitute(graph, writes, known):
        if isinstance(write.target, Register) and write.target not in written:
            old = known.get(read := graph.read(write.target), read)
            if write.value is graph.and_(old, graph.const(write.mask)):
                continue
        needed.append(write)
        written.add(write.target)
    return needed


def rewritten(writes: Sequence[Write], new: Mapping[Node, Node]) -> list[Write]:
    """The writes with each node's replacement, less those that can then never happen."""
    result = []
    for write in writes:
        guard = simplify_guard(Condition(new[test], values) for test, values in write.guard)
        if guard is not None:
            address = write.address and new[write.address]
            result.append(write._replace(value=new[write.value], guard=guard, address=address))
    return result
