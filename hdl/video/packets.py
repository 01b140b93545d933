"""The packets of HDMI's data islands. HDMI 1.3a, sections 5.2.3.4, 5.2.3.5 and 5.3."""

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

PACKET_CLOCKS = 32

CLOCK_REGENERATION = 0x01
AUDIO_SAMPLE = 0x02
_AVI_INFO_FRAME = 0x82
_AUDIO_INFO_FRAME = 0x84

_BCH_TAPS = 0b1000_0011  # 1 + x⁶ + x⁷ + x⁸, for bits that go lowest first


class Packet(data.Struct):
    """Each part is sent from its bit 0. All zeros is the null packet."""

    header: 24
    subpackets: data.ArrayLayout(56, 4)


def _packet(header: bytes, body: bytes) -> int:
    return int.from_bytes(header + body, "little")


def _info_frame(kind: int, version: int, length: int, fields: list[int]) -> int:
    """Its bytes add up to zero."""
    header = bytes([kind, version, length])
    return _packet(header, bytes([-sum([*header, *fields]) % 256, *fields]))


def avi_info_frame(vic: int) -> int:
    """CEA-861, section 6.4. RGB, not to be overscanned; 4:3; computer graphics, at full range."""
    return _info_frame(_AVI_INFO_FRAME, 2, 13, [0b0000_0010, 0b0001_1000, 0b1000_1000, vic])


def audio_info_frame() -> int:
    """CEA-861, section 6.6. Two channels; the stream's own header tells the rest."""
    return _info_frame(_AUDIO_INFO_FRAME, 1, 10, [1])


def clock_regeneration(n: int, cts: int) -> int:
    """Tells the sink that 128 times the sample rate is `n / cts` of the pixel clock."""
    subpacket = cts.to_bytes(4, "big") + n.to_bytes(3, "big")
    return _packet(bytes([CLOCK_REGENERATION, 0, 0]), subpacket * 4)


class PacketSerialiser(wiring.Component):
    """Sends the header one bit a clock and each subpacket two, each followed by its BCH parity.

    Members:
        clock: Counts the packet's clocks, and rests at the last.
        header, even, odd: The bits for that clock, of the header and of the four subpackets.
    """

    packet: In(Packet)
    clock: In(range(PACKET_CLOCKS))
    header: Out(1)
    even: Out(4)
    odd: Out(4)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.d.comb += self.header.eq(self._send(m, self.packet.header, 1))
        for n in range(4):
            pair = self._send(m, self.packet.subpackets[n], 2)
            m.d.comb += Cat(self.even[n], self.odd[n]).eq(pair)
        return m

    def _send(self, m: Module, block: Value, width: int) -> Signal:
        """The divider shifts its remainder out by being fed it, and so is clear for the next."""
        remainder = Signal(8)
        bits = Signal(width)
        in_parity = self.clock >= len(block) // width
        m.d.comb += bits.eq(Mux(in_parity, remainder, block.word_select(self.clock, width)))
        after: Value = remainder
        for bit in bits:
            after = after >> 1 ^ Mux(after[0] ^ bit, _BCH_TAPS, 0)
        m.d.sync += remainder.eq(after)
        return bits
