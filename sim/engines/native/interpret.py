"""Runs writes in Python. It is slow, and says exactly what the generated C must do."""

from collections.abc import Mapping, MutableMapping, Sequence

from .graph import ARITHMETIC, Array, Node, Op, Register, ones
from .writes import CHANGED, Write

Place = Register | tuple[Array, int]


class Moment(dict[Node, int]):
    """The value of each node in one state, worked out when it is asked for."""

    def __init__(self, state: Mapping[Place, int]) -> None:
        self.state = state

    def __missing__(self, node: Node) -> int:
        value = self[node] = self._evaluate(node)
        return value

    def _evaluate(self, node: Node) -> int:
        op, args = node.op, node.args
        if not args:
            return node.mask if op is Op.CONST else self.state.get(node.param, 0)
        a = self[args[0]]
        match op:
            case Op.BITS:
                return a >> int(node.param[0]) & node.mask
            case Op.AND:
                return a and a & self[args[1]]
            case Op.SELECT:
                return self[args[next(n for n, vs in enumerate(node.param, 1) if vs >> a & 1)]]
            case Op.XOR:
                return a ^ self[args[1]]
            case Op.EQ:
                return int(a == self[args[1]])
            case Op.OR:
                return a | self[args[1]]
            case Op.JOIN:
                return sum([self[arg] << at for arg, at in zip(args, node.param, strict=True)])
            case Op.LT:
                return int(a < self[args[1]])
            case Op.LOAD:
                return self.state.get((node.param, a), _initial((node.param, a)))
            case Op.PARITY:
                return a.bit_count() & 1
            case _:
                return ARITHMETIC[op](a, self[args[1]]) & ones(node.param)

    def after(self, writes: Sequence[Write]) -> "Moment":
        """The moment that follows a clock edge."""
        state: MutableMapping[Place, int] = dict(self.state)
        for target, mask, value, guard, address, notes in writes:
            for test, values in guard:
                if not values >> self[test] & 1:
                    break
            else:
                place = target if isinstance(target, Register) else (target, self[address or value])
                old = state.get(place, _initial(place))
                state[place] = old & ~mask | self[value]
                if notes and state[place] != old:
                    state[CHANGED] = state.get(CHANGED, 0) | notes
        return Moment(state)


def _initial(place: Place) -> int:
    """A state leaves out the registers that are 0, and the words of memory as yet unwritten."""
    return 0 if isinstance(place, Register) else place[0].initial_word(place[1])
