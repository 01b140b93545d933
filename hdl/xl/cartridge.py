"""The 800XL's cartridges.

Altirra Hardware Reference Manual, 8.1 and 8.2, and atari800's DOC/cart.txt.

A cartridge can claim two windows of 8K, at $8000 and at $A000. One that switches banks has a latch
in page $D5, which takes either the address of any access or the data of a write:

    scheme            latch            $8000    $A000                     gone when
    STANDARD_8K                                 the ROM
    STANDARD_16K                       bank 0   bank 1
    XEGS              data             banked   the last bank
    XEGS_SWITCHABLE   data             banked   the last bank             bit 7
    WILLIAMS          address, to $0F           banked                    bit 3
    ATARIMAX_128K     address, to $1F           banked                    bit 4
    ATARIMAX_1M       address                   banked                    bit 7
    OSS_ONE_CHIP      address                   4K banked, then bank 0    bit 3, without bit 0
    OSS_TWO_CHIP      address                   4K banked, then bank 3    bit 3

The latch powers up as 0, except in ATARIMAX_1M_OLD, which powers up in its last bank. The slot
has no reset line.
"""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from ..bus import Bus
from .fitting import CARTRIDGE_LIMIT, Scheme

LAST_BANK = 0x7F


class Cartridge(wiring.Component):
    """
    Args:
        image: The ROM, or nothing for an empty slot. With None, `rom` is empty and 1M long.

    Members:
        bus: A13 tells the windows apart, where the real slot has a select line for each.
        cctl: Selects page $D5.
        scheme, block_mask: Straps. The mask is the number of 4K blocks in the ROM, less one.
            Tied to constants, they leave synthesis only that scheme's logic.
        rd4, rd5: High while the cartridge claims $8000, and $A000.

    Attributes:
        rom_addr: The byte of the ROM that the bus's address selects.
    """

    bus: In(Bus(14))
    cctl: In(1)
    scheme: In(Scheme)
    block_mask: In(8)
    rd4: Out(1)
    rd5: Out(1)

    def __init__(self, image: bytes | None = None) -> None:
        self._image = image
        self.rom_addr = Signal(range(CARTRIDGE_LIMIT))
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus = self.bus
        if self._image == b"":
            return m

        depth = CARTRIDGE_LIMIT if self._image is None else len(self._image)
        rom: Memory = Memory(shape=8, depth=depth, init=self._image or b"")
        m.submodules.rom = rom
        port = rom.read_port()

        latch = Signal(8)
        latched = Signal()
        block = Signal(8)
        undriven = Signal()
        a12, a13 = bus.addr[12], bus.addr[13]
        offset = bus.addr[:8]

        def take(value: Value, when: Value) -> None:
            with m.If(bus.phi2 & self.cctl), m.If(when):
                m.d.sync += [latch.eq(value), latched.eq(1)]

        def window(bank: Value, gone: Value) -> None:
            m.d.comb += [block.eq(Cat(a12, bank)), self.rd5.eq(~gone)]

        always, never = Const(1), Const(0)
        with m.Switch(self.scheme):
            with m.Case(Scheme.STANDARD_8K):
                window(Const(0), never)

            with m.Case(Scheme.STANDARD_16K):
                window(a13, never)
                m.d.comb += self.rd4.eq(1)

            with m.Case(Scheme.XEGS, Scheme.XEGS_SWITCHABLE):
                take(bus.w_data, ~bus.rw)
                gone = latch[7] & (self.scheme == Scheme.XEGS_SWITCHABLE)
                window(Mux(a13, LAST_BANK, latch), gone)
                m.d.comb += self.rd4.eq(~gone)

            with m.Case(Scheme.WILLIAMS):
                take(offset, offset < 0x10)
                window(latch, latch[3])

            with m.Case(Scheme.ATARIMAX_128K):
                take(offset, offset < 0x20)
                window(latch, latch[4])

            with m.Case(Scheme.ATARIMAX_1M, Scheme.ATARIMAX_1M_OLD):
                take(offset, always)
                waking = ~latched & (self.scheme == Scheme.ATARIMAX_1M_OLD)
                window(Mux(waking, LAST_BANK, latch), latch[7])

            with m.Case(Scheme.OSS_ONE_CHIP):
                take(offset, always)
                m.d.comb += [
                    block.eq(Mux(a12, 0, Cat(~latch[3], latch[0]))),
                    self.rd5.eq(~latch[3] | latch[0]),
                ]

            with m.Case(Scheme.OSS_TWO_CHIP):
                # Bit 1 disables the first chip, bit 0 enables the second, and bit 2 picks the
                # first chip's half. With both chips on, the real bus has the AND of two bytes.
                take(offset, always)
                m.d.comb += [
                    block.eq(Mux(a12, 3, Mux(latch[1], 2, latch[2]))),
                    undriven.eq(~a12 & latch[1] & ~latch[0]),
                    self.rd5.eq(~latch[3]),
                ]

        m.d.comb += [
            port.en.eq(~bus.phi2 & (self.scheme != Scheme.NONE)),
            self.rom_addr.eq(Cat(bus.addr[:12], block & self.block_mask)),
            port.addr.eq(self.rom_addr),
            bus.r_data.eq(Mux(undriven, 0xFF, port.data)),
        ]
        return m
