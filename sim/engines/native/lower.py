"""From a circuit with one clock to its state, and the writes of a clock edge."""

from collections.abc import Iterator

from ..circuit import Circuit, Nets
from ..private import Cell, nir
from .costs import Part
from .graph import Graph, Register
from .logic import Logic
from .state import State
from .wide import Wide
from .writes import Target, Write


class Lowering(Logic):
    """Attributes:
    state: Holds every input, register and memory.
    parts: Of each register: its module, "" for all of that module's own, and then its name.
    """

    def __init__(self, circuit: Circuit, graph: Graph) -> None:
        super().__init__(circuit.netlist.cells, graph)
        self.state = State()
        self.parts: dict[Target, Part] = {}
        self._registers: dict[int, list[Register]] = {}  # By their first net.

        modules = circuit.netlist.modules
        for signal in circuit.inputs.values():
            self._add_storage(circuit.nets(signal), signal.init)
        self._add_storage(circuit.nets(circuit.clock), 0)
        for index, cell in enumerate(self._cells):
            if isinstance(cell, nir.FlipFlop | nir.SyncReadPort):
                if nets := tuple(sorted(cell.output_nets(index))):
                    self._add_storage(nets, getattr(cell, "init", 0))
                    for register in self._registers[nets[0]]:
                        self.parts[register] = (*modules[cell.module_idx].name, "", register.name)
        for index, cell in enumerate(self._cells):
            if isinstance(cell, nir.Memory):
                self.arrays[index] = self.state.add_memory(cell.width, cell.init)
                self.parts[self.arrays[index]] = modules[cell.module_idx].name

    def _add_storage(self, nets: Nets, init: int) -> None:
        registers = self._registers[nets[0]] = self.state.add_register(len(nets), init)
        self.define(nets[0], Wide(len(nets), [self._graph.read(each) for each in registers]))

    def register(self, nets: Nets) -> Register:
        """The first word of an input or a register."""
        return self._registers[nets[0]][0]

    def one_word_parts(self) -> dict[Target, Part]:
        """Without the registers of several words, which the host reads as one run of bytes."""
        whole = {words[0] for words in self._registers.values() if len(words) == 1}
        return {target: part for target, part in self.parts.items() if target in whole}

    def writes(self) -> list[Write]:
        for cell in self._cells:
            if isinstance(cell, nir.FlipFlop | nir.SyncReadPort | nir.SyncWritePort):
                self.value(sorted(cell.input_nets()))  # Finds the loops.
        writes: list[Write] = []
        for index, cell in enumerate(self._cells):
            if isinstance(cell, nir.FlipFlop) and cell.data:
                writes += self._flip_flop(index, cell)
            elif isinstance(cell, nir.SyncReadPort) and cell.width:
                writes += self.sync_read(self._registers[index << 16], cell)
            elif isinstance(cell, nir.SyncWritePort):
                writes += self.memory_write(cell)
        return writes

    def _flip_flop(self, index: int, cell: Cell) -> Iterator[Write]:
        """A register that holds its value by default is written only where it is assigned."""
        registers, source = self._registers[index << 16], cell.data[0] >> 16
        statements = self._cells[source]
        if (
            isinstance(statements, nir.AssignmentList)
            and list(cell.data) == sorted(statements.output_nets(source))
            and list(statements.default) == sorted(cell.output_nets(index))
        ):
            for each in statements.assignments:
                value = self.value(each.value)
                yield from self.assign(registers, each.start, value, self.guard(each.cond))
        else:
            yield from self.assign(registers, 0, self.value(cell.data), ())
