"""A binary file, with a disk in drive 1."""

from pathlib import Path

import pytest

from colorclock.roms import assemble
from colorclock.sim import boot
from colorclock.sim.machines.xl import disk, dos
from colorclock.sim.machines.xl.xex import Segment, build
from tests.roms.os.rig import fragment
from tests.sim.machines.xl.probe import atr, sectors

DOS_SYS = b"\x42\x27\x00\x04\x00DOS     SYS"
SPARTA = b"\0\x03\x00\x30\xe0\x07\x4c\x80\x30".ljust(0x28, b"\0")


def image(boot_sectors, entry=b"", size=128):
    directory = (bytes(16) + entry).ljust(size, b"\0")
    return atr(boot_sectors.ljust(384 + 358 * size, b"\0") + directory + bytes(358 * size), size)


@pytest.fixture
def start(tmp_path):
    system = assemble(Path(__file__).with_name("dos.oph"))
    note = system.labels["note"]

    def start(entry, **options):
        program = fragment(f"lda {note} / beq end / lda #'P / jsr {note} / end: inc $4000 / rts")
        (tmp_path / "a.xex").write_bytes(build([Segment(0x3000, program.data)]))
        (tmp_path / "a.atr").write_bytes(image(system.data, entry))
        xl = boot(tmp_path / "a.xex", disks=[tmp_path / "a.atr"], **options)
        xl.run_until(lambda xl: xl.peek(0x4000) == b"\1", limit=120)
        return xl

    return start


def log(xl):
    return xl.peek(0x81, xl.peek(0x80)[0])


def test_the_dos_boots_first_and_has_the_machine_after_reset(start):
    xl = start(DOS_SYS)
    xl.run(frames=2)
    assert log(xl) == b"CIP"
    xl.press("reset")
    xl.run(frames=5)
    assert log(xl) == b"CIPIM"


def test_basic_follows_both(start):
    xl = start(DOS_SYS, basic="atari")
    xl.run(frames=10)
    assert "READY" in xl.frame.text


def test_a_disk_with_no_dos_is_not_booted(start):
    assert log(start(b"")) == b""


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (image(b"\0\3", DOS_SYS), True),
        (image(b"M\3", DOS_SYS, size=256), True),
        (image(b"\0\3", b"\x80" + DOS_SYS[1:]), False),  # deleted
        (image(b"", DOS_SYS), False),  # copied to a disk that cannot boot
        (image(SPARTA + b"\xbf\x02"), True),
        (image(SPARTA), False),
        (atr(b"".join(sectors(720))), False),
        (atr(b"\xff" * 128), False),
    ],
    ids=lambda value: value if isinstance(value, bool) else "",
)
def test_a_dos_is_known_by_its_file_system(data, expected):
    assert dos.is_on(disk.parse(data)) == expected
