"""The text of `screen_N.txt`, for display lists that no OS would make."""

import pytest

from tests.hdl.xl.bare_display import SCREEN, bare


def codes(text, width=40, high_bits=0):
    """Screen codes, which put the capitals first."""
    return bytes((ord(c) - 32 if c < "a" else ord(c)) | high_bits for c in text.ljust(width))


def load(instruction, address=SCREEN):
    return [0x40 | instruction, address & 0xFF, address >> 8]


def text(tmp_path, display_list, memory, **options):
    machine, _ = bare(tmp_path, display_list, **options)
    for address, contents in memory.items():
        machine.poke(address, contents)
    machine.run(frames=2)
    return machine.frame.text


@pytest.mark.parametrize("tv", ["ntsc", "pal"])
def test_a_line_for_each_character_row_and_none_for_blanks_or_bitmaps(tmp_path, tv):
    screen = codes("  two") + codes("") + b"\xff" * 40 + codes("three") + codes("4") + codes("five")
    display_list = [*load(2), 2, 0x70, 13, 3, 4, 5]
    assert text(tmp_path, display_list, {SCREEN: screen}, tv=tv) == "  two\n\nthree\n4\nfive\n"


def test_inverse_video_and_colour_bits_are_dropped(tmp_path):
    screen = codes("Inverse", 40, 0x80) + codes(" SIX", 20, 0x40) + codes("SEVEN!", 20, 0xC0)
    assert text(tmp_path, [*load(2), 6, 7], {SCREEN: screen}) == "Inverse\n SIX\nSEVEN!\n"


def test_jumps_reloads_and_the_4k_wrap_are_followed(tmp_path):
    memory = {0x2FFE: codes("wr", 2), 0x2000: codes("ap"), 0x5000: codes("far")}
    memory[0x0600] = bytes([*load(2, 0x5000), 0x41, 0x00, 0xC4])
    assert text(tmp_path, [*load(2, 0x2FFE), 0x01, 0x00, 0x06], memory) == "wrap\nfar\n"


DIGITS = "0123456789" * 5


@pytest.mark.parametrize(
    "dmactl, instruction, hscrol, shown",
    [
        (0x21, 0x02, 0, DIGITS[:32]),
        (0x23, 0x02, 0, DIGITS[3:47]),
        (0x22, 0x12, 0, DIGITS[4:44]),
        (0x22, 0x12, 1, DIGITS[4:44]),
        (0x22, 0x12, 2, DIGITS[3:43]),
        (0x22, 0x12, 15, DIGITS[:40]),
        (0x21, 0x16, 8, DIGITS[1:17]),
    ],
)
def test_a_row_has_the_characters_within_the_playfield(
    tmp_path, dmactl, instruction, hscrol, shown
):
    options = {"dmactl": dmactl, "setup": f"lda #{hscrol}/sta HSCROL"}
    assert text(tmp_path, load(instruction), {SCREEN: codes(DIGITS)}, **options) == shown + "\n"


def test_a_row_that_is_scrolled_partly_away_still_counts(tmp_path):
    memory = {SCREEN: codes("top") + codes("bottom")}
    assert text(tmp_path, [*load(0x22), 2], memory, setup="lda #7/sta VSCROL") == "top\nbottom\n"


def test_a_width_that_an_interrupt_changes_is_followed(tmp_path):
    nmi = "lda $90/eor #3/sta $90/sta WSYNC/sta DMACTL"
    memory = {SCREEN: codes("normal") + codes("narrow", 32) + codes("normal again"), 0x90: 0x22}
    assert (
        text(tmp_path, [*load(0x82), 0x82, 2], memory, nmi=nmi) == "normal\nnarrow\nnormal again\n"
    )


@pytest.mark.parametrize(
    "chbase, mode, shown",
    [(0xE0, 2, "A♥┌a"), (0xCC, 2, "Aáâa"), (0xE2, 6, "a♥┌a"), (0xE0, 6, "A 1A"), (0x3A, 6, "A 1A")],
)
def test_the_os_s_character_sets_are_told_apart(tmp_path, chbase, mode, shown):
    memory = {SCREEN: bytes([0x21, 0x40, 0x51, 0x61])}
    found = text(tmp_path, load(mode), memory, setup=f"lda #{chbase}/sta CHBASE")
    assert found[:4] == shown


def test_a_screen_that_is_off_has_no_text(tmp_path):
    assert text(tmp_path, load(2), {SCREEN: codes("hidden")}, dmactl=0) == ""


def test_a_frame_keeps_its_text_while_the_machine_runs_on(tmp_path):
    machine, _ = bare(tmp_path, load(2))
    frames = []
    for word in "first", "second":
        machine.poke(SCREEN, codes(word))
        machine.run(frames=1)
        frames.append(machine.frame)
    assert [frame.text for frame in frames] == ["first\n", "second\n"]
