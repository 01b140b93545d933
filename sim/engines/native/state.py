"""The C struct that holds a model's whole state, and its bytes at power-on."""

from collections.abc import Sequence

import numpy as np

from ..layout import bytes_for
from .graph import WORD, Array, Register, ones
from .interpret import Place
from .wide import word_widths


class State:
    """Registers first, then memories. Every member is naturally aligned, with explicit padding."""

    def __init__(self) -> None:
        self.initial = bytearray()
        self.offsets: dict[Register | Array, int] = {}
        self.values: dict[Place, int] = {}
        """The registers at power-on."""
        self._members: list[str] = []

    def add_register(self, width: int, init: int) -> list[Register]:
        """One register for each word of a value. Together they are one little-endian number."""
        size = max(4, bytes_for(min(width, WORD)))
        registers = []
        for number, bits in enumerate(word_widths(width)):
            name = f"r{len(self._members)}"
            registers.append(Register(f"r->{name}", bits))
            value = self.values[registers[-1]] = init >> WORD * number & ones(bits)
            data = value.to_bytes(size, "little")
            self._add(registers[-1], f"uint{8 * size}_t {name};", size, data)
        return registers

    def add_memory(self, width: int, rows: Sequence[int]) -> Array:
        """Rows of 0 fill the array up to a power of two, so that any address can be read."""
        name, size = f"m{len(self._members)}", bytes_for(width)
        unit = min(size, 8)
        data = b"".join([(row & ones(width)).to_bytes(size, "little") for row in rows])
        data = data.ljust(size << max(len(rows) - 1, 0).bit_length(), b"\0")
        words = np.frombuffer(data, f"<u{unit}").data
        array = Array(f"s->{name}", min(width, WORD), initial=words)
        self._add(array, f"uint{8 * unit}_t {name}[{len(data) // unit}];", unit, data)
        return array

    def _add(self, target: Register | Array, member: str, alignment: int, data: bytes) -> None:
        if padding := -len(self.initial) % alignment:
            member = f"uint8_t padding{len(self._members)}[{padding}]; {member}"
            self.initial += bytes(padding)
        self.offsets[target] = len(self.initial)
        self.initial += data
        self._members.append(member)

    def declaration(self) -> str:
        lines = [f"  {member}\n" for member in self._members]
        registers, memories = "".join(lines[: len(self.values)]), "".join(lines[len(self.values) :])
        return (
            f"struct __attribute__((packed, aligned(4))) registers {{\n{registers}}};\n"
            f"struct state {{\n  struct registers registers;\n{memories}}};\n"
        )
