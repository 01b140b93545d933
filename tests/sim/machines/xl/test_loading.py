"""Which machine a file is for, and what the 800XL's options make of it."""

import struct

import pytest

from colorclock.hdl.xl import Fitting, Scheme
from colorclock.sim.errors import InputError
from colorclock.sim.loading import programs
from colorclock.sim.loading.programs import Options, Program
from colorclock.sim.machines.registry import spec_for
from colorclock.sim.machines.xl import loading
from tests.sim.machines.xl.probe import K, atr, car

XEX = b"\xff\xff\x00\x20\x00\x20\x60"
DISK = atr(bytes(720 * 128))
TRAILER = struct.pack("<3H", 0xA000, 0x0400, 0xA000)
RAW_8K, RAW_16K = TRAILER.rjust(8 * K, b"\xff"), TRAILER.rjust(16 * K, b"\xff")


@pytest.fixture
def prepare(tmp_path):
    """Prepares a program. An option given as bytes is put in a file."""

    def file(name, content):
        if not isinstance(content, bytes):
            return content
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    def prepare(program, disks=(), **options):
        options = {name: file(name, v) for name, v in {"os": bytes(16 * K), **options}.items()}
        paths = tuple(file(f"disk{n}.atr", image) for n, image in enumerate(disks))
        return loading.prepare(
            programs.find(file("game", program)), Options(disks=paths, **options)
        )

    return prepare


@pytest.mark.parametrize(
    ("data", "suffix", "machine"),
    [
        (XEX, ".bin", "800xl"),
        (XEX[:-1], "", "800xl"),
        (XEX.ljust(4 * K, b"\0"), ".bin", "800xl"),
        (DISK, "", "800xl"),
        (DISK[16:], "", "800xl"),
        (DISK[16:4112], ".xfd", "800xl"),
        (car(11, bytes(64 * K)), ".bin", "800xl"),
        (RAW_8K, ".bin", "800xl"),
        (RAW_8K, ".a26", "2600"),
        (bytes(8 * K), ".rom", "2600"),
        (b"\x96\x02".ljust(4 * K, b"\xea"), ".bin", "2600"),
        (b"\xff" * 10495, ".bin", "2600"),
        (b"\xff\xff\x00\xf0\x00\x00".ljust(10495, b"\xea"), ".bin", "2600"),
    ],
    ids=lambda value: len(value) if isinstance(value, bytes) else value,
)
def test_the_content_tells_the_machine_unless_one_is_asked_for(data, suffix, machine):
    program = Program("game", "game", data, suffix)
    assert spec_for(program, Options()).key == machine
    for asked in "2600", "800xl":
        assert spec_for(program, Options(machine=asked)).key == asked


@pytest.mark.parametrize("program", [XEX, RAW_16K], ids=len)
def test_basic_is_off_for_a_binary_file_or_a_cartridge(prepare, program):
    fitting = prepare(program).fitting
    assert (fitting.basic, fitting.basic_off) == (b"", True)


def test_a_cartridge_that_begins_like_a_binary_file_is_still_a_cartridge(prepare):
    fitting = prepare(RAW_16K).fitting
    assert (fitting.scheme, fitting.cartridge, fitting.romdisk) == (
        Scheme.STANDARD_16K,
        RAW_16K,
        b"",
    )


@pytest.mark.parametrize("image", [RAW_8K, car(1, RAW_8K)], ids=len)
def test_an_8k_basic_goes_in_the_socket(prepare, image):
    fitting = prepare(XEX, basic=image).fitting
    assert (fitting.basic, fitting.basic_off, fitting.scheme) == (RAW_8K, False, Scheme.NONE)


def test_a_larger_basic_goes_in_the_slot(prepare):
    fitting = prepare(DISK, basic=car(15, RAW_16K)).fitting
    assert (fitting.basic, fitting.scheme, fitting.cartridge) == (b"", Scheme.OSS_ONE_CHIP, RAW_16K)


def test_a_disk_that_is_the_program_goes_in_the_first_drive(prepare):
    disks = prepare(DISK, [atr(bytes(1040 * 128))], basic="off").disks
    assert [(name, disk.sectors) for name, disk in disks] == [("game", 720), ("disk0", 1040)]


@pytest.mark.parametrize(
    ("program", "options", "message"),
    [
        (XEX, {"ram": 256}, "cannot have 256K of RAM; use one of 16, 32, 48, 64, 128, 320"),
        (XEX, {"ram": 0}, "cannot have 0K"),
        (XEX, {"scheme": "F8"}, "--scheme is for 2600 cartridges"),
        (XEX, {"os": bytes(10 * K)}, "os has 10,240 bytes; give the image of an XL OS ROM"),
        (XEX, {"basic": "microsoft"}, "microsoft does not exist; give --basic atari, turbo, off"),
        (XEX, {"basic": bytes(100)}, "basic: a raw 800XL cartridge has"),
        (XEX, {"disks": [XEX]}, "disk0.atr: not a disk image"),
        (XEX, {"disks": [DISK, DISK[:5000]]}, "disk1.atr: the ATR image is cut off after 4,984"),
        (DISK, {"disks": [DISK] * 4}, "5 disks, and there are 4 drives"),
        (RAW_8K, {"basic": RAW_16K}, "both need the cartridge slot"),
        (car(9, bytes(64 * K)), {}, r"game: cartridge type 9 \(Express\)"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_refusals(prepare, program, options, message):
    with pytest.raises(InputError, match=message):
        prepare(program, **options)


@pytest.mark.parametrize(("ram", "warns"), [(16, True), (32, False)])
def test_a_binary_file_that_loads_beyond_the_ram_gets_a_warning(prepare, caplog, ram, warns):
    prepare(b"\xff\xff\x00\xd4\x00\xd4\x00" + b"\xff\x3f\x00\x40\x60\x60", ram=ram)
    assert ("loads at $4000" in caplog.text) == warns


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"os": b"x"}, "OS ROM must have 16384 bytes"),
        ({"basic": b"x"}, "BASIC ROM must have 8192 bytes"),
        ({"ram_kb": 8}, "ram_kb must be one of"),
        ({"cartridge": RAW_8K}, "both a scheme and an image"),
        ({"scheme": Scheme.XEGS, "cartridge": RAW_8K * 3}, "power of two"),
    ],
)
def test_a_fitting_checks_its_parts(parts, message):
    with pytest.raises(ValueError, match=message):
        Fitting(**{"os": bytes(16 * K), **parts})
