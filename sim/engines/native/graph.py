"""Logic as a graph of operations on unsigned words of up to 64 bits.

Equal operations are one node, and each is simplified as it is made. A value has no width of its
own, only a mask of the bits that can be 1, so that zero extension costs nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import reduce
from operator import attrgetter
from typing import Any

WORD = 64
MAX_TEST_WIDTH = 8
"""A selection lists every value of its test."""

FALSE, TRUE = 0b01, 0b10
"""A set of a test's values is a mask with bit n set for the value n."""


class Op(IntEnum):
    """The comments give a node's `args`, then its `param`."""

    CONST = auto()  # ; value
    READ = auto()  # ; Register
    LOAD = auto()  # index; Array
    BITS = auto()  # value; (lowest bit, width)
    JOIN = auto()  # parts that do not overlap; how far each is shifted left
    AND = auto()
    OR = auto()
    XOR = auto()
    ADD = auto()  # a, b; the width at which the result wraps
    SUB = auto()
    MUL = auto()
    SHL = auto()
    SHR = auto()
    DIV = auto()  # 0 for a divisor of 0, as is MOD
    MOD = auto()
    EQ = auto()
    LT = auto()
    PARITY = auto()
    ALL = auto()  # pairs of values; for each pair, whether it has to be equal or to differ
    SELECT = auto()  # test, arms; for each arm, the set of the test's values that choose it


@dataclass(frozen=True, eq=False)
class Register:
    """A word that can be assigned. `name` is its C expression."""

    name: str
    width: int


@dataclass(frozen=True, eq=False)
class Array:
    """The words of a memory. `name` is its C expression."""

    name: str
    width: int


@dataclass(frozen=True, eq=False)
class Table(Array):
    """A constant array. Each word is the value that `row` has when `key` is its index."""

    key: Register
    row: Node


class Node:
    """`index` counts up as nodes are made, so arguments have lower ones than their users.

    Attributes:
        param: Its type follows from `op`.
        all_values: The set of every value that it could have as a test, if it is narrow enough.
    """

    __slots__ = "op", "args", "param", "mask", "index", "width", "is_const", "all_values"

    def __init__(self, op: Op, args: tuple[Node, ...], param: Any, mask: int, index: int) -> None:
        self.op, self.args, self.param, self.mask, self.index = op, args, param, mask, index
        self.width, self.is_const = mask.bit_length(), op is Op.CONST
        if self.width <= MAX_TEST_WIDTH:
            self.all_values = ones(1 << self.width)


def ones(width: int) -> int:
    return (1 << width) - 1


def members(values: int) -> list[int]:
    return [value for value in range(values.bit_length()) if values >> value & 1]


def cone(roots: Iterable[Node]) -> list[Node]:
    """These nodes and all that they depend on, arguments first."""
    seen = set(roots)
    pending = list(seen)
    while pending:
        for arg in pending.pop().args:
            if arg not in seen:
                seen.add(arg)
                pending.append(arg)
    return sorted(seen, key=attrgetter("index"))


ARITHMETIC: dict[Op, Callable[[int, int], int]] = {
    Op.ADD: lambda a, b: a + b,
    Op.SUB: lambda a, b: a - b,
    Op.MUL: lambda a, b: a * b,
    Op.SHL: lambda a, b: a << min(b, WORD),
    Op.SHR: lambda a, b: a >> b,
    Op.DIV: lambda a, b: b and a // b,
    Op.MOD: lambda a, b: b and a % b,
}


class Graph:
    def __init__(self) -> None:
        self._nodes: dict[tuple[Op, tuple[Node, ...], Hashable], Node] = {}
        self.zero, self.one = self.const(0), self.const(1)

    def _node(self, op: Op, args: tuple[Node, ...], param: Hashable, mask: int) -> Node:
        if not mask and op is not Op.CONST:
            return self.zero
        key = op, args, param
        if (node := self._nodes.get(key)) is None:
            node = self._nodes[key] = Node(op, args, param, mask, len(self._nodes))
        return node

    def const(self, value: int) -> Node:
        return self._node(Op.CONST, (), value, value)

    def read(self, register: Register) -> Node:
        return self._node(Op.READ, (), register, ones(register.width))

    def load(self, array: Array, index: Node) -> Node:
        return self._node(Op.LOAD, (index,), array, ones(array.width))

    def bits(self, value: Node, low: int, width: int) -> Node:
        mask = value.mask >> low & ones(width)
        width = mask.bit_length()
        if value.is_const or not mask:
            return self.const(mask)
        if mask == value.mask and not low:
            return value
        if value.op is Op.BITS:
            return self.bits(value.args[0], value.param[0] + low, width)
        if value.op is Op.JOIN:
            pieces = []
            for part, shift in zip(value.args, value.param, strict=True):
                start, skipped = max(shift - low, 0), max(low - shift, 0)
                if start < width:
                    pieces.append((self.bits(part, skipped, width - start), start))
            return self.join(pieces)
        return self._node(Op.BITS, (value,), (low, width), mask)

    def join(self, pieces: Iterable[tuple[Node, int]]) -> Node:
        """The values, each shifted left, ORed together. They must not overlap."""
        flat = []
        for value, shift in pieces:
            if value.op is Op.JOIN:
                flat += [(a, shift + at) for a, at in zip(value.args, value.param, strict=True)]
            else:
                flat.append((value, shift))
        constant = sum(value.mask << shift for value, shift in flat if value.is_const)
        parts: list[tuple[Node, int]] = []
        for value, shift in sorted(flat, key=lambda piece: piece[1]):
            if value.is_const:
                continue
            if parts and value.op is Op.BITS and parts[-1][0].op is Op.BITS:
                last, start = parts[-1]
                low, width = last.param
                if last.args == value.args and value.param[0] - low == shift - start == width:
                    parts[-1] = self.bits(last.args[0], low, width + value.param[1]), start
                    continue
            parts.append((value, shift))
        if constant or not parts:
            parts.append((self.const(constant), 0))
        if len(parts) == 1 and not parts[0][1]:
            return parts[0][0]
        mask = sum(value.mask << shift for value, shift in parts)
        args, shifts = zip(*parts, strict=True)
        return self._node(Op.JOIN, args, shifts, mask)

    def and_(self, a: Node, b: Node) -> Node:
        a, b = _ordered(a, b)
        if a.is_const:
            return self.const(a.mask & b.mask)
        if a is b or (b.is_const and not a.mask & ~b.mask):
            return a
        return self._node(Op.AND, (a, b), None, a.mask & b.mask)

    def or_(self, a: Node, b: Node) -> Node:
        a, b = _ordered(a, b)
        if a.is_const or (b.is_const and not a.mask & ~b.mask):
            return self.const(a.mask | b.mask)
        if a is b or b is self.zero:
            return a
        return self._node(Op.OR, (a, b), None, a.mask | b.mask)

    def xor(self, a: Node, b: Node) -> Node:
        a, b = _ordered(a, b)
        if a.is_const or a is b:
            return self.const(a.mask ^ b.mask)
        if b is self.zero:
            return a
        if b.is_const and a.op is Op.XOR and a.args[1].is_const:
            return self.xor(a.args[0], self.const(a.args[1].mask ^ b.mask))
        return self._node(Op.XOR, (a, b), None, a.mask | b.mask)

    def not_(self, value: Node, width: int = 1) -> Node:
        return self.xor(value, self.const(ones(width)))

    def arithmetic(self, op: Op, a: Node, b: Node, width: int = WORD) -> Node:
        if a.is_const and b.is_const:
            return self.const(ARITHMETIC[op](a.mask, b.mask) & ones(width))
        if op in (Op.ADD, Op.MUL):
            a, b = _ordered(a, b)
        if b is self.zero and op in (Op.ADD, Op.SUB):
            return self.bits(a, 0, width)
        if b.is_const and op is Op.SHR:
            return self.bits(a, min(b.mask, WORD), width)
        if b.is_const and op is Op.SHL:
            return self.join([(self.bits(a, 0, max(width - b.mask, 0)), min(b.mask, WORD))])
        if op in (Op.SHR, Op.DIV, Op.MOD):
            width = min(width, a.width)
        elif op is not Op.SUB:
            width = min(width, ARITHMETIC[op](a.mask, b.mask).bit_length())
        return self._node(op, (a, b), width, ones(width))

    def eq(self, a: Node, b: Node) -> Node:
        a, b = _ordered(a, b)
        if a is b or a.is_const or (b.is_const and b.mask & ~a.mask):
            return self.const(int(a is b))
        if b.is_const and a.mask == 1:
            return a if b.mask else self.not_(a)
        if b is self.zero and a.op is Op.JOIN:  # Where the parts lie makes no difference.
            return self.eq(reduce(self.or_, a.args), b)
        return self._node(Op.EQ, (a, b), None, 1)

    def ne(self, a: Node, b: Node) -> Node:
        return self.not_(self.eq(a, b))

    def is_in(self, test: Node, values: int) -> Node:
        return self.select(test, [(values, self.one), (~values, self.zero)])

    def all_(self, comparisons: Iterable[tuple[Node, Node, bool]]) -> Node:
        """Whether each pair is equal, or is not, as it says. They are tried in turn."""
        pairs = []
        for a, b, is_equal in comparisons:
            if not (result := self.eq(a, b)).is_const:
                pairs.append((a, b, is_equal))
            elif result.mask != is_equal:
                return self.zero
        args = tuple(arg for a, b, _ in pairs for arg in (a, b))
        return self._node(Op.ALL, args, tuple(p[2] for p in pairs), 1) if pairs else self.one

    def lt(self, a: Node, b: Node) -> Node:
        if a is b or b is self.zero or (a.is_const and a.mask >= b.mask):
            return self.zero
        if b.is_const and a.mask < b.mask:
            return self.one
        return self._node(Op.LT, (a, b), None, 1)

    def parity(self, value: Node) -> Node:
        if value.is_const:
            return self.const(value.mask.bit_count() & 1)
        return value if value.mask == 1 else self._node(Op.PARITY, (value,), None, 1)

    def mux(self, test: Node, then: Node, otherwise: Node) -> Node:
        return self.select(test, [(FALSE, otherwise), (TRUE, then)])

    def select(self, test: Node, cases: Iterable[tuple[int, Node]]) -> Node:
        """The arm whose set holds the test's value. The sets must cover each value once."""
        if test.is_const:
            return next(arm for values, arm in cases if values >> test.mask & 1)
        if (plain := negated(test)) is not None:
            return self.select(plain, [(swap(values), arm) for values, arm in cases])
        arms: dict[Node, int] = {}
        for values, arm in cases:
            inner = [(values, arm)]
            if arm.op is Op.SELECT and arm.args[0] is test:
                inner = [(values & v, a) for v, a in zip(arm.param, arm.args[1:], strict=True)]
            for chosen, value in inner:
                if chosen & test.all_values:
                    arms[value] = arms.get(value, 0) | chosen & test.all_values
        order = sorted(arms, key=lambda arm: arms[arm])
        if len(order) == 1:
            return order[0]
        if test.mask == 1 and set(order) == {self.zero, self.one}:
            return test if order[1] is self.one else self.not_(test)
        mask = 0
        for arm in order:
            mask |= arm.mask
        return self._node(Op.SELECT, (test, *order), tuple(arms[arm] for arm in order), mask)

    def remake(self, node: Node, args: Sequence[Node]) -> Node:
        """The node's operation on other arguments."""
        match node.op:
            case Op.CONST | Op.READ:
                return node
            case Op.LOAD:
                return self.load(node.param, args[0])
            case Op.BITS:
                return self.bits(args[0], *node.param)
            case Op.JOIN:
                return self.join(zip(args, node.param, strict=True))
            case Op.SELECT:
                return self.select(args[0], zip(node.param, args[1:], strict=True))
            case Op.ALL:
                return self.all_(zip(args[::2], args[1::2], node.param, strict=True))
            case Op.PARITY:
                return self.parity(args[0])
            case Op.AND | Op.OR | Op.XOR | Op.EQ | Op.LT:
                makers = {Op.AND: self.and_, Op.OR: self.or_, Op.XOR: self.xor, Op.EQ: self.eq}
                return makers.get(node.op, self.lt)(args[0], args[1])
            case _:
                return self.arithmetic(node.op, args[0], args[1], node.param)

    def substitute(self, nodes: Iterable[Node], changes: Mapping[Node, Node]) -> dict[Node, Node]:
        """What each node of a cone becomes when some of them are replaced."""
        new: dict[Node, Node] = {}
        for node in nodes:
            if node in changes:
                new[node] = changes[node]
            else:
                args = tuple([new[arg] for arg in node.args])
                new[node] = node if args == node.args else self.remake(node, args)
        return new


def negated(test: Node) -> Node | None:
    """The bit of which this one is the inverse, if it was made so."""
    if test.op is Op.XOR and test.mask == 1 and test.args[1].is_const:
        return test.args[0]
    return None


def swap(values: int) -> int:
    """The set of a bit's values, as seen from its inverse."""
    return (values & FALSE) << 1 | (values & TRUE) >> 1


def _ordered(a: Node, b: Node) -> tuple[Node, Node]:
    """The order of a commutative operation's arguments: any constant comes last."""
    return (a, b) if (a.is_const, a.index) <= (b.is_const, b.index) else (b, a)
