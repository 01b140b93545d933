"""The display list's counter, instruction register and row counter.

Altirra Hardware Reference Manual, 4.6, and vertical scrolling in 4.7.
"""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..register_map import struct_signal
from .beam import LAST_CYCLE
from .modes import BLANK, JUMP, Instruction, decode, draws

INSTRUCTION_CYCLE = 1
LOW_CYCLE, HIGH_CYCLE = 6, 7  # the address that follows a jump or an LMS
_END_CYCLE = 109  # decides whether the mode line ends with this scan line


def _scrolls(ir: Instruction) -> Value:
    return Value.cast(draws(ir) & ir.vscroll)


class DisplayList(wiring.Component):
    """Runs an instruction for each mode line. Without DMA, it runs the last one again.

    Members:
        dma: DMACTL's bit 5.
        write_low, write_high: The CPU writes `data` to DLISTL or DLISTH in this cycle.
        request: Asks for the next cycle, to read at `counter`.
        counter: DLISTL and DLISTH. Only its low ten bits count, so a list wraps within 1K.
        ir: The instruction, from cycle 2 of its first scan line.
        first: This scan line is the first of its mode line.
        row: The scan line within the mode line, from 0 or from VSCROL.
        last: `row` is the mode line's last, going by VSCROL as it is now.
        lms_low, lms_high: `data` is for the memory scan counter.
    """

    phi2: In(1)
    cycle: In(7)
    vblank: In(1)
    dma: In(1)
    vscrol: In(4)
    data: In(8)
    write_low: In(1)
    write_high: In(1)

    request: Out(1)
    counter: Out(16)
    ir: Out(Instruction)
    first: Out(1)
    row: Out(4)
    last: Out(1)
    lms_low: Out(1)
    lms_high: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        ir, counter, row = self.ir, self.counter, self.row
        fetching = Signal()  # this cycle is the one that `request` asked for
        fresh = Signal()  # the instruction was fetched on this scan line
        ending = Signal()
        leaves_scroll = Signal()  # the mode line is the first after a vertically scrolled one
        jump_low = Signal(8)

        new = struct_signal(Instruction)
        m.d.comb += new.eq(Mux(fetching, self.data, ir))

        jump = ir.mode == JUMP
        waiting = jump & ir.lms
        last_row = Mux(ir.mode == BLANK, ir.as_value()[4:7], decode(ir, lambda mode: mode.rows - 1))
        m.d.comb += self.last.eq(row == Mux(leaves_scroll, self.vscrol, last_row))

        with m.If(self.dma & ~self.vblank):
            with m.Switch(self.cycle):
                with m.Case(INSTRUCTION_CYCLE - 1):
                    m.d.comb += self.request.eq(self.first & ~waiting)
                with m.Case(LOW_CYCLE - 1, HIGH_CYCLE - 1):
                    # A jump that VSCROL stretches jumps again on each scan line.
                    m.d.comb += self.request.eq(
                        Mux(jump, fresh | ~waiting, draws(ir) & ir.lms & self.first)
                    )

        with m.If(fetching & ~jump):
            m.d.comb += [
                self.lms_low.eq(self.cycle == LOW_CYCLE),
                self.lms_high.eq(self.cycle == HIGH_CYCLE),
            ]

        with m.If(self.phi2):
            m.d.sync += fetching.eq(self.request)
            with m.If(self.request):
                m.d.sync += counter[:10].eq(counter[:10] + 1)

            with m.Switch(self.cycle):
                with m.Case(INSTRUCTION_CYCLE):
                    m.d.sync += fresh.eq(fetching)
                    with m.If(self.first):
                        m.d.sync += [
                            ir.eq(new),
                            row.eq(Mux(_scrolls(new) & ~_scrolls(ir), self.vscrol, 0)),
                            leaves_scroll.eq(_scrolls(ir) & ~_scrolls(new)),
                        ]
                    with m.Elif(self.vblank):
                        m.d.sync += ir.lms.eq(0)  # which ends the wait of a JVB
                with m.Case(LOW_CYCLE), m.If(fetching):
                    m.d.sync += jump_low.eq(self.data)
                with m.Case(HIGH_CYCLE), m.If(fetching & jump):
                    m.d.sync += counter.eq(Cat(jump_low, self.data))
                with m.Case(_END_CYCLE):
                    m.d.sync += ending.eq(self.last | self.vblank)
                with m.Case(LAST_CYCLE):
                    m.d.sync += [self.first.eq(ending & ~self.vblank), row.eq(row + 1)]

            with m.If(self.write_low):
                m.d.sync += counter[:8].eq(self.data)
            with m.If(self.write_high):
                m.d.sync += counter[8:].eq(self.data)
        return m
