"""Switching a machine off and on again, and what can be changed while it is off."""

from collections.abc import Sequence
from typing import Any

from amaranth import Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from amaranth.utils import ceil_log2

from .memories import Tapped
from .port import Port, write_bytes
from .protocol import STRAP_BYTES


class Power(wiring.Component):
    """A machine that `off` resets comes on again as the bitstream left it, its RAMs cleared.

    Args:
        period: It comes on only a multiple of this many clocks after it first did.
    """

    port: In(Port())
    off: Out(1)

    def __init__(self, rams: Sequence[Tapped], period: int) -> None:
        super().__init__()
        self._period = period
        self._rows = max(ram.depth for ram in rams)
        self._cleared = Signal(range(self._rows), name="cleared")
        for ram in rams:
            ram.take_over(self.off, Const(1), self._cleared, Const(0))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port: Any = self.port
        wanted = Signal(init=1)
        with m.If(port.set):
            m.d.sync += wanted.eq(port.argument[0])

        clock = Signal(range(self._period))
        is_due = clock == self._period - 1
        m.d.sync += clock.eq(Mux(is_due, 0, clock + 1))

        with m.If(~self.off):
            m.d.sync += [self.off.eq(~wanted), self._cleared.eq(0)]
        with m.Elif(self._cleared != self._rows - 1):
            m.d.sync += self._cleared.eq(self._cleared + 1)
        with m.Elif(wanted & is_due):
            m.d.sync += self.off.eq(0)
        return m


class RomLoader(wiring.Component):
    """Fills a ROM from address 0 up. An image smaller than the ROM repeats, as a smaller chip does.

    Args:
        length: Of the image that the ROM is built with.
    """

    port: In(Port())

    def __init__(self, rom: Tapped, length: int, off: Value) -> None:
        super().__init__()
        port: Any = self.port
        self._off = off
        self._lines = Signal(ceil_log2(rom.depth), name="lines", init=(1 << ceil_log2(length)) - 1)
        rom.take_over(off, port.write, port.argument, port.w_data)
        rom.mask_reads(self._lines)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port: Any = self.port
        address = port.argument[: len(self._lines)]
        with m.If(self._off & port.write):
            m.d.sync += self._lines.eq(Mux(address == 0, 0, self._lines | address))
        return m


class Straps(wiring.Component):
    """Registers that drive a machine's strap inputs.

    Args:
        straps: Each input, with its first value.
    """

    port: In(Port())

    def __init__(self, straps: Sequence[tuple[Any, int]]) -> None:
        self._straps = straps
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        port: Any = self.port
        width = 8 * STRAP_BYTES
        first = sum(value << n * width for n, (_, value) in enumerate(self._straps))
        values = Signal(len(self._straps) * width, init=first)
        write_bytes(m, values, port.write, port.argument, port.w_data)
        for n, (strap, _) in enumerate(self._straps):
            m.d.comb += Value.cast(strap).eq(values.word_select(n, width))
        return m
