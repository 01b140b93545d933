"""Where frames begin and end."""

import pytest

from colorclock.roms.assembler import Image
from colorclock.sim import InputError, boot
from tests.hdl.vcs.kernel import FIRST_ROW, LINE, cartridge, lit, run


def looping(code):
    body = bytes.fromhex(code + "4c00f0")
    return boot(Image(body.ljust(4092, b"\xea") + b"\x00\xf0\x00\xf0"))


@pytest.mark.parametrize(("tv", "lines", "height"), [("ntsc", 262, 720), ("pal", 312, 864)])
def test_the_program_sets_the_length_of_a_frame(tv, lines, height):
    body = [{}] * (lines - FIRST_ROW - 5)
    vcs = boot(Image(cartridge(body, body)), tv=tv)
    vcs.run(frames=2)
    end = vcs.frame.cycle
    vcs.run(frames=1)
    assert (vcs.frame.pixels.shape, vcs.frame.cycle - end) == ((lines, 160), lines * LINE)
    assert vcs.frame.picture().shape[0] == height


def test_the_line_on_which_vsync_ends_is_the_first_row_whole():
    vcs = run([{5: ("COLUBK", 0x40), 30: ("VSYNC", 2), 50: ("VSYNC", 0)}, {5: ("COLUBK", 0)}])
    assert vcs.frame.lines == FIRST_ROW and not vcs.frame.pixels.any()
    vcs.run(frames=1)
    assert [len(lit(row)) for row in vcs.frame.pixels[:2]] == [160, 0]


@pytest.mark.parametrize("code", ["", "a902 8500", "8503"], ids=["none", "endless", "rsync"])
def test_a_frame_with_no_end_of_vsync_is_cut_with_one_warning(code, caplog):
    vcs = looping(code)
    vcs.run(frames=12)
    assert vcs.frame.pixels.shape == (512, 160)
    assert len(caplog.records) == 1 and "no VSYNC" in caplog.text and "$F00" in caplog.text


def test_a_frame_can_be_shorter_than_a_line():
    vcs = looping("a902 8500 a900 8500")
    vcs.run(frames=2)
    assert vcs.frame.pixels.shape == (0, 160)
    assert not vcs.frame.picture().any()


def test_ram_has_mirrors_and_nothing_else_can_be_poked():
    vcs = looping("")
    vcs.poke(0x1FF, 7)
    assert vcs.peek(0xFF) == b"\x07"
    for address, count in (0x7F, 1), (0xFF, 2), (0x280, 1), (0xF080, 1):
        with pytest.raises(InputError, match="not all in RAM"):
            vcs.poke(address, bytes(count))
