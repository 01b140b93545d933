"""The host's DOS 2 file system, and folders as disks."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colorclock.sim.errors import InputError
from colorclock.sim.machines.xl import disk, host_files
from colorclock.sim.machines.xl.filesystem import VTOC, VTOC2, Density, FileSystem
from tests.roms.dos.rig import contents


def test_the_bytes_of_a_small_file():
    system = FileSystem.blank()
    system.write("A", b"")
    system.write("GAME.BAS", b"x" * 130)
    read = system.disk.read
    assert read(361)[16:33] == b"\x42\2\0\5\0GAME    BAS\0"
    assert (read(5)[-3:], read(6)[-3:]) == (bytes([1 << 2, 6, 125]), bytes([1 << 2, 0, 5]))
    assert read(VTOC)[:12].hex(" ") == "02 c3 02 c0 02 00 00 00 00 00 01 ff"
    assert read(VTOC)[55:57] + read(VTOC)[99:101] == b"\x00\x7f\xff\x00"


def test_the_second_vtoc_of_a_blank_enhanced_disk():
    read = FileSystem.blank(Density.ENHANCED).disk.read
    assert read(VTOC)[:5].hex(" ") == "02 f2 03 c3 02"
    assert read(VTOC2)[:84] == read(VTOC)[16:100]
    assert read(VTOC2)[84:] == b"\x7f" + b"\xff" * 37 + (303).to_bytes(2, "little") + bytes(4)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(["A", "B.1", "C"]), st.integers(0, 70_000)), max_size=5))
def test_a_file_goes_in_whole_or_changes_nothing(writes):
    system, expected = FileSystem.blank(Density.ENHANCED), {}
    for name, size in writes:
        data = (name.encode() + bytes(range(250))) * 300
        before = system.disk
        try:
            system.write(name, data[:size])
            expected[name] = data[:size]
        except InputError:
            assert system.disk is before
    reopened = FileSystem(disk.parse(system.disk.to_file()))
    assert contents(reopened) == expected
    assert reopened.free_sectors == 1010 - sum(entry.sectors for entry in reopened.files)


@settings(max_examples=60)
@given(st.sampled_from([4, 5, VTOC, 361]), st.integers(0, 127), st.binary(min_size=1, max_size=3))
def test_damage_is_an_input_error_or_harmless(sector, offset, junk):
    system = FileSystem.blank()
    system.write("A", bytes(200))
    old = system.disk.read(sector)
    offset = offset % 16 if sector > 5 else 125 + offset % 3
    damaged = system.disk.with_sector(
        sector, (old[:offset] + junk + old[offset + len(junk) :])[:128]
    )
    try:
        system = FileSystem(damaged)
        system.write("B", b"new")
        assert contents(system)["B"] == b"new"
    except InputError as error:
        assert any(cause in str(error) for cause in ("damaged", "no DOS 2 file system"))


def test_a_folder_gives_its_files_and_text_gets_the_ataris_line_ends(tmp_path, caplog):
    files = {
        "notes.txt": "a\r\nb".encode("utf-16"),
        "atari.lst": b"1 REM\x9b",
        "data.bin": b"a\nb",
        "empty": b"",
        "My long name.font": b"f",
        ".DS_Store": b"x",
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "vcd").mkdir()
    assert contents(FileSystem(host_files.folder_as_disk(tmp_path))) == {
        "NOTES.TXT": b"a\x9bb\x9b",
        "ATARI.LST": b"1 REM\x9b",
        "DATA.BIN": b"a\nb",
        "EMPTY": b"",
        "MYLONGNA.FON": b"f",
    }
    assert "is MYLONGNA.FON on the disk" in caplog.text


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"longname1.a": 0, "longname2.a": 0}, "would both be LONGNAME.A"),
        ({"---": 0}, "no letter or digit"),
        ({f"f{n}": 0 for n in range(65)}, "a disk holds 64"),
        ({"big": 1010 * 125 + 1}, "no room for BIG"),
    ],
)
def test_a_folder_that_no_disk_can_hold_is_refused(tmp_path, files, cause):
    for name, size in files.items():
        (tmp_path / name).write_bytes(bytes(size))
    with pytest.raises(InputError, match=cause):
        host_files.folder_as_disk(tmp_path)
