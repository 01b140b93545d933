"""Who gets the bus. Altirra Hardware Reference Manual, 4.13 and 4.14.

cycle     0    1    2-5    6-7    10-105       25, 29 ... 57
reads     M    IR   P0-3   LMS    playfield    refresh, or in the next free cycle
"""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .beam import LAST_CYCLE
from .registers import Dmactl, Width

_PLAYER_CYCLES = range(2, 6)
_REFRESH_CYCLES = range(25, 58, 4)
_LAST_PLAYFIELD_CYCLE = 105
_MISSILES, _PLAYER_0 = 3, 4  # eighths of the area at PMBASE


class Dma(wiring.Component):
    """Decides, as each cycle ends, what the next one reads.

    Members:
        line: The vertical counter.
        list_request, scan_request, glyph_request: Ask for the next cycle, each with its address.
            Only an abnormal DMA clock makes two ask at once. Then the addresses are ANDed.
        halt_n: Low in a cycle that ANTIC has taken, to read at `addr` or to refresh.
        ref_n: Low in a refresh cycle, when `addr` is the row to refresh.
    """

    phi2: In(1)
    cycle: In(7)
    line: In(9)
    vblank: In(1)
    dmactl: In(Dmactl)
    pmbase: In(8)
    list_request: In(1)
    list_addr: In(16)
    scan_request: In(1)
    scan_addr: In(16)
    glyph_request: In(1)
    glyph_addr: In(16)

    addr: Out(16)
    halt_n: Out(1, init=1)
    ref_n: Out(1, init=1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        dmactl, cycle = self.dmactl, self.cycle

        object_request = Signal()
        section = Signal(3)
        refresh_request = Signal()
        with m.Switch(cycle):
            with m.Case(LAST_CYCLE):
                m.d.comb += [
                    object_request.eq((dmactl.missiles | dmactl.players) & ~self.vblank),
                    section.eq(_MISSILES),
                ]
            for player, player_cycle in enumerate(_PLAYER_CYCLES):
                with m.Case(player_cycle - 1):
                    m.d.comb += [
                        object_request.eq(dmactl.players & ~self.vblank),
                        section.eq(_PLAYER_0 + player),
                    ]
            with m.Case(*(refresh_cycle - 1 for refresh_cycle in _REFRESH_CYCLES)):
                m.d.comb += refresh_request.eq(1)
        object_addr = Mux(
            dmactl.one_line,
            Cat(self.line[:8], section, self.pmbase[3:]),
            Cat(self.line[1:8], section, self.pmbase[2:]),
        )

        # A playfield fetch that is too late, or is switched off, goes ahead without the bus.
        in_time = cycle < _LAST_PLAYFIELD_CYCLE
        scan_request, glyph_request = self.scan_request & in_time, self.glyph_request & in_time
        playfield_request = (scan_request | glyph_request) & (dmactl.width != Width.OFF)

        refresh_pending = Signal()  # one bit, so of several refreshes that must wait, one is done
        refresh_row = Signal(8)
        refresh = refresh_request | refresh_pending
        with m.If(self.phi2):
            m.d.sync += [self.halt_n.eq(1), self.ref_n.eq(1)]
            with m.If(object_request | self.list_request | playfield_request):
                m.d.sync += [
                    self.halt_n.eq(0),
                    self.addr.eq(
                        Mux(object_request, object_addr, 0xFFFF)
                        & Mux(self.list_request, self.list_addr, 0xFFFF)
                        & Mux(scan_request, self.scan_addr, 0xFFFF)
                        & Mux(glyph_request, self.glyph_addr, 0xFFFF)
                    ),
                    refresh_pending.eq(refresh),
                ]
            with m.Elif(refresh):
                m.d.sync += [
                    self.halt_n.eq(0),
                    self.ref_n.eq(0),
                    self.addr.eq(0xFF00 | refresh_row),
                    refresh_row.eq(refresh_row + 1),
                    refresh_pending.eq(0),
                ]
        return m
