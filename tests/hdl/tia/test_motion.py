"""HMOVE. The figures are from Towers' notes."""

import pytest

from tests.hdl.vcs.kernel import draw, lit, place, setup

NAMES = ("P0", "P1", "M0", "M1", "BL")
ON = dict(zip(NAMES, ("GRP0", "GRP1", "ENAM0", "ENAM1", "ENABL"), strict=True))


def moved(name, value, *lines):
    """How far left an object is on the line after these, given `value` in its HMxx."""
    before = [*setup(**{ON[name]: 0x82 if name[0] != "P" else 0x80}), *place(name, 100)]
    before.append({20: (f"HM{name}", value % 16 << 4)})
    (x,) = lit(draw([*before, *lines, {}])[len(before) + len(lines)])
    return 100 - x


@pytest.mark.parametrize("name", NAMES)
def test_hmove_at_the_start_of_a_line(name):
    values = range(-8, 8)
    assert [moved(name, value, {2: "HMOVE"}) for value in values] == list(values)


@pytest.mark.parametrize("cycles", [73, 74])
def test_an_early_hmove_goes_eight_further(cycles):
    values = range(-8, 8)
    assert [moved("P0", value, {cycles - 1: "HMOVE"}, {}) for value in values] == list(range(16))


def test_which_hmoves_blank_eight_pixels():
    lines = setup(COLUBK=0x40)
    for cycle in range(76):
        lines += [{cycle: "HMOVE"}, {}]
    rows = draw(lines)[1:153]
    assert {160 - len(lit(row)) for row in rows} == {0, 8}
    blanked = [divmod(n, 2) for n, row in enumerate(rows) if not row[0]]
    assert blanked == [*((cycle, 0) for cycle in range(20)), (74, 1), (75, 1)]


def test_a_late_hmove_loses_the_clocks_that_fall_outside_the_blank():
    """The write lands at clock 33; extra clocks come at 41, 45, ... 73, and the blank takes 8."""
    assert moved("M0", 7, {10: "HMOVE"}) == 9 - 8


def test_an_hmove_in_the_picture_moves_nothing():
    assert moved("P0", 7, {30: "HMOVE"}) == 0


def test_hmxx_can_be_changed_until_the_counter_reaches_it():
    assert moved("P1", 0, {2: "HMOVE", 8: ("HMP1", 0x50)}) == 5
    assert moved("P1", -6, {2: "HMOVE", 12: ("HMP1", 0x50)}) == -6


def test_hmclr():
    assert moved("BL", 5, {30: "HMCLR"}, {2: "HMOVE"}) == 0


def test_the_stars_of_cosmic_ark():
    """The latch stays set, for 17 extra clocks on every line, until the next HMOVE."""
    before = [*setup(ENAM0=2), *place("M0", 150), {20: ("HMM0", 0x70)}]
    lines = [{2: "HMOVE", 23: ("HMM0", 0x60)}, *[{}] * 4, {40: "HMCLR"}, {2: "HMOVE"}, {}, {}]
    rows = [lit(row) for row in draw([*before, *lines])[len(before) :]]
    assert rows[:6] == [[142, 143], [], [109], [92], [74, 75], []]
    assert rows[7] == rows[8] != []


def test_hmxx_of_80_ends_a_stuck_motion():
    """The counter rests at 0, which is what $80 compares equal to."""
    stuck = {2: "HMOVE", 23: ("HMP0", 0x60)}
    assert moved("P0", 7, stuck, {}, {40: ("HMP0", 0x80)}, {}) == 7 + 17 + 17
