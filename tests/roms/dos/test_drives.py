"""Our DOS with drives on the serial pins, and from the command line."""

from dataclasses import replace
from pathlib import Path

import pytest

from colorclock.sim import boot
from colorclock.sim.machines.xl import disk
from colorclock.sim.machines.xl.filesystem import VTOC, Density, FileSystem
from tests.roms.dos.rig import DELETE, FORMAT, WRITE, DosRig, contents
from tests.roms.os.rig import PUT

DATA = bytes(range(200))


def image(path, density=Density.SINGLE, change=lambda disk: disk, **files):
    system = FileSystem.blank(density)
    for name, data in files.items():
        system.write(name, data)
    path.write_bytes(change(system.disk).to_file())
    return path


@pytest.fixture(scope="module")
def booted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("disks")
    disks = [
        image(folder / "one.atr", OLD=DATA),
        image(folder / "two.atr", Density.ENHANCED, FILLER=bytes(706 * 125)),
        image(folder / "safe.atr", change=lambda d: replace(d, write_protected=True), OLD=DATA),
        image(folder / "alien.atr", change=lambda d: d.with_sector(VTOC, b"\3" * 128)),
    ]
    rig = DosRig(disks=disks, fast_sio=True)
    return rig, rig.xl.snapshot()


def test_files_open_on_two_drives_and_the_ram_disk(dos):
    assert dos.load(b"D:OLD") == DATA
    names = {1: b"D1:NEW", 2: b"D2:NEW", 3: b"D8:NEW"}
    for channel, name in names.items():
        assert dos.open(channel, name, WRITE) == 1
    for channel in names:
        dos.cio(channel, PUT, DATA[channel:])
    assert [dos.close(channel) for channel in names] == [1, 1, 1]
    written = dos.written
    for channel, (name, free) in enumerate({"one": 703, "two": 302, "d8": 705}.items(), 1):
        assert contents(written[f"{name}.atr"])["NEW"] == DATA[channel:]
        assert written[f"{name}.atr"].free_sectors == free


def test_a_protected_disk_or_another_file_system_is_left_alone(dos):
    assert [dos.open(1, b"D3:NEW", WRITE), dos.xio(DELETE, b"D3:OLD")] == [144, 144]
    assert dos.open(1, b"D4:NEW", WRITE) == 163
    assert dos.written == {}


def test_format(dos):
    assert dos.xio(FORMAT, b"D:") == 1
    assert (
        dos.written["one.atr"].disk.to_file() == FileSystem.blank(Density.ENHANCED).disk.to_file()
    )


@pytest.mark.slow
@pytest.mark.parametrize("basic", ["basic", "turbo-basic"])
def test_save_and_load_with_no_disk_and_then_from_the_one_that_was_kept(colorclock, basic):
    typed = r'60:1 ?6*7\nSAVE "D:A"\nLIST "D:B"\nNEW\nENTER "D:B"\nRUN\n'
    assert colorclock("run", basic, "--type", typed, "--dump", 500, "--no-vcd").status == 0
    assert "42" in Path(f"vcd/{basic}/screen_500.txt").read_text().split()

    xl = boot(basic, disks=[f"vcd/{basic}/d1.atr"], fast_sio=True)
    xl.run_until(lambda xl: xl.frames and "READY" in xl.frame.text)
    xl.type('RUN "D:A"\n')
    xl.run_until(lambda xl: "42" in xl.frame.text, limit=60)


@pytest.mark.parametrize("boot_sector", [b"", bytes([0, 1, 0, 7, 0, 7, 0x38, 0x60])])
def test_a_disk_that_cannot_boot_is_for_data(tmp_path, boot_sector):
    """Its first sector is blank, or has code that fails, as DOS 2's does without DOS.SYS."""
    first = boot_sector.ljust(128, b"\0")
    xl = boot(image(tmp_path / "data.atr", change=lambda d: d.with_sector(1, first), A=b"?6*7\x9b"))
    xl.run_until(lambda xl: xl.frames and "READY" in xl.frame.text, limit=60)
    xl.type('ENTER "D:A"\n')
    xl.run_until(lambda xl: "42" in xl.frame.text, limit=60)


def test_a_folder_is_a_disk_whose_changes_go_to_a_copy(colorclock):
    Path("work").mkdir()
    Path("work/prog.lst").write_bytes(b'\xef\xbb\xbfSAVE "D:NEW"\r\n')
    options = "--type", r'40:ENTER "D:PROG.LST"\n', "--frames", 240, "--no-vcd", "--fast-sio"
    assert colorclock("run", "basic", "--disk", "work", *options).status == 0
    assert [path.name for path in Path("work").iterdir()] == ["prog.lst"]
    kept = FileSystem(disk.parse(Path("vcd/basic/work.atr").read_bytes()))
    assert list(contents(kept)) == ["PROG.LST", "NEW"]
