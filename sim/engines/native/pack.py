"""Packs the narrow registers of a small state machine into one word, which a table steps.

The table's key is that word, and above it the few bits that come from outside. A counter with its
decodes and latches then takes one load, and no branch.
"""

import functools
from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import accumulate
from typing import NamedTuple

from .costs import BRANCH, Costs, Part, common_start
from .graph import MAX_TEST_WIDTH, Node, Op, Register, Table, cone, ones
from .steady import sources_of
from .writes import Guard, Target, Write, by_target, next_value, substitute

_MOST_KEY_BITS = 18
_MOST_TABLE_ROWS = 1 << 22  # in all
_MOST_REGISTERS = 24  # of a part
_LOOK_UP = 4  # instructions
_LEAST_GAIN = 1.5  # instructions in each clock
_LIVELY = 0.25  # The share of its clocks in which some register of a word has to change.
_WIDELY_USED = 3  # A steady register with so many users outside its part is better left steady.


class Field(NamedTuple):
    """Where a register lies: in a word that has the place of register `first`."""

    first: Register
    shift: int


class Packed(NamedTuple):
    """Attributes:
    reads: What stands for each packed register.
    parts: That of each word.
    """

    writes: list[Write]
    fields: dict[Register, Field]
    reads: dict[Node, Node]
    parts: dict[Target, Part]


class _Member(NamedTuple):
    """A register and its next value, whose inputs are its part's registers or logic outside."""

    register: Register
    value: Node
    inputs: Set[Node]
    logic: Set[Node]


def pack(costs: Costs, writes: Sequence[Write], parts: Mapping[Target, Part]) -> Packed:
    if not costs.profile.chosen:
        return Packed(list(writes), {}, {}, {})
    return _Packer(costs, writes, parts).packed()


class _Packer:
    def __init__(self, costs: Costs, writes: Sequence[Write], parts: Mapping[Target, Part]) -> None:
        self._costs, self._graph, self._samples = costs, costs.graph, costs.profile.samples
        self._writes, self._part_of = by_target(writes), parts
        self._forcing = functools.cache(costs.forcing)
        self._sources = sources_of(cone(costs.nodes))
        self._changes: dict[Register, int] = {}
        self._parts: dict[Part, list[Register]] = {}
        for target in self._writes:
            if isinstance(target, Register) and target.width <= MAX_TEST_WIDTH and target in parts:
                self._changes[target] = self._samples.changes(self._writes[target])
                for depth in range(1, len(parts[target]) - 1):
                    self._parts.setdefault(parts[target][:depth], []).append(target)

    def packed(self) -> Packed:
        result, rows = Packed([], {}, {}, {}), 0
        for members, guard in self._clusters():
            rows += 1 << self._key_bits(members)
            if rows <= _MOST_TABLE_ROWS:
                self._add(result, members, guard)
        result.writes.extend(
            w for t, own in self._writes.items() if t not in result.fields for w in own
        )
        return result._replace(writes=substitute(self._graph, result.writes, result.reads))

    def _clusters(self) -> Iterator[tuple[list[_Member], Guard]]:
        """The best first, of those that have no register in common."""
        found = {part: self._best(part, set()) for part in self._parts}
        taken: set[Register] = set()
        while found:
            part = max(found, key=lambda part: found[part][0])
            gain, members, guard = found.pop(part)
            if gain < _LEAST_GAIN or not members:
                return
            if taken.isdisjoint(member.register for member in members):
                yield members, guard
                taken.update(member.register for member in members)
            found[part] = self._best(part, taken)

    def _best(self, part: Part, taken: Set[Register]) -> tuple[float, list[_Member], Guard]:
        """Registers are left out one by one, while the table is too big or that gains."""
        registers = [each for each in self._parts[part] if not self._stays_steady(each, part)]
        free = [each for each in registers if each not in taken]
        if not free or len(registers) > _MOST_REGISTERS:
            return 0, [], ()
        guard = common_start([write.guard for each in free for write in self._writes[each]])
        own = {self._graph.read(each) for each in self._parts[part]}
        members = [self._member(each, own, len(guard)) for each in free]

        def score(members: Sequence[_Member]) -> float:
            excess = max(self._key_bits(members) - _MOST_KEY_BITS, 0)
            return self._gain(members, guard, part) - excess * BRANCH

        while members:
            fewer = max(([m for m in members if m is not out] for out in members), key=score)
            if score(fewer) <= score(members) and self._key_bits(members) <= _MOST_KEY_BITS:
                break
            members = fewer
        return score(members), members, guard

    def _stays_steady(self, register: Register, part: Part) -> bool:
        steady, users = self._costs.steady, self._costs.users
        if register in steady.busy:
            return False
        behind = (n for n in self._costs.nodes if steady[n] and register in self._sources[n])
        outside = {
            user for node in behind for user in users[node] if user.owner[: len(part)] != part
        }
        return len(outside) >= _WIDELY_USED

    def _member(self, register: Register, own: Set[Node], depth: int) -> _Member:
        writes = [write._replace(guard=write.guard[depth:]) for write in self._writes[register]]
        value = next_value(self._graph, register, writes)
        inner = set(own)
        for node in cone([value]):
            if node.op is not Op.LOAD and not inner.isdisjoint(node.args):
                inner.add(node)
        logic, inputs, pending = set[Node](), {self._graph.read(register)}, [value]
        while pending:
            if (node := pending.pop()) in inner and node.args:
                pending += [] if node in logic else node.args
                logic.add(node)
            elif not node.is_const:
                inputs.add(node)
        return _Member(register, value, inputs, logic)

    def _outside(self, members: Sequence[_Member]) -> list[Node]:
        """The inputs other than the registers themselves, with the steady ones last."""
        inputs = {node for member in members for node in member.inputs}
        inputs -= {self._graph.read(member.register) for member in members}
        return sorted(inputs, key=lambda node: (self._costs.steady[node], node.index))

    def _key_bits(self, members: Sequence[_Member]) -> int:
        return sum(node.width for node in {node for member in members for node in member.inputs})

    def _gain(self, members: Sequence[_Member], guard: Guard, part: Part) -> float:
        """In instructions for each clock."""
        costs, moments = self._costs, self._samples.holding(guard)
        registers = {member.register for member in members}
        logic = {node for member in members for node in member.logic}
        saved = sum(
            item.cost * item.moments.bit_count()
            for item in costs.items_of(part)
            if item.targets <= registers
            and (not isinstance(item.action, Node) or item.action in logic)
        )
        spent: float = _LOOK_UP * moments.bit_count()
        for node in self._outside(members):
            spent += (
                0 if costs.steady[node] else 2 * moments.bit_count() + self._forcing(node, moments)
            )
        for register in registers:
            used = 0
            for user in costs.users.get(self._graph.read(register), ()):
                used |= 0 if user.targets <= registers else user.moments
            spent += 1.5 * used.bit_count()
        lively = max((self._changes[each] for each in registers), default=0)
        if lively < _LIVELY * moments.bit_count():
            return 0  # A fast path does better.
        return (saved - spent) / self._samples.count

    def _add(self, result: Packed, members: Sequence[_Member], guard: Guard) -> None:
        """What changes most goes lowest, so that the rows in use lie close together."""
        graph, samples = self._graph, self._samples
        members = sorted(members, key=lambda member: -self._changes[member.register])
        reads = [graph.read(member.register) for member in members]
        inputs = [*reads, *self._outside(members)]
        *shifts, key_bits = accumulate((node.width for node in inputs), initial=0)
        word = Register(members[0].register.name, sum(node.width for node in reads))
        key = Register("key", key_bits)

        fields = {
            n: graph.bits(graph.read(key), at, n.width)
            for n, at in zip(inputs, shifts, strict=True)
        }
        values = graph.substitute(cone(member.value for member in members), fields)
        row = graph.join((values[m.value], at) for m, at in zip(members, shifts, strict=False))
        table = Table(f"rows{len(result.writes)}", word.width, key, row)
        samples.registers[word] = samples[graph.join(zip(reads, shifts, strict=False))]
        for member, read, at in zip(members, reads, shifts, strict=False):
            result.fields[member.register] = Field(members[0].register, at)
            result.reads[read] = graph.bits(graph.read(word), at, read.width)
        modules = [self._part_of[member.register][:-1] for member in members]
        result.parts[word] = (*common_start(modules), word.name)
        index = graph.join(zip(inputs, shifts, strict=True))
        result.writes.append(Write(word, ones(word.width), graph.load(table, index), guard))
