"""The ROM as other emulators and programs see it."""

import pytest

from colorclock.roms.os.font import read_glyphs
from colorclock.sim.loading import assembled


def at(address, count=1):
    return assembled.image("os").data[address - 0xC000 :][:count]


def glyph(screen_code, base=0xE000):
    return at(base + 8 * screen_code, 8)


def test_it_is_a_16k_xl_os():
    assert len(assembled.image("os").data) == 16384
    assert at(0xFCD8) != b"\xa2"  # which would mean a 400 or 800
    assert at(0xFFF1) + at(0xFFF7) == b"\x02\x02"


def test_the_jump_table_is_all_jumps():
    assert at(0xE450, 63)[::3] == b"\x4c" * 21


def test_the_bytes_that_atari800_patches_are_unused():
    assert at(0xC314, 12) == bytes(12)


@pytest.mark.parametrize(
    "address, label",
    [(0xC018, "nmi"), (0xC02C, "irq"), (0xC030, "dispatch_irq"), (0xC0CE, "leave_nmi")]
    + [(0xC0E2, "vblank"), (0xC28A, "leave_vblank"), (0xFB51, "key_table")],
)
def test_routines_that_programs_find_by_address(address, label):
    assert assembled.image("os").labels[label] == address


@pytest.mark.parametrize("base", [0xE000, 0xCC00])
def test_no_two_glyphs_are_alike(base):
    assert glyph(0, base) == bytes(8)
    assert len({glyph(code, base) for code in range(128)}) == 128


def test_the_international_set_replaces_only_graphics():
    changed = [code for code in range(128) if glyph(code) != glyph(code, 0xCC00)]
    assert changed == [*range(64, 91), 96, 123]


def test_line_graphics_join_up():
    up, down, left, right = 1, 2, 4, 8
    pieces = {
        0x41: up | down | right, 0x43: up | left, 0x44: up | down | left, 0x45: down | left,
        0x51: down | right, 0x52: left | right, 0x53: up | down | left | right,
        0x57: down | left | right, 0x58: up | left | right, 0x5A: up | right, 0x7C: up | down,
    }  # fmt: skip
    for code, arms in pieces.items():
        middle = 0x18 | 0xE0 * bool(arms & left) | 0x07 * bool(arms & right)
        rows = [0x18 * bool(arms & up)] * 3 + [middle] * 2 + [0x18 * bool(arms & down)] * 3
        assert list(glyph(code)) == rows, hex(code)


def test_a_misdrawn_glyph_is_named(tmp_path):
    path = tmp_path / "font.txt"
    path.write_text("; comment\n\n$41\n" + "........\n" * 7 + ".......\n")
    with pytest.raises(ValueError, match=r"glyph \$41 is not 8 by 8"):
        read_glyphs(path)
