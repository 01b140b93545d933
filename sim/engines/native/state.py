"""The C struct that holds a model's whole state, and its bytes at power-on."""

from collections.abc import Sequence

import numpy as np

from ..layout import bytes_for, to_rows
from .graph import WORD, Array, Register, ones
from .wide import word_widths

LEAST_BYTES = 4  # of a register


class State:
    """Registers first, then memories. Every member is naturally aligned, with explicit padding."""

    def __init__(self) -> None:
        self.initial = bytearray()
        self.offsets: dict[Register | Array, int] = {}
        self.words: dict[Register | Array, Sequence[int]] = {}
        """Of each register and memory, at power-on."""
        self._registers = 0
        self._members: list[str] = []

    def add_register(self, width: int, init: int) -> list[Register]:
        """One register for each word of a value. Together they are one little-endian number."""
        size = max(LEAST_BYTES, bytes_for(min(width, WORD)))
        registers = []
        for number, bits in enumerate(word_widths(width)):
            name = f"r{len(self._members)}"
            registers.append(Register(f"r->{name}", bits))
            value = init >> WORD * number & ones(bits)
            self.words[registers[-1]] = [value]
            self._registers += 1
            data = value.to_bytes(size, "little")
            self._add(registers[-1], f"uint{8 * size}_t {name};", size, data)
        return registers

    def add_memory(self, width: int, rows: Sequence[int]) -> Array:
        """Rows of 0 fill the array up to a power of two, so that any address can be read."""
        name, size = f"m{len(self._members)}", bytes_for(width)
        unit = min(size, 8)
        data = to_rows(rows, width)
        data = data.ljust(size << max(len(rows) - 1, 0).bit_length(), b"\0")
        array = Array(f"s->{name}", min(width, WORD))
        self.words[array] = np.frombuffer(data, f"<u{unit}").data
        self._add(array, f"uint{8 * unit}_t {name}[{len(data) // unit}];", unit, data)
        return array

    def _add(self, target: Register | Array, member: str, alignment: int, data: bytes) -> None:
        if padding := -len(self.initial) % alignment:
            member = f"uint8_t padding{len(self._members)}[{padding}]; {member}"
            self.initial += bytes(padding)
        self.offsets[target] = len(self.initial)
        self.initial += data
        self._members.append(member)

    def merge(self, register: Register, into: Register, shift: int) -> None:
        """Give a register's value at power-on to the word in which it has been packed."""
        at = slice(self.offsets[into], self.offsets[into] + LEAST_BYTES)
        word = int.from_bytes(self.initial[at], "little") | self.words[register][0] << shift
        self.initial[at] = word.to_bytes(LEAST_BYTES, "little")

    def declaration(self) -> str:
        lines = [f"  {member}\n" for member in self._members]
        registers, memories = "".join(lines[: self._registers]), "".join(lines[self._registers :])
        return (
            f"struct __attribute__((packed, aligned(4))) registers {{\n{registers}}};\n"
            f"struct state {{\n  struct registers registers;\n{memories}}};\n"
        )
