"""The horizontal sync counter, which times everything that happens once a line.

Towers, "TIA Hardware Notes": Horizontal Sync Counter.
"""

from amaranth.hdl import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..ports import CLOCKS_PER_LINE
from .counter import COUNT, H1, PolynomialCounter

# The decodes. Count n lasts from clock 4n - 1 to 4n + 2, and its decode acts as it ends.
SHS = COUNT[4]  # set HSYNC
RHS = COUNT[8]  # reset HSYNC
RHB = COUNT[16]  # reset HBLANK
LRHB = COUNT[18]  # reset HBLANK late, after an HMOVE
CNT = COUNT[36]  # centre of the screen


class HorizontalSync(wiring.Component):
    """57 counts of four colour clocks.

    A latch stands between the objects and the colour logic, so this counter works one clock ahead
    of the beam: `hblank` is low for clocks 67 to 226, to make the pixels of clocks 68 to 227.

    Args:
        start: The colour clock at power-on.

    Members:
        rsync: RSYNC is being written. The line ends three clocks later.
        sec: An HMOVE is starting. If that is before RHB, the blank lasts until LRHB.
        h1: High in the clock in which Hφ1 begins.
        h2: Hφ2 begins with the next edge.
        hsync: The television's line sync.
        hblank: The beam is off, and the objects get no motion clock.
        rhb, cnt: The counts before the playfield's left and right halves.
        cntd: The count after `cnt`.
        aphi1, aphi2: The sound's two phases, each high in the clock in which it ends: 7 and 79,
            and 39 and 151.
        line_end: High in the last clock of the line.
    """

    rsync: In(1)
    sec: In(1)
    h1: Out(1)
    h2: Out(1)
    hsync: Out(1)
    hblank: Out(1, init=1)
    rhb: Out(1)
    cnt: Out(1)
    cntd: Out(1)
    aphi1: Out(1)
    aphi2: Out(1)
    line_end: Out(1)

    def __init__(self, start: int = 0) -> None:
        self._start = start
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.counter = counter = PolynomialCounter(CLOCKS_PER_LINE // 4, self._start + 1)
        count = counter.count
        was_h1 = Signal()  # RSYNC can prolong Hφ1
        shb = Signal()  # set HBLANK: count 0
        hmove_latch = Signal()
        in_aphi1 = Signal()
        in_aphi2 = Signal()

        m.d.comb += [
            counter.clock.eq(~self.rsync),
            counter.reset.eq(self.rsync),
            self.h1.eq((counter.phase == H1) & ~was_h1),
            self.h2.eq(counter.h2),
            self.rhb.eq(count == RHB),
            self.cnt.eq(count == CNT),
        ]
        m.d.sync += [
            was_h1.eq(counter.phase == H1),
            self.aphi1.eq(self.h2 & in_aphi1),
            self.aphi2.eq(self.h2 & in_aphi2),
            self.line_end.eq(self.h2 & counter.wrap),
        ]

        with m.If(self.h2):
            # SHB clears the latch, which is why an HMOVE in cycle 72 or 73 leaves no black bar.
            late = self.sec | hmove_latch & ~shb
            m.d.sync += [
                hmove_latch.eq(late),
                shb.eq(counter.wrap),
                self.cntd.eq(self.cnt),
                in_aphi1.eq(shb | (count == LRHB)),
                in_aphi2.eq((count == RHS) | self.cnt),
            ]
            with m.If(count == SHS):
                m.d.sync += self.hsync.eq(1)
            with m.Elif(count == RHS):
                m.d.sync += self.hsync.eq(0)

            with m.If(counter.wrap):
                m.d.sync += self.hblank.eq(1)
            with m.Elif(self.rhb & ~late | (count == LRHB)):
                m.d.sync += self.hblank.eq(0)

        return m
