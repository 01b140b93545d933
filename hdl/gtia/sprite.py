"""A player or a missile. Altirra Hardware Reference Manual, 6.5."""

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class Sprite(wiring.Component):
    """A position comparator, a shift register of `width` pixels, and the counter that stretches it.

    Members:
        x: The colour clock that `pixel` describes in the next clock.
        hpos, size, graf: The sprite's registers.
    """

    x: Signal
    hpos: Signal
    size: Signal
    graf: Signal
    pixel: Signal

    def __init__(self, width: int) -> None:
        super().__init__(
            {"x": In(8), "hpos": In(8), "size": In(2), "graf": In(width), "pixel": Out(1)}
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        shift = Signal.like(self.graf, name="shift")
        stretch = Signal(2)
        m.d.comb += self.pixel.eq(shift[-1])

        with m.If(self.x == self.hpos):
            # What is left of an earlier image moves on a pixel, and stays under the new one.
            m.d.sync += [shift.eq(shift << 1 | self.graf), stretch.eq(0)]
        with m.Elif(shift.any()):
            # Size 2 is single width from state 0, but sticks in state 2 if set in mid-pixel.
            following = (stretch + 1)[:2] & self.size
            m.d.sync += [stretch.eq(following), shift.eq(Mux(following == 0, shift << 1, shift))]
        return m
