"""How soon a write shows, to the colour clock. A write in cycle 40 lands at pixel 55."""

import pytest

from tests.hdl.vcs.kernel import draw, lit, place, setup

LANDS = 55


@pytest.mark.parametrize(
    ("name", "before", "register"),
    [
        ("P0", {"GRP0": 0xFF}, "GRP0"),
        ("P1", {"GRP1": 0xFF}, "GRP1"),
        ("M0", {"ENAM0": 2, "NUSIZ0": 0x30}, "ENAM0"),
        ("M1", {"ENAM1": 2, "NUSIZ1": 0x30}, "ENAM1"),
        ("BL", {"ENABL": 2, "CTRLPF": 0x30}, "ENABL"),
    ],
)
def test_graphics_and_enables_take_one_clock(name, before, register):
    row = draw([*setup(**before), *place(name, 52), {40: (register, 0)}])[3]
    assert lit(row) == list(range(52, LANDS + 1))


def test_refp_takes_one_clock():
    row = draw([*setup(GRP0=0xF0), *place("P0", 54), {40: ("REFP0", 8)}])[3]
    assert lit(row) == [54, LANDS, 58, 59, 60, 61]


def test_vblank_takes_one_clock():
    row = draw([*setup(COLUBK=0x40), {40: ("VBLANK", 2), 50: ("VBLANK", 0)}])[1]
    assert lit(row) == [*range(LANDS + 1), *range(LANDS + 31, 160)]


def test_a_colour_shows_at_once():
    row = draw([*setup(), {40: ("COLUBK", 0x4F)}])[1]
    assert row.tolist() == [0] * LANDS + [0x4E] * (160 - LANDS)


@pytest.mark.parametrize(("cycle", "first"), [(39, 56), (40, 60), (41, 60), (42, 64), (43, 68)])
def test_the_playfield_takes_two_clocks_and_then_waits_for_the_next_bit(cycle, first):
    row = draw([*setup(), {cycle: ("PF2", 0xFF)}])[1]
    assert lit(row[:80]) == list(range(first, 80))


def test_the_order_of_the_playfield_bits():
    bits = [*(("PF0", n) for n in range(4, 8)), *(("PF1", n) for n in reversed(range(8)))]
    bits += [("PF2", n) for n in range(8)]
    for reflect in 0, 1:
        lines = setup(CTRLPF=reflect)
        for register, bit in bits:
            lines += [{8: (register, 1 << bit)}, {8: (register, 0)}]
        for n, row in enumerate(draw(lines)[1:41:2]):
            right = 39 - n if reflect else 20 + n
            assert lit(row) == [4 * column + x for column in (n, right) for x in range(4)]


@pytest.mark.parametrize(("cycle", "right"), [(47, 156), (48, 80)])
def test_reflection_is_decided_at_the_centre(cycle, right):
    row = draw([*setup(PF0=0x10), {cycle: ("CTRLPF", 1)}])[1]
    assert lit(row) == [0, 1, 2, 3, *range(right, right + 4)]
