"""Where a pixel came from, as signals for a debugger. The real chip has none of this."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .display_list import HIGH_CYCLE, INSTRUCTION_CYCLE
from .modes import Instruction
from .registers import Width

_CLOCKS_TO_VIDEO = 3  # from the top of the shift register to GTIA's output


class Probe(wiring.Component):
    """Follows the display list and the playfield from outside.

    Members:
        list_request, counter: The display list's request for the next cycle, and its address.
        first, scan: A mode line's first scan line, and the memory scan counter.
        load, delay, ir, name, width: The shifter's.
        chbase: With those, all that it takes to read the text on the screen.
        ir_addr: Where the instruction in the instruction register came from.
        row_addr: The mode line's first byte of screen memory.
        screen_addr: The byte of screen memory behind the colour clock that GTIA is putting out, if
            that is within the playfield.
    """

    phi2: In(1)
    cycle: In(7)
    list_request: In(1)
    counter: In(16)
    first: In(1)
    scan: In(16)
    load: In(1)
    delay: In(1)
    ir: In(Instruction)
    name: In(8)
    width: In(Width)
    chbase: In(8)

    ir_addr: Out(16)
    row_addr: Out(16)
    screen_addr: Out(16)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        column = Signal(8)  # of the byte in the shift register, from 1
        with m.If(self.phi2):
            with m.If(self.load):
                m.d.sync += column.eq(column + 1)
            with m.If(self.list_request & (self.cycle == INSTRUCTION_CYCLE - 1)):
                m.d.sync += self.ir_addr.eq(self.counter)
            with m.If(self.cycle == HIGH_CYCLE + 1):
                m.d.sync += column.eq(0)
                with m.If(self.first):
                    m.d.sync += self.row_addr.eq(self.scan)

        history = Signal(8 * (_CLOCKS_TO_VIDEO + 1))
        m.d.sync += history.eq(history << 8 | column)
        shown = Mux(self.delay, history[-8:], history[-16:-8])
        m.d.comb += self.screen_addr.eq(
            Cat((self.row_addr[:12] + shown - 1)[:12], self.row_addr[12:])
        )
        return m
