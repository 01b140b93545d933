"""The values of nodes at many moments at once."""

from collections.abc import Callable, Mapping, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from .graph import WORD, Array, Node, Op, Register, Table, members, ones
from .writes import Guard, Write

Column = NDArray[np.uint64]

Moments = int
"""A set of the samples: a mask with a bit for each."""

_PLAIN: dict[Op, Callable[[Column, Column], NDArray]] = {
    Op.AND: np.bitwise_and,
    Op.OR: np.bitwise_or,
    Op.XOR: np.bitwise_xor,
    Op.EQ: np.equal,
    Op.LT: np.less,
    Op.ADD: np.add,
    Op.SUB: np.subtract,
    Op.MUL: np.multiply,
    Op.SHL: lambda a, b: np.where(b < WORD, a << b % WORD, 0),
    Op.SHR: lambda a, b: np.where(b < WORD, a >> b % WORD, 0),
    Op.DIV: lambda a, b: np.where(b != 0, a // np.maximum(b, 1), 0),
    Op.MOD: lambda a, b: a % np.maximum(b, 1),
}


class Samples:
    """Args:
        registers: Their values. Any other register is 0.
        memory: Gives a memory's words, which are the same at all the moments.

    Attributes:
        every: All the moments.
    """

    def __init__(
        self,
        count: int = 0,
        registers: Mapping[Register, Column] = {},
        memory: Callable[[Array], Column] = lambda array: np.zeros(1, np.uint64),
    ) -> None:
        self.count, self.every = count, ones(count)
        self.registers = dict(registers)
        self._memory = memory
        self._values: dict[Node, NDArray] = {}
        self._sets: dict[tuple[Node, int], Moments] = {}

    def __getitem__(self, node: Node) -> Column:
        if node not in self._values:
            values = self._evaluate(node).astype(np.uint64) & np.uint64(node.mask)
            self._values[node] = values.astype(np.min_scalar_type(node.mask))
        return self._values[node].astype(np.uint64)

    def when(self, test: Node, values: int) -> Moments:
        """Those at which a test has one of a set of values."""
        if (test, values) not in self._sets:
            table = np.zeros(1 << test.width, bool)
            table[members(values & test.all_values)] = True
            self._sets[test, values] = moments_of(table[self[test]])
        return self._sets[test, values]

    def holding(self, guard: Guard) -> Moments:
        return reduce(int.__and__, (self.when(*condition) for condition in guard), self.every)

    def flags(self, moments: Moments) -> NDArray[np.bool_]:
        packed = np.frombuffer(moments.to_bytes((self.count + 7) // 8, "little"), np.uint8)
        return np.unpackbits(packed, count=self.count, bitorder="little").view(bool)

    def happening(self, write: Write) -> Moments:
        """Those at which a write to a memory is made, or one to a register changes it."""
        moments = self.holding(write.guard)
        if moments and isinstance(write.target, Register):
            old = self._register(write.target) & np.uint64(write.mask)
            moments &= moments_of(old != self[write.value])
        return moments

    def changes(self, writes: Sequence[Write]) -> int:
        """At how many moments any of the writes happens."""
        return reduce(int.__or__, map(self.happening, writes)).bit_count()

    def _register(self, register: Register) -> Column:
        return self.registers.get(register, np.zeros(self.count, np.uint64))

    def _evaluate(self, node: Node) -> NDArray:
        if node.op is Op.READ:
            return self._register(node.param)
        if node.is_const:
            return np.full(self.count, node.mask, np.uint64)
        a = self[node.args[0]]
        match node.op:
            case Op.LOAD if isinstance(table := node.param, Table):
                return Samples(self.count, {table.key: a})[table.row]
            case Op.LOAD:
                return self._memory(node.param).take(a.astype(np.intp), mode="clip")
            case Op.BITS:
                return a >> np.uint64(node.param[0])
            case Op.JOIN:
                parts = zip(node.args, node.param, strict=True)
                return reduce(np.bitwise_or, (self[arg] << np.uint64(at) for arg, at in parts))
            case Op.PARITY:
                return reduce(lambda x, n: x ^ x >> np.uint64(n), (32, 16, 8, 4, 2, 1), a)
            case Op.ALL:
                pairs = zip(node.args[::2], node.args[1::2], node.param, strict=True)
                return np.asarray(
                    np.all([(self[a] == self[b]) == equal for a, b, equal in pairs], axis=0)
                )
            case Op.SELECT:
                return self._select(node, a)
        return _PLAIN[node.op](a, self[node.args[1]])

    def _select(self, node: Node, test: Column) -> Column:
        constants = np.zeros(1 << node.args[0].width, np.uint64)
        arms = list(zip(node.param, node.args[1:], strict=True))
        for values, arm in arms:
            constants[members(values)] = arm.mask
        result: Column = constants[test]
        for values, arm in arms:
            if not arm.is_const and (moments := self.when(node.args[0], values)):
                result = np.where(self.flags(moments), self[arm], result)
        return result


def moments_of(flags: NDArray[np.bool_]) -> Moments:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
