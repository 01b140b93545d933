"""A design as Amaranth's Verilog, in a harness, with a map of where its state lies.

The logic is left as exported. Escaped names become plain ones, registers and memories are made
visible, and their initial values are left for the engine to load. Both edges of the clock are made
active, so that a clock costs Verilator one evaluation rather than two.
"""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from amaranth.hdl import Signal

from ..circuit import Circuit
from ..layout import to_rows
from ..private import Prepared, ir, source_of, verilog_without_rows

_PUBLIC = "/*verilator public_flat_rd*/"
_HARNESS = "harness"

_NAME = r"\\?(\w+) ?"
_INIT = r"\d+'s?([hd])([0-9a-f]+)"
_EDGE = re.compile(r"always @\(posedge (.*?)\)")
_ESCAPED = re.compile(r"\\(\S+) ")
_MODULE = re.compile(r"^module (\w+)\s*\(.*?^endmodule", re.M | re.S)
_REG = re.compile(
    rf"^  reg (?:signed )?(?:\[(\d+):0\] )?{_NAME} ?(?:\[(\d+):0\])?(?: += {_INIT})?;", re.M
)
_CLOCKED = re.compile(rf"^( +(?:if \(.*\) )?){_NAME}((?:\[.*\])? <= )", re.M)
_ALIAS = re.compile(rf"^  assign {_NAME} = {_NAME};", re.M)


class Variable(NamedTuple):
    scope: str
    name: str
    width: int
    depth: int = 1


def export(circuit: Circuit) -> dict[str, bytes]:
    """A model's files, by name."""
    slots = list(zip(circuit.layout.slots, circuit.slot_signals, strict=True))
    probes = {f"probe{n}": signal for n, (slot, signal) in enumerate(slots) if not slot.stored}
    ports = [(name, signal, ir.PortDirection.Output) for name, signal in probes.items()]
    design = ir.Design(
        circuit.prepared.fragment, [*circuit.prepared.ports, *ports], hierarchy=("top",)
    )
    source = _Source(design, circuit)

    inputs = {
        circuit.nets(signal): Variable(_HARNESS, f"input{number}", len(signal))
        for number, signal in enumerate(circuit.inputs.values())
    }
    state = [*inputs.values(), *source.state]
    places = {
        "state": state,
        "slots": [
            inputs.get(circuit.nets(signal)) or source.register(signal)
            if slot.stored
            else Variable(_HARNESS, f"probe{number}", slot.width)
            for number, (slot, signal) in enumerate(slots)
        ],
        "memories": {name: source.memory(cell) for name, (cell, _) in circuit.memories.items()},
        "initial": [
            *source.initial,
            *(
                (inputs[circuit.nets(s)], s.init & (1 << len(s)) - 1)
                for s in circuit.inputs.values()
            ),
        ],
    }
    return {
        "layout.json": circuit.layout.dumps(),
        "places.json": json.dumps(places).encode(),
        "memories.bin": b"".join(_initial_rows(circuit)),
        "design.v": source.text.encode(),
        "plain.v": _harness(circuit, {}).encode(),
        "probed.v": _harness(circuit, probes).encode(),
    }


class _Source:
    """The Verilog text, and its `state`: every register and memory."""

    def __init__(self, design: Prepared, circuit: Circuit) -> None:
        self._circuit = circuit
        self._names = {info.name: info.signal_names for info in design.fragments.values()}
        # More ports can change the numbers that keep the names of submodules unique.
        self._renamed = {
            info.name: design.fragments[fragment].name
            for fragment, info in circuit.prepared.fragments.items()
        }
        self._paths = {_plain(".".join(path)): path for path in self._names}
        self._variables: dict[tuple[tuple[str, ...], str], Variable] = {}
        self.state: list[Variable] = []
        self.initial: list[tuple[Variable, int]] = []
        text = on_both_edges(_ESCAPED.sub(_unescape, verilog_without_rows(design)))
        self.text = _MODULE.sub(self._open_module, text)

    def _open_module(self, module: re.Match[str]) -> str:
        path = self._paths[module[1]]
        clocked = {name for _, name, _ in _CLOCKED.findall(module[0])}
        scope = ".".join([_HARNESS, *map(_plain, path)])

        def open_reg(reg: re.Match[str]) -> str:
            top_bit, name, last_row, base, init = reg.groups()
            width = int(top_bit or 0) + 1
            if last_row is not None:
                variable, text = Variable(scope, name, width, int(last_row) + 1), reg[0][:-1]
            elif name in clocked:
                # Verilator would merge a register that is also a port into the parent's wire.
                variable = Variable(scope, f"{name}_x0x", width)
                wire = reg[0].rstrip(";").partition(" = ")[0].replace("reg", "wire", 1)
                text = f"{wire} ; assign \\{name} = {variable.name};\n"
                text += f"  reg [{width - 1}:0] {variable.name}"
                self.initial.append((variable, int(init or "0", 16 if base == "h" else 10)))
            else:
                return reg[0]
            self.state.append(variable)
            self._variables[path, name] = variable
            return f"{text} {_PUBLIC};"

        def retarget(assignment: re.Match[str]) -> str:
            before, name, after = assignment.groups()
            return f"{before}\\{self._variables[path, name].name} {after}"

        text = _CLOCKED.sub(retarget, _REG.sub(open_reg, module[0]))
        for alias, name in _ALIAS.findall(text):
            if (path, name) in self._variables:
                self._variables[path, alias] = self._variables[path, name]
        return text

    def _module_of(self, cell: int) -> tuple[str, ...]:
        netlist = self._circuit.netlist
        return tuple(netlist.modules[netlist.cells[cell].module_idx].name)

    def register(self, signal: Signal) -> Variable:
        """Whichever of a register's names the Verilog declared it under."""
        path = self._renamed[self._module_of(self._circuit.nets(signal)[0] >> 16)]
        nets = self._circuit.nets(signal)
        names = [n for each, n in self._names[path].items() if self._circuit.nets(each) == nets]
        found = (self._variables.get((path, _plain(name))) for name in names)
        for variable in filter(None, found):
            return variable
        raise ValueError(f"Verilator needs a name for the register made at {source_of(signal)}")

    def memory(self, cell: int) -> Variable:
        name = self._circuit.netlist.cells[cell].name
        path = self._renamed[(*self._module_of(cell), name)]
        return self._variables[path[:-1], _plain(path[-1])]


def on_both_edges(text: str) -> str:
    return _EDGE.sub(r"always @(posedge \1 or negedge \1)", text)


def _unescape(match: re.Match[str]) -> str:
    """A name that is plain already was escaped for being a keyword, and has to stay so."""
    return match[0] if _plain(match[1]) == match[1] else _plain(match[1])


def _plain(name: str) -> str:
    """A name in letters and digits, which Verilator does not respell."""
    return re.sub(r"\W|^\d", lambda match: f"_x{ord(match[0]):x}x", name, flags=re.ASCII)


def _harness(circuit: Circuit, probes: dict[str, Signal]) -> str:
    """The inputs are variables, as Verilator would work through what ports drive on every clock."""
    lines = [f"module {_HARNESS}(input clk, output [31:0] sample, output stop);"]
    clock_name, *_ = circuit.prepared.ports[0]
    wiring = {clock_name: "clk"}
    for number, (name, signal) in enumerate(circuit.inputs.items()):
        lines.append(f"  reg [{len(signal) - 1}:0] input{number} {_PUBLIC};")
        wiring[name] = f"input{number}"
    for name in "sample", "stop":
        if name in circuit.outputs:
            lines.append(f"  wire [{len(circuit.outputs[name]) - 1}:0] {name}_bits;")
            wiring[name] = f"{name}_bits"
        lines.append(f"  assign {name} = {wiring.get(name, 0)};")
    for name, signal in probes.items():
        lines.append(f"  wire [{len(signal) - 1}:0] {name} {_PUBLIC};")
        wiring[name] = name
    connections = ", ".join(f".\\{_plain(port)} ({wire})" for port, wire in wiring.items())
    return "\n".join([*lines, f"  top top({connections});", "endmodule\n"])


def _initial_rows(circuit: Circuit) -> Iterator[bytes]:
    for index, _ in circuit.memories.values():
        cell = circuit.netlist.cells[index]
        yield to_rows(cell.init, cell.width)
