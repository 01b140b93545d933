"""What the AN wires mean: sync, blanking and the playfield.

Altirra Hardware Reference Manual, 6.2, 6.8, 6.9 and the mode changes in 6.10.
"""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..an import An
from .registers import Mode

_PF2 = 0b0100


class Decoder(wiring.Component):
    """The first stage: its outputs describe the colour clock that `an` did a clock earlier.

    Members:
        mode: PRIOR's top two bits.
        second: `an` describes an odd colour clock, the second half of a GTIA mode's pixel.
        playfield: A bit for each of PF0 to PF3, as the priority logic sees them.
        solid: The same, as collisions see them.
        player_colors: A bit for each player, whose colour and priority GRAPHICS 10 borrows.
        hires_pixels: Which halves of the colour clock take COLPF1's luminance; bit 1 is the left.
        nibble, nibble_mode: A GTIA mode's pixel and how to show it. They are a clock later than
            the rest, since the pixel's second half must arrive first. GRAPHICS 9 and 11 make that
            up by skipping the priority logic. GRAPHICS 10 cannot, and is a colour clock late.
    """

    an: In(An)
    mode: In(Mode)
    second: In(1)

    blank: Out(1, init=1)
    vsync: Out(1)
    playfield: Out(4)
    solid: Out(4)
    player_colors: Out(4)
    hires_pixels: Out(2)
    nibble: Out(4)
    nibble_mode: Out(Mode)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        an = self.an.as_value()
        drawn, bits = an[2], an[:2]

        hires = Signal()
        m.d.sync += self.blank.eq(~drawn & (bits != 0))
        with m.If(~drawn):
            m.d.sync += self.vsync.eq(self.an == An.VSYNC)
            with m.If(bits[1]):
                m.d.sync += hires.eq(bits[0])
        # Only blanking sets it again, so the rest of the line is in four colours.
        with m.If(self.mode != Mode.NORMAL):
            m.d.sync += hires.eq(0)

        mode = Signal(Mode)  # as the pixel began
        first_half = Signal(2)
        muted = Signal()
        half = Mux(drawn, bits, 0)
        nibble = Mux(self.second, Cat(half, first_half), self.nibble)
        with m.If(self.second):
            m.d.sync += [
                self.nibble.eq(nibble),
                self.nibble_mode.eq(mode),
                mode.eq(self.mode),
                muted.eq(~drawn),
            ]
        with m.Else():
            m.d.sync += first_half.eq(half)

        m.d.sync += [
            self.playfield.eq(0),
            self.solid.eq(0),
            self.player_colors.eq(0),
            self.hires_pixels.eq(0),
        ]
        with m.If((self.mode == Mode.REGISTERS) | (mode == Mode.REGISTERS)):
            one_hot = 1 << nibble[:2]
            # The background code, as a pixel's second half, masks the playfield for all of it.
            with m.If(nibble[2] & Mux(self.second, drawn, ~muted)):
                m.d.sync += [self.playfield.eq(one_hot), self.solid.eq(one_hot)]
            with m.Elif(nibble[2:] == 0):
                m.d.sync += self.player_colors.eq(one_hot)
        with m.Elif(drawn & (mode == Mode.NORMAL)):
            with m.If(hires):
                m.d.sync += [
                    self.playfield.eq(_PF2),
                    self.solid.eq(Mux(bits.any(), _PF2, 0)),
                    self.hires_pixels.eq(bits),
                ]
            with m.Else():
                m.d.sync += [self.playfield.eq(1 << bits), self.solid.eq(1 << bits)]
        return m
