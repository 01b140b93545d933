"""Runs test cases on the CPU through its pins alone, as a chip tester would.

Each case becomes a script of input levels and read data: a reset, instructions that load the
registers, the case's own cycles, and instructions that store the registers. The data for a cycle
is what RAM would hold if every earlier cycle had been right. So up to the first difference, which
is all that is reported, the CPU cannot tell the script from RAM.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from colorclock.hdl.cpu.opcodes import OPCODES, Kind
from colorclock.hdl.cpu.registers import UNSTORED_FLAGS
from colorclock.sim.engines import start

from .cases import Case, Registers, Vector
from .rigs import SCRIPT_ROWS, TESTER

# The pins in a row of the script, and in a sample
IRQ, NMI, RDY, RES, SO, HALT = (1 << bit for bit in range(8, 14))
IDLE = IRQ | NMI | RDY | RES | SO | HALT
READ, SYNC = 1 << 24, 1 << 25
ACTIONS = {READ | SYNC: "fetch", READ: "read", 0: "write", SYNC: "write with SYNC"}

LDA, LDX, LDY, STA, STX, STY = 0xA9, 0xA2, 0xA0, 0x85, 0x86, 0x84
TXS, PLP, PHP, JMP = 0x9A, 0x28, 0x08, 0x4C
JAM_CYCLES = 2  # published vectors are wrong about a JAM after these

POWER_ON = Registers(pc=0, s=0xFD, a=0, x=0, y=0, p=0x04)

# RES low for two cycles, then the seven before the vector is read
RESET = [IDLE & ~RES] * 2 + [IDLE] * 7
STORE_REGISTERS = [IDLE | byte for byte in (PHP, 0, 0, STA, 0, 0, STX, 0, 0, STY, 0, 0)]


@dataclass(frozen=True)
class Failure:
    name: str
    difference: str

    def __str__(self) -> str:
        return f"{json.dumps(self.name[:100])}: {self.difference}"


class Verifier:
    def __init__(self, engine: str = "native") -> None:
        self._engine = start(TESTER, engine)

    def play(self, script: Sequence[int]) -> list[int]:
        """The sample of the CPU's outputs for each row of inputs."""
        rows = np.array(script, np.uint16)
        samples = np.zeros(len(rows), np.uint32)
        for first in range(0, len(rows), SCRIPT_ROWS):
            part = slice(first, first + SCRIPT_ROWS)
            self._engine.write("script", 0, rows[part])
            self._engine.set("row", 0)
            self._engine.run(len(rows[part]), samples[part])
        return list(samples.tolist())

    def check(self, cases: Sequence[Case]) -> list[Failure]:
        """The first difference in each case that has one."""
        script: list[int] = []
        runs = []
        for case in cases:
            script += _set_up(case)
            first = len(script)
            rows, expected, ram = _cycles(case)
            script += rows + STORE_REGISTERS
            runs.append((slice(first, len(script)), expected, ram))

        samples = self.play(script)
        return [
            Failure(case.name, difference)
            for case, (part, expected, ram) in zip(cases, runs, strict=True)
            if (difference := _difference(case, samples[part], expected, ram))
        ]


def _set_up(case: Case) -> list[int]:
    """The rows that bring the CPU from any state to the case's first opcode fetch."""
    if isinstance(case, Vector):
        return load_registers(case.initial)
    vector = [IDLE | case.ram.get(address, 0) for address in (0xFFFC, 0xFFFD)]
    return load_registers(POWER_ON._replace(s=0)) + RESET + vector


def load_registers(registers: Registers) -> list[int]:
    """The rows that reset the CPU and give it these registers. The next cycle fetches an opcode."""
    pc, s, a, x, y, p = registers
    data = (
        *(0, 0),  # the reset vector
        *(LDX, (s - 1) & 0xFF, TXS, 0),
        *(LDA, a, LDX, x, LDY, y),
        *(PLP, 0, 0, p),
        *(JMP, pc & 0xFF, pc >> 8),
    )
    return RESET + [IDLE | byte for byte in data]


def _jams(case: Case) -> bool:
    if not isinstance(case, Vector):
        return False
    return OPCODES[case.ram.get(case.initial.pc, 0)].operation.kind is Kind.JAM


def _cycles(case: Case) -> tuple[list[int], list[int], dict[int, int]]:
    """The rows for the case's cycles, the samples that they should give, and RAM after them."""
    rows, expected, ram = [], [], dict(case.ram)
    cycles = case.cycles[:JAM_CYCLES] if _jams(case) else case.cycles
    for irq, nmi, rdy, address, data, rw, sync in cycles:
        rows.append(RES | SO | HALT | irq * IRQ | nmi * NMI | rdy * RDY | ram.get(address, 0))
        expected.append(address | data << 16 | rw * READ | sync * SYNC)
        if not rw:
            ram[address] = data
    return rows, expected, ram


def _difference(case: Case, samples: list[int], expected: list[int], ram: dict[int, int]) -> str:
    for number, (got, wanted) in enumerate(zip(samples, expected, strict=False)):
        if got != wanted:
            return f"cycle {number}: expected {_describe(wanted)}, got {_describe(got)}"
    if not isinstance(case, Vector) or _jams(case):
        return ""

    end = len(expected)
    fetch, _, push, _, _, a, _, _, x, _, _, y = samples[end:]
    if not fetch & SYNC:
        return f"cycle {end}: expected the next opcode fetch, got {_describe(fetch, data=False)}"

    final = case.final._replace(p=case.final.p | UNSTORED_FLAGS)
    found = Registers(fetch & 0xFFFF, push & 0xFF, _data(a), _data(x), _data(y), _data(push))
    after = f"after cycle {end - 1}: expected"
    for name, wanted, got in zip(Registers._fields, final, found, strict=True):
        if got != wanted:
            digits = 4 if name == "pc" else 2
            return f"{after} {name.upper()} = ${wanted:0{digits}X}, got ${got:0{digits}X}"
    for address, wanted in case.final_ram.items():
        if (got := ram.get(address, 0)) != wanted:
            return f"{after} RAM ${address:04X} = ${wanted:02X}, got ${got:02X}"
    return ""


def _data(sample: int) -> int:
    return sample >> 16 & 0xFF


def _describe(sample: int, data: bool = True) -> str:
    action = ACTIONS[sample & (READ | SYNC)]
    return f"{action} ${sample & 0xFFFF:04X}" + (f" = ${_data(sample):02X}" if data else "")
