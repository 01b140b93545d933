"""Position counters, copies and sizes. The figures are from Towers' notes."""

import pytest

from tests.hdl.vcs.kernel import draw, lit, place, setup

ON = {"P0": {"GRP0": 0x80}, "P1": {"GRP1": 0x80}, "M0": {"ENAM0": 2}, "M1": {"ENAM1": 2}}
ON["BL"] = {"ENABL": 2}


def test_objects_that_were_never_reset():
    assert lit(draw([*setup(GRP0=0x80), {}])[1]) == [2]
    assert lit(draw([*setup(ENAM1=2), {}])[1]) == [1]


@pytest.mark.parametrize("name", ON)
def test_a_reset_in_each_cycle(name):
    lines = setup(**ON[name])
    for cycle in range(76):
        lines += [{cycle: f"RES{name}"}, {}, {}]
    rows = draw(lines)[3::3][:76]
    delay = 5 if name[0] == "P" else 4
    pixels = [3 * (cycle + 1) - 68 if 22 <= cycle < 75 else -2 for cycle in range(76)]
    assert [lit(row) for row in rows] == [[(pixel + delay) % 160] for pixel in pixels]


@pytest.mark.parametrize(
    ("nusiz", "offsets"),
    [(0, [0]), (1, [0, 16]), (2, [0, 32]), (3, [0, 16, 32]), (4, [0, 64]), (6, [0, 32, 64])],
)
@pytest.mark.parametrize("name", ["P0", "P1", "M0", "M1"])
def test_copies(name, nusiz, offsets):
    lines = [*setup(**ON[name], **{f"NUSIZ{name[1]}": nusiz}), *place(name, 120), {}]
    assert lit(draw(lines)[3]) == sorted((120 + offset) % 160 for offset in offsets)


@pytest.mark.parametrize(("nusiz", "scale"), [(5, 2), (7, 4)])
def test_a_stretched_player_starts_a_clock_later(nusiz, scale):
    row = draw([*setup(GRP0=0b10100001, NUSIZ0=nusiz), *place("P0", 40), {}])[3]
    assert lit(row) == [41 + scale * bit + n for bit in (0, 2, 7) for n in range(scale)]


def test_reflection():
    assert lit(draw([*setup(GRP1=0b11010000, REFP1=8), *place("P1", 40), {}])[3]) == [44, 46, 47]


@pytest.mark.parametrize("size", range(4))
def test_widths(size):
    lines = [*setup(ENAM0=2, ENABL=2, NUSIZ0=size << 4, CTRLPF=size << 4)]
    row = draw([*lines, *place("M0", 30), *place("BL", 157), {}, {}])[6]
    assert lit(row) == sorted((x + n) % 160 for x in (30, 157) for n in range(1 << size))


def test_a_reset_starts_the_copies_but_not_the_main_player():
    rows = draw([*setup(GRP0=0x80, NUSIZ0=3), *place("P0", 100), {30: "RESP0"}, {}])
    assert lit(rows[3]) == [46, 62]
    assert lit(rows[4]) == [30, 46, 62]


def test_a_reset_starts_the_ball_at_once():
    resets = dict.fromkeys((30, 35, 40), "RESBL")
    assert lit(draw([*setup(ENABL=2), *place("BL", 150), resets])[3]) == [29, 44, 59]


def test_a_reset_puts_off_a_copy_that_is_being_decoded():
    """A second reset 15 clocks on is before the decode. At 18 the copy is kept, 2 clocks late."""
    lines = [*setup(GRP0=0x80, NUSIZ0=1), *place("P0", 120)]
    assert lit(draw([*lines, {30: "RESP0", 35: "RESP0"}])[3]) == [61]
    assert lit(draw([*lines, {30: "RESP0", 36: "RESP0"}])[3]) == [48, 64]


def test_changing_nusiz_in_the_line_gives_four_copies():
    lines = [*setup(GRP0=0x80, NUSIZ0=3), *place("P0", 30), {47: ("NUSIZ0", 6)}]
    assert lit(draw(lines)[3]) == [30, 46, 62, 94]


def test_changing_nusiz_changes_the_size_of_the_rest_of_a_player():
    lines = [*setup(GRP0=0b10101010, NUSIZ0=0), *place("P0", 54), {40: ("NUSIZ0", 7)}]
    assert lit(draw(lines)[3]) == [54, 56, *range(59, 63), *range(67, 71)]


def test_a_reset_stretches_a_missile_that_is_being_drawn():
    lines = [*setup(ENAM0=2, NUSIZ0=0x20), *place("M0", 53), {40: "RESM0"}]
    assert lit(draw(lines)[3]) == list(range(53, 59))


@pytest.mark.parametrize(("nusiz", "offset"), [(0, 4), (3, 4), (5, 7), (7, 11)])
def test_resmp_hides_a_missile_and_centres_it(nusiz, offset):
    lines = [*setup(ENAM1=2, NUSIZ1=nusiz, RESMP1=2), *place("P1", 60), {}, {5: ("RESMP1", 0)}]
    rows = draw(lines)
    assert lit(rows[3]) == []
    assert lit(rows[4])[0] == 60 + offset


def test_resmp_moves_nothing_unless_the_player_is_drawn():
    lines = [*setup(ENAM0=2), *place("M0", 20), *place("P0", 87)]
    assert lit(draw([*lines, {5: ("RESMP0", 2), 10: ("RESMP0", 0)}, {}])[6]) == [20]


def test_a_missile_widened_just_after_it_ends_shows_the_rest():
    row = draw([*setup(ENAM0=2), *place("M0", 52), {40: ("NUSIZ0", 0x30)}])[3]
    assert lit(row) == [52, *range(56, 60)]


def test_vertical_delay_waits_for_the_other_player():
    lines = [*setup(VDELP0=1, VDELP1=1, VDELBL=1), *place("P0", 20), *place("P1", 40)]
    lines += place("BL", 60)
    writes = [("GRP0", 0x80), ("ENABL", 2), ("GRP1", 0x80), ("GRP0", 0), ("VDELP0", 0)]
    rows = draw([*lines, *({10: write} for write in writes)])[len(lines) :]
    assert [lit(row) for row in rows[:5]] == [[], [], [20, 60], [20, 40, 60], [40, 60]]
