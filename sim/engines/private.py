"""Everything that the engines take from Amaranth's private modules and attributes.

These change between minor versions, which is why the project pins one.
"""

import importlib
from collections.abc import Iterable, Iterator, Sequence
from types import SimpleNamespace
from typing import Any, Protocol, TypeAlias, cast
from unittest import mock

from amaranth.hdl import MemoryData, Signal, Value

# Through importlib, as the stubs that mypy reads describe little but Amaranth's public names.
ast: Any = importlib.import_module("amaranth.hdl._ast")
ir: Any = importlib.import_module("amaranth.hdl._ir")
mem: Any = importlib.import_module("amaranth.hdl._mem")
nir: Any = importlib.import_module("amaranth.hdl._nir")
xfrm: Any = importlib.import_module("amaranth.hdl._xfrm")
coroutines: Any = importlib.import_module("amaranth.sim._async")
core: Any = importlib.import_module("amaranth.sim.core")
pyeval: Any = importlib.import_module("amaranth.sim._pyeval")
pyrtl: Any = importlib.import_module("amaranth.sim._pyrtl")
pysim: Any = importlib.import_module("amaranth.sim.pysim")

Prepared: TypeAlias = Any
"""An `ir.Design`: the fragments of a design, with their domains and names settled."""
Fragment: TypeAlias = Any
Netlist: TypeAlias = Any
Cell: TypeAlias = Any
"""One of the cells of `nir`, or a part of one such as an assignment or a format."""
SignalState: TypeAlias = Any
"""Where `pysim` keeps a signal."""
MemoryPort: TypeAlias = Any
Coroutine: TypeAlias = Any
"""A `coroutines.AsyncProcess`: a testbench, or a process that is written in Python."""
Combination: TypeAlias = Any
"""A `coroutines.TriggerCombination`."""

MemoryRow = mem.MemoryData._Row
TriggerState = pysim._PyTriggerState
VcdWriter = pysim._VCDWriter
seconds_to_femtoseconds = core._seconds_to_femtos


# Designs


class Domain(Protocol):
    """A `ClockDomain`, whose attributes the stubs leave out."""

    clk: Signal
    rst: Signal | None
    clk_edge: str
    async_reset: bool


def source_of(thing: Any) -> str:
    """The file and the line that made a value, a fragment or a cell."""
    return "{}:{}".format(*thing.src_loc) if thing.src_loc else "unknown location"


def memory_of(fragment: Fragment) -> MemoryData:
    """The contents of a fragment that is a `mem.MemoryInstance`."""
    data: MemoryData = fragment._data
    return data


def memory_ports(fragment: Fragment) -> list[tuple[str, MemoryPort, Signal | None]]:
    """The domain of each port, the port, and its data if it reads. The write ports come first."""
    writers = [(port._domain, port, None) for port in fragment._write_ports]
    return [*writers, *((port._domain, port, port._data) for port in fragment._read_ports)]


def initial_rows(memory: Any) -> Sequence[int]:
    rows: Sequence[int] = memory._init._raw
    return rows


def place_of(row: Any) -> tuple[MemoryData, int]:
    """The memory and the address of a `MemoryRow`."""
    return row._memory, row._index


def assigned_bits(statements: Iterable[object]) -> Any:
    """A `SignalDict` with the mask of the bits that the statements may assign in each signal."""
    collector = xfrm.LHSMaskCollector()
    collector.visit_stmt(statements)
    return collector.lhs


def verilog_without_rows(design: Prepared) -> str:
    """The memories get no initial contents: Amaranth takes a minute to write out a megabyte."""
    verilog: Any = importlib.import_module("amaranth.back.verilog")
    with mock.patch.object(verilog.rtlil.ModuleEmitter, "emit_memory"):
        text, _ = verilog.convert_fragment(design, emit_src=False, strip_internal_attrs=True)
    return cast(str, text)


def field_positions(signal: Any) -> Iterator[tuple[tuple[str | int, ...], int, int]]:
    """The path, the lowest bit and the width of each field of a struct or an array."""
    return _field_positions(signal._format, ())


def _field_positions(
    format: Any, path: tuple[str | int, ...]
) -> Iterator[tuple[tuple[str | int, ...], int, int]]:
    members = getattr(format, "_fields", {})
    for key, member in members.items() if isinstance(members, dict) else enumerate(members):
        chunks = getattr(member, "_chunks", ())
        values = [member._value] if hasattr(member, "_value") else [c[0] for c in chunks]
        if len(values) == 1 and (shift := _lowest_bit(values[0])) is not None:
            yield (*path, key), shift, len(values[0])
            yield from _field_positions(member, (*path, key))


def _lowest_bit(value: Any) -> int | None:
    """Where a slice of slices starts in its signal."""
    shift = 0
    while not hasattr(value, "init"):
        if hasattr(value, "start"):
            shift, value = shift + value.start, value.value
        elif getattr(value, "operator", None) in ("s", "u"):
            (value,) = value.operands
        else:
            return None
    return shift


# Simulations


def engine_of(simulator: Any) -> Any:
    return simulator._engine


def mark_running(simulator: Any) -> None:
    """As `Simulator.advance` does, after which nothing may be added to it."""
    simulator._running = True


def domain_of(tick: Any) -> Domain:
    domain: Domain = tick._domain
    return domain


def parts_of(trigger: Any) -> tuple[list[Signal], list[Value]]:
    """The signals that a `TriggerState` waits on, and the values that it samples."""
    parts = trigger._combination._triggers
    watched = [part.signal for part in parts if hasattr(part, "signal")]
    return watched, [part.value for part in parts if hasattr(part, "value")]


def traced_as(form: Any, value: int) -> int | str:
    """What a variable of `VcdWriter` shows when its signal or row has this value."""
    slot = SimpleNamespace(curr=value, read=lambda address: value)
    state = SimpleNamespace(slots=[slot], get_signal=lambda _: 0, get_memory=lambda _: 0)
    shown: Any
    if isinstance(form, Value):
        shown = pyeval.eval_value(state, form)
    elif isinstance(form, ast.Format.Enum):  # `eval_format` would first build logic for every name.
        shown = form._variants.get(pyeval.eval_value(state, form._value), "[unknown]")
    else:
        shown = pyeval.eval_format(state, form) if isinstance(form, ast.Format) else form(value)
    return cast(int | str, shown)
