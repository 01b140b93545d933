"""Sound as HDMI's packets: 48 kHz, 16 bits, the same on two channels. HDMI 1.3a, chapter 7."""

from fractions import Fraction

from amaranth import Cat, Const, Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..register_map import struct_signal
from . import packets
from .packets import Packet

SAMPLE_HZ = 48_000
_N = 6144  # as section 7.2.3 recommends for this rate
_SAMPLES_PER_REGENERATION = _N // 128

# IEC 60958-3's block, which goes one bit with each sample: free to copy, 48 kHz, 16 bits.
_BLOCK_SAMPLES = 192
_CHANNEL_STATUS_ONES = (2, 25, 33)


class _Sample(data.Struct):
    value: 16
    status: 1
    starts_block: 1
    present: 1


def _subpacket(sample: _Sample) -> Value:
    """Two words of 24 bits, and for each its validity, user, status and even parity bits."""
    word = Cat(Const(0, 8), sample.value)
    flags = Cat(Const(0, 2), sample.status, sample.value.xor() ^ sample.status)
    return Value.cast(Cat(word, word, flags, flags))


class AudioPackets(wiring.Component):
    """Makes two packets for each line. A line is too short for more than two samples.

    Members:
        line: High for one clock, after which the packets are the next line's.
        frame: High for one clock in each frame.
        samples: The samples of the line before.
        auxiliary: Whichever is due of clock regeneration and the two InfoFrames, or null.
    """

    level: In(8)
    line: In(1)
    frame: In(1)
    samples: Out(Packet)
    auxiliary: Out(Packet)

    def __init__(self, vic: int, pixel_hz: int) -> None:
        self._vic = vic
        self._cts = round(Fraction(pixel_hz * _N, 128 * SAMPLE_HZ))
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        sample, number = self._sample(m)

        waiting = [struct_signal(_Sample, name=f"waiting{n}") for n in range(2)]
        sending = [struct_signal(_Sample, name=f"sending{n}") for n in range(2)]
        with m.If(self.line):
            m.d.sync += [Cat(sending).eq(Cat(waiting)), waiting[0].eq(sample), waiting[1].eq(0)]
        with m.Elif(~waiting[0].present):
            m.d.sync += waiting[0].eq(sample)
        with m.Elif(sample.present):
            m.d.sync += waiting[1].eq(sample)

        m.d.comb += [
            self.samples.header[:8].eq(packets.AUDIO_SAMPLE),
            self.samples.header[8:12].eq(Cat(each.present for each in sending)),
            self.samples.header[20:].eq(Cat(each.starts_block for each in sending)),
            self.samples.subpackets.eq(Cat(map(_subpacket, sending))),
        ]

        on_the_beat = number.matches(*range(0, _BLOCK_SAMPLES, _SAMPLES_PER_REGENERATION))
        self._schedule(
            m,
            (sample.present & on_the_beat, packets.clock_regeneration(_N, self._cts)),
            (self.frame, packets.avi_info_frame(self._vic)),
            (self.frame, packets.audio_info_frame()),
        )
        return m

    def _sample(self, m: Module) -> tuple[_Sample, Signal]:
        """A sample, which is zero but for one clock in each period, and its place in the block.

        It is the sum of the level over the period, which keeps most of what is above 24 kHz out.
        """
        rate = Fraction(_SAMPLES_PER_REGENERATION, self._cts)
        phase = Signal(range(-rate.numerator, rate.denominator))
        total = Signal(18)
        number = Signal(range(_BLOCK_SAMPLES))
        sample = struct_signal(_Sample)

        m.d.sync += [phase.eq(phase - rate.numerator), total.eq(total + self.level)]
        with m.If(phase < 0):
            m.d.comb += [
                sample.value.eq(total[3:]),
                sample.status.eq(number.matches(*_CHANNEL_STATUS_ONES)),
                sample.starts_block.eq(number == 0),
                sample.present.eq(1),
            ]
            m.d.sync += [
                phase.eq(phase + (rate.denominator - rate.numerator)),
                total.eq(self.level),
                number.eq(number + 1),
            ]
            with m.If(number == _BLOCK_SAMPLES - 1):
                m.d.sync += number.eq(0)
        return sample, number

    def _schedule(self, m: Module, *requests: tuple[Value, int]) -> None:
        """Send each packet on the first free line after its request. The earlier goes first."""
        asked = Cat(request for request, _ in requests)
        due = Signal(len(requests))
        chosen = Signal(len(requests))
        first = due & -due
        m.d.sync += due.eq(due | asked)
        with m.If(self.line):
            m.d.sync += [chosen.eq(first), due.eq(due & ~first | asked)]
        for is_chosen, (_, packet) in zip(chosen, requests, strict=True):
            with m.If(is_chosen):
                m.d.comb += self.auxiliary.eq(packet)
