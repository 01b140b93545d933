"""From the cells of Amaranth's netlist to values in the graph, guards and writes.

The netlist has flattened each `If` and `Switch` into priority matches and assignment lists. This
pass puts the nest back, so that later ones can skip the branches that are not taken.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate, groupby, pairwise

from ..private import Cell, nir
from .graph import FALSE, MAX_TEST_WIDTH, TRUE, WORD, Array, Graph, Node, Op, Register, ones
from .wide import Operators, Wide, word_widths
from .writes import Condition, Guard, Write, simplify_guard

_BITWISE = ("~", "&", "|", "^", "m")
_FEWEST_SWITCH_CASES = 3
_FEWEST_TABLE_ROWS = 32
_MOST_NESTED_CASES = 256

Piece = tuple[int, int, int]
"""A cell's index, and the start and end of a range of its output bits."""


class LoopError(Exception):
    """Some bits of a cell depend on others of the same cell."""


class Logic:
    """The values of nets, in terms of those that are stored.

    Attributes:
        arrays: The array of each memory, by the index of its cell.
    """

    def __init__(self, cells: Sequence[Cell], graph: Graph) -> None:
        self.arrays: dict[int, Array] = {}
        self._graph = graph
        self._ops = Operators(graph)
        self._cells = cells
        self._pieces: dict[Piece, Wide] = {}
        self._open: dict[Piece, None] = {}
        self._cuts: dict[int, list[int]] = {}
        self._guards: dict[int, Guard | None] = {1: (), 0: None}

    def define(self, first_net: int, value: Wide) -> None:
        """Give a value to a run of nets that no logic drives."""
        index, start = divmod(first_net, 1 << 16)
        self._cuts[index] = sorted({*self._cuts.get(index, ()), start, start + value.width})
        self._pieces[index, start, start + value.width] = value

    def value(self, nets: Sequence[int]) -> Wide:
        """Cells in a loop are cut into bits. If those still make a loop, that is a `LoopError`."""
        while True:
            try:
                return self._value(nets)
            except LoopError:
                whole = [index for index, start, end in self._open if end - start > 1]
                bitwise = [index for index in whole if _is_bitwise(self._cells[index])]
                if not bitwise:
                    raise
                for index in bitwise:
                    self._cuts[index] = list(range(self._cuts[index][-1] + 1))
                self._open.clear()

    # Values

    def _value(self, nets: Sequence[int]) -> Wide:
        parts = []
        at = 0
        while at < len(nets):
            net, count = nets[at], 1
            while at + count < len(nets) and nets[at + count] == net:
                count += 1
            if net < 2:
                parts.append(self._ops.const(-net, count))
            else:
                index, bit = divmod(net, 1 << 16)
                start, end = next(pair for pair in pairwise(self._cuts_of(index)) if bit < pair[1])
                piece = self._piece((index, start, end))
                if count > 1:
                    parts.append(self._ops.replicate(self._ops.word(piece, bit - start, 1), count))
                else:
                    limit = min(end - bit, len(nets) - at)
                    while count < limit and nets[at + count] == net + count:
                        count += 1
                    parts.append(self._ops.slice(piece, bit - start, count))
            at += count
        return parts[0] if len(parts) == 1 else self._ops.concat(parts)

    def word(self, nets: Sequence[int]) -> Node:
        (word,) = self._value(nets).words
        return word

    def _cuts_of(self, index: int) -> list[int]:
        """A signal whose fields are assigned separately becomes a value for each field."""
        if index not in self._cuts:
            cell = self._cells[index]
            width = len(cell.output_nets(index))
            cuts = set(range(width + 1)) if isinstance(cell, nir.PriorityMatch) else {0, width}
            for assignment in getattr(cell, "assignments", ()):
                cuts |= {assignment.start, assignment.start + len(assignment.value)}
            self._cuts[index] = sorted(cut for cut in cuts if cut <= width)
        return self._cuts[index]

    def _piece(self, piece: Piece) -> Wide:
        if piece not in self._pieces:
            if piece in self._open:
                raise LoopError
            self._open[piece] = None
            self._pieces[piece] = self._evaluate(*piece)
            del self._open[piece]
        return self._pieces[piece]

    def _evaluate(self, index: int, start: int, end: int) -> Wide:
        cell, ops, graph = self._cells[index], self._ops, self._graph
        match cell:
            case nir.Operator():
                inputs = list(cell.inputs)
                if cell.operator in _BITWISE:
                    first = int(cell.operator == "m")
                    inputs[first:] = [nets[start:end] for nets in inputs[first:]]
                return ops.apply(cell.operator, [self._value(nets) for nets in inputs])
            case nir.AssignmentList():
                return self._assignment_list(cell, start, end)
            case nir.Matches():
                return Wide(1, [self._matches(cell)])
            case nir.PriorityMatch():
                guard = self.guard(index << 16 | start)
                bits = [graph.is_in(*condition) for condition in guard or ()]
                return Wide(1, [reduce(graph.and_, bits, graph.const(int(guard is not None)))])
            case nir.Part():
                width = len(cell.offset) + (cell.stride - 1).bit_length()
                amount = ops.slice(self._value(cell.offset), 0, width)
                if cell.stride > 1:
                    amount = ops.multiply(amount, ops.const(cell.stride, width))
                value = self._value(cell.value)
                return ops.shift_right(value, amount, cell.value_signed, cell.width)
            case nir.AsyncReadPort():
                return self._memory_row(cell)
        raise NotImplementedError(f"the native engine has no cell {type(cell).__name__}")

    def _matches(self, cell: Cell) -> Node:
        result = self._graph.zero
        for pattern in cell.patterns:
            bits = pattern[::-1]
            cared = [at for at, digit in enumerate(bits) if digit != "-"]
            if not cared:
                return self._graph.one
            bits = bits[cared[0] : cared[-1] + 1][::-1]
            value = self._value(cell.value[cared[0] : cared[-1] + 1])
            mask, wanted = (self._ops.const(number, len(bits)) for number in _pattern(bits))
            match = self._ops.equal(self._ops.bitwise(self._graph.and_, value, mask), wanted)
            result = self._graph.or_(result, match)
        return result

    # The nest

    def guard(self, net: int) -> Guard | None:
        """The conditions under which an assignment happens, or None if it never does."""
        if net not in self._guards:
            index = net >> 16
            cell = self._cells[index]
            outer = self.guard(cell.en)
            cases = self._switch(cell) or self._table(cell) or self._if_chain(cell)
            for bit, own in enumerate(cases):
                guard = None if outer is None else simplify_guard([*outer, *own])
                self._guards[index << 16 | bit] = guard
        return self._guards[net]

    def _if_chain(self, cell: Cell) -> list[list[Condition]]:
        tests = [self.word([net]) for net in cell.inputs]
        if len(tests) > _MOST_NESTED_CASES:  # Their guards would grow as the square.
            earlier = accumulate(tests[:-1], self._graph.or_, initial=self._graph.zero)
            pairs = zip(earlier, tests, strict=True)
            return [[Condition(test, TRUE), Condition(hit, FALSE)] for hit, test in pairs]
        misses = [Condition(test, FALSE) for test in tests]
        return [[*misses[:at], Condition(test, TRUE)] for at, test in enumerate(tests)]

    def _switch(self, cell: Cell) -> list[list[Condition]] | None:
        """One condition for each case, if the cases are many and look at few bits."""
        matches = [self._cells[net >> 16] for net in cell.inputs if net != 1]
        patterns = [_pattern(pattern) for match in matches for pattern in match.patterns]
        if len(matches) < _FEWEST_SWITCH_CASES or all(m.bit_count() <= 1 for m, _ in patterns):
            return None
        cared = reduce(int.__or__, (mask for mask, _ in patterns))
        low, high = (cared & -cared).bit_length() - 1, cared.bit_length()
        if high - low > MAX_TEST_WIDTH:
            return None
        test = self.word(matches[0].value[low:high])
        left = set(range(1 << high - low))
        cases = []
        for net in cell.inputs:
            own = [(0, 0)] if net == 1 else [_pattern(p) for p in self._cells[net >> 16].patterns]
            taken = {v for mask, wanted in own for v in left if v << low & mask == wanted}
            left -= taken
            cases.append([Condition(test, sum(1 << value for value in taken))])
        return cases

    def _table(self, cell: Cell) -> list[list[Condition]] | None:
        """A switch on each byte of a wide value in turn, if the cases are many plain numbers."""
        if len(cell.inputs) < _FEWEST_TABLE_ROWS or 1 in cell.inputs[:-1]:
            return None
        matches = [self._cells[net >> 16] for net in cell.inputs if net != 1]
        patterns = [pattern for match in matches for pattern in match.patterns]
        is_plain = all(len(match.patterns) == 1 for match in matches)
        if not is_plain or "-" in "".join(patterns) or len(set(patterns)) < len(patterns):
            return None
        value, step = matches[0].value, MAX_TEST_WIDTH
        lows = reversed(range(0, len(value), step))
        tests = {low: self.word(value[low : low + step]) for low in lows}
        cases = [
            [Condition(test, 1 << (number >> low & ones(step))) for low, test in tests.items()]
            for number in (int(pattern, 2) for pattern in patterns)
        ]
        if cell.inputs[-1] == 1:
            rows = [(simplify_guard(case), self._graph.one) for case in cases]
            hit = self._nest(self._graph.zero, [(g, one) for g, one in rows if g is not None])
            cases.append([Condition(hit, FALSE)])
        return cases

    def _assignment_list(self, cell: Cell, start: int, end: int) -> Wide:
        choices = []
        for assignment in cell.assignments:
            low = start - assignment.start
            if 0 <= low < len(assignment.value):
                if (guard := self.guard(assignment.cond)) is not None:
                    choices.append((guard, self._value(assignment.value[low : low + end - start])))
        default = self._value(cell.default[start:end])
        words = [
            self._nest(word, [(guard, value.words[n]) for guard, value in choices])
            for n, word in enumerate(default.words)
        ]
        return Wide(end - start, words)

    def _nest(self, value: Node, choices: list[tuple[Guard, Node]]) -> Node:
        """What `value` becomes after these guarded assignments."""
        at = 0
        while at < len(choices):
            if not choices[at][0]:
                value = choices[at][1]
                at += 1
                continue
            test, seen = choices[at][0][0].test, 0
            arms: dict[int, list[tuple[Guard, Node]]] = {}
            for guard, choice in choices[at:]:
                if not guard or guard[0].test is not test:
                    break
                if guard[0].values & seen and guard[0].values not in arms:
                    break
                seen |= guard[0].values
                arms.setdefault(guard[0].values, []).append((guard[1:], choice))
                at += 1
            cases = [(values, self._nest(value, inner)) for values, inner in arms.items()]
            value = self._graph.select(test, [*cases, (~seen, value)])
        return value

    # Writes

    def assign(
        self, registers: Sequence[Register], start: int, value: Wide, guard: Guard | None
    ) -> Iterator[Write]:
        """Writes a value into the words of a wider one, from its bit `start` up."""
        for number, register in enumerate(registers):
            low = max(start, WORD * number)
            width = min(start + value.width, WORD * number + register.width) - low
            if width > 0 and guard is not None:
                word = self._graph.join([(self._ops.word(value, low - start, width), low % WORD)])
                yield Write(register, ones(width) << low % WORD, word, guard)

    def _addresses(self, port: Cell) -> list[Node]:
        """Where each word of the addressed row lies in its array."""
        graph, row = self._graph, self.word(port.addr)
        count = len(word_widths(self._cells[port.memory].width))
        if count > 1:
            row = graph.arithmetic(Op.MUL, row, graph.const(count))
        return [graph.arithmetic(Op.ADD, row, graph.const(number)) for number in range(count)]

    def _memory_row(self, port: Cell) -> Wide:
        array = self.arrays[port.memory]
        words = [self._graph.load(array, address) for address in self._addresses(port)]
        return self._ops.slice(Wide(WORD * len(words), words), 0, port.width)

    def sync_read(self, registers: Sequence[Register], port: Cell) -> Iterator[Write]:
        enabled = Condition(self.word([port.en]), TRUE)
        yield from self.assign(registers, 0, self._memory_row(port), simplify_guard([enabled]))
        for other in (self._cells[number] for number in port.transparent_for):
            same = Condition(self._graph.eq(self.word(port.addr), self.word(other.addr)), TRUE)
            for start, lane, data in self._lanes(other):
                yield from self.assign(
                    registers, start, data, simplify_guard([enabled, lane, same])
                )

    def memory_write(self, port: Cell) -> Iterator[Write]:
        graph, array = self._graph, self.arrays[port.memory]
        depth = graph.const(self._cells[port.memory].depth)
        inside = Condition(graph.lt(self.word(port.addr), depth), TRUE)
        for start, lane, data in self._lanes(port):
            if (guard := simplify_guard([lane, inside])) is not None:
                number, shift = divmod(start, WORD)
                mask, value = ones(data.width) << shift, graph.join([(data.words[0], shift)])
                yield Write(array, mask, value, guard, self._addresses(port)[number])

    def _lanes(self, port: Cell) -> Iterator[tuple[int, Condition, Wide]]:
        """The runs of a write port's bits that share an enable and a word."""
        bits = range(len(port.data))
        for (enable, _), group in groupby(bits, lambda bit: (port.en[bit], bit // WORD)):
            run = list(group)
            data = self._value(port.data[run[0] : run[-1] + 1])
            yield run[0], Condition(self.word([enable]), TRUE), data


def _is_bitwise(cell: Cell) -> bool:
    return isinstance(cell, nir.AssignmentList) or getattr(cell, "operator", "") in _BITWISE


def _pattern(pattern: str) -> tuple[int, int]:
    """The bits that a pattern such as `1-0` cares about, and the values that it wants of them."""
    mask = int("0" + pattern.replace("0", "1").replace("-", "0"), 2)
    return mask, int("0" + pattern.replace("-", "0"), 2)
