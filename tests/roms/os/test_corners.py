"""What Atari's OS does without saying so, and programs lean on.

The expected values were read from Atari's OS-B and from AltirraOS, run as black boxes.
"""

import pytest

from colorclock.sim import boot
from colorclock.sim.machines.xl import xex
from tests.roms.os.rig import BUFFER, CODE, EOL, GET, OPEN, PUT, SCREEN, Rig, fragment
from tests.sim.machines.xl.probe import atr

KEY_A, CURSOR, CLEAR = 0x3F, 0x80, 0x7D


def cells(rig):
    """The screen codes that are not blank, by column and row."""
    memory = rig.xl.peek(rig.word("SAVMSC"), 960)
    return {(at % 40, at // 40): code for at, code in enumerate(memory) if code}


def test_a_forced_read_of_the_keyboard_gives_eol_and_leaves_the_key(rig):
    rig.open(1, b"K:", 5)
    rig["CH"] = KEY_A
    assert rig.cio(1, GET) == (1, EOL)
    assert (rig["CH"], rig["ATACHR"]) == (KEY_A, 0x9B)


def test_the_cursor_follows_what_the_editor_hands_over(rig):
    rig.print(b"ABC\x9b\x1c")
    rig["ICAX1"] = 13
    assert rig.cio(0, GET, length=2) == (1, b"AB")
    assert rig.cursor == (4, 0)


@pytest.mark.parametrize("channel", [0, SCREEN])
def test_break_drops_the_character(rig, channel):
    rig.graphics(0)
    rig["BRKKEY"] = 0
    assert rig.print(b"AB", channel) == 128
    assert cells(rig) == {(2, 0): CURSOR} and rig["BRKKEY"]


def test_the_screen_handler_never_takes_the_cursor_off(rig):
    rig.graphics(0)
    rig.plot(10, 2, ord("A"))
    assert cells(rig) == {(2, 0): CURSOR, (10, 2): 0x21, (11, 2): CURSOR}
    assert rig.locate(2, 0) == CURSOR + ord(" ")


def test_print_spoils_the_cell_that_locate_has_read(rig):
    rig.graphics(0)
    rig["CRSINH"] = 1
    rig.print(b"E")
    rig.plot(10, 2, ord("A"))
    assert rig.locate(10, 2) == ord("A")
    rig.position(20, 5)
    rig.print(b"F")
    assert cells(rig) == {(2, 0): 0x25, (20, 5): 0x26}


def test_reading_the_last_cell_leaves_the_cursor_below_the_screen(rig):
    rig.graphics(0)
    rig.locate(39, 23)
    assert rig.cursor == (2, 24)


def test_a_first_line_starts_in_the_corner_whatever_the_margin(rig):
    rig.graphics(0)
    assert rig.xl.peek("OLDROW", 3) == bytes(3)


def test_clearing_the_picture_clears_the_text_window_too(rig):
    rig.graphics(7, window=True)
    rig.print(b"HI")
    rig.plot(0, 0, CLEAR)
    assert rig.xl.peek(rig.word("TXTMSC"), 160) == bytes(160) and rig["TXTCOL"] == 4


@pytest.mark.parametrize("aux2, mode, width", [(0, "N", 40), (83, "S", 29), (68, "D", 20)])
def test_the_printer_has_three_kinds_of_print(rig, aux2, mode, width):
    rig.cio(1, OPEN, b"P:" + EOL, aux=(8, aux2))
    rig.cio(1, PUT, b"AB" + EOL)
    assert (chr(rig["DAUX1"]), rig.word("DBYTLO")) == (mode, width)


@pytest.mark.parametrize("x, status", [(0x00, 1), (0x01, 134), (0x80, 134)])
def test_cio_returns_with_carry_set_and_its_byte(rig, x, status):
    rig["ICCOM"], rig["ICBLL"] = PUT, bytes(2)
    assert rig.call("CIOV", a=65, x=x)[:4] == (65, x, status, True)


def test_dskinv_returns_the_command_or_else_zero(tmp_path):
    (tmp_path / "data.atr").write_bytes(atr(bytes(720 * 128)))
    rig = Rig(disks=[tmp_path / "data.atr"])
    for command, sector, a, status in ("R", 1, 82, 1), ("S", 1, 83, 1), ("R", 800, 0, 139):
        rig["DUNIT"], rig["DCOMND"] = 1, ord(command)
        rig.set_word("DBUFLO", BUFFER)
        rig.set_word("DAUX1", sector)
        registers = rig.call("DSKINV")
        assert (registers.a, registers.y, registers.carry) == (a, status, True)


@pytest.mark.parametrize("vector", [0x2E0, 0x2E2], ids=["RUNAD", "INITAD"])
def test_a_binary_file_is_entered_with_the_registers_of_dos_2(tmp_path, vector):
    code = fragment("stx $80 / sty $81 / lda #0 / rol / sta $82 / idle: jmp idle")
    segments = [xex.Segment(CODE, code.data), xex.Segment(vector, CODE.to_bytes(2, "little"))]
    (tmp_path / "entry.xex").write_bytes(xex.build(segments))
    xl = boot(tmp_path / "entry.xex")
    xl.run_until(label=code.labels["idle"], limit=60)
    assert xl.peek(0x80, 3) == b"\x10\x01\x01"


PI, TWO, LARGE = (bytes.fromhex(text) for text in ("400314159265", "400200000000", "411234567890"))


@pytest.mark.parametrize("operands", [(PI, TWO), (PI, LARGE), (LARGE, PI)])
@pytest.mark.parametrize(
    "routine, kept",
    [
        ("FADD", [*range(0xDB, 0xE0), *range(0xE6, 0xF7), *range(0xF8, 0x100)]),
        ("FSUB", [*range(0xDB, 0xE0), *range(0xE6, 0xF7), *range(0xF8, 0x100)]),
        ("FMUL", [*range(0xEF, 0xF5), *range(0xFB, 0x100)]),
        ("FDIV", [*range(0xE1, 0xE6), *range(0xEF, 0xF5), 0xF6, *range(0xF8, 0x100)]),
        ("FASC", [*range(0xD4, 0xED), 0xF2, 0xF5, 0xF6, *range(0xF9, 0x100)]),
        ("AFP", [*range(0xDB, 0xEC), *range(0xF3, 0x100)]),
    ],
)
def test_what_the_floating_point_package_leaves_alone(rig, routine, kept, operands):
    rig["FR0"] = b"\x5a" * 44
    rig["FR0"], rig["FR1"] = operands
    rig[BUFFER], rig["CIX"] = b"-0.025E3" + EOL, 0
    rig.set_word("INBUFF", BUFFER)
    before = rig.xl.peek(0, 256)
    assert not rig.call(routine).carry
    assert [rig[at] for at in kept] == [before[at] for at in kept]


@pytest.mark.parametrize(
    "text, number, length",
    [(b"1E0", "4001", 1), (b"1E-0", "4001", 1), (b"1E005", "4001", 1), (b"1E123", "4601", 4)],
)
def test_an_exponent_has_two_digits_at_most_and_is_not_zero(rig, text, number, length):
    rig[BUFFER], rig["CIX"] = text + EOL, 0
    rig.set_word("INBUFF", BUFFER)
    rig.call("AFP")
    assert (rig.xl.peek("FR0", 6).hex(), rig["CIX"]) == (number + "00000000", length)
