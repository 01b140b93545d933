"""The ROM disk's firmware, on the whole machine."""

import random
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from colorclock.sim import boot
from colorclock.sim.machines.xl.xex import INITAD, RUNAD, Segment, build
from tests.needs import program
from tests.roms.os.rig import fragment

SAMPLES = Path("/usr/share/cc65/samples")


def code(source, origin):
    return Segment(origin, fragment(source, origin).data)


def vector(place, address):
    return Segment(place, struct.pack("<H", address))


SPIN = code("spin: jmp spin", 0x600)
RUN = vector(RUNAD, 0x600)


@pytest.fixture
def load(tmp_path):
    def load(*segments, **options):
        path = tmp_path / "program.xex"
        path.write_bytes(build(segments))
        return boot(path, **options)

    return load


def test_48k_loads_in_under_three_seconds_from_power_on(load):
    data = random.Random(1).randbytes(0xC000 - 0x700)
    xl = load(SPIN, Segment(0x700, data), RUN)
    xl.run_until(label=0x600, limit=120)
    assert xl.peek(0x700, len(data)) == data


def test_segments_of_every_awkward_length(load):
    chance = random.Random(2)
    lengths = [1, 2, 255, 256, 257, 511, 512, 513]
    segments = [Segment(0x20FF + 0x400 * n, chance.randbytes(k)) for n, k in enumerate(lengths)]
    xl = load(SPIN, *segments, RUN)
    xl.run_until(label=0x600)
    for segment in segments:
        assert xl.peek(segment.start - 1, len(segment.data) + 2) == b"\0" + segment.data + b"\0"


def test_each_init_runs_once_before_the_next_segment_and_run_runs_last(load):
    xl = load(
        RUN,
        SPIN,
        code("ldx $80 / lda $81 / sta $90,x / inc $80 / rts", 0x2000),
        *(
            segment
            for value in (7, 8)
            for segment in (Segment(0x81, bytes([value])), vector(INITAD, 0x2000))
        ),
        Segment(0x81, b"\x09"),
    )
    xl.run_until(label=0x600)
    assert xl.peek(0x90, 3) + xl.peek(0x81) == b"\x07\x08\x00\x09"


def test_the_loader_takes_no_memory(load):
    low = [
        Segment(0x20, b"\x55" * 0x20),
        Segment(0x43, b"\x55" * 9),
        Segment(0x80, b"\x55" * 0x160),
    ]
    low.append(Segment(0x400, b"\x55" * 0x200))
    xl = load(*low, SPIN, RUN)
    xl.run_until(label=0x600)
    assert all(xl.peek(segment.start, len(segment.data)) == segment.data for segment in low)


def test_a_program_can_switch_the_os_off_and_load_under_it(load):
    off = code("sei / lda #0 / sta NMIEN / lda #$FE / sta PORTB / rts", 0x2000)
    under = [Segment(0xC000, b"low" * 100), Segment(0xD800, b"math" * 100), Segment(0xFFFE, b"up")]
    xl = load(
        off, vector(INITAD, 0x2000), *under, code("spin: jmp spin", 0xE000), vector(RUNAD, 0xE000)
    )
    xl.run_until(label=0xE000)
    assert all(xl.peek(segment.start, len(segment.data)) == segment.data for segment in under)


def test_an_init_may_use_the_math_package_and_clear_the_chips_pages(load):
    init = code(
        "lda #0 / tax / clear: sta $D000,x / sta $D100,x / sta $D600,x / inx / bne clear"
        " / stx FR0+1 / lda #99 / sta FR0 / jmp IFP",
        0x2000,
    )
    xl = load(init, vector(INITAD, 0x2000), SPIN, RUN)
    xl.run_until(label=0x600)
    assert xl.peek("FR0", 3) == b"\x40\x99\x00"


COUNT = code("inc $4000 / lda #$21 / ldy #2 / sta (SAVMSC),y / rts", 0x600)


def test_a_program_that_returns_keeps_its_screen_and_reset_runs_it_again(load):
    xl = load(COUNT)
    xl.run(frames=30)
    assert (xl.frame.text.strip(), xl.peek(0x4000)) == ("A", b"\x01")
    xl.press("reset")
    xl.run(frames=10)
    assert xl.peek(0x4000) == b"\x02"


def test_basic_is_off_unless_asked_for_and_then_follows_the_program(load):
    xl = load(SPIN)
    xl.run_until(label=0x600)
    assert xl.peek("RAMTOP") == b"\xc0"
    xl = load(COUNT, basic="atari")
    xl.run(frames=30)
    assert "READY" in xl.frame.text and xl.peek(0x4000) == b"\x01"


def test_a_listing_leaves_the_editor_as_it_found_it(tmp_path):
    path = tmp_path / "ask.bas"
    path.write_text("10 INPUT A:PRINT A*2\n")
    xl = boot(path)
    xl.run_until(lambda xl: xl.frames and "?" in xl.frame.text)
    assert xl.peek(0x320, 3) == b"E\x00\xe4" and xl.peek("ICPTH")[0] >= 0xE4
    xl.type("21\n")
    assert "42" in xl.frame.text


@pytest.fixture
def sample(tmp_path):
    def sample(name):
        compiler = program("cl65")
        shutil.copy(SAMPLES / f"{name}.c", tmp_path)
        command = [compiler, "-O", "-t", "atari", "-o", f"{name}.com", f"{name}.c"]
        subprocess.run(command, cwd=tmp_path, check=True)
        return boot(tmp_path / f"{name}.com")

    return sample


def test_cc65s_hello(sample):
    xl = sample("hello")
    xl.run(frames=40)
    lines = xl.frame.text.splitlines()
    assert (lines[0], lines[12]) == ("┌" + "─" * 38 + "┐", "|" + "Hello world!".center(38) + "|")


def test_cc65s_sieve(sample):
    xl = sample("sieve")
    xl.run_until(lambda xl: xl.frames and "Q to quit" in xl.frame.text)
    assert "Time used" in xl.frame.text
    xl.type(" ")
    xl.run(frames=20)
    assert xl.frame.text.split()[-40:].count("53") == 1
