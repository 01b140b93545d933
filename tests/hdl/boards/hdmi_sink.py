"""A television. It knows HDMI 1.3a and IEC 60958, and nothing of our gateware."""

import re
from collections import namedtuple

import numpy as np

from tests.hdl.boards import monitor

Packet = namedtuple("Packet", "clock header subpackets")
Sound = namedtuple("Sound", "clocks left right status")

# Section 5.4.3, and the guard bands of 5.2.2.1 and 5.2.3.3, each as q_out[9:0].
_TERC4 = """
    1010011100 1001100011 1011100100 1011100010 0101110001 0100011110 0110001110 0100111100
    1011001100 0100111001 0110011100 1011000110 1010001110 1001110001 0101100011 1011000011
"""
_NIBBLES = np.full(1024, -1, np.int8)
_NIBBLES[[int(code, 2) for code in _TERC4.split()]] = range(16)
_VIDEO_GUARD = 0b1011001100, 0b0100110011, 0b1011001100
_ISLAND_GUARD = 0b0100110011

# A letter for each clock: c is control, v and i the preambles, V and I the guard bands, and d the
# rest. A control period has twelve clocks or more, and ends in the preamble of what follows.
_PERIOD = re.compile(rb"c{4,}(?:v{8}VV(?P<video>[^cvi]+)|i{8}II(?P<island>(?:d{32}){1,18})II)")


def decode(blue, green, red):
    """The picture's signals and the packets, from the first data island to the last."""
    ctl = monitor.CONTROLS[green] + 4 * monitor.CONTROLS[red]
    is_control = monitor.CONTROLS[blue] >= 0
    assert np.isin(ctl[is_control], (0, 0b0001, 0b0101)).all()
    kinds = {
        "v": is_control & (ctl == 0b0001),
        "i": is_control & (ctl == 0b0101),
        "c": is_control,
        "V": (np.stack([blue, green, red], axis=-1) == _VIDEO_GUARD).all(axis=-1),
        "I": (_NIBBLES[blue] >= 0b1100) & (green == _ISLAND_GUARD) & (red == _ISLAND_GUARD),
    }
    letters = np.select(list(kinds.values()), list(map(ord, kinds)), ord("d")).astype(np.uint8)
    text = letters.tobytes()
    first, last = text.index(b"cccci"), len(text[: text.rindex(b"cccci")].rstrip(b"c"))

    # What a DVI source would have sent instead.
    dvi, packets, at = [monitor.CONTROL_SYMBOLS[np.maximum(monitor.CONTROLS[blue], 0)]], [], first
    dvi += [np.full_like(blue, monitor.CONTROL_SYMBOLS[0]) for _ in range(2)]
    while at < last:
        period = _PERIOD.match(text, at)
        assert period, f"clock {at} begins no lawful period: {text[at : at + 200]}"
        start, end = period.span(period.lastgroup)
        if period.lastgroup == "video":
            dvi[0][start - 2 : start] = dvi[0][start - 3]
            for lane, symbols in zip(dvi, (blue, green, red), strict=True):
                lane[start:end] = symbols[start:end]
        else:
            syncs = _NIBBLES[blue[start - 2 : end + 2]] & 3
            dvi[0][start - 2 : end + 2] = monitor.CONTROL_SYMBOLS[syncs]
            packets += _island(start, *(_NIBBLES[lane[start:end]] for lane in (blue, green, red)))
        at = period.end()
    return monitor.from_tmds(*(lane[first:last] for lane in dvi)), packets


def _island(clock, zero, one, two):
    assert min(zero.min(), one.min(), two.min()) >= 0, "a symbol is not TERC4"
    assert list(zero >> 3) == [0] + [1] * (len(zero) - 1), "only an island's first clock is marked"
    for at in range(0, len(zero), 32):
        pairs = np.stack([one[at : at + 32], two[at : at + 32]], axis=-1).ravel()
        subpackets = [_checked(pairs >> n & 1) for n in range(4)]
        yield Packet(clock + at, _checked(zero[at : at + 32] >> 2 & 1), subpackets)


def _checked(bits):
    """A BCH block, whose first bit is its highest power, is a multiple of 1 + x^6 + x^7 + x^8."""
    rest = int.from_bytes(np.packbits(bits).tobytes(), "big")
    while rest.bit_length() > 8:
        rest ^= 0b1_1100_0001 << rest.bit_length() - 9
    assert rest == 0, "a packet's parity is wrong"
    return np.packbits(bits[:-8], bitorder="little").tobytes()


def of_type(packets, kind):
    return [packet for packet in packets if packet.header[0] == kind]


def regeneration(packet):
    """N and CTS. Section 5.3.3."""
    (body,) = set(packet.subpackets)
    assert packet.header == b"\x01\0\0" and body[0] == 0 and (body[1] | body[4]) < 16
    return int.from_bytes(body[4:], "big"), int.from_bytes(body[1:4], "big")


def info_frame(packet):
    """Its version, and its bytes from the first after the checksum. Section 5.3.5."""
    _, version, length = packet.header
    body = b"".join(packet.subpackets)
    assert sum(packet.header + body[: length + 1]) % 256 == 0 and not any(body[length + 1 :])
    return version, body[1 : length + 1]


def sound(packets):
    """The samples, of 24 bits, and each whole block of channel status. Sections 5.3.4 and 7.6."""
    rows = []
    for clock, (_, present, flags), subpackets in of_type(packets, 2):
        assert present in (0, 0b1, 0b11, 0b111, 0b1111), "two channels, in the first subpackets"
        for n, body in enumerate(subpackets[: present.bit_count()]):
            words = [int.from_bytes(body[at : at + 3], "little", signed=True) for at in (0, 3)]
            for word, bits in zip(words, (body[6] & 15, body[6] >> 4), strict=True):
                assert ((word & 0xFFFFFF).bit_count() + bits.bit_count()) % 2 == 0
                assert not bits & 1, "the sample is marked as not valid"
            rows.append((clock, *words, body[6] >> 2 & 1, body[6] >> 6 & 1, flags >> 4 + n & 1))
    clocks, left, right, *statuses, begins = np.array(rows).T
    blocks = [block for bits in statuses for block in np.split(bits, np.flatnonzero(begins))[1:-1]]
    assert all(len(block) == 192 for block in blocks)
    return Sound(clocks, left, right, {"".join(map(str, block)) for block in blocks})
