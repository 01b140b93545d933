"""SIO and the disk handler, with a drive on the serial pins."""

import random
import struct

import pytest

from tests.roms.os.rig import BUFFER, CODE, EOL, PUT, Rig
from tests.sim.machines.xl.probe import atr

SINGLE = random.Random(1).randbytes(720 * 128)
DOUBLE = random.Random(2).randbytes(3 * 128 + 717 * 256)


@pytest.fixture(scope="module")
def booted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("disks")
    images = [atr(SINGLE), atr(DOUBLE, 256), atr(SINGLE, flags=1)]
    for number, image in enumerate(images):
        (folder / f"{number}.atr").write_bytes(image)
    rig = Rig(disks=sorted(folder.iterdir()))
    return rig, rig.xl.snapshot()


@pytest.fixture
def rig(booted):
    rig, start = booted
    rig.xl.restore(start)
    return rig


def begin(rig, command, sector=1, unit=1):
    rig["DUNIT"] = bytes([unit]) + command
    rig.set_word("DBUFLO", BUFFER + 0xC0)
    rig.set_word("DAUX1", sector)
    rig.begin("DSKINV")


def disk(rig, *arguments, **options):
    begin(rig, *arguments, **options)
    result = rig.finish()
    assert result.y == rig["DSTATS"]
    assert result.negative == (result.y > 127)
    assert (rig["CRITIC"], rig["POKMSK"]) == (0, 0xC0)
    return result.y


def buffer(rig, size=128):
    return rig.xl.peek(BUFFER + 0xC0, size)


def test_read_after_a_binary_file_has_booted(rig):
    assert disk(rig, b"R", 720) == 1
    assert buffer(rig, 129) == SINGLE[-128:] + b"\0"


def test_double_density(rig):
    assert disk(rig, b"S", unit=2) == 1 and rig["DVSTAT"] & 0x20
    rig.set_word("DSCTLN", 256)
    assert disk(rig, b"R", 4, unit=2) == 1
    assert buffer(rig, 256) == DOUBLE[384:640]


@pytest.mark.parametrize("command", [b"W", b"P"])
def test_write(rig, command):
    rig[BUFFER + 0xC0] = data = bytes(range(128, 256))
    assert disk(rig, command, 300) == 1
    rig[BUFFER + 0xC0] = bytes(128)
    assert (disk(rig, b"R", 300), buffer(rig)) == (1, data)


def test_format_counts_the_bad_sectors(rig):
    assert (disk(rig, b"S"), rig["DSKTIM"]) == (1, 0xE0)
    assert (disk(rig, b"!"), rig.word("DBYTLO"), rig["DTIMLO"]) == (1, 0, 0xE0)
    assert (disk(rig, b"R", 9), buffer(rig)) == (1, bytes(128))


def test_an_absent_drive_is_given_up_in_ten_frames(rig):
    start = rig.xl.frames
    assert disk(rig, b"S", unit=4) == 138
    assert rig.xl.frames - start <= 10


def test_a_refused_command_and_a_failed_one(rig):
    assert disk(rig, b"R", 0) == 139
    assert disk(rig, b"W", 5, unit=3) == 144
    assert disk(rig, b"R") == 1


@pytest.mark.parametrize("size, status", [(64, 143), (200, 138)])
def test_a_frame_of_the_wrong_length(rig, size, status):
    rig["DCB"] = struct.pack("<4BHBxHH", 0x31, 1, ord("R"), 0x40, BUFFER, 1, size, 1)
    assert rig.call("SIOV").y == status


def test_break_abandons_a_transfer(rig):
    begin(rig, b"R")
    rig.xl.run(frames=1)
    rig.xl.press("break", frames=1)
    assert (rig.finish().y, rig["CRITIC"]) == (128, 0)
    assert (disk(rig, b"R", 2), buffer(rig)) == (1, SINGLE[128:256])


def test_a_byte_left_in_pokey_does_not_stall_the_next_command(rig):
    disk(rig, b"S")
    rig.install("lda #3 / sta SKCTL / sta SEROUT / rts")
    rig.call(CODE)
    assert disk(rig, b"R") == 1


@pytest.mark.parametrize("noisy", [0, 3])
def test_soundr_makes_a_transfer_audible(rig, noisy):
    rig["SOUNDR"] = noisy
    begin(rig, b"R")
    rig.xl.run(frames=2)
    assert (len(set(rig.xl.frame.sound)) > 1) == bool(noisy)
    rig.finish()
    rig.xl.run(frames=2)
    assert len(set(rig.xl.frame.sound)) == 1


def test_the_printer_sends_each_line_padded_to_40(rig):
    rig.open(1, b"P2:", 8)  # times out, as there is no printer, but keeps the channel
    rig.begin_cio(1, PUT, b"hi" + EOL)
    rig.xl.run_until(label="SIOV")
    assert rig.xl.peek("DCB", 11) == struct.pack("<4BHBxHc", 0x40, 2, 87, 0x80, 0x3C0, 30, 40, b"N")
    assert rig.xl.peek("PRNBUF", 40) == (b"hi" + EOL).ljust(40)
