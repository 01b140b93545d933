"""A design, elaborated: its netlist, checked for what no engine can run, and its layout."""

from collections.abc import Iterator
from contextlib import suppress

from amaranth.hdl import ClockDomain, MemoryData, Signal
from amaranth.lib import wiring

from ..errors import InputError
from .base import Design, MemoryInfo, SignalInfo
from .layout import Layout, Probe, Slot, bytes_for
from .naming import join_name, name_signals, ports_of
from .private import field_positions, ir, mem, memory_of, nir, source_of

Nets = tuple[int, ...]
"""A value in Amaranth's netlist. Nets 0 and 1 are the constants."""

_CLOCKED = (nir.FlipFlop, nir.SyncReadPort, nir.SyncWritePort)
_UNCLOCKED = (
    *(nir.Top, nir.Operator, nir.Part, nir.Matches, nir.PriorityMatch, nir.AssignmentList),
    *(nir.Memory, nir.AsyncReadPort),
)
_MAX_DECODED_WIDTH = 12


class Circuit:
    """What the engines are built from.

    Attributes:
        prepared: Amaranth's own view of the design.
        clock: The clock signal of `sync`.
        inputs, outputs: The signals of the ports, by name.
        storage: The signal of each input and register, by its nets.
        slot_signals: A signal for each slot; for a stored slot, the one that stores it.
        memories: For each memory, the index of its cell and its `MemoryData`.
    """

    def __init__(self, design: Design) -> None:
        self._design = design
        component = design.build()
        fragment = ir.Fragment.get(component, None)
        if "sync" not in fragment.domains:
            fragment.add_domains(ClockDomain("sync", reset_less=True))
        self.clock = fragment.domains["sync"].clk

        self.inputs: dict[str, Signal] = {}
        self.outputs: dict[str, Signal] = {}
        for name, flow, signal in ports_of(component):
            if len(signal):
                (self.inputs if flow == wiring.In else self.outputs)[name] = signal
        ports: list[tuple[str | None, Signal, object]] = [
            (None, self.clock, ir.PortDirection.Input)
        ]
        ports += [(name, signal, ir.PortDirection.Input) for name, signal in self.inputs.items()]
        ports += [(name, signal, ir.PortDirection.Output) for name, signal in self.outputs.items()]
        self.prepared = fragment.prepare(ports)
        self.netlist = ir.build_netlist(self.prepared)
        self._check()

        self.storage = dict(self._find_storage())
        self.memories = dict(self._find_memories(design.root))
        self.slot_signals: list[Signal] = []
        self.layout = self._lay_out(name_signals(self.prepared, self.netlist, design.root))

    def nets(self, signal: Signal) -> Nets:
        return tuple(self.netlist.signals[signal])

    def _check(self) -> None:
        (clock,) = self.nets(self.clock)
        for cell in self.netlist.cells:
            if type(cell) in _CLOCKED:
                if cell.clk != clock or cell.clk_edge != "pos":
                    self._refuse("a clock other than the rising edge of `sync`", cell)
                if getattr(cell, "arst", 0) != 0:
                    self._refuse("an asynchronous reset", cell)
            elif type(cell) not in _UNCLOCKED:
                self._refuse(f"a cell of type {type(cell).__name__}", cell)
            elif clock in cell.input_nets():
                self._refuse("logic that reads the clock", cell)
            if type(cell) is nir.FlipFlop and clock in cell.data:
                self._refuse("logic that reads the clock", cell)
        for name, most in ("sample", 32), ("stop", 1):
            if len(self.outputs.get(name, ())) > most:
                self._refuse(f"a `{name}` of more than {most} bits", self.outputs[name])

    def _refuse(self, what: str, source: object) -> None:
        raise InputError(
            f"{self._design.name} has {what} ({source_of(source)}), which this engine cannot "
            "run; remove it, or use `colorclock.sim.Simulator`"
        )

    def _find_storage(self) -> Iterator[tuple[Nets, Signal]]:
        """A signal stores its nets if they come straight from one cell, and not by assignment."""
        drivers: dict[int, list[int]] = {}
        owners = {}
        for late, (signal, _) in self.netlist.late_to_signal.items():
            drivers.setdefault(id(signal), []).append(self.netlist.connections[late])
            owners[id(signal)] = signal
        for key, nets in drivers.items():
            cells = {net >> 16 for net in nets}
            if min(nets) >= 2 and len(cells) == 1:
                cell = self.netlist.cells[cells.pop()]
                # In Verilog, a transparent read port is several registers and some logic.
                plain_port = isinstance(cell, nir.SyncReadPort) and not cell.transparent_for
                if plain_port or isinstance(cell, nir.Top | nir.FlipFlop):
                    yield tuple(nets), owners[key]

    def _find_memories(self, root: str) -> Iterator[tuple[str, tuple[int, MemoryData]]]:
        data = {
            info.name: memory_of(fragment)
            for fragment, info in self.prepared.fragments.items()
            if isinstance(fragment, mem.MemoryInstance)
        }
        for index, cell in enumerate(self.netlist.cells):
            if isinstance(cell, nir.Memory):
                path = (*self.netlist.modules[cell.module_idx].name, cell.name)
                yield join_name(path[1:], root), (index, data[path])

    def _lay_out(self, named: dict[str, Signal]) -> Layout:
        slots: list[Slot] = []
        numbers: dict[Nets, int] = {}
        offset = 0
        stored = [signal for signal in self.storage.values() if signal is not self.clock]
        for signal in sorted([*named.values(), *stored], key=lambda each: -bytes_for(len(each))):
            nets = self.nets(signal)
            if nets not in numbers:
                numbers[nets] = len(slots)
                slots.append(Slot(offset, len(nets), nets in self.storage))
                self.slot_signals.append(self.storage.get(nets, signal))
                offset += slots[-1].size

        signals, probes = {}, {}
        for name, signal in named.items():
            for path, shift, info in self._fields(signal):
                dotted = ".".join(map(str, (name, *path)))
                signals[dotted] = info
                probes[dotted] = Probe(numbers[self.nets(signal)], shift)
        memories = {
            name: MemoryInfo(self.netlist.cells[index].width, data.depth)
            for name, (index, data) in self.memories.items()
        }
        return Layout(slots, signals, probes, memories)

    def _fields(self, signal: Signal) -> Iterator[tuple[tuple[str | int, ...], int, SignalInfo]]:
        """The signal, then the fields of its struct or array, each with its lowest bit."""
        fields = self.netlist.signal_fields[signal]
        states = fields[()].enum_variants or _decoded_states(signal)
        yield (), 0, SignalInfo(len(signal), signal.shape().signed, dict(states))
        for path, shift, width in field_positions(signal):
            if path in fields and width:
                states = dict(fields[path].enum_variants or {})
                yield path, shift, SignalInfo(width, fields[path].signed, states)


def _decoded_states(signal: Signal) -> dict[int, str]:
    """An FSM's state signal has a decoder, which gives `NAME/3` for 3."""
    states = {}
    if callable(signal.decoder) and len(signal) <= _MAX_DECODED_WIDTH:
        for value in range(1 << len(signal)):
            with suppress(LookupError, ValueError):
                states[value] = str(signal.decoder(value)).removesuffix(f"/{value}")
    return states
