"""S:, the display handler."""

from collections import namedtuple

import numpy as np
import pytest

from tests.marks import slow_but
from tests.roms.os.rig import EOL, FILL, GET, SCREEN

Mode = namedtuple("Mode", "antic columns rows bits whole split")

# The last two are the bytes that a mode takes without and with a text window.
MODES = [
    Mode(2, 40, 24, 8, 992, None),
    Mode(6, 20, 24, 8, 672, 674),
    Mode(7, 20, 12, 8, 420, 424),
    Mode(8, 40, 24, 2, 432, 434),
    Mode(9, 80, 48, 1, 696, 694),
    Mode(10, 80, 48, 2, 1176, 1174),
    Mode(11, 160, 96, 1, 2184, 2174),
    Mode(13, 160, 96, 2, 4200, 4190),
    Mode(15, 320, 192, 1, 8138, 8112),
    Mode(15, 80, 192, 4, 8138, None),
    Mode(15, 80, 192, 4, 8138, None),
    Mode(15, 80, 192, 4, 8138, None),
    Mode(4, 40, 24, 8, 1152, 1154),
    Mode(5, 40, 12, 8, 660, 664),
    Mode(12, 160, 192, 1, 4296, 4270),
    Mode(14, 160, 192, 2, 8138, 8112),
]
GRAPHICS = [number for number, mode in enumerate(MODES) if mode.bits < 8]


def walk_display_list(rig):
    """Each row's ANTIC mode and address, as ANTIC would fetch them."""
    start = rig.word("SDLSTL")
    assert rig.xl.peek(start, 3) == b"\x70" * 3
    place, address, rows = start + 3, None, []
    while (instruction := rig[place]) != 0x41:
        if instruction & 0x40:
            address, place = rig.word(place + 1), place + 2
        antic = instruction & 0xBF
        rows.append((antic, address))
        width = 10 if antic in (8, 9) else 20 if antic in (6, 7, 10, 11, 12) else 40
        address, place = address & 0xF000 | address + width & 0xFFF, place + 1
    assert rig.word(place + 1) == start
    assert start >> 10 == place + 2 >> 10
    return rows


def pixels(rig):
    mode = MODES[rig["DINDEX"]]
    memory = rig.xl.peek(rig.word("SAVMSC"), mode.columns * mode.rows * mode.bits // 8)
    bits = np.unpackbits(np.frombuffer(memory, np.uint8)).reshape(mode.rows, -1, mode.bits)
    return bits @ (1 << np.arange(mode.bits)[::-1])


def art(rig, columns, rows):
    return ["".join(".123"[color] for color in row) for row in pixels(rig)[:rows, :columns]]


@pytest.mark.parametrize("window", [False, True])
@pytest.mark.parametrize("number", slow_but(range(16), 0, 2, 8))
def test_the_standard_layout(rig, number, window):
    mode = MODES[number]
    rig[0x9F00] = b"\xff" * 0x2100
    rig["GPRIOR"], rig["CHBAS"], rig["COLOR0"] = 0xD1, 0x40, 0
    assert rig.graphics(number, window) == 1

    window = window and mode.split
    assert rig.word("SDLSTL") == rig.word("MEMTOP") + 1 == 0xC000 - (window or mode.whole)
    screen, width = rig.word("SAVMSC"), mode.columns * mode.bits // 8
    rows = [(mode.antic, screen + width * row) for row in range(mode.rows)]
    if window:
        rows[mode.rows * 5 // 6 :] = [(2, 0xBF60 + 40 * row) for row in range(4)]
    assert walk_display_list(rig) == rows
    cursors = b"\x80" if window or number == 0 else b""
    assert rig.xl.peek(screen, 0xC000 - screen).replace(b"\0", b"") == cursors
    assert rig["GPRIOR"] == 0x11 | {9: 0x40, 10: 0x80, 11: 0xC0}.get(number, 0)
    assert (rig["DINDEX"], rig["BOTSCR"]) == (number, 4 if window else 24)
    assert (rig["CHBAS"], rig["COLOR0"]) == (0xE0, 0x28)


@pytest.mark.parametrize("number", GRAPHICS)
def test_plot_and_locate(rig, number):
    mode = MODES[number]
    rig.graphics(number)
    expected = np.zeros((mode.rows, mode.columns), int)
    points = [(x, 1) for x in range(9)] + [(mode.columns - 1, mode.rows - 1), (0, 0), (3, 1)]
    for color, (x, y) in enumerate(points, 48):
        assert rig.plot(x, y, color) == 1
        expected[y, x] = color % (1 << mode.bits)
    assert (pixels(rig) == expected).all()
    assert [rig.locate(x, y) for x, y in points] == [expected[y, x] for x, y in points]
    assert rig.plot(mode.columns, 0, 1) == rig.plot(0, mode.rows, 1) == 141


@pytest.mark.parametrize("number", [0, 1, 2, 12, 13])
def test_character_modes_take_and_give_atascii(rig, number):
    rig.graphics(number)
    rig.position(5, 3)
    rig.print(b"Aa\x01\xc1\x1c", SCREEN)
    assert list(pixels(rig)[3, 5:10]) == [0x21, 0x61, 0x41, 0xA1, 0x5C]
    rig.position(5, 3)
    assert rig.cio(SCREEN, GET, length=6).data == b"Aa\x01\xc1\x1c" + (
        b" " if number else b"\xa0"  # the cursor
    )


def test_output_wraps_ends_lines_and_clears(rig):
    rig.graphics(2)
    rig.print(b"A" * 21 + EOL + b"B", SCREEN)
    assert rig.shown() == ["A" * 20, "A", "B"]
    assert rig.print(EOL * 10 + b"C", SCREEN) == 141
    rig.print(b"}D", SCREEN)
    assert rig.shown() == ["D"]


def test_a_screen_can_be_opened_without_clearing_it(rig):
    rig.graphics(8)
    rig.plot(300, 100, 1)
    rig.graphics(15, keep=True)
    assert rig.locate(150, 100) == 2


def test_a_screen_follows_ramtop_and_respects_appmhi(rig):
    rig["RAMTOP"] = 0x80
    rig.set_word("APPMHI", 0x7000)
    assert (rig.graphics(7), rig["DINDEX"], rig.word("SAVMSC")) == (147, 0, 0x7C40)
    assert (rig.graphics(6), rig.word("SAVMSC")) == (1, 0x8000 - 2080)


def test_a_program_can_draw_on_a_screen_of_its_own(rig):
    rig.graphics(0)
    rig["DINDEX"] = 7
    rig.set_word("SAVMSC", 0x4000)
    rig.plot(5, 2, 3)
    assert rig[0x4000 + 81] == 0x30


@pytest.mark.parametrize(
    "end",
    [(319, 0), (319, 191), (200, 191), (0, 150), (0, 0), (30, 0), (40, 180), (0, 96), (40, 96)],
)
def test_a_line_takes_the_nearest_pixel_at_each_step(rig, end):
    rig.graphics(8)
    start = np.array([40, 96])
    rig.plot(40, 96, 1)
    assert (rig.draw(*end, 1), rig.cursor) == (1, end)
    delta = np.array(end) - start
    steps = abs(delta).max()
    expected = {(40, 96)} | {
        tuple(start + np.sign(delta) * ((abs(delta) * step + steps // 2) // steps))
        for step in range(1, steps + 1)
    }
    assert {(x, y) for y, x in np.argwhere(pixels(rig))} == expected


def test_lines_join_and_one_that_leaves_the_screen_is_drawn_to_the_edge(rig):
    rig.graphics(3)
    rig.plot(0, 0, 1)
    rig.draw(2, 2, 2)
    assert rig.draw(1000, 2, 3) == 141
    assert art(rig, 40, 4) == ["1" + "." * 39, ".2" + "." * 38, "..2" + "3" * 37, "." * 40]


def test_a_fill_runs_right_to_a_set_pixel_and_round_the_edge(rig):
    rig.graphics(3)
    rig.plot(6, 0, 1)
    rig.draw(6, 2, 1)
    rig.plot(0, 0, 2)
    rig["FILDAT"] = 3
    assert rig.draw(3, 3, 2, FILL) == 1
    assert art(rig, 9, 5) == ["2.....1..", ".233331..", "..23331..", "333233333", "........."]


def test_a_fill_of_nothing_on_an_empty_row_ends(rig):
    rig.graphics(3)
    rig.plot(0, 0, 0)
    assert rig.draw(0, 3, 0, FILL) == 1


def test_an_unknown_special_command(rig):
    rig.graphics(3)
    assert rig.cio(SCREEN, 19).status == 132


@pytest.mark.parametrize("opener", [0xEF8E, 0xEF90, 0xEF9C])
def test_the_unofficial_entries_open_plot_draw_and_locate(rig, opener):
    rig["ICAX2Z"] = 3
    rig.call(opener, a=3)
    rig["ATACHR"] = 2
    rig.position(1, 0)
    rig.call(0xF1D8)
    rig.position(3, 0)
    rig.call(0xF9C2)
    assert art(rig, 5, 1) == [".222."]
    assert rig.call(0xF18F).a == 2
    rig.position(9, 2)
    rig.call(0xF5AC)
    assert (rig.word("ADRESS"), rig["DMASK"]) == (rig.word("SAVMSC") + 22, 0x30)
    rig.call(0xF420)
    assert not pixels(rig).any()
