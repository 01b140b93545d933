"""One delta cycle of a design, as the guarded writes that the native engine compiles.

To that engine, a design is a machine with one clock: the delta cycle. A combinational signal is a
register that is loaded on every one, and a domain's registers are loaded when its clock has moved.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import reduce

from amaranth.hdl import Value

from ..native.graph import TRUE, WORD, Graph, Node, ones
from ..native.logic import Logic
from ..native.wide import Operators, Wide
from ..native.writes import Condition, Write, simplify_guard
from ..private import Cell, Domain, nir
from .kernel import REPORTS, UNSETTLED
from .netlist import Cells, Driver, Netlist, Process, edges_of
from .reports import Report
from .state import SignalSlot, Word


class Delta:
    """Args:
        inlined: Combinational signals that are not stored, but worked out wherever they are read.

    Attributes:
        writes: All of them.
        by_process: What each process writes to signals, to memories and to its reports.
    """

    def __init__(self, netlist: Netlist, inlined: Collection[SignalSlot] = ()) -> None:
        self.graph = Graph()
        self.inlined = inlined
        self.reports: list[Report] = []
        self._ops = Operators(self.graph)
        self._netlist, self._state = netlist, netlist.state
        self._cells = list(netlist.cells)
        self._logic = Logic(self._cells, self.graph)
        self._logic.arrays = {index: slot.array for index, slot in netlist.memories.items()}
        self._history: dict[Word, Write] = {}
        self._changes: list[Node] = []
        self._edges: list[Node] = []
        self._reports = Word.at(REPORTS, 1)

        self._connect_wires()
        self.by_process = {process: self._writes_of(process) for process in netlist.processes}
        self.writes = [write for writes in self.by_process.values() for write in writes]
        self.writes += [*self._history.values(), self._unsettled()]

    def value(self, slot: SignalSlot) -> Wide:
        if slot not in self.inlined:
            return self._stored(slot.registers)
        first = self._netlist.wires[slot] << 16
        return self._logic.value(range(first, first + slot.width))

    def condition(self, value: Value) -> Node:
        """Whether any value that a testbench can name is not 0."""
        cells = Cells(self._state)
        nets, _ = cells.emit_rhs(0, value)
        logic = Logic(cells.cells, self.graph)
        for slot, index in cells.wires.items():
            logic.define(index << 16, self.value(slot))
        for index, (memory, row) in cells.rows.items():
            addresses = range(row * memory.size, (row + 1) * memory.size)
            words = [self.graph.load(memory.array, self.graph.const(at)) for at in addresses]
            logic.define(index << 16, Wide(memory.width, words))
        return self._ops.any(logic.value(nets))

    def _connect_wires(self) -> None:
        assignments: dict[SignalSlot, list[Cell]] = {slot: [] for slot in self.inlined}
        for process in self._netlist.processes:
            for driver in process.drivers:
                assignments.get(driver.slot, []).extend(driver.assignments)
        for slot, index in self._netlist.wires.items():
            if slot in assignments:
                self._cells[index] = _assignment_list(slot, assignments[slot])
            else:
                self._logic.define(index << 16, self.value(slot))
        for slot in self.inlined:
            self.value(slot)  # Finds the loops.

    def _stored(self, words: Sequence[Word]) -> Wide:
        return Wide(sum(word.width for word in words), [self.graph.read(word) for word in words])

    def _writes_of(self, process: Process) -> list[Write]:
        if process.domain is not None:
            edge = self._edge(process.domain)
            self._edges.append(edge)
            return [*_when(edge, self._clocked(process, process.domain))]
        writes = [
            write
            for driver in process.drivers
            if driver.slot not in self.inlined
            for write in self._combinational(process, driver)
        ]
        # A property that holds says nothing, however often it is tested.
        if any(getattr(cell, "kind", None) not in ("assert", "assume") for cell in process.reports):
            return [*writes, *_when(self._woken(process), self._report(process))]
        return [*writes, *self._report(process)]

    # When processes run

    def _before(self, slot: SignalSlot) -> Wide:
        """A stored signal's value in the delta cycle before this one."""
        words = self._state.scratch(slot, slot.width, slot.signal.init)
        for word, now in zip(words, self.value(slot).words, strict=True):
            self._history[word] = Write(word, ones(word.width), now)
        return self._stored(words)

    def _edge(self, domain: Domain) -> Node:
        edges = []
        for slot, rising in edges_of(domain, self._state):
            (now,), (before,) = self.value(slot).words, self._before(slot).words
            edges.append(self.graph.lt(before, now) if rising else self.graph.lt(now, before))
        return reduce(self.graph.or_, edges)

    def _woken(self, process: Process) -> Node:
        """A combinational process runs in the first delta cycle, and after any input changes."""
        (first,) = self._state.scratch("first", 1, init=1)
        self._history[first] = Write(first, 1, self.graph.zero)
        same = [self._ops.equal(self.value(slot), self._before(slot)) for slot in process.inputs]
        return self._any([self.graph.read(first), *map(self.graph.not_, same)])

    def _unsettled(self) -> Write:
        """After a clock edge, only stored logic and clocks that logic makes have more to do."""
        derived = any(map(self._netlist.is_late, self._netlist.processes))
        edges = self._edges if self._changes or derived or self.reports else []
        return Write(Word.at(UNSETTLED, WORD), ones(WORD), self._any([*self._changes, *edges]))

    def _any(self, nodes: Sequence[Node]) -> Node:
        """A balanced tree, as the passes recurse."""
        if len(nodes) < 2:
            return nodes[0] if nodes else self.graph.zero
        half = len(nodes) // 2
        return self.graph.or_(self._any(nodes[:half]), self._any(nodes[half:]))

    # What they do

    def _combinational(self, process: Process, driver: Driver) -> Iterable[Write]:
        slot, first = driver.slot, len(self._cells) << 16
        self._cells.append(_assignment_list(slot, driver.assignments))
        writes = list(self._masked(driver, self._logic.value(range(first, first + slot.width))))
        if slot in self._netlist.contested:  # The last process to run has its way.
            self._changes.append(woken := self._woken(process))
            return _when(woken, writes)
        for write in writes:
            assert isinstance(write.target, Word)
            held = self.graph.and_(self.graph.read(write.target), self.graph.const(write.mask))
            self._changes.append(self.graph.xor(write.value, held))
        return writes

    def _masked(self, driver: Driver, value: Wide) -> Iterator[Write]:
        masks = self._ops.const(driver.mask, value.width).words
        for register, word, mask in zip(driver.slot.registers, value.words, masks, strict=True):
            if mask.mask:
                yield Write(register, mask.mask, self.graph.and_(word, mask))

    def _clocked(self, process: Process, domain: Domain) -> Iterator[Write]:
        logic = self._logic
        for driver in process.drivers:
            for each in driver.assignments:
                value, guard = logic.value(each.value), logic.guard(each.cond)
                yield from logic.assign(driver.slot.registers, each.start, value, guard)
        if domain.rst is not None:
            (reset,) = self.value(self._state.get_signal(domain.rst)).words
            for driver in process.drivers:
                if not driver.slot.signal.reset_less:
                    init = self._ops.const(driver.slot.signal.init, driver.slot.width)
                    yield from _when(reset, self._masked(driver, init))
        for port in process.writers:
            yield from logic.memory_write(port)
        for port, data in process.readers:
            yield from logic.sync_read(data.registers, port)
        yield from self._report(process)

    def _report(self, process: Process) -> Iterator[Write]:
        for cell in process.reports:
            report = Report(cell, self._state)
            if report.is_silent:
                continue
            self.reports.append(report)
            due = self._logic.word([cell.en])
            if report.fires_on is not None:
                test = self._logic.word([cell.test])
                due = self.graph.and_(due, self.graph.eq(test, self.graph.const(report.fires_on)))
            writes = [Write(flag, 1, self.graph.one) for flag in (report.flag, self._reports)]
            for nets, words in report.arguments:
                writes += self._logic.assign(words, 0, self._logic.value(nets), ())
            yield from _when(due, writes)


def _when(test: Node, writes: Iterable[Write]) -> Iterator[Write]:
    for write in writes:
        if (guard := simplify_guard([Condition(test, TRUE), *write.guard])) is not None:
            yield write._replace(guard=guard)


def _assignment_list(slot: SignalSlot, assignments: Sequence[Cell]) -> Cell:
    default = nir.Value.from_const(slot.signal.init, slot.width)
    return nir.AssignmentList(0, default=default, assignments=assignments, src_loc=None)
