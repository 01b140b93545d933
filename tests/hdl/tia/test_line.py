"""The length of a line, and how WSYNC and RSYNC tie the CPU to it."""

import pytest

from colorclock.roms.assembler import Image
from colorclock.sim import boot
from tests.hdl.vcs.kernel import FIRST_ROW, lit, run, setup

STA_WSYNC, INC_WSYNC = "8502", "e602"


def resumes_at(start, instruction):
    """The cycle in which the CPU fetches what follows an instruction that begins in `start`."""
    wait = "2480" * (start % 2) + "ea" * (start // 2 - start % 2)
    code = bytes.fromhex(wait + instruction)
    vcs = boot(Image(code.ljust(4092, b"\xea") + bytes.fromhex("00f000f0")))
    vcs.run_until(label=0xF000 + len(code))
    return vcs.cycle - 1


@pytest.mark.parametrize(("start", "cycle"), [(0, 76), (41, 76), (72, 76), (73, 76), (74, 152)])
def test_wsync_waits_for_the_next_line(start, cycle):
    assert resumes_at(start, STA_WSYNC) == cycle


def test_rdy_does_not_stop_the_second_write_of_a_read_modify_write():
    """If it did, that write would come in the next line, and cost all of it."""
    assert resumes_at(10, INC_WSYNC) == 76
    assert resumes_at(71, INC_WSYNC) == 76
    assert resumes_at(72, INC_WSYNC) == 152


@pytest.mark.parametrize("cycle", [5, 30, 31, 60])
def test_rsync_ends_the_line_three_clocks_later(cycle):
    vcs = run([*setup(COLUBK=0x40), {cycle: "RSYNC"}, {}])
    short, whole = vcs.frame.pixels[FIRST_ROW + 1 :][:2]
    assert lit(short) == list(range(3 * (cycle + 1) + 3 - 68))
    assert len(lit(whole)) == 160


def test_rsync_moves_the_objects_by_the_clocks_that_they_miss():
    vcs = run([*setup(GRP0=0x80), {30: "RESP0"}, {}, {70: "RSYNC"}, {}, {}])
    assert lit(vcs.frame.pixels[FIRST_ROW + 4]) == [30 + 12]


def test_hsync_is_16_clocks_long():
    vcs = run([{}])
    vcs.run_until(beam=(1, 227))
    vcs._harness.engine.start_recording(["tia.hsync"])
    vcs.run(cycles=76)
    assert lit(vcs._harness.engine.stop_recording()["tia.hsync"]) == list(range(19, 35))
