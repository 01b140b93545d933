"""A first-order sigma-delta modulator, for one pin or a small resistor ladder."""

from amaranth import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out


class SigmaDelta(wiring.Component):
    """On average, `pins` is as far toward all ones as `level` is toward 2 ** `level_bits`.

    What is lost to rounding in one clock is carried into the next, which at the pixel clock's
    rate puts the noise above 100 kHz.
    """

    level: Signal
    pins: Signal

    def __init__(self, level_bits: int, pins: int) -> None:
        super().__init__({"level": In(level_bits), "pins": Out(pins)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        carried = Signal.like(self.level)
        scaled = (self.level << len(self.pins)) - self.level
        m.d.sync += Cat(carried, self.pins).eq(scaled + carried)
        return m
