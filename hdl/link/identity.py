"""What a bitstream says of itself."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from .port import Port


class Identity(wiring.Component):
    """A small ROM for the host to read. Its first line is also sent once, at start-up."""

    port: In(Port())
    greeting: Out(stream.Signature(8))

    def __init__(self, contents: bytes) -> None:
        self._contents = contents
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port: Any = self.port
        greeting: Any = self.greeting
        rom: Memory = Memory(shape=8, depth=len(self._contents), init=self._contents)
        m.submodules.rom = rom
        reader = rom.read_port(domain="comb")

        length = self._contents.index(b"\n") + 1
        sent = Signal(range(length + 1))
        m.d.comb += [
            greeting.valid.eq(sent != length),
            reader.addr.eq(Mux(greeting.valid, sent, port.r_addr)),
            greeting.payload.eq(reader.data),
            port.r_data.eq(reader.data),
        ]
        with m.If(greeting.valid & greeting.ready):
            m.d.sync += sent.eq(sent + 1)
        return m
