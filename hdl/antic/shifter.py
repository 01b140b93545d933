"""From bytes of graphics to codes on the AN wires.

Altirra Hardware Reference Manual, 4.3 to 4.5, the shift clock in 4.12, and 6.2.
"""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..an import HBLANK_END, HBLANK_START, An
from .display_list import HIGH_CYCLE
from .modes import Instruction, decode
from .registers import Chactl, Width

# The colour clocks that show the playfield, scrolled or not. A wide one loses 12 on the left.
WINDOWS = {
    Width.NARROW: range(0x40, 0xC0),
    Width.NORMAL: range(0x30, 0xD0),
    Width.WIDE: range(0x2C, HBLANK_START),
}

# The shift clock's stages that shift, by the colour clocks that a pixel lasts.
_TAPS = {1: 0b1111, 2: 0b1010, 4: 0b1000}


def _cycle_before(clock: int) -> int:
    """The cycle at whose end a flip-flop must change to affect an even colour clock."""
    return clock // 2 - 2


class Shifter(wiring.Component):
    """The playfield's shift register and encoder.

    Colour clock x is at the top of `shift` in clock x - 2, and on `an` in clock x - 1.

    Members:
        load: Take `graphics` and the top two bits of its character's `name`, as this cycle ends.
        delay: Bit 0 of HSCROL, on a scrolled line: the playfield is one colour clock later.
        window: The beam is within the playfield's width.
    """

    phi2: In(1)
    cycle: In(7)
    vblank: In(1)
    vsync: In(1)
    ir: In(Instruction)
    width: In(Width)
    chactl: In(Chactl)
    delay: In(1)
    load: In(1)
    graphics: In(8)
    name: In(8)

    an: Out(An, init=An.BLANK)
    window: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        ir = self.ir
        hires = decode(ir, lambda mode: mode.hires)
        one_bit = decode(ir, lambda mode: mode.bits == 1)

        shift = Signal(8)
        shift_clock = Signal(4)
        attribute = Signal(2)
        shifted = Mux(one_bit, shift << 1, shift << 2)[:8]
        kept = Mux(
            (shift_clock & decode(ir, lambda mode: _TAPS[mode.clocks])).any(), shifted, shift
        )
        m.d.sync += [shift.eq(kept), shift_clock.eq(shift_clock.rotate_left(1))]

        hblank = Signal(init=1)
        with m.If(self.phi2):
            with m.If(self.cycle <= HIGH_CYCLE):
                m.d.sync += [shift.eq(0), shift_clock.eq(0), attribute.eq(0)]
            with m.Elif(self.load):
                # ORed in, which shows only when an abnormal DMA clock loads too soon.
                m.d.sync += [
                    shift.eq(kept | self.graphics),
                    shift_clock[0].eq(1),
                    attribute.eq(self.name[6:]),
                ]

            with m.If(self.cycle == _cycle_before(HBLANK_END)):
                m.d.sync += hblank.eq(0)
            with m.Elif(self.cycle == _cycle_before(HBLANK_START)):
                m.d.sync += hblank.eq(1)

            with m.Switch(self.width):
                for width, clocks in WINDOWS.items():
                    with m.Case(width):
                        m.d.sync += self.window.eq(
                            (self.cycle >= _cycle_before(clocks.start))
                            & (self.cycle < _cycle_before(clocks.stop))
                        )
                with m.Default():
                    m.d.sync += self.window.eq(0)

        pixel = Signal(An)
        top = shift[6:]
        with m.If(hires):
            marked = (top & ~self.chactl.blank.replicate(2)) ^ self.chactl.invert.replicate(2)
            m.d.comb += pixel.eq(Cat(Mux(attribute[1], marked, top), 1))
        with m.Elif(one_bit):
            with m.If(top[1]):
                m.d.comb += pixel.eq(Cat(attribute, 1))
        with m.Else(), m.Switch(top):
            with m.Case(1):
                m.d.comb += pixel.eq(An.PF0)
            with m.Case(2):
                m.d.comb += pixel.eq(An.PF1)
            with m.Case(3):
                m.d.comb += pixel.eq(Mux(attribute[1], An.PF3, An.PF2))

        delayed = Signal(An)
        m.d.sync += delayed.eq(pixel)

        # The two halves are ORed. Nothing gates a high-resolution mode's AN2 in the vertical
        # blank, so one that is left in the instruction register opens the blanking.
        playfield = Mux(self.window, Mux(self.delay, delayed, pixel), 0)
        blank = Mux(hires, An.BLANK_HIRES, An.BLANK)
        timing = Mux(self.vsync, An.VSYNC, Mux(hblank | self.vblank, blank, 0))
        m.d.sync += self.an.eq(playfield | timing)
        return m
