from itertools import groupby

import pytest

from colorclock.hdl.vcs import Atari2600, Scheme
from colorclock.roms.assembler import Image
from colorclock.sim import boot
from colorclock.sim.engines import Design, start
from colorclock.sim.loading.programs import Options, Program
from colorclock.sim.machines.vcs.loading import prepare
from tests.hdl.vcs.probes import PROBES, K, Probe, activision, expect, touch, write

CYCLES = 1000


def ram_after(image, count, **options):
    vcs = boot(Image(image), machine="2600", **options)
    vcs.run(cycles=CYCLES)
    return vcs.peek(0x80, count)


@pytest.mark.parametrize("name", PROBES)
@pytest.mark.parametrize("detected", [False, True], ids=["named", "detected"])
def test_scheme(name, detected):
    probe = PROBES[name]
    scheme = None if detected else probe.scheme
    assert ram_after(probe.image, len(probe.expected), scheme=scheme) == probe.expected


def test_fe_follows_calls_and_returns():
    image, expected = activision()
    assert ram_after(image, 3) == expected


@pytest.mark.parametrize("size", [128, 256, 512, 1024])
def test_a_small_rom_repeats(size):
    code = bytes.fromhex("ad40f4 8580 4c05f0").ljust(0x40, b"\xea") + b"\x5a"
    assert ram_after(code.ljust(size - 4, b"\xea") + b"\x00\xf0\x00\xf0", 1) == b"\x5a"


def test_a_write_that_switches_a_3f_bank_reaches_the_tia_too():
    vcs = boot(Image(Probe("3F", 8 * K, [write(0x09, 2)]).image), scheme="3F")
    vcs.run(cycles=20)
    assert vcs.signal("tia.colubk") == vcs.signal("cart.tv3f_bank") == 2


def test_a_hot_spot_is_read_from_the_new_bank():
    probe = Probe("F8", 8 * K, [expect(0x1FF8, 3), expect(0x1FF9, 7)])
    assert ram_after(probe.image, 2) == probe.expected


def test_reading_a_write_port_stores_what_was_on_the_bus():
    probe = Probe("F8SC", 8 * K, [write(0x1003, 0xAA), touch(0x1003), expect(0x1083, 0x10)])
    assert ram_after(probe.image, 1) == probe.expected


@pytest.mark.parametrize(("fetcher", "level"), [(5, 4), (6, 5), (7, 6)])
def test_dpc_music(fetcher, level):
    """A top of 49 and a bottom of 19 make 400 Hz from 20 kHz, high for 30 counts in 50."""
    steps = [write(0x1040 + fetcher, 49), write(0x1048 + fetcher, 19), write(0x1058 + fetcher, 16)]
    play = bytes.fromhex("ad0410 8519 b8 50f8"), None  # copy the music to AUDV0, for ever
    vcs = boot(Image(Probe("DPC", 10 * K, [*steps, play]).image))
    vcs.run(frames=1)
    runs = [(value, len(list(run))) for value, run in groupby(vcs.frame.sound.tolist())][2:-1]
    assert len(runs) > 20
    for value, clocks in runs:
        assert clocks == pytest.approx({0: 20, level: 30}[value] * 3579545 / 20000, abs=40)


def test_a_dpc_voice_whose_bottom_is_above_its_top_is_silent():
    steps = [write(0x1045, 3), write(0x104D, 4), write(0x105D, 16)]
    play = bytes.fromhex("ad0510 8519 b8 50f8"), None
    vcs = boot(Image(Probe("DPC", 10 * K, [*steps, play]).image))
    vcs.run(frames=1)
    assert not vcs.frame.sound.any()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["2K", "FA", "3F-14K", "DPC"])
def test_a_console_built_for_one_cartridge(name):
    """As on a board: one scheme, and memories of the cartridge's own size."""
    probe = PROBES[name]
    cartridge = prepare(Program(name, name, probe.image), Options())
    design = Design(f"vcs_{name}", lambda: Atari2600(cartridge.rom, Scheme[cartridge.scheme]))
    engine = start(design, "amaranth")
    engine.run(3 * CYCLES // 2)
    assert engine.read("riot.ram", 0, len(probe.expected)).tobytes() == probe.expected
