"""Estimates what one part of a design would save if some nodes were known to be constant."""

from __future__ import annotations

import copy
import heapq
from collections.abc import Sequence
from typing import NamedTuple

from .costs import Costs, Item, Part, cost_of
from .graph import Node, Op, Register
from .samples import Moments
from .writes import Write


class _Left(NamedTuple):
    """What an item comes down to."""

    cost: float = 0
    inputs: Sequence[Node] = ()


class Savings:
    """Attributes:
    assumed: The nodes that have to be checked, and their constants.
    known: Those, and all that follow from them.
    moments: Those at which the assumptions hold.
    """

    def __init__(self, costs: Costs, part: Part, moments: Moments) -> None:
        self.assumed: dict[Node, Node] = {}
        self.known: dict[Node, Node] = {}
        self.moments = moments
        self._costs, self._part = costs, part
        self._left: dict[Item, _Left] = {}
        self._unneeded: dict[Item, Moments] = {}
        self._steadied: set[Node] = set()

    def owns(self, item: Item) -> bool:
        return item.owner[: len(self._part)] == self._part

    def total(self) -> float:
        """In instructions, over all of `moments`."""
        saved = 0.0
        for item, moments in self._unneeded.items():
            if item not in self._left:
                saved += item.cost * (moments & self.moments).bit_count()
        for item, left in self._left.items():
            saved += (item.cost - left.cost) * (item.moments & self.moments).bit_count()
        return saved

    def assume(self, node: Node, value: Node, moments: Moments) -> None:
        """Add an assumption, which holds at these moments."""
        self.assumed[node] = self.known[node] = value
        self.moments &= moments
        self._release(self._simplify_users(node))

    def copy(self) -> Savings:
        new = copy.copy(self)
        for name in "assumed", "known", "_left", "_unneeded", "_steadied":
            setattr(new, name, getattr(self, name).copy())
        return new

    def _simplify_users(self, node: Node) -> list[Item]:
        """Returns those that became simpler. Shared logic still has to be run for the others."""
        simplified, pending = [], [node]
        while pending:
            for user in self._costs.users[pending.pop()]:
                is_ours = self.owns(user)
                if not is_ours and user.owner != self._part[: len(user.owner)]:
                    continue
                if isinstance(user.action, Node):
                    left = self._simplify(user.action, pending)
                else:
                    left = _Left() if self._vanishes(user) else None
                if left is not None and is_ours:
                    self._left[user] = left
                    simplified.append(user)
        return simplified

    def _vanishes(self, item: Item) -> bool:
        """A branch does if its test is known, and a write if it is known to change nothing."""
        if not isinstance(write := item.action, Write):
            return all(test in self.known for test in item.inputs)
        if not isinstance(write.target, Register):
            return False
        old = self.known.get(self._costs.graph.read(write.target))
        new = self.known.get(write.value, write.value)
        return old is not None and new.is_const and old.mask & write.mask == new.mask

    def _simplify(self, node: Node, pending: list[Node]) -> _Left | None:
        """A node that becomes constant or steady is added to `pending`, for its users' sake."""
        steady = self._costs.steady
        simpler = self._costs.graph.remake(node, [self.known.get(arg, arg) for arg in node.args])
        if simpler.is_const:
            pending += [] if node in self.known else [node]
            self.known[node] = simpler
            self.assumed.pop(node, None)
            return _Left()
        left = (
            _Left(0, [simpler]) if simpler in node.args else _Left(cost_of(simpler), simpler.args)
        )
        if not all(arg.is_const or arg in node.args for arg in left.inputs):
            return None
        is_busy = simpler.op in (Op.READ, Op.LOAD) and simpler.param in steady.busy
        if is_busy or not all(arg in self._steadied or steady[arg] for arg in left.inputs):
            return left
        pending += [] if node in self._steadied else [node]
        self._steadied.add(node)
        return _Left()

    def _release(self, users: list[Item]) -> None:
        """Find when the logic behind these items is no longer needed."""
        pending = [(-node.index, node) for node in {n for user in users for n in user.inputs}]
        heapq.heapify(pending)
        last = None
        while pending:
            _, node = heapq.heappop(pending)
            item = self._costs.nodes.get(node)
            if node is last or not item or not item.cost or node in self.assumed:
                continue
            last, unneeded = node, item.moments & ~self._needed(node)
            if self.owns(item) and unneeded & self.moments & ~self._unneeded.get(item, 0):
                self._unneeded[item] = unneeded
                for arg in item.inputs:
                    heapq.heappush(pending, (-arg.index, arg))

    def _needed(self, node: Node) -> Moments:
        moments = 0
        for user in self._costs.users[node]:
            if user not in self._left or node in self._left[user].inputs:
                moments |= user.moments & user.inputs[node] & ~self._unneeded.get(user, 0)
        return moments
