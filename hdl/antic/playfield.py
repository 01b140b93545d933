"""From screen memory to bytes of graphics: the memory scan counter, the line buffer and the
character set. Altirra Hardware Reference Manual, 4.4, 4.11 and 4.12.

Counted in cycles from a pulse's entry into the DMA clock:

    cycle    0        1      2        3        4
    text     name     .      .        glyph    into the shifter
    bitmap   .        .      byte     .        into the shifter

Names and bitmap bytes come from memory on a mode line's first scan line, and from the line buffer
after that. A fetch takes whatever is on the data bus, even when ANTIC was not given the cycle.
"""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from .display_list import HIGH_CYCLE
from .dma_clock import BITMAP, GLYPH, NAME
from .modes import Instruction, decode

BUFFER_BYTES = 48
_BUFFER_ADDRESSES = 63  # a six-bit polynomial counter; the last 15 have no cells and read $FF


class Playfield(wiring.Component):
    """Fetches a byte of graphics for each pulse of the DMA clock.

    Members:
        ring, next_ring: The DMA clock, in this cycle and in the next.
        scan_request: Asks for the next cycle, to read at `scan`.
        scan: The memory scan counter. Only its low 12 bits count, so a screen wraps within 4K.
        glyph_request: Asks for the next cycle, to read at `glyph_addr`.
        graphics: The byte for the shifter, in the cycle when the DMA clock reaches `LOAD`.
        name: The character that it is a row of, or 0 in a bitmap mode.
    """

    phi2: In(1)
    cycle: In(7)
    ring: In(8)
    next_ring: In(8)
    ir: In(Instruction)
    first: In(1)
    row: In(4)
    lms_low: In(1)
    lms_high: In(1)
    chbase: In(8)
    reflect: In(1)
    data: In(8)

    scan_request: Out(1)
    scan: Out(16)
    glyph_request: Out(1)
    glyph_addr: Out(16)
    graphics: Out(8)
    name: Out(8)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        ir, ring, scan, row = self.ir, self.ring, self.scan, self.row
        text = decode(ir, lambda mode: mode.text)

        # The memory scan counter.
        fetching = Signal()
        with m.If(self.first):
            m.d.comb += self.scan_request.eq(
                Mux(text, self.next_ring[NAME], self.next_ring[BITMAP])
            )
        with m.If(self.phi2):
            m.d.sync += fetching.eq(self.scan_request)
            with m.If(self.scan_request):
                m.d.sync += scan[:12].eq(scan[:12] + 1)
            with m.If(self.lms_low):
                m.d.sync += scan[:8].eq(self.data)
            with m.If(self.lms_high):
                m.d.sync += scan[8:].eq(self.data)

        # The line buffer. It is never cleared, so a line that fetches nothing shows an older one.
        buffer: memory.Memory = memory.Memory(shape=8, depth=64, init=[])
        m.submodules.line_buffer = buffer
        read, write = buffer.read_port(), buffer.write_port()
        index = Signal(6)
        slot = Mux(text, ring[NAME], ring[BITMAP])
        incoming = Mux(index >= BUFFER_BYTES, 0xFF, Mux(fetching, self.data, read.data))
        m.d.comb += [
            read.addr.eq(index),
            read.en.eq(~self.phi2),
            write.addr.eq(index),
            write.data.eq(self.data),
            write.en.eq(self.phi2 & fetching),
        ]
        byte = Signal(8)  # the last one through the buffer
        with m.If(self.phi2):
            with m.If(slot):
                m.d.sync += [
                    byte.eq(incoming),
                    index.eq(Mux(index == _BUFFER_ADDRESSES - 1, 0, index + 1)),
                ]
            with m.If(self.cycle <= HIGH_CYCLE):
                m.d.sync += index.eq(0)

        # The character set: a name is in `byte` in cycle 1, then in each of these for a cycle.
        name_2 = Signal(8)
        name_3 = Signal(8)
        glyph_row = Mux(decode(ir, lambda mode: mode.rows == 16), row[1:], row[:3])
        glyph_row ^= self.reflect.replicate(3)
        m.d.comb += self.glyph_request.eq(text & self.next_ring[GLYPH])
        with m.If(decode(ir, lambda mode: mode.bits == 1)):
            m.d.comb += self.glyph_addr.eq(Cat(glyph_row, name_2[:6], self.chbase[1:]))
        with m.Else():
            m.d.comb += self.glyph_addr.eq(Cat(glyph_row, name_2[:7], self.chbase[2:]))

        # Mode 3 moves the top two rows of the last 32 characters to the bottom, as descenders.
        descends = name_3[5:7] == 0b11
        hidden = Mux(descends, (ir.mode == 3) & (row[1:] == 0), row[1:] == 4)
        hidden &= decode(ir, lambda mode: mode.hires)

        with m.If(self.phi2):
            with m.If(text):
                m.d.sync += [name_2.eq(byte), name_3.eq(name_2)]
                with m.If(ring[GLYPH]):
                    m.d.sync += [self.graphics.eq(Mux(hidden, 0, self.data)), self.name.eq(name_3)]
            with m.Elif(ring[GLYPH]):
                # When pulses follow each other, the later byte overtakes the earlier one.
                m.d.sync += [self.graphics.eq(Mux(slot, incoming, byte)), self.name.eq(0)]
        return m
