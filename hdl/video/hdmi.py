"""HDMI: DVI, with packets in the blanking. HDMI 1.3a, sections 5.2 and 5.4.

Every line begins, at the leading edge of HSYNC, with

    preamble, guard band, two packets, guard band

and a line of the picture has another preamble and guard band just before its first pixel.
"""

from amaranth import Array, Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from .audio import AudioPackets
from .dvi import CONTROL_SYMBOLS, LATENCY, SYMBOL_BITS, DviEncoder, Lanes
from .modes import Mode
from .packets import PACKET_CLOCKS, PacketSerialiser
from .raster import Rgb, Timing

_PREAMBLE_CLOCKS, _GUARD_CLOCKS = 8, 2
_PACKETS_START = _PREAMBLE_CLOCKS + _GUARD_CLOCKS
_PACKETS_END = _PACKETS_START + 2 * PACKET_CLOCKS

_TERC4 = (
    *(0b1010011100, 0b1001100011, 0b1011100100, 0b1011100010),
    *(0b0101110001, 0b0100011110, 0b0110001110, 0b0100111100),
    *(0b1011001100, 0b0100111001, 0b0110011100, 0b1011000110),
    *(0b1010001110, 0b1001110001, 0b0101100011, 0b1011000011),
)
_GUARD = 0b0100110011
_VIDEO_GUARD = (0b1011001100, _GUARD, 0b1011001100)


def _terc4(*bits: Value) -> Value:
    return Value.cast(Array(Const(symbol, SYMBOL_BITS) for symbol in _TERC4)[Cat(bits)])


class HdmiEncoder(wiring.Component):
    """
    Args:
        pixel_hz: What the PLL really makes, from which the sink works out the sample rate.

    Members:
        level: The sound.
    """

    rgb: In(Rgb)
    timing: In(Timing)
    level: In(8)
    lanes: Out(Lanes)

    def __init__(self, mode: Mode, pixel_hz: int) -> None:
        self._mode, self._pixel_hz = mode, pixel_hz
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.dvi = dvi = DviEncoder()
        m.submodules.audio = audio = AudioPackets(self._mode.vic, self._pixel_hz)
        m.submodules.serialiser = serialiser = PacketSerialiser()

        # `timing` and `x` are those of the symbols that are leaving the DVI encoder.
        timing = self.timing
        for n in range(LATENCY):
            ahead, timing = timing, Signal(Timing, name=f"timing{n}")
            m.d.sync += timing.eq(ahead)
        x = Signal(range(self._mode.h.total))
        m.d.sync += x.eq(Mux(audio.line, 0, x + 1))

        def during(start: int, clocks: int) -> Value:
            return (x >= start) & (x < start + clocks)

        in_packets = during(_PACKETS_START, 2 * PACKET_CLOCKS)
        clock = Signal(range(PACKET_CLOCKS))
        is_second = Signal()
        m.d.comb += [
            dvi.rgb.eq(self.rgb),
            dvi.timing.eq(self.timing),
            audio.level.eq(self.level),
            audio.line.eq(timing.hsync_n & ~ahead.hsync_n),
            audio.frame.eq(timing.vsync_n & ~ahead.vsync_n),
            Cat(clock, is_second).eq(Mux(in_packets, x - _PACKETS_START, -1)),
            serialiser.clock.eq(clock),
            serialiser.packet.eq(Mux(is_second, audio.auxiliary, audio.samples)),
        ]

        blue, green, red = (self.lanes[lane] for lane in range(3))
        syncs = Cat(timing.hsync_n, timing.vsync_n)
        video_guard = self._mode.h.start - _GUARD_CLOCKS
        m.d.sync += self.lanes.eq(dvi.lanes)
        with m.If(x < _PREAMBLE_CLOCKS):
            m.d.sync += [green.eq(CONTROL_SYMBOLS[1]), red.eq(CONTROL_SYMBOLS[1])]
        with m.Elif(in_packets):
            m.d.sync += [
                blue.eq(_terc4(syncs, serialiser.header, x != _PACKETS_START)),
                green.eq(_terc4(serialiser.even)),
                red.eq(_terc4(serialiser.odd)),
            ]
        with m.Elif(x < _PACKETS_END + _GUARD_CLOCKS):
            m.d.sync += [blue.eq(_terc4(syncs, Const(0b11))), green.eq(_GUARD), red.eq(_GUARD)]
        with m.Elif(timing.active_line):
            with m.If(during(video_guard - _PREAMBLE_CLOCKS, _PREAMBLE_CLOCKS)):
                m.d.sync += green.eq(CONTROL_SYMBOLS[1])
            with m.If(during(video_guard, _GUARD_CLOCKS)):
                m.d.sync += [self.lanes[n].eq(symbol) for n, symbol in enumerate(_VIDEO_GUARD)]
        return m
