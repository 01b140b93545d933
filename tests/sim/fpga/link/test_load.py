"""`colorclock board load`"""

import shlex
from pathlib import Path

import numpy as np
import pytest

from colorclock.roms import assemble
from colorclock.roms.assembler import Image
from colorclock.sim import boot
from colorclock.sim.engines import Design, start
from colorclock.sim.fpga import catalog, design
from colorclock.sim.fpga.link import planning
from colorclock.sim.loading import programs
from colorclock.sim.loading.programs import Options
from tests.hdl.vcs.probes import PROBES, K
from tests.sim.fpga.link.desk import flip

NOISE = Path(__file__).parents[3] / "hdl/boards/noise.oph"


def load_probe(colorclock, vcs, name):
    probe = PROBES[name]
    Path("probe.bin").write_bytes(probe.image)
    outcome = colorclock("board", "load", "probe.bin", "--port", vcs.port)
    assert outcome == (0, "probe is running on the ulx3s-12f\n", "")
    vcs.wait(0.2)
    assert vcs.read("riot.ram", 0, len(probe.expected)) == probe.expected, name


def test_a_board_built_for_threes_takes_an_f8_cartridge(colorclock, vcs):
    load_probe(colorclock, vcs, "F8")


@pytest.mark.slow
def test_it_takes_one_scheme_after_another(colorclock, vcs):
    for name in "F6SC", "3F", "DPC":
        load_probe(colorclock, vcs, name)


@pytest.mark.slow
def test_a_small_rom_repeats_over_a_larger_one_that_was_there(colorclock, vcs):
    code = bytes.fromhex("ad40f4 8580 4c05f0").ljust(0x40, b"\xea") + b"\x5a"
    Path("small.bin").write_bytes(code.ljust(124, b"\xea") + b"\x00\xf0\x00\xf0")
    assert colorclock("board", "load", "small.bin", "--port", vcs.port).status == 0
    vcs.wait(0.1)
    assert vcs.read("riot.ram") == b"\x5a" + bytes(127)


@pytest.mark.slow
def test_a_noisy_cable_loses_nothing(colorclock, vcs, cartridge):
    """A request's header is damaged, then another's data, and then a reply's count."""
    vcs.to_board, vcs.from_board = flip(30, 700), flip(480)
    assert colorclock("board", "load", cartridge, "--port", vcs.port).status == 0
    assert vcs.read("cart.rom", 0, 4 * K) == cartridge.read_bytes()


@pytest.mark.slow
def test_a_restarted_800xl_is_still_in_step_with_its_monitor(colorclock, xl):
    Path("noise.rom").write_bytes(assemble(NOISE).data)
    outcome = colorclock("board", "load", "maxtermind", "--os", "noise.rom", "--port", xl.port)
    assert outcome.status == 0
    with xl.paused:
        xl.rig.run(1)
        (picture,) = xl.rig.watch()
    machine, frames = boot("maxtermind", os="noise.rom"), []
    for _ in range(30):
        machine.run(frames=1)
        frames.append(xl.rig.expected(machine.frame.pixels))
    assert len(np.unique(picture)) > 50
    assert sum(np.array_equal(picture, frame) for frame in frames) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments, fault, cure",
    [
        (["my game.bin"], "no F4, and 16,384 bytes of cart.rom", "'my game.bin' --board ulx3s-25f"),
        (["2048", "--tv", "pal"], "built for --tv ntsc", "2048 --board ulx3s-12f --tv pal"),
        (["basic", "--ram", "16"], "for the 800XL", "basic --board ulx3s-12f --ram 16"),
        (["basic"], "for the 800XL", "basic --board ulx3s-25f"),
    ],
)
def test_what_does_not_fit_is_refused_with_the_command_that_holds_it(
    colorclock, vcs, arguments, fault, cure
):
    Path("my game.bin").write_bytes(PROBES["F4"].image)
    before = vcs.read("cart.rom")
    status, _, err = colorclock("board", "load", *arguments, "--port", vcs.port)
    assert status == 2 and fault in err
    assert shlex.split(err.splitlines()[-1]) == shlex.split(f"colorclock build {cure}")
    assert vcs.read("cart.rom") == before


@pytest.mark.parametrize(
    "board, program, options, room",
    [
        ("icebreaker", "threes", {}, {"cart.rom": 8 * K, "F8SC": 1, "trace": 3072, "DPC": 0}),
        ("ulx3s-12f", "threes", {}, {"cart.rom": 16 * K, "E7": 1, "DPC": 1, "F4": 0}),
        ("ulx3s-85f", "threes", {}, {"cart.rom": 256 * K, "cart.ram": 32 * K, "TV3E": 1}),
        ("ulx3s-12f", "basic", {"ram": 32}, {"sio": 512, "trace": 0, "cart.rom": 0}),
        ("ulx3s-25f", "maxtermind", {}, {"sio": 512, "trace": 3072, "basic": 8 * K}),
    ],
)
def test_spare_block_ram_becomes_room(board, program, options, room):
    hardware = design.load(programs.find(program), Options(**options)).hardware
    largest = planning.largest_room(hardware, catalog.find(board))
    assert hardware.needs <= largest
    assert {name: largest[name] for name in room} == room


@pytest.mark.slow
@pytest.mark.parametrize("name", ["DPC", "FA"])
def test_a_rom_whose_size_is_no_power_of_two_is_built_in_whole(name):
    probe = PROBES[name]
    loaded = design.load(programs.find(Image(probe.image)), Options(machine="2600"))
    engine = start(Design("wrapper", lambda: loaded.wrapper(catalog.find("icebreaker"))))
    engine.run(10_000)
    assert engine.read("machine.riot.ram", 0, len(probe.expected)).tobytes() == probe.expected
