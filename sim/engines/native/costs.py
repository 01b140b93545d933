"""Estimates what the often-run part of some writes costs, in instructions, and who needs it."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import TypeVar

from .graph import Graph, Node, Op, Register, cone
from .profile import Profile
from .samples import Moments
from .steady import Steady
from .writes import Guard, Target, Write

T = TypeVar("T")

Part = tuple[str, ...]
"""A path in the design's hierarchy."""

BRANCH = 2.5
_HOT = 0.03  # of the moments


@dataclass(eq=False)
class Item:
    """An operation, a write, or with neither, a branch on its one input.

    Attributes:
        moments: Those at which it is run, if nothing is worked out before it is needed.
        targets: Of the writes that need it.
        owner: The smallest part that has all of those.
        inputs: Each with the moments at which it would be used.
    """

    action: Node | Write | None
    cost: float
    moments: Moments
    owner: Part
    targets: set[Target]
    inputs: dict[Node, Moments] = field(default_factory=dict)


class Costs:
    """Steady logic costs nothing, as it will be kept.

    Attributes:
        nodes: The item of each node that is often needed.
        branches: By the conditions around each, and its test.
        users: The items that have a node as an input, or that write the register that it reads.
    """

    def __init__(
        self,
        graph: Graph,
        writes: Sequence[Write],
        profile: Profile,
        steady: Steady,
        parts: Mapping[Target, Part] = {},
    ) -> None:
        self.graph, self.profile, self.steady = graph, profile, steady
        self.nodes: dict[Node, Item] = {}
        self.branches: dict[tuple[Guard, Node], Item] = {}
        self.users: dict[Node, list[Item]] = defaultdict(list)
        self._fewest = max(1, _HOT * profile.chosen.bit_count())
        self._items: dict[Part, list[Item]] = defaultdict(list)
        self._pending: list[tuple[int, Node]] = []
        for write in writes:
            self._add_write(write, parts.get(write.target, ()))
        while self._pending:
            self._add_node(heapq.heappop(self._pending)[1])
        for item in dict.fromkeys(item for users in self.users.values() for item in users):
            for depth in range(len(item.owner) + 1):
                self._items[item.owner[:depth]].append(item)

    def items_of(self, part: Part) -> list[Item]:
        """Those that no other part needs."""
        return self._items[part]

    def forcing(self, node: Node, moments: Moments) -> float:
        """What it would add to work a node out at all these moments, needed or not."""
        if node in self.nodes:
            moments &= ~self.nodes[node].moments
        if moments.bit_count() < self._fewest:
            return 0
        busy = (each for each in cone([node]) if not self.steady[each])
        run = ((each, self.nodes[each].moments if each in self.nodes else 0) for each in busy)
        return sum(cost_of(each) * (moments & ~anyway).bit_count() for each, anyway in run)

    def _use(self, item: Item, node: Node, moments: Moments = -1) -> None:
        if not node.is_const:
            if node not in self.users:
                heapq.heappush(self._pending, (-node.index, node))
            if node not in item.inputs:
                self.users[node].append(item)
            item.inputs[node] = item.inputs.get(node, 0) | moments

    def _add_write(self, write: Write, part: Part) -> None:
        old = self.graph.read(write.target) if isinstance(write.target, Register) else None
        if old and all(self.steady[node] for node in (old, *write.inputs)):
            return  # It will be settled.
        moments = self.profile.chosen
        for depth, (test, values) in enumerate(write.guard):
            if (branch := self.branches.get(key := (write.guard[:depth], test))) is None:
                branch = self.branches[key] = Item(None, BRANCH, moments, part, set())
                self._use(branch, test)
            elif branch.owner != part:
                branch.owner = common_start([branch.owner, part])
            branch.targets.add(write.target)
            moments &= self.profile.samples.when(test, values)
            if moments.bit_count() < self._fewest:
                return
        item = Item(write, 1, moments, part, {write.target})
        for operand in write.operands:
            self._use(item, operand)
        if old:
            self._use(item, old, 0)
            item.cost += 2 * self.steady[old]  # It has to note whether it changed anything.

    def _add_node(self, node: Node) -> None:
        moments, users = 0, self.users[node]
        for user in users:
            moments |= user.moments & user.inputs[node]
        is_free = self.steady[node] or not node.args
        if moments.bit_count() < self._fewest and not is_free:
            return
        users = [user for user in users if user.moments & user.inputs[node]]
        owner = common_start([user.owner for user in users])
        targets = set[Target]().union(*(user.targets for user in users))
        self.nodes[node] = item = Item(
            node, 0 if is_free else cost_of(node), moments, owner, targets
        )
        if is_free:
            return
        self._use(item, node.args[0])
        for number, arg in enumerate(node.args[1:]):
            is_arm = node.op is Op.SELECT
            chosen = self.profile.samples.when(node.args[0], node.param[number]) if is_arm else -1
            self._use(item, arg, chosen)


def cost_of(node: Node) -> float:
    match node.op:
        case Op.CONST | Op.READ:
            return 0
        case Op.JOIN:
            return 2 * sum(not arg.is_const for arg in node.args) - 1
        case Op.SELECT:
            return BRANCH + 0.5
        case Op.AND | Op.OR | Op.XOR:
            return 1
    return 1.5


def common_start(paths: Sequence[tuple[T, ...]]) -> tuple[T, ...]:
    steps = takewhile(lambda step: len(set(step)) == 1, zip(*set(paths), strict=False))
    return tuple(step[0] for step in steps)
