"""The sound channels, against the table in Fries' description of them."""

from itertools import groupby

import pytest
from amaranth import Cat
from amaranth.sim import Simulator

from colorclock.hdl.tia.audio import Channel
from tests.hdl.vcs.kernel import run

POLY4 = "000100110101111"  # x^4 + x^3 + 1
POLY5 = "0010110011111000110111010100001"  # x^5 + x^3 + 1
DIV31 = "1" + "0" * 12 + "1" + "0" * 17


def poly9():
    bits = [1] * 9
    while len(bits) < 511:
        bits.append(bits[-9] ^ bits[-5])
    return "".join(map(str, bits))


def clocked(source, clock):
    """A source that moves on at each 1 of a clock pattern."""
    out, n = "", 0
    for tick in clock * len(source):
        n += int(tick)
        out += source[n % len(source)]
    return out


MODES = [
    (1, "1"),
    (15, POLY4),
    (465, clocked(POLY4, DIV31)),
    (465, clocked(POLY4, POLY5)),
    (2, "01"),
    (2, "01"),
    (31, clocked("01", DIV31)),
    (31, clocked("01", POLY5)),
    (511, poly9()),
    (31, POLY5),
    (31, "1" * 18 + "0" * 13),
    (1, "1"),
    (6, "000111"),
    (6, "000111"),
    (93, clocked("000111", DIV31)),
    (93, clocked("000111", POLY5)),
]


def play(ticks, audc, audf=0):
    channel, levels = Channel(), []

    async def testbench(ctx):
        ctx.set(Cat(channel.audc, channel.audf, channel.audv), audc | audf << 4 | 1 << 9)
        for _ in range(200 * (audf + 1) + ticks):
            for phase in 0b01, 0b10:
                ctx.set(Cat(channel.aphi1, channel.aphi2), phase)
                await ctx.tick()
                if phase == 0b01:
                    levels.append(str(ctx.get(channel.level)))

    simulator = Simulator(channel)
    simulator.add_clock(1e-6)
    simulator.add_testbench(testbench)
    simulator.run()
    return "".join(levels[-ticks:])


@pytest.mark.parametrize("audc", range(16))
def test_period_and_pattern(audc):
    period, pattern = MODES[audc]
    heard = play(2 * period + 40, audc)
    assert min(n for n in range(1, period + 1) if heard[n:] == heard[:-n]) == period

    # Where a divider is clocked unevenly, which way up it runs depends on where it began.
    inverse = pattern.translate(str.maketrans("01", "10"))
    allowed = [pattern, inverse] if audc in (6, 7, 14, 15) else [pattern]
    assert any(heard[:period] in 2 * candidate for candidate in allowed)


@pytest.mark.parametrize("audf", [1, 10, 31])
def test_audf_divides(audf):
    runs = [len(list(run)) for _, run in groupby(play(200, 4, audf))]
    assert set(runs[1:-1]) == {audf + 1}


@pytest.mark.parametrize("channel", "01")
def test_a_tone_is_clocked_twice_a_line(channel):
    writes = {10: (f"AUDC{channel}", 4), 20: (f"AUDF{channel}", 1), 30: (f"AUDV{channel}", 9)}
    sound = run([writes, *[{}] * 40]).frame.sound[-30 * 228 :]
    runs = [(level, len(list(run))) for level, run in groupby(sound.tolist())]
    assert set(runs[1:-1]) == {(0, 228), (9, 228)}


def test_volume_is_heard_on_the_clock_that_it_is_written():
    samples = {5 + 5 * n: ("AUDV0", n + 1) for n in range(14)}
    sound = run([{10: ("AUDV1", 15)}, samples]).frame.sound
    runs = [(level, len(list(run))) for level, run in groupby(sound.tolist())]
    assert runs[2:-1] == [(15 + n, 15) for n in range(1, 14)]
