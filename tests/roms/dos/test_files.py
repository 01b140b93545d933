"""Our DOS on the RAM disk. The numbers and layouts are those of the DOS 2.5 manual."""

import random
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colorclock.sim.loading import assembled
from colorclock.sim.machines.xl.filesystem import DIRECTORY as DIRECTORY_SECTORS
from colorclock.sim.machines.xl.filesystem import VTOC, VTOC2, Density, FileSystem
from tests.roms.dos.rig import (
    APPEND,
    DELETE,
    DIRECTORY,
    FORMAT,
    FORMAT_SINGLE,
    LOAD,
    LOCK,
    NOTE,
    READ,
    RENAME,
    UNLOCK,
    UPDATE,
    WRITE,
    DosRig,
    contents,
)
from tests.roms.os.rig import GET, PUT, STATUS, fragment

DATA = random.Random(1).randbytes(300)


@pytest.fixture(scope="module")
def booted():
    rig = DosRig()
    return rig, rig.xl.snapshot()


def test_it_takes_no_memory_and_reading_writes_nothing(dos):
    assert dos.listing() == ["707 FREE SECTORS"]
    assert dos.word("MEMLO") == 0x700
    assert dos.written == {}


@pytest.mark.parametrize(("size", "sectors"), [(0, 1), (1, 1), (125, 1), (126, 2), (300, 3)])
def test_a_file_comes_back_whole(dos, size, sectors):
    dos.save(b"D:FILE.DAT", DATA[:size])
    assert dos.load(b"D1:FILE.DAT") == dos.load(b"D8:FILE.DAT") == DATA[:size]
    assert dos.listing() == [f"  FILE    DAT {sectors:03}", f"{707 - sectors} FREE SECTORS"]
    assert contents(dos.written["d1.atr"]) == {"FILE.DAT": DATA[:size]}


def test_no_dummy_read_can_reach_a_chip_or_a_cartridges_latch():
    """An indexed access reads first in the page of its base address."""
    listing = assembled.firmware("dos/dos.oph").listing
    pages = {int(code[4:], 16) for _, _, code, *_ in listing if len(code) == 6}
    assert pages & set(range(0xD0, 0xD7)) == {0xD1, 0xD6}


def test_the_last_byte_has_status_3(dos):
    dos.save(b"D:A", b"xy")
    dos.open(1, b"D:A", READ)
    assert [dos.cio(1, GET).status for _ in range(4)] == [1, 3, 136, 136]


def test_append_begins_a_sector(dos):
    dos.save(b"D:A", DATA[:130])
    dos.save(b"D:A", DATA[130:], APPEND)
    assert dos.load(b"D:A") == DATA
    assert dos.listing()[0] == "  A           004"


def test_update_changes_bytes_in_place_and_adds_none(dos):
    dos.save(b"D:A", DATA)
    dos.open(1, b"D:A", UPDATE)
    assert dos.note() == (4, 0)
    dos.cio(1, GET, length=120)
    dos.cio(1, PUT, b"0123456789")
    assert dos.note() == (5, 5)
    assert dos.point(6, 48) == 1
    assert dos.cio(1, PUT, b"abc").status == 136
    assert dos.point(4, 124) == 1
    assert dos.cio(1, GET, length=2).data == b"45"
    dos.close()
    assert dos.load(b"D:A") == DATA[:120] + b"0123456789" + DATA[130:298] + b"ab"


def test_point_cannot_leave_the_file(dos):
    dos.save(b"D:A", b"first")
    dos.save(b"D:B", b"second")
    dos.open(1, b"D:A", UPDATE)
    assert [dos.point(4, 6), dos.point(1024, 0), dos.point(5, 0)] == [166, 166, 164]
    assert dos.cio(1, PUT, b"!").status == 136
    dos.open(1, b"D:C", WRITE)
    assert dos.point(6, 0) == 166
    dos.close()
    assert contents(dos.written["d1.atr"]) == {"A": b"first", "B": b"second", "C": b""}


def test_every_channel_can_write_at_once(dos):
    channels = range(1, 8)
    for channel in channels:
        assert dos.open(channel, b"D:F%d" % channel, WRITE) == 1
    for _ in range(2):
        for channel in channels:
            dos.cio(channel, PUT, bytes([channel]) * 100)
    for channel in channels:
        dos.close(channel)
    assert contents(dos.written["d1.atr"]) == {f"F{n}": bytes([n]) * 200 for n in channels}


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        (b"D:*.*", "GAME.BAS GAME2.BAS GAME.LST NOTES"),
        (b"D:", "GAME.BAS GAME2.BAS GAME.LST NOTES"),
        (b"D:*.bas", "GAME.BAS GAME2.BAS"),
        (b"D:GAME.*", "GAME.BAS GAME.LST"),
        (b"D:G?ME?.B*", "GAME.BAS GAME2.BAS"),
        (b"D:*", "NOTES"),
        (b"D:Z*.*", ""),
    ],
)
def test_wildcards(dos, pattern, names):
    for name in b"GAME.BAS", b"GAME2.BAS", b"GAME.LST", b"NOTES":
        dos.save(b"D:" + name, b"")
    lines = dos.listing(pattern)[:-1]
    assert [".".join(line[2:13].split()) for line in lines] == names.split()


def test_rename_lock_and_delete_take_every_match(dos):
    for name in b"A.BAS", b"B.BAS", b"C.LST":
        dos.save(b"D:" + name, name)
    assert dos.xio(RENAME, b"D:*.BAS,*.OLD") == dos.xio(LOCK, b"D:*.OLD") == 1
    assert dos.listing()[:3] == ["* A       OLD 001", "* B       OLD 001", "  C       LST 001"]
    refused = [dos.open(1, b"D:A.OLD", mode) for mode in (WRITE, APPEND, UPDATE)]
    refused += [dos.xio(command, b"D:A.OLD,Z") for command in (RENAME, DELETE, STATUS)]
    assert refused == [167] * 6
    assert dos.load(b"D:B.OLD") == b"B.BAS"
    assert dos.xio(UNLOCK, b"D:*.*") == dos.xio(DELETE, b"D:?.OLD") == 1
    assert dos.listing() == ["  C       LST 001", "706 FREE SECTORS"]


def test_a_command_leaves_its_channels_open_file_alone(dos):
    dos.save(b"D:OTHER", b"")
    dos.open(1, b"D:A", WRITE)
    dos.cio(1, PUT, b"one ")
    assert dos.xio(DELETE, b"D:OTHER", channel=1, aux1=WRITE) == 1
    dos.cio(1, PUT, b"two")
    dos.close()
    assert contents(dos.written["d1.atr"]) == {"A": b"one two"}


@pytest.mark.parametrize(
    ("name", "mode", "status"),
    [
        (b"D:MISSING", READ, 170),
        (b"D:MISSING", APPEND, 170),
        (b"D:MISSING", UPDATE, 170),
        (b"D:", READ, 165),
        (b"D:-A", WRITE, 165),
        (b"D:NEW*", WRITE, 165),
        (b"DA", WRITE, 160),
        (b"D9:A", WRITE, 160),
        (b"D2:A", WRITE, 138),
        (b"D:A", 5, 168),
    ],
)
def test_an_open_that_fails_changes_nothing(dos, name, mode, status):
    assert dos.open(1, name, mode) == status
    assert dos.close() == 1
    assert dos.written == {}


def test_other_errors(dos):
    assert dos.xio(99, b"D:A") == 168
    assert dos.xio(NOTE, b"D:A") == 133
    assert [dos.xio(command, b"D:A,B") for command in (RENAME, DELETE, LOCK, STATUS)] == [170] * 4
    for number in range(64):
        dos.save(b"D:F%d" % number, b"")
    assert dos.open(1, b"D:MORE", WRITE) == 169
    assert len(dos.listing()) == 65


@pytest.mark.parametrize(
    ("command", "density", "free"),
    [(FORMAT_SINGLE, Density.SINGLE, "707 FREE"), (FORMAT, Density.ENHANCED, "999+FREE")],
)
def test_format_makes_the_disk_that_the_host_does(dos, command, density, free):
    dos.save(b"D:OLD", DATA)
    assert dos.xio(command, b"D:") == 1
    assert dos.listing() == [f"{free} SECTORS"]
    made, blank = dos.written["d1.atr"].disk, FileSystem.blank(density).disk
    assert made.sectors == blank.sectors
    for sector in 1, VTOC, *DIRECTORY_SECTORS, min(VTOC2, blank.sectors):
        assert made.read(sector) == blank.read(sector)


@pytest.mark.slow
def test_an_enhanced_disk_fills_to_its_last_sector(dos):
    data = random.Random(2).randbytes(1009 * 125)
    dos.xio(FORMAT, b"D:")
    dos.save(b"D:LOW", b"")
    dos.save(b"D:HIGH", data)
    assert dos.open(1, b"D:MORE", WRITE) == 162
    assert dos.listing(mode=DIRECTORY + 1)[1:] == [" <HIGH       >999", "000 FREE SECTORS"]
    system = dos.written["d1.atr"]
    assert [entry.flags for entry in system.files] == [0x42, 0x03]
    assert contents(system)["HIGH"] == data
    dos.xio(DELETE, b"D:*.*")
    assert dos.written["d1.atr"].free_sectors == 1010


def test_a_reset_forgets_an_open_file_and_keeps_the_rest(dos):
    dos.save(b"D:KEPT", DATA)
    dos.open(1, b"D:OPEN", WRITE)
    dos.cio(1, PUT, DATA)
    dos.xl.press("reset")
    dos.xl.run_until(label="rig")
    assert dos.listing() == ["  KEPT        003", "704 FREE SECTORS"]


def segment(start, data):
    return struct.pack("<HH", start, start + len(data) - 1) + data


@pytest.mark.parametrize(("options", "calls"), [(4, b"\1\1"), (5, b"\0\1"), (6, b"\1\0")])
def test_binary_load_calls_init_and_run(dos, options, calls):
    # INIT uses the floating-point package and the DOS itself, on another channel.
    code = fragment(
        "init: inc $4000 / jsr ZFR0 / ldx #$30 / lda #12 / sta ICCOM,x / jmp CIOV / "
        "run: lda $4101 / sta $4001 / rts"
    )
    vector = {name: struct.pack("<H", code.labels[name]) for name in ("init", "run")}
    program = b"\xff\xff" + segment(code.labels["init"], code.data)
    program += segment(0x2E0, vector["run"]) + segment(0x2E2, vector["init"])
    dos.save(b"D:P.XEX", program + b"\xff\xff" + segment(0x40FF, b"\0\0\1"))
    dos.open(3, b"D:P.XEX", READ)
    assert dos.xio(LOAD, b"D:P.XEX", aux1=options) == 1
    assert dos.xl.peek(0x4000, 2) == calls
    assert dos["ICHID+80"] == 0xFF


@pytest.mark.parametrize(("content", "status"), [(b"10 REM", 180), (b"\xff\xff\0\x40\1\x40x", 136)])
def test_binary_load_refuses_other_files(dos, content, status):
    dos.save(b"D:P", content)
    assert dos.xio(LOAD, b"D:P") == status


_STEPS = st.tuples(
    st.sampled_from([WRITE, APPEND, DELETE]), st.sampled_from("ABC"), st.integers(0, 300)
)


@settings(max_examples=12)
@given(st.lists(_STEPS, min_size=3, max_size=8))
def test_any_series_of_changes_keeps_the_files_and_the_free_count(booted, steps):
    dos, start = booted
    dos.xl.restore(start)
    dos.save(b"D:FIXED", DATA)
    expected = {"FIXED": DATA}
    for action, name, size in steps:
        if action == DELETE:
            assert dos.xio(DELETE, f"D:{name}".encode()) == (1 if name in expected else 170)
            expected.pop(name, None)
        elif action == WRITE or name in expected:
            dos.save(f"D:{name}".encode(), DATA[:size], action)
            expected[name] = (expected[name] if action == APPEND else b"") + DATA[:size]
    system = dos.written["d1.atr"]
    assert contents(system) == expected
    free = 707 - sum(entry.sectors for entry in system.files)
    assert (system.free_sectors, dos.listing()[-1]) == (free, f"{free} FREE SECTORS")
