"""A way into the memories of a design that is already elaborated.

The chips own their memories, and should pay nothing for the link. So this works as Amaranth's
`EnableInserter` does, by rewiring the memories' ports, which are private to its minor version.
"""

from collections.abc import Iterator
from typing import Any

from amaranth import Mux, Value
from amaranth.hdl import MemoryInstance


class Tapped:
    """One memory. Each method changes the design."""

    def __init__(self, instance: Any) -> None:
        self._instance = instance
        self.depth: int = instance._data.depth
        self.is_ram = bool(instance._write_ports)
        if self.is_ram and any(instance._data.init):
            raise ValueError("a RAM that does not wake as zeros cannot be restarted")

    def take_over(self, when: Value, write: Value, addr: Value, data: Value) -> None:
        """While `when` is high the design cannot reach the memory, and `write` stores a row.

        No read then meets a write, so a block RAM needs no logic to settle which comes first.
        """
        addr = addr[: (self.depth - 1).bit_length()]
        for reader in self._instance._read_ports:
            if reader._domain != "comb":
                reader._en &= ~when
        if not self.is_ram:
            self._instance.write_port(domain="sync", addr=addr, data=data, en=when & write)
            return
        writer = self._instance._write_ports[0]
        writer._addr = Mux(when, addr, writer._addr)
        writer._data = Mux(when, data, writer._data)
        writer._en = Mux(when, write.replicate(len(writer._en)), writer._en)

    def mask_reads(self, mask: Value) -> None:
        for reader in self._instance._read_ports:
            reader._addr &= mask


def find(fragment: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Tapped]]:
    """Every memory, under its dotted name."""
    if isinstance(fragment, MemoryInstance):
        yield ".".join(path), Tapped(fragment)
    for part, name, _ in fragment.subfragments:
        yield from find(part, (*path, str(name)))
