"""The instructions that the CPU ran, read off its pins."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import starmap

import numpy as np
from numpy.typing import NDArray

from colorclock.hdl.cpu.opcodes import OPCODES, Kind, Mode
from colorclock.sim.engines.trace.notes import Found
from colorclock.sim.harness.registers import NO_REGISTER, REGISTER
from colorclock.sim.harness.replay import Replay
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.machines.target import MEMORY, ROW, Target

from .disassembler import disassemble
from .scanner import Scanner

PINS = (
    *(f"cpu.bus__{pin}" for pin in ("phi2", "addr", "rw", "r_data")),
    *("cpu.sync", "cpu.rdy", "cpu.halt_n", "cpu.interrupts.pending", REGISTER, MEMORY, ROW),
)
CROSSING = ("cpu.state", "cpu.ir")
BEAM = ("beam.line", "beam.clock")
STATE = tuple(f"cpu.{register}" for register in "axysp")
LONGEST = 4 * CLOCKS_PER_LINE
"""Clocks that no instruction outlasts, even when WSYNC and DMA hold it up."""

HEADING = (
    f"{'cycle':>10} line clock cyc  addr  bytes     {'instruction':26}A  X  Y  S  flags     where"
)

_JSR, _JSR_HIGH_BYTE = 0x20, 5  # it pushes the return address before it reads that byte
_VECTOR_CYCLE = 5
_VECTORS = {0xFFFA: "NMI", 0xFFFC: "RESET", 0xFFFE: "IRQ"}
_INDEXED = (Mode.ZPX, Mode.ZPY, Mode.ABX, Mode.ABY)
_READS = np.array([OPCODES[code].operation.kind is Kind.READ for code in range(256)])
_LENGTHS = np.array([OPCODES[code].mode.length for code in range(256)])
_BANK = 0x1000

# All that decides how an instruction is spelt. `register` is the one that its last cycle reached.
# An interrupt has no length, and the address of its vector for its code.
_FIELDS = {"address": "H", "memory": "B", "length": "B", "code": "I", "register": "I", "row": "I"}
_KEY = np.dtype(list(_FIELDS.items()))
_UNPACK = struct.Struct("".join(_FIELDS.values())).unpack


@dataclass(frozen=True)
class Spelling:
    """An instruction as a programmer would read it. What is not known is empty.

    Attributes:
        source, macro: Its `file:line`; and if that calls a macro, its line in the macro.
        bank: The memory that it was fetched from, and the start of its 4K there.
    """

    address: int
    code: bytes
    text: str
    label: str
    source: str
    macro: str
    bank: str

    @property
    def where(self) -> list[str]:
        macro = self.macro and f"macro {self.macro}"
        return [part for part in (self.label, self.source, macro) if part]

    @property
    def summary(self) -> str:
        where = ", ".join(self.where)
        return f"${self.address:04X}  {self.text}{f'  ({where})' if where else ''}"


@dataclass(frozen=True)
class Instruction(Spelling):
    """One run of an instruction, with the beam and the registers as its opcode was fetched.

    An interrupt is one too, with no `code` and with `NMI`, `IRQ` or `RESET` for its `text`.

    Attributes:
        line_cycle: The CPU's cycle within the line, from 0.
        crossed_page: It took a cycle more, because its operand or its branch crossed a page.
    """

    cycle: int
    line: int
    clock: int
    line_cycle: int
    crossed_page: bool
    a: int
    x: int
    y: int
    s: int
    p: int

    def __str__(self) -> str:
        return (
            f"{self.cycle:10} {self.line:4} {self.clock:5} {self.line_cycle:3}  "
            f"{self.address:04X}  {self.code.hex(' ').upper():10}{self.text:25} "
            f"{self.a:02X} {self.x:02X} {self.y:02X} {self.s:02X} {flags(self.p)}  "
            f"{' '.join(self.where)}{'  +1 page crossed' if self.crossed_page else ''}"
        ).rstrip()


def flags(p: int) -> str:
    """The status register, with a capital for each flag that is set."""
    return "".join(flag if p << n & 0x80 else flag.lower() for n, flag in enumerate("NV--DIZC"))


class Reader:
    """Finds the instructions in a recording of `PINS`."""

    def __init__(self, target: Target) -> None:
        self._symbols, self._registers = target.symbols, target.registers
        self._location = target.location
        self._steps = target.harness.clocks_per_cycle
        self.spellings: list[Spelling] = []
        self._numbers: dict[bytes, int] = {}

    def read(self, pins: Mapping[str, NDArray]) -> Iterator[tuple[int, Spelling]]:
        """Each instruction, with the row at which the cycle starts that its fetch succeeds in."""
        return ((row, self.spellings[number]) for row, number in self.find(pins).tolist())

    def finder(self, pins: Mapping[str, NDArray], compiled: bool) -> Callable[[int], Found]:
        """For a trace: `find`, in the first so many rows of columns whose contents change."""
        if not compiled:
            return lambda rows: self.find({pin: column[:rows] for pin, column in pins.items()})
        scanner = Scanner([pins[pin] for pin in PINS], self._steps, _LENGTHS, _KEY)

        def find(rows: int) -> Found:
            found = scanner.scan(rows)
            new = scanner.keys[len(self.spellings) :].tolist()
            self.spellings.extend(starmap(self._spell, new))
            return found

        return find

    def find(self, pins: Mapping[str, NDArray]) -> Found:
        """The rows of `read`, each with an index into `spellings`. scanner.c does the same."""
        phi2, addr, rw, data, sync, rdy, halt_n, pending, register, memory, place = (
            pins[pin] for pin in PINS
        )
        ends = np.flatnonzero(
            phi2 & halt_n & (rdy | rw ^ 1) != 0
        )  # of the cycles that the CPU used
        cycles = np.flatnonzero(sync[ends] != 0)
        fetches = ends[cycles]

        def later(count: int | NDArray[np.intp]) -> NDArray[np.intp]:
            return ends.take(cycles + count, mode="clip")

        opcodes = data[fetches].astype(np.intp)
        high_byte = np.where(opcodes == _JSR, _JSR_HIGH_BYTE, 2)
        read = np.where(cycles + high_byte < len(ends), 3, np.minimum(len(ends) - cycles, 2))
        keys = np.zeros(len(cycles), _KEY)
        keys["address"], keys["memory"], keys["row"] = (
            addr[fetches],
            memory[fetches],
            place[fetches],
        )
        keys["length"] = length = np.minimum(_LENGTHS[opcodes], read)
        low, high = (data[later(count)].astype(np.intp) for count in (1, high_byte))
        keys["code"] = (opcodes | low << 8 | high << 16) & (1 << 8 * length) - 1
        keys["register"] = register[later(np.diff(cycles, append=len(ends)) - 1)]
        interrupts = pending[fetches] != 0
        keys["length"][interrupts] = 0
        keys["code"][interrupts] = addr[later(_VECTOR_CYCLE)[interrupts]]

        packed = keys.view(f"V{_KEY.itemsize}").tolist()
        for key in dict.fromkeys(packed).keys() - self._numbers.keys():
            self._numbers[key] = len(self.spellings)
            self.spellings.append(self._spell(*_UNPACK(key)))
        numbers = np.fromiter(map(self._numbers.__getitem__, packed), np.intp, len(packed))
        return np.column_stack([np.maximum(fetches - self._steps + 1, 0), numbers]).astype(np.int32)

    def _spell(
        self, address: int, memory: int, length: int, word: int, register: int, row: int
    ) -> Spelling:
        """From a `_KEY`."""
        if not length:
            return Spelling(address, b"", _VECTORS.get(word, "interrupt"), "", "", "", "")
        code = word.to_bytes(length, "little")
        location = self._location(memory, row)
        origin = self._symbols.origin(address, location, code)
        mode = OPCODES[code[0]].mode

        def name(operand: int) -> str | None:
            chips = None
            if register != NO_REGISTER and mode in (Mode.ZP, Mode.ABS):
                chips = self._registers.name(register)
            elif register != NO_REGISTER and mode in _INDEXED:
                chips = self._registers.neighbour(register, operand)
            return chips or origin.operand or self._symbols.operand(operand)

        text = disassemble(code, address, name).text
        bank = f"{location.memory}+${location.row & -_BANK:04X}" if location else ""
        return Spelling(address, code, text, origin.label, origin.source, origin.macro, bank)


def crosses_page(target: Target, signals: Mapping[str, NDArray]) -> NDArray[np.bool_]:
    """The clocks that a page crossing added, from `CROSSING`. A store takes its cycle anyway."""
    state, opcode = (signals[name] for name in CROSSING)
    states = target.states("cpu.state")
    fixes_read = (state == states["PAGE_FIX"]) & _READS[opcode]
    crosses: NDArray[np.bool_] = fixes_read | (state == states["BRANCH_FIX"])
    return crosses


def in_last_frame(target: Target) -> list[Instruction]:
    return between(target, Replay(target.harness), *target.harness.frame_clocks)


def during(target: Target, clock: int) -> Instruction | None:
    """The one that is under way. A jammed CPU is in none."""
    end = clock + target.harness.clocks_per_cycle
    begun = between(target, Replay(target.harness), end - LONGEST, end)
    return begun[-1] if begun else None


def between(target: Target, replay: Replay, start: int, end: int) -> list[Instruction]:
    """Those that began from the cycle that has clock `start`, up to the one that has `end`."""
    harness = target.harness
    steps = harness.clocks_per_cycle
    start, end = (clock - (clock - harness.first_clock) % steps for clock in (start, end))
    first, signals = replay.record([*PINS, *BEAM, *STATE, *CROSSING], start, end + LONGEST)
    columns = {name.split(".")[1]: signals[name].tolist() for name in (*BEAM, *STATE)}
    found = list(Reader(target).read(signals))
    rows = np.array([row for row, _ in found], int)
    crossed = np.logical_or.reduceat(crosses_page(target, signals), rows).tolist()
    return [
        Instruction(
            **vars(spelling),
            cycle=harness.cycle_at(first + row),
            line_cycle=columns["clock"][row] // steps,
            crossed_page=crossed_page,
            **{name: column[row] for name, column in columns.items()},
        )
        for (row, spelling), crossed_page in zip(found, crossed, strict=True)
        if first + row < end
    ]


def log(instructions: list[Instruction]) -> str:
    return "\n".join([HEADING, *map(str, instructions), ""])
