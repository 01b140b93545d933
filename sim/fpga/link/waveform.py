"""A board's capture as a VCD, with the names and the disassembly that the simulator's have."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from colorclock.sim import files
from colorclock.sim.debug import trace
from colorclock.sim.engines import SignalInfo
from colorclock.sim.engines.trace.writer import TraceWriter
from colorclock.sim.engines.view import of_columns
from colorclock.sim.harness.registers import NO_REGISTER, READ, REGISTER
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.loading import programs, symbol_files
from colorclock.sim.loading.banks import Memories
from colorclock.sim.loading.programs import Options, Program
from colorclock.sim.loading.symbols import Symbols
from colorclock.sim.machines.registry import MACHINES
from colorclock.sim.machines.target import MEMORY, ROW, Target
from colorclock.sim.testbench.boot import power_on

from .capture import Cycles
from .identity import Identity
from .loading import as_built, prepare

TRIGGER = "trigger"

Columns = dict[str, NDArray[np.uint64]]


def names_for(identity: Identity, program: Program | None, options: Options) -> Target:
    """A simulated machine like the board's. With no program, it knows only the user's symbols."""
    spec, options = MACHINES[identity.machine], as_built(identity, options)
    if program:
        return power_on(prepare(identity, program, options).spec, program, options)
    target = power_on(spec, programs.find(spec.default_program), options)
    theirs = {path: symbol_files.read(path) for path in options.symbols}
    unknown = Memories({}, None, lambda location, count: b"")
    return replace(target, symbols=Symbols(theirs, [], target.registers.addresses, unknown))


def write(path: Path, cycles: Cycles, target: Target) -> None:
    """Time counts from the first cycle."""
    harness, shown = target.harness, _signals(cycles, target)
    no_bank = np.zeros_like(shown[TRIGGER])  # so code is known by its address and its bytes
    interrupted = _interrupted(cycles).repeat(harness.clocks_per_cycle)
    hidden = {MEMORY: no_bank, ROW: no_bank, "cpu.interrupts.pending": interrupted}
    infos = {name: harness.engine.signals.get(name, SignalInfo(1)) for name in shown | hidden}
    view, rows = of_columns(shown | hidden, infos)

    with tempfile.TemporaryDirectory() as folder:
        draft, top = Path(folder, "board.vcd"), target.spec.driver.design.name
        notes = trace.notes_for(target, trace.NOTES)
        writer = TraceWriter(draft, top, view, list(shown), harness.tv.period_ps, False, notes)
        writer.add(0, rows)
        writer.close()
        files.write_atomically(path, draft.read_bytes())


def _signals(cycles: Cycles, target: Target) -> Columns:
    """A row for each colour clock, from the board's one for the last clock of each cycle."""
    fields, steps = cycles.fields, target.harness.clocks_per_cycle
    addr, rw, data = fields["addr"], fields["rw"], fields["data"]
    accesses = zip(addr.tolist(), rw.tolist(), fields["halt_n"].tolist(), strict=True)
    by_cycle = {
        TRIGGER: (np.arange(len(addr)) == cycles.trigger).astype(np.uint64),
        "bus.data": data,
        "cpu.bus__addr": addr,
        "cpu.bus__rw": rw,
        "cpu.bus__r_data": data * rw,
        "cpu.bus__w_data": data * (rw ^ 1),
        **{f"cpu.{pin}": fields[pin] for pin in ("sync", "rdy", "halt_n")},
        REGISTER: np.array([_register(target, *access) for access in accesses], np.uint64),
    }

    clocks_left = np.tile(np.arange(steps)[::-1], len(addr))
    clock = fields["clock"].astype(int).repeat(steps) - clocks_left
    line_before = np.concatenate([fields["line"][:1], fields["line"][:-1]]).repeat(steps)
    return {name: column.repeat(steps) for name, column in by_cycle.items()} | {
        "cpu.bus__phi2": (clocks_left == 0).astype(np.uint64),
        "beam.clock": (clock % CLOCKS_PER_LINE).astype(np.uint64),
        "beam.line": np.where(clock < 0, line_before, fields["line"].repeat(steps)),
    }


def _interrupted(cycles: Cycles) -> NDArray[np.uint64]:
    """An interrupt begins with a fetch after which the address stands still."""
    fields, addr = cycles.fields, cycles.fields["addr"]
    used = np.flatnonzero(fields["halt_n"] & (fields["rdy"] | fields["rw"] ^ 1))
    stands_still = np.zeros_like(addr)
    stands_still[used[:-1]] = addr[used[:-1]] == addr[used[1:]]
    return stands_still


def _register(target: Target, address: int, rw: int, halt_n: int) -> int:
    decoded = target.spec.decoded_read_lines if rw else target.spec.decoded_lines
    value = rw * READ | address & decoded(address)
    is_named = halt_n and value in target.harness.engine.signals[REGISTER].states
    return value if is_named else NO_REGISTER
