"""Cartridges of our own, run in Stella too.

A sweep tries every clock of a race that the TIA's netlist cannot decide, as it has no delays.
"""

from itertools import product

import pytest

from colorclock.sim.loading import assembled
from tests.hdl.vcs.kernel import place, setup
from tests.hdl.vcs.probes import PROBES, activision
from tests.sim.machines.vcs.random_play import first_difference
from tests.sim.machines.vcs.stella import capture, differing

X = 55  # where a write in cycle 40 lands
WIDTHS = (0x00, 0x10, 0x20, 0x30)
ON = {"P0": {"GRP0": 0xAD}, "M0": {"ENAM0": 2}}
OFF = {"GRP0": 0, "ENAM0": 0, "NUSIZ0": 0}


def trial(name, size, x, *lines):
    """An object alone at x, with this in its NUSIZ, and then these lines."""
    return [*setup(**OFF), *place(name, x), *setup(**ON[name], NUSIZ0=size), *lines]


def resets():
    """A reset races with the motion clock."""
    for name, sizes in ("P0", (0, 3)), ("M0", WIDTHS):
        for size, x in product(sizes, range(X - (36 if name == "P0" else 9), X + 7)):
            yield (name, size, x), trial(name, size, x, {40: f"RES{name}"}, {})


def resets_at_the_edge():
    """And with HMOVE's extra clocks."""
    for name, x, cycle in product(ON, [*range(152, 160), 0, 1, 2], [10, 21, 22, 23, 24, 25]):
        for hmove in {}, {2: "HMOVE"}:
            lines = {20: (f"HM{name}", 0x80)}, {**hmove, cycle: f"RES{name}"}, {}
            yield (name, x, cycle, *hmove), trial(name, 0x30, x, *lines)


def hmoves():
    """One in cycle 74 races with the end of the line. Those left out clock the player as it is
    drawn, which changes its pixels on the die and not in Stella."""
    for value, cycle in product((0x00, 0x70, 0x80), [*range(20), *range(40, 76)]):
        yield (value, cycle), trial("P0", 0, X, {30: ("HMP0", value)}, {cycle: "HMOVE"}, {})


def stars():
    """An extra clock nearly merges with the motion clock."""
    for x in range(120, 124):
        lines = {30: ("HMM0", 0x70)}, {2: "HMOVE", 23: ("HMM0", 0x60)}, {}, {}, {}
        yield x, trial("M0", 0, x, *lines, {5: "HMCLR"}, {2: "HMOVE"})


SWEEPS = [resets, resets_at_the_edge, hmoves, stars]


@pytest.mark.slow
@pytest.mark.parametrize("sweep", SWEEPS)
def test_sweep(sweep):
    assert differing(dict(sweep())) == []


@pytest.mark.slow
def test_random_play(tmp_path):
    rom = tmp_path / "threes.bin"
    rom.write_bytes(assembled.image("threes").data)
    assert first_difference(rom, frames=160, seed=1) is None


# Stella has no 3F image whose size is not a power of two.
@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in PROBES if name != "3F-14K"])
def test_stella_finds_what_the_probes_expect(name):
    probe = PROBES[name]
    _, ram, _ = capture(probe.image, [2], scheme=probe.scheme)[2]
    assert ram[: len(probe.expected)].tobytes() == probe.expected


def test_stella_agrees_on_fe():
    image, expected = activision()
    assert capture(image, [2], scheme="FE")[2][1][:3].tobytes() == expected
