"""E:, the screen editor."""

import random

import pytest

from tests.roms.os.rig import EOL, GET_RECORD, SCREEN

ESCAPE, UP, DOWN, LEFT, RIGHT, CLEAR, BACKSPACE, TAB = (
    bytes([c]) for c in b"\x1b\x1c\x1d\x1e\x1f}~\x7f"
)
DELETE_LINE, INSERT_LINE, CLEAR_TAB, SET_TAB = (bytes([c]) for c in range(0x9C, 0xA0))
BELL, DELETE, INSERT = b"\xfd", b"\xfe", b"\xff"
ROW = b"x" * 38


def line_starts(rig):
    bits = int.from_bytes(rig.xl.peek("LOGMAP", 3))
    return [row for row in range(24) if bits >> 23 - row & 1]


@pytest.mark.parametrize(
    "output, rows, cursor",
    [
        (b"one" + EOL + b"two", ["one", "two"], (5, 1)),
        (ROW + b"y", [ROW.decode(), "y"], (3, 1)),
        (b"a" + UP + b"b", ["a", *[""] * 22, " b"], (4, 23)),
        (UP + DOWN + LEFT + RIGHT + RIGHT + b"a", [" a"], (4, 0)),
        (b"abc" + CLEAR + b"d", ["d"], (3, 0)),
        (b"ab" + BACKSPACE * 3 + b"c", ["c"], (3, 0)),
        (b"a" + EOL + BACKSPACE, ["a"], (2, 1)),
        (ROW + BACKSPACE, ["x" * 37], (39, 0)),
        (TAB + b"a" + TAB + b"b", ["     a       b"], (16, 0)),
        (TAB * 6, [""], (2, 1)),
        (TAB + CLEAR_TAB + LEFT * 3 + SET_TAB + EOL + TAB + b"a" + TAB, ["", "  a"], (15, 1)),
        (b"abc" + LEFT * 2 + INSERT, ["a bc"], (3, 0)),
        (b"abc" + LEFT * 2 + DELETE, ["ac"], (3, 0)),
        (ROW + b"yz" + UP + LEFT * 2 + DELETE, ["x" * 37 + "y", "z"], (2, 0)),
        (b"a" + EOL + b"b" + INSERT_LINE, ["a", "", "b"], (2, 1)),
        (b"a" + EOL + ROW * 2 + b"y" + EOL + b"b" + UP * 2 + DELETE_LINE, ["a", "b"], (2, 1)),
        (DOWN + b"below" + UP + LEFT * 5 + ROW + b"y", [ROW.decode(), "y", "below"], (3, 1)),
        (ESCAPE + UP + ESCAPE + ESCAPE + ESCAPE + EOL + b"a", ["↑␛", "a"], (3, 1)),
        (b"a" + BELL + b"b", ["ab"], (4, 0)),
    ],
)
def test_output(rig, output, rows, cursor):
    assert rig.print(output) == 1
    assert [row[2:] for row in rig.shown()] == rows
    assert rig.cursor == cursor


def test_every_character_has_its_screen_code(rig):
    rig["DSPFLG"], rig["LMARGN"] = 1, 0
    rig.position(0, 0)
    text = bytes(code for code in range(256) if code != 0x9B)
    rig.print(text)
    order = [*range(64, 96), *range(64), *range(96, 128)]
    assert list(rig.xl.peek(0xBC40, 255)) == [order[code & 127] | code & 128 for code in text]


def test_the_cursor_is_inverse_video_unless_inhibited(rig):
    rig.print(b"AB" + LEFT)
    assert rig.xl.peek(0xBC42, 3) == b"\x21\xa2\x00"
    rig["CRSINH"] = 1
    rig.print(LEFT)
    assert rig.xl.peek(0xBC42, 3) == b"\x21\x22\x00"


def test_a_logical_line_has_three_rows_at_most(rig):
    rig.print(ROW * 4 + b"y")
    assert line_starts(rig) == [0, 3, *range(5, 24)]
    assert rig["LOGCOL"] == 43


def test_inserting_grows_a_line_and_deleting_shrinks_it(rig):
    rig.print(b"a" * 37 + EOL + b"next" + UP + INSERT * 2)
    assert [row.strip() for row in rig.shown()][1:] == ["a", "next"]
    rig.print(DELETE)
    assert [row.strip() for row in rig.shown()][1:] == ["next"]
    assert line_starts(rig) == list(range(24))


def test_scrolling_drops_a_whole_logical_line(rig):
    rig.print(ROW * 2 + b"y" + EOL + b"".join(b"%d" % n + EOL for n in range(21)))
    assert [row.strip() for row in rig.shown()] == [str(n) for n in range(21)]
    assert (rig.cursor, rig["SCRFLG"]) == ((2, 21), 3)


def test_margins(rig):
    rig["LMARGN"], rig["RMARGN"] = 10, 13
    rig.print(EOL + b"abcdef")
    assert rig.shown() == ["", " " * 10 + "abcd", " " * 10 + "ef"]


@pytest.mark.parametrize("place", [(40, 0), (0, 24), (256, 0)])
def test_a_cursor_off_the_screen_is_an_error_and_goes_home(rig, place):
    rig.position(*place)
    assert (rig.print(b"a"), rig.cursor) == (141, (2, 0))


def test_break_stops_output(rig):
    rig["BRKKEY"] = 0
    assert (rig.print(b"abc"), rig.print(b"d")) == (128, 1)
    assert rig.shown() == ["  d"]


def test_the_text_window_scrolls_alone_and_keeps_its_own_cursor(rig):
    rig.graphics(2, window=True)
    rig.print(b"BIG", SCREEN)
    rig.print(EOL.join([b"1", b"2", b"3", b"4", b"5"]))
    assert rig.shown() == ["BIG", *[""] * 9, "  2", "  3", "  4", "  5"]
    assert (rig.cursor, rig["DINDEX"], rig.xl.peek("TXTROW", 2)) == ((3, 0), 2, b"\x03\x03")


def test_botscr_gives_mode_0_a_text_window(rig):
    rig.graphics(0)
    rig["BOTSCR"] = 4
    rig.print(b"low")
    rig.print(b"high", SCREEN)
    assert rig.shown() == ["  high", *[""] * 19, "  low"]


def test_printing_ends_a_mode_that_has_no_window(rig):
    rig.graphics(7)
    rig.print(b"text")
    assert (rig.shown(), rig["DINDEX"]) == (["  text"], 0)


@pytest.mark.slow
@pytest.mark.parametrize("window", [False, True])
def test_any_output_stays_on_the_screen_and_keeps_lines_to_three_rows(rig, window):
    rig.graphics(3 if window else 0, window)
    first, rows = (0xBF60, 4) if window else (0xBC40, 24)
    below = rig.xl.peek(0x3000, first - 0x3000)
    chance = random.Random(1)
    controls = [
        UP,
        DOWN,
        LEFT,
        RIGHT,
        BACKSPACE,
        TAB,
        EOL,
        DELETE_LINE,
        INSERT_LINE,
        DELETE,
        INSERT,
    ]
    for _ in range(12):
        pieces = chance.choices([*controls, ROW, b"abcdefg"], k=12)
        assert rig.print(b"".join(piece * chance.randint(1, 3) for piece in pieces)) == 1
        starts = [row for row in line_starts(rig) if row < rows]
        assert starts[0] == 0
        assert all(b - a <= 3 for a, b in zip(starts, [*starts[1:], rows], strict=True))
    assert rig.xl.peek(0x3000, first - 0x3000) == below


def enter(rig, *codes, size=200):
    """Read a line while these keys, given as ATASCII, are pressed."""
    keys = {code: key for key, code in reversed(list(enumerate(key_table(rig))))}
    rig["NOCLIK"], rig["SHFLOK"] = 1, 0
    rig.begin_cio(0, GET_RECORD, length=size)
    for code in b"".join(codes):
        rig["CH"] = keys[code]
        while rig["CH"] != 0xFF:
            rig.xl.run(cycles=1000)
    return rig.finish_cio()


def key_table(rig):
    return rig.xl.memory("os")[rig.word("KEYDEF") - 0xC000 :][:192].tolist()


def test_input_leaves_out_the_prompt_and_trailing_blanks(rig):
    rig.print(b"name? ")
    assert enter(rig, b" Jo", b"x", BACKSPACE, b"  ", EOL) == (1, b" Jo" + EOL)
    assert rig.cursor == (2, 1)
    assert enter(rig, EOL) == (1, EOL)


def test_return_on_another_line_reads_all_of_that_line(rig):
    rig.print(b"10 " + ROW + EOL + b"?")
    assert enter(rig, UP * 2, b"5", EOL).data == b"15 " + ROW + EOL
    assert rig.cursor == (2, 2)


@pytest.mark.parametrize("window", [False, True])
def test_input_that_scrolls_keeps_its_start(rig, window):
    rig.graphics(3 if window else 0, window)
    rig.print(EOL * 23 + b"?")
    text = (b"0123456789" * 11)[:105]
    assert enter(rig, text, EOL).data == text + EOL


def test_a_line_longer_than_the_buffer_is_cut(rig):
    assert enter(rig, b"abcdef", EOL, size=4) == (137, b"abc" + EOL)
    assert enter(rig, b"g", EOL).data == b"g" + EOL


def test_forced_read_takes_lines_off_the_screen(rig):
    rig.print(b"one" + EOL + b"two" + EOL + UP * 2)
    rig["ICAX1"] = 13
    assert [enter(rig).data, enter(rig).data] == [b"one" + EOL, b"two" + EOL]


def test_break_abandons_input(rig):
    rig.begin_cio(0, GET_RECORD, length=20)
    rig.xl.type("ab")
    rig.xl.press("break")
    assert (rig.finish_cio().status, rig.cursor) == (128, (2, 1))


@pytest.mark.parametrize("address", [0xF2B0, 0xF6A4])
def test_the_unofficial_entries_print(rig, address):
    rig.call(address, a=ord("A"))
    assert rig.shown() == ["  A"]


def test_the_unofficial_entry_that_prints_a_line(rig):
    rig[0x4012] = b"line" + EOL + b"no more"
    rig.call(0xC642, x=0x12, y=0x40)
    assert rig.shown() == ["  line"]
