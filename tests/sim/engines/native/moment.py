"""Runs writes in Python. It is slow, and says exactly what the generated C must do."""

from colorclock.sim.engines.native.graph import ARITHMETIC, Op, Register, Table, ones
from colorclock.sim.engines.native.writes import CHANGED


class Moment(dict):
    """The value of each node in one state, worked out when it is asked for.

    A state leaves out the registers and the words of memory that are 0.
    """

    def __init__(self, state):
        self.state = state

    def __missing__(self, node):
        value = self[node] = self._evaluate(node)
        return value

    def _evaluate(self, node):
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
            case Op.ALL:
                pairs = zip(args[::2], args[1::2], node.param, strict=True)
                return int(all((self[x] == self[y]) == equal for x, y, equal in pairs))
            case Op.LOAD if isinstance(node.param, Table):
                return Moment({node.param.key: a})[node.param.row]
            case Op.LOAD:
                return self.state.get((node.param, a), 0)
            case Op.PARITY:
                return a.bit_count() & 1
            case _:
                return ARITHMETIC[op](a, self[args[1]]) & ones(node.param)

    def after(self, writes):
        """The moment that follows a clock edge."""
        state = dict(self.state)
        for target, mask, value, guard, address, notes in writes:
            for test, values in guard:
                if not values >> self[test] & 1:
                    break
            else:
                place = target if isinstance(target, Register) else (target, self[address or value])
                old = state.get(place, 0)
                state[place] = old & ~mask | self[value]
                if notes and state[place] != old:
                    state[CHANGED] = state.get(CHANGED, 0) | notes
        return Moment(state)
