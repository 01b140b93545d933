"""The nine colour registers, and the colour that comes out.

Altirra Hardware Reference Manual, 6.7 to 6.10.
"""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..register_map import write_registers
from .priority import Selection
from .registers import Mode, Register

COLOR_REGISTERS = [Register(n) for n in range(Register.COLPM0, Register.COLBK + 1)]
"""In the order of a `Selection`'s bits."""


class Palette(wiring.Component):
    """The last stage, with no delay of its own: a write in cycle n shows from colour clock 2n + 1.

    Members:
        write: The CPU writes `w_data` to `addr` as this clock ends.
        covered: A player or a missile is here, other than the fifth player.
        color: Two pixels, the left one in the low byte.
    """

    write: In(1)
    addr: In(5)
    w_data: In(8)
    blank: In(1)
    selection: In(Selection)
    covered: In(1)
    hires_pixels: In(2)
    nibble: In(4)
    nibble_mode: In(Mode)

    color: Out(16)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        registers = [Signal(8, name=address.name.lower()) for address in COLOR_REGISTERS]
        colpm, colpf, colbk = registers[:4], registers[4:8], registers[8]
        with m.If(self.write):
            colors = dict(zip(COLOR_REGISTERS, registers, strict=True))
            write_registers(m, self.addr, self.w_data & 0xFE, colors)

        # At most one of the playfields and the background is ever selected.
        under = Signal(8)
        over = Signal(8)
        with m.If(self.selection.background):
            m.d.comb += under.eq(colbk)
        for selected, register in zip(self.selection.playfield, colpf, strict=True):
            with m.Elif(selected):
                m.d.comb += under.eq(register)
        with m.If(self.selection.players.any()):
            p0, p1, p2, p3 = (Mux(self.selection.players[n], colpm[n], 0) for n in range(4))
            m.d.comb += over.eq(p0 | p1 | p2 | p3)
        mixed = under | over

        with m.If(self.blank):
            m.d.comb += self.color.eq(0)
        with m.Elif(self.hires_pixels.any()):
            # The lit halves bypass the priority logic, so they show through players.
            lit = Cat(colpf[1][:4], mixed[4:])
            right, left = self.hires_pixels
            m.d.comb += self.color.eq(Cat(Mux(left, lit, mixed), Mux(right, lit, mixed)))
        with m.Elif(~self.covered & (self.nibble_mode == Mode.LUMINANCES)):
            m.d.comb += self.color.eq((mixed | self.nibble).replicate(2))
        with m.Elif(~self.covered & (self.nibble_mode == Mode.HUES)):
            tinted = Cat(Mux(self.nibble.any(), mixed[:4], 0), mixed[4:] | self.nibble)
            m.d.comb += self.color.eq(tinted.replicate(2))
        with m.Else():
            m.d.comb += self.color.eq(mixed.replicate(2))
        return m
