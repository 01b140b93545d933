"""A monitor. It knows DVI 1.0 and CEA-861, and nothing of our gateware."""

from collections import namedtuple

import numpy as np

Signals = namedtuple("Signals", "rgb de hsync_n vsync_n")
Parts = namedtuple("Parts", "active front_porch sync back_porch")

# Formats 2, 17 and 1 of CEA-861.
FORMATS = {
    "ntsc": (Parts(720, 16, 62, 60), Parts(480, 9, 6, 30)),
    "pal": (Parts(720, 12, 64, 68), Parts(576, 5, 5, 39)),
    "640x480": (Parts(640, 16, 96, 48), Parts(480, 10, 2, 33)),
}
PIXEL_HZ = {"ntsc": 27e6, "pal": 27e6, "640x480": 25.2e6}

# Written in the order in which the bits are sent, as the specification has them.
_CONTROL = {
    int(bits[::-1], 2): c1_c0
    for c1_c0, bits in enumerate(("0010101011", "1101010100", "0010101010", "1101010101"))
}


def _decode(symbol):
    q = symbol & 0xFF ^ (0xFF if symbol & 0x200 else 0)
    return (q ^ q << 1 ^ (0 if symbol & 0x100 else 0xFE)) & 0xFF


_BYTES = np.array([_decode(symbol) for symbol in range(1024)], np.uint8)
CONTROLS = np.array([_CONTROL.get(symbol, -1) for symbol in range(1024)], np.int8)
CONTROL_SYMBOLS = np.array(list(_CONTROL))
_BALANCE = np.array([2 * symbol.bit_count() - 10 for symbol in range(1024)], np.int8)


def pixels_per_frame(tv):
    return sum(FORMATS[tv][0]) * sum(FORMATS[tv][1])


def from_tmds(blue, green, red):
    control = CONTROLS[blue]
    de = control < 0
    for lane in green, red:
        assert np.array_equal(CONTROLS[lane], np.where(de, -1, 0)), "the channels disagree"
    for lane in blue, green, red:
        drift = np.cumsum(_BALANCE[lane] * de, dtype=np.int32)
        at_line_start = drift[np.maximum.accumulate(np.where(de, 0, np.arange(len(de))))]
        assert abs(drift - at_line_start).max() <= 16, "a channel is out of DC balance"
    rgb = np.stack([_BYTES[red], _BYTES[green], _BYTES[blue]], axis=-1) * de[:, None]
    # The syncs keep their level through the picture, and are high there.
    return Signals(rgb, de, control & 1 == 1, control & 2 == 2)


def from_vga(red, green, blue, hsync_n, vsync_n):
    rgb = np.stack([red, green, blue], axis=-1).astype(np.uint8) << 4
    return Signals(rgb, None, hsync_n == 1, vsync_n == 1)


def pictures(signals, tv):
    """Every whole frame in a stretch of signal, all of which must have the format's timing."""
    h, v = FORMATS[tv]
    vsync_n = signals.vsync_n
    starts = np.flatnonzero(vsync_n[:-1] & ~vsync_n[1:]) + 1
    assert len(starts) >= 2, "no frame came"
    assert set(np.diff(starts)) == {sum(h) * sum(v)}, "the frames have the wrong length"

    def frames(signal):
        return signal[starts[0] : starts[-1]].reshape(-1, sum(v), sum(h), *signal.shape[1:])

    x, y = np.arange(sum(h)), np.arange(sum(v))[:, None]
    left, top = h.sync + h.back_porch, v.sync + v.back_porch
    active = (left <= x) & (x < left + h.active) & (top <= y) & (y < top + v.active)
    assert (frames(signals.hsync_n) == (x >= h.sync)).all(), "HSYNC is wrong"
    assert (frames(vsync_n) == (y >= v.sync)).all(), "VSYNC is wrong"
    assert signals.de is None or (frames(signals.de) == active).all(), "DE is wrong"
    rgb = frames(signals.rgb)
    assert not rgb[:, ~active].any(), "the blanking is not black"
    return rgb[:, top : top + v.active, left : left + h.active]
