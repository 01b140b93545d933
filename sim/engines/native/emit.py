"""Writes a tree of statements as C.

Registers are updated in place. One that is read after it may have been written is copied first.
"""

from collections.abc import Sequence
from itertools import count

from .graph import FALSE, TRUE, WORD, Array, Node, Op, Register, Table, members, ones
from .order import Block, Branch, order
from .place import Operand, Task, Variable, place
from .profile import Profile
from .writes import CHANGED, Write

_INFIX = {Op.AND: "&", Op.OR: "|", Op.XOR: "^", Op.EQ: "==", Op.LT: "<"}
_WRAPPING = {Op.ADD: "+", Op.SUB: "-", Op.MUL: "*"}

_USUAL = 0.7  # The compiler is told of an arm with a greater chance, and a switch tries it first.

Copies = dict[Register, str]
"""The variables that hold registers' values from before the edge."""


class Emitter:
    """Makes the bodies of the functions of one C file, and the tables that they share."""

    def __init__(self) -> None:
        self._tables: dict[tuple[int, ...], str] = {}
        self._filled: dict[Table, None] = {}
        self._numbers = count()
        self._accesses: dict[int, tuple[set[Register], set[Register]]] = {}

    def body(self, writes: Sequence[Write], profile: Profile) -> str:
        """A compound statement that carries out the writes."""
        tasks = place(writes, profile)
        variables = dict.fromkeys(task.result for task in tasks if task.result)
        lines = [f"{_type(v.node.mask)} v{v.number};" for v in variables]
        self._accesses = {}
        lines += self._block(order(tasks), {})
        return "\n".join(["{", *_indented(lines), "}"])

    def tables(self) -> str:
        """The declarations of those that the bodies use. Call `fill_tables` before any body."""
        loops = []
        for table in self._filled:
            row = Register(f"{table.name}[key]", table.width)
            body = self.body([Write(row, ones(row.width), table.row)], Profile())
            loops.append(f"for (uint32_t key = 0; key < 1 << {table.key.width}; key++)\n{body}\n")
        lines = [
            f"static const {_least_type(max(rows))} {name}[] = {{{','.join(map(hex, rows))}}};\n"
            for rows, name in self._tables.items()
        ]
        lines += [
            f"static {_least_type(ones(table.width))} {table.name}[1 << {table.key.width}];\n"
            for table in self._filled
        ]
        return "".join([*lines, "static void fill_tables(void)\n{\n", *loops, "}\n"])

    def _access(self, statement: Task | Branch) -> tuple[set[Register], set[Register]]:
        """The registers that a statement reads, and those that it writes."""
        if id(statement) not in self._accesses:
            operands = statement.operands if isinstance(statement, Task) else [statement.test]
            reads = {o.param for o in operands if isinstance(o, Node) and o.op is Op.READ}
            writes = set()
            if isinstance(statement, Branch):
                for inner in (each for _, block in statement.arms for each in block):
                    reads |= self._access(inner)[0]
                    writes |= self._access(inner)[1]
            elif isinstance(statement.action, Write):
                if isinstance(statement.action.target, Register):
                    writes.add(statement.action.target)
            self._accesses[id(statement)] = reads, writes
        return self._accesses[id(statement)]

    def _block(self, block: Block, copies: Copies) -> list[str]:
        last_read = {r: at for at, each in enumerate(block) for r in self._access(each)[0]}
        copies = dict(copies)
        lines = []
        for at, statement in enumerate(block):
            for register in sorted(self._access(statement)[1], key=lambda r: r.name):
                if last_read.get(register, 0) > at and register not in copies:
                    copy = copies[register] = f"old{next(self._numbers)}"
                    lines.append(f"{_type(ones(register.width))} {copy} = {register.name};")
            if isinstance(statement, Task):
                lines.append(self._task(statement, copies))
            else:
                lines += self._branch(statement, copies)
        return lines

    def _branch(self, branch: Branch, copies: Copies) -> list[str]:
        test = _operand(branch.test, copies)
        node = branch.test.node if isinstance(branch.test, Variable) else branch.test
        arms = {values: _indented(self._block(block, copies)) for values, block in branch.arms}
        chances = {node.all_values & ~sum(arms): 1 - sum(branch.chances.values())} | branch.chances
        usual = next((values for values in chances if values and chances[values] > _USUAL), None)
        if node.mask == 1:
            if usual is not None:
                test = f"__builtin_expect({test}, {int(usual == TRUE)})"
            if TRUE not in arms:
                return [f"if (!{test}) {{", *arms[FALSE], "}"]
            otherwise = ["} else {", *arms[FALSE]] if FALSE in arms else []
            return [f"if ({test}) {{", *arms[TRUE], *otherwise, "}"]
        if rest := node.all_values & ~sum(arms):
            arms[rest] = []
        if usual is None or len(arms) == 1:
            return _switch(test, arms)
        first = f"if (__builtin_expect({self._is_in(test, node, usual)}, 1)) {{"
        return [first, *arms.pop(usual), "} else", *_switch(test, arms)]

    def _is_in(self, test: str, node: Node, values: int) -> str:
        if values.bit_count() == 1:
            return f"{test} == {values.bit_length() - 1}"
        if node.mask < WORD:
            return f"{values:#x}ull >> {test} & 1"
        return f"{self._named([values >> n & 1 for n in range(1 << node.width)])}[{test}]"

    def _task(self, task: Task, copies: Copies) -> str:
        args = [_operand(operand, copies) for operand in task.operands]
        if isinstance(write := task.action, Write):
            target = write.target.name + ("" if write.address is None else f"[{args[1]}]")
            kept = ones(write.target.width) & ~write.mask
            new = f"{target} & {_literal(kept)} | {args[0]}" if kept else args[0]
            if kept and args[0] == _literal(write.mask):
                new = f"{target} | {args[0]}"
            if write.notes:
                note = f"{CHANGED.name} |= {_literal(write.notes)};"
                return f"if (__builtin_expect({target} != ({new}), 0)) {target} = {new}, {note}"
            return f"{target} = {new};"
        assert task.result is not None
        value = self._expression(task.action, args) if isinstance(task.action, Node) else args[0]
        return f"v{task.result.number} = {value};"

    def _expression(self, node: Node, args: list[str]) -> str:
        widen = "(uint64_t)" if node.width > 32 else ""
        a, b = args[0], args[-1]
        match node.op:
            case Op.LOAD:
                if isinstance(node.param, Table):
                    self._filled[node.param] = None
                return f"{node.param.name}[{a}]"
            case Op.BITS:
                low, width = node.param
                shifted = f"{a} >> {low}" if low else a
                above = node.args[0].mask >> low + width
                return f"{shifted} & {_literal(ones(width))}" if above else shifted
            case Op.JOIN:
                parts = zip(args, node.param, strict=True)
                return " | ".join(f"{widen}{arg} << {at}" if at else arg for arg, at in parts)
            case Op.SHL | Op.SHR:
                if node.args[1].mask >= 32 or node.args[0].width > 32:
                    widen = "(uint64_t)"
                shifted = f"{widen}{a} {'<<' if node.op is Op.SHL else '>>'} {b}"
                if node.args[1].mask >= WORD:
                    shifted = f"{b} < {WORD} ? {shifted} : 0"
                return f"({shifted}) & {_literal(node.mask)}"
            case Op.ADD | Op.SUB | Op.MUL:
                return f"({widen}{a} {_WRAPPING[node.op]} {b}) & {_literal(node.mask)}"
            case Op.DIV | Op.MOD:
                return f"{b} ? {a} {'/' if node.op is Op.DIV else '%'} {b} : 0"
            case Op.ALL:
                pairs = zip(args[::2], args[1::2], node.param, strict=True)
                return " && ".join(f"{a} {'==' if equal else '!='} {b}" for a, b, equal in pairs)
            case Op.PARITY:
                return f"__builtin_parityll({a})"
            case Op.SELECT:
                return f"{self._table(node)}[{a}]"
            case _:
                return f"{a} {_INFIX[node.op]} {b}"

    def _table(self, node: Node) -> str:
        rows = [0] * (1 << node.args[0].width)
        for values, arm in zip(node.param, node.args[1:], strict=True):
            for value in members(values):
                rows[value] = arm.mask
        return self._named(rows)

    def _named(self, rows: Sequence[int]) -> str:
        return self._tables.setdefault(tuple(rows), f"table{len(self._tables)}")


def _switch(test: str, arms: dict[int, list[str]]) -> list[str]:
    default = max(arms, key=int.bit_count)
    lines = [f"switch ({test}) {{"]
    for values, body in arms.items():
        cases = " ".join(f"case {value}:" for value in members(values))
        lines += [f"{'default:' if values == default else cases} {{", *body, "} break;"]
    return [*lines, "}"]


def member(variable: Register | Array) -> str:
    """The declaration of `struct.name`."""
    return f"{_type(ones(variable.width))} {variable.name.partition('.')[2]};"


def _operand(operand: Operand, copies: Copies) -> str:
    if isinstance(operand, Variable):
        return f"v{operand.number}"
    if operand.is_const:
        return _literal(operand.mask)
    return copies.get(operand.param, str(operand.param.name))


def _literal(value: int) -> str:
    return f"{value:#x}{'ull' if value >> 32 else 'u'}"


def _type(mask: int) -> str:
    return "uint64_t" if mask >> 32 else "uint32_t"


def _least_type(most: int) -> str:
    return next(f"uint{bits}_t" for bits in (8, 16, 32, 64) if not most >> bits)


def _indented(lines: list[str]) -> list[str]:
    return [f" {line}" for line in lines]
