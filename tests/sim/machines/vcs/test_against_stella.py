"""Cartridges of our own, run in Stella too. A sweep tries a write at every clock of an object."""

from itertools import permutations, product

import pytest

from colorclock.sim.loading import assembled
from tests.hdl.vcs.kernel import place, setup
from tests.hdl.vcs.probes import PROBES, activision
from tests.sim.machines.vcs.random_play import first_difference
from tests.sim.machines.vcs.random_writes import differing_seeds
from tests.sim.machines.vcs.stella import capture, differing

X = 55  # where a write in cycle 40 lands
STRETCHES = (0, 5, 7)
WIDTHS = (0x00, 0x10, 0x20, 0x30)
ON = {"P0": {"GRP0": 0xAD}, "M0": {"ENAM0": 2}, "BL": {"ENABL": 2}}
OFF = {"GRP0": 0, "ENAM0": 0, "ENABL": 0, "NUSIZ0": 0}


def trial(name, size, x, *lines):
    """An object alone at x, with this in its NUSIZ or CTRLPF, and then these lines."""
    registers = {**ON[name], "CTRLPF" if name == "BL" else "NUSIZ0": size}
    return [*setup(**OFF), *place(name, x), *setup(**registers), *lines]


def resets():
    sizes = {"P0": (*STRETCHES, 3), "M0": WIDTHS, "BL": WIDTHS}
    for name in ON:
        for size, x in product(sizes[name], range(X - (36 if name == "P0" else 9), X + 7)):
            yield (name, size, x), trial(name, size, x, {40: f"RES{name}"}, {})


def resets_at_the_edge():
    for name, x, cycle in product(ON, [*range(152, 160), 0, 1, 2], [10, 21, 22, 23, 24, 25]):
        for hmove in {}, {2: "HMOVE"}:
            lines = {20: (f"HM{name}", 0x80)}, {**hmove, cycle: f"RES{name}"}, {}
            yield (name, x, cycle, *hmove), trial(name, 0x30, x, *lines)


def player_sizes():
    changes = [*permutations(STRETCHES, 2), (0, 1), (1, 0), (7, 1), (1, 7)]
    for (old, new), x in product(changes, range(X - 34, X + 7)):
        yield (old, new, x), trial("P0", old, x, {40: ("NUSIZ0", new)}, {})


def widths():
    for name, register in ("M0", "NUSIZ0"), ("BL", "CTRLPF"):
        for (old, new), x in product(permutations(WIDTHS, 2), range(X - 8, X + 2)):
            yield (name, old, new, x), trial(name, old, x, {40: (register, new)})


def hmoves():
    for value, cycle in product((0x00, 0x70, 0x80), range(76)):
        yield (value, cycle), trial("P0", 0, X, {30: ("HMP0", value)}, {cycle: "HMOVE"}, {})


def motion_written_during_hmove():
    for (old, new), cycle in product([(7, 6), (7, 0), (0, 7), (0, 8), (12, 3)], range(7, 28)):
        lines = {30: ("HMP0", old << 4)}, {2: "HMOVE", cycle: ("HMP0", new << 4)}, {}
        yield (old, new, cycle), trial("P0", 0, X, *lines)


def stars():
    for name, size, x in product(ON, WIDTHS, range(120, 124)):
        lines = {30: (f"HM{name}", 0x70)}, {2: "HMOVE", 23: (f"HM{name}", 0x60)}, {}, {}, {}
        yield (name, size, x), trial(name, size, x, *lines, {5: "HMCLR"}, {2: "HMOVE"})


def playfield():
    writes = [("PF0", 0xA0), ("PF1", 0x9A), ("PF2", 0xAC), ("CTRLPF", 1), ("VBLANK", 2)]
    for write, cycle in product(writes, range(76)):
        before = setup(PF0=0x50, PF1=0x65, PF2=0x53, CTRLPF=0, VBLANK=0)
        yield (*write, cycle), [*before, {cycle: write}]


SWEEPS = [
    *(resets, resets_at_the_edge, player_sizes, widths),
    *(hmoves, motion_written_during_hmove, stars, playfield),
]


@pytest.mark.slow
@pytest.mark.parametrize("sweep", SWEEPS)
def test_sweep(sweep):
    assert differing(dict(sweep())) == []


@pytest.mark.slow
def test_random_writes():
    assert differing_seeds(300, hmove=False) == []


@pytest.mark.slow
def test_random_writes_around_an_hmove():
    """Case 13 writes NUSIZ during the extra clocks, which the manual lists as a difference."""
    assert differing_seeds(300, hmove=True) == [13]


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
