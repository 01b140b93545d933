"""TMDS, the line code of DVI and HDMI. Digital Visual Interface 1.0, section 3.2."""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value, signed
from amaranth.lib import data, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from .raster import Rgb, Timing

SYMBOL_BITS = 10
CONTROL_SYMBOLS = (0b1101010100, 0b0010101011, 0b0101010100, 0b1010101011)
CLOCK_SYMBOL = 0b0000011111
LATENCY = 3

Lanes = data.ArrayLayout(SYMBOL_BITS, 4)
"""A symbol for each pair: blue, green, red and the clock. Bit 0 is sent first."""


def _ones(byte: Value) -> Value:
    return Value.cast(sum(byte[bit] for bit in range(8)))[:4]


class Channel(wiring.Component):
    """Encodes a byte while `de` is high, else two control bits. It takes `LATENCY` clocks."""

    de: In(1)
    byte: In(8)
    control: In(2)
    symbol: Out(SYMBOL_BITS)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        de = Signal(2)
        control = Signal(4)
        m.d.sync += [de.eq(Cat(self.de, de)), control.eq(Cat(self.control, control))]

        byte = Signal(8)
        use_xnor = Signal()
        m.d.sync += [byte.eq(self.byte), use_xnor.eq(_ones(self.byte) + ~self.byte[0] > 4)]

        # Each bit is chained to the one before, in the way that makes fewer transitions.
        chained = Signal(8)
        parities = Cat(byte[: bit + 1].xor() for bit in range(8))
        m.d.comb += chained.eq(parities ^ Mux(use_xnor, 0b10101010, 0))
        q = Signal(8)
        used_xor = Signal()
        excess = Signal(signed(4))  # of ones over zeros, halved, as is the disparity
        m.d.sync += [q.eq(chained), used_xor.eq(~use_xnor), excess.eq(_ones(chained) - 4)]

        # The byte is inverted if that brings the line back toward balance.
        disparity = Signal(signed(4))
        invert = Signal()
        with m.If((disparity == 0) | (excess == 0)):
            m.d.comb += invert.eq(~used_xor)
        with m.Else():
            m.d.comb += invert.eq(disparity[-1] == excess[-1])

        with m.If(~de[1]):
            symbols = Array(Const(symbol, SYMBOL_BITS) for symbol in CONTROL_SYMBOLS)
            m.d.sync += [self.symbol.eq(symbols[control[2:]]), disparity.eq(0)]
        with m.Elif(invert):
            m.d.sync += [
                self.symbol.eq(Cat(~q, used_xor, Const(1))),
                disparity.eq(disparity - excess + used_xor),
            ]
        with m.Else():
            m.d.sync += [
                self.symbol.eq(Cat(q, used_xor, Const(0))),
                disparity.eq(disparity + excess - ~used_xor),
            ]
        return m


class DviEncoder(wiring.Component):
    """The syncs travel in the blue channel."""

    rgb: In(Rgb)
    timing: In(Timing)
    lanes: Out(Lanes)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for lane, name in enumerate(("blue", "green", "red")):
            m.submodules[name] = channel = Channel()
            m.d.comb += [
                channel.de.eq(self.timing.de),
                channel.byte.eq(self.rgb[name]),
                self.lanes[lane].eq(channel.symbol),
            ]
            if name == "blue":
                m.d.comb += channel.control.eq(Cat(self.timing.hsync_n, self.timing.vsync_n))
        m.d.comb += self.lanes[3].eq(CLOCK_SYMBOL)
        return m


class Gearbox(wiring.Component):
    """Hands each lane to a DDR output two bits at a time, on a clock five times the pixel clock.

    `run` rises on a pixel clock, as the lanes change. The synchroniser then puts every load two to
    three fast clocks after a change, midway between changes, however the clocks are skewed.
    """

    run: In(1)
    lanes: In(Lanes)
    first: Out(4)
    second: Out(4)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        started = Signal()
        m.submodules.start = FFSynchronizer(self.run, started)

        turn = Signal(SYMBOL_BITS // 2, init=1)
        with m.If(started):
            m.d.sync += turn.eq(turn.rotate_left(1))

        for lane in range(4):
            shifter = Signal(SYMBOL_BITS, name=f"shifter{lane}")
            m.d.sync += shifter.eq(Mux(turn[0], self.lanes[lane], shifter >> 2))
            m.d.comb += Cat(self.first[lane], self.second[lane]).eq(shifter)
        return m
