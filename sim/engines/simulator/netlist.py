"""A design as `amaranth.sim` sees it: a process for each domain of each module.

The cells are those of Amaranth's netlist. A finished netlist would have lost the signals between
the processes, each of which takes a delta cycle to pass a change on, so here a signal is a cell.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from amaranth.hdl import Signal, Value

from ..private import (
    Cell,
    Domain,
    Fragment,
    MemoryRow,
    Prepared,
    assigned_bits,
    ast,
    ir,
    mem,
    memory_of,
    memory_ports,
    nir,
    place_of,
    source_of,
)
from .state import MemorySlot, SignalSlot, State

MAX_WIDTH = 1 << 16
"""Of any value, as in `amaranth.sim`."""

_REPORTS = (nir.AsyncPrint, nir.SyncPrint, nir.AsyncProperty, nir.SyncProperty)


class Driver(NamedTuple):
    """What one process assigns to one signal, and the mask of the bits that it takes over."""

    slot: SignalSlot
    mask: int
    assignments: Sequence[Cell]


@dataclass(eq=False)
class Process:
    """Attributes:
    module: Its path in the design.
    domain: None if it is combinational.
    inputs: The signals that its statements read.
    reports: The cells of its `Print`, `Assert`, `Assume` and `Cover` statements.
    writers, readers: The cells of its memory's clocked ports. A reader comes with its data.
    """

    module: tuple[str, ...]
    domain: Domain | None
    inputs: list[SignalSlot] = field(default_factory=list)
    drivers: list[Driver] = field(default_factory=list)
    reports: list[Cell] = field(default_factory=list)
    writers: list[Cell] = field(default_factory=list)
    readers: list[tuple[Cell, SignalSlot]] = field(default_factory=list)


class Cells(ir.NetlistEmitter):  # type: ignore[misc]
    """Turns values into cells.

    Attributes:
        wires: The index of the cell that stands for each signal.
        rows: The same for the rows of memories, which only a testbench can name.
    """

    def __init__(self, state: State) -> None:
        super().__init__(nir.Netlist(), None)
        self.netlist.add_module(None, ())
        self.cells: list[Cell] = self.netlist.cells
        self.wires: dict[SignalSlot, int] = {}
        self.rows: dict[int, tuple[MemorySlot, int]] = {}
        self.state = state
        self._read: dict[SignalSlot, None] = {}
        self._nets: dict[SignalSlot, Sequence[int]] = {}

    def emit_signal(self, signal: Signal) -> Sequence[int]:
        slot = self.state.get_signal(signal)
        if slot not in self.wires:
            _check_width(signal)
            self.wires[slot] = len(self.cells)
            self._nets[slot] = self._add_wire(len(signal))
        return self._nets[slot]

    def _add_wire(self, width: int) -> Sequence[int]:
        nets: Sequence[int] = self.netlist.add_value_cell(width, nir.Cell(0, src_loc=None))
        return nets

    def emit_rhs(self, module: int, value: Value) -> tuple[Sequence[int], bool]:
        if isinstance(value, MemoryRow):
            memory, address = place_of(value)
            self.rows[len(self.cells)] = self.state.get_memory(memory), address
            return self._add_wire(len(value)), value.shape().signed
        if isinstance(value, Signal):
            self._read[self.state.get_signal(value)] = None
        elif isinstance(value, ast.AnyValue | ast.Initial):
            raise NotImplementedError(
                f"{value!r} at {source_of(value)} has a meaning only in formal verification, "
                "and cannot be simulated"
            )
        elif getattr(value, "operator", None) == "<<":  # Finding any value's width is slow.
            _check_width(value)
        try:
            result: tuple[Sequence[int], bool] = super().emit_rhs(module, value)
        except AssertionError:  # as when a cell has more bits than nets can number
            _check_width(value)
            raise
        return result


class Netlist(Cells):
    """Attributes:
    memories: The slot of each memory, by the index of its cell.
    domains: All that the design has, whether or not they clock anything.
    contested: The signals with bits that several processes drive.
    free_clocks: The clocks and asynchronous resets that nothing in the design drives.
    """

    def __init__(self, prepared: Prepared, state: State) -> None:
        super().__init__(state)
        self._modules = prepared.fragments
        self.processes: list[Process] = []
        self.memories: dict[int, MemorySlot] = {}
        self.domains = list({d: None for f in prepared.fragments for d in f.domains.values()})
        for domain in self.domains:
            for signal in domain.clk, domain.rst:
                if signal is not None:
                    self.emit_signal(signal)
        for fragment in prepared.fragments:
            if isinstance(fragment, mem.MemoryInstance):
                self._add_memory(fragment)
            elif isinstance(fragment, ir.Instance | ir.IOBufferInstance):
                _warn_of_black_box(fragment)
            for name, statements in fragment.statements.items():
                self._add_statements(fragment, name, statements)

        self.contested: set[SignalSlot] = set()
        driven: dict[SignalSlot, int] = {}
        for slot, mask, _ in (each for process in self.processes for each in process.drivers):
            if driven.setdefault(slot, 0) & mask:
                self.contested.add(slot)
            driven[slot] |= mask
        clocks = {slot for domain in self.domains for slot, _ in edges_of(domain, state)}
        self.free_clocks = clocks - driven.keys()

    def is_free(self, slot: SignalSlot) -> bool:
        """Whether a signal changes only while the design has settled, and no logic races it."""
        return slot in self.free_clocks or slot not in self.wires

    def is_late(self, process: Process) -> bool:
        """Whether logic clocks a process, so that it can run while other logic is changing."""
        edges = edges_of(process.domain, self.state) if process.domain else []
        return not all(self.is_free(slot) for slot, _ in edges)

    def _add_statements(self, fragment: Fragment, name: str, statements: Sequence[object]) -> None:
        first = len(self.cells)
        self.rhs_cache.clear()  # So that `_read` sees the signals of shared expressions too.
        self._read.clear()
        for statement in statements:
            self.emit_stmt(0, fragment, name, statement, nir.Net.from_const(1))
        process = Process(
            self._modules[fragment].name, fragment.domains.get(name), list(self._read)
        )
        process.reports = [cell for cell in self.cells[first:] if isinstance(cell, _REPORTS)]
        for signal, mask in assigned_bits(statements).items():
            self._add_driver(process, signal, mask)
        self.processes.append(process)

    def _add_driver(self, process: Process, signal: Signal, mask: int) -> None:
        self.emit_signal(signal)
        slot = self.state.get_signal(signal)
        slot.is_comb |= process.domain is None
        found = self.drivers.pop(signal, {}).values()
        process.drivers.append(Driver(slot, mask, [a for d in found for a in d.assignments]))

    def _add_memory(self, fragment: Fragment) -> None:
        memory = self.emit_memory(0, fragment, "")
        self.memories[memory] = self.state.get_memory(memory_of(fragment))
        processes: dict[str, Process] = {}
        writers: list[int] = []
        for name, port, data in memory_ports(fragment):
            process = processes.setdefault(
                name, Process(self._modules[fragment].name, fragment.domains.get(name))
            )
            if data is None:
                writers.append(self.emit_write_port(0, fragment, port, memory))
                process.writers.append(self.cells[writers[-1]])
                continue
            self.emit_signal(data)
            self.emit_read_port(0, fragment, port, memory, writers)
            if process.domain is None:
                nets = nir.Value(sorted(self.cells[-1].output_nets(len(self.cells) - 1)))
                self.emit_assign(0, None, data, 0, nets, nir.Net.from_const(1), src_loc=None)
            else:
                process.readers.append((self.cells[-1], self.state.get_signal(data)))
            self._add_driver(process, data, (1 << len(data)) - 1)
        self.processes += processes.values()

    def connect(self, lhs: object, rhs: object, *, src_loc: object) -> None:
        """A read port's data is a signal like any other, which `_add_memory` gives a driver."""


def edges_of(domain: Domain, state: State) -> list[tuple[SignalSlot, bool]]:
    """The signals that run a domain's processes, and whether they do so by rising."""
    edges = [(state.get_signal(domain.clk), domain.clk_edge == "pos")]
    if domain.async_reset and domain.rst is not None:
        edges.append((state.get_signal(domain.rst), True))
    return edges


def _check_width(value: Value) -> None:
    if len(value) > MAX_WIDTH:
        raise OverflowError(
            f"Value defined at {source_of(value)} is {len(value)} bits wide, "
            "which is unlikely to simulate in reasonable time"
        )


def _warn_of_black_box(fragment: Fragment) -> None:
    what = f"Instance {fragment.type!r}" if isinstance(fragment, ir.Instance) else "An I/O buffer"
    message = f"{what} cannot be simulated: its outputs change only if a testbench sets them"
    warnings.warn_explicit(message, RuntimeWarning, *(fragment.src_loc or ("<unknown>", 0)))
