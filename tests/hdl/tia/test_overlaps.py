"""Objects on the same pixel: which is seen, and what the collision latches say."""

from itertools import combinations

import pytest

from colorclock.hdl.tia import ColorRegister, Layer
from colorclock.roms.assembler import Image
from colorclock.sim import boot
from tests.hdl.vcs.kernel import COLORS, FIRST_ROW, Keep, cartridge, place, run, setup

ON = {
    "P0": ("GRP0", 0x80),
    "P1": ("GRP1", 0x80),
    "M0": ("ENAM0", 2),
    "M1": ("ENAM1", 2),
    "BL": ("ENABL", 2),
    "PF": ("PF2", 0xFF),
}
# From the Stella Programmer's Guide: bit 7, then bit 6, of each address in turn.
LATCHES = "M0P1 M0P0 M1P0 M1P1 P0PF P0BL P1PF P1BL M0PF M0BL M1PF M1BL BLPF - P0P1 M0M1".split()
X = 60
TOGETHER = [line for name in list(ON)[:5] for line in place(name, X)]
READ = {10 + 6 * n: Keep(0x40 + n, n) for n in range(8)}


def collided(*lines):
    ram = run([*lines, READ]).peek(0x80, 8)
    bits = [byte >> bit & 1 for byte in ram for bit in (7, 6)]
    return [{name[:2], name[2:]} for name, bit in zip(LATCHES, bits, strict=True) if bit]


def switched_on(names, **more):
    return setup(**dict(ON[name] for name in names), **more)


@pytest.mark.parametrize("pair", list(combinations(ON, 2)), ids="-".join)
def test_each_pair_sets_its_own_latch(pair):
    assert collided(*TOGETHER, *switched_on(pair), {}) == [set(pair)]


def test_neighbours_do_not_collide():
    assert collided(*place("P0", X), *place("BL", X + 1), *switched_on(["P0", "BL"]), {}) == []


def test_nothing_collides_during_vblank():
    assert collided(*TOGETHER, {10: ("VBLANK", 2)}, *switched_on(ON), {}) == []


def test_latches_hold_until_cxclr():
    lines = [*TOGETHER, *switched_on(ON), {}, {10: ("VBLANK", 2)}]
    assert len(collided(*lines)) == 15
    assert collided(*lines, {10: "CXCLR"}) == []


@pytest.mark.parametrize(("cycle", "hit"), [(41, False), (42, True)])
def test_a_read_sees_the_pixel_just_drawn(cycle, hit):
    """Cycle 42 ends with pixel 60."""
    lines = [*TOGETHER, *switched_on(["P0", "P1"]), {10: "CXCLR", cycle: Keep("CXPPMM", 0)}]
    assert run(lines).peek(0x80)[0] >> 7 == hit


@pytest.mark.parametrize(
    ("ctrlpf", "front_to_back"),
    [
        (0, "P0:COLUP0 M0:COLUP0 P1:COLUP1 M1:COLUP1 PF:COLUPF BL:COLUPF"),
        (2, "P0:COLUP0 M0:COLUP0 PF:COLUP0 P1:COLUP1 M1:COLUP1 BL:COLUPF"),
        (4, "PF:COLUPF BL:COLUPF P0:COLUP0 M0:COLUP0 P1:COLUP1 M1:COLUP1"),
        (6, "PF:COLUPF BL:COLUPF P0:COLUP0 M0:COLUP0 P1:COLUP1 M1:COLUP1"),
    ],
)
def test_priority_and_the_signals_that_explain_it(ctrlpf, front_to_back):
    layers = {"P0": "PLAYER0", "P1": "PLAYER1", "M0": "MISSILE0", "M1": "MISSILE1"}
    layers |= {"BL": "BALL", "PF": "PLAYFIELD", "BK": "BACKGROUND"}
    order = [entry.split(":") for entry in f"{front_to_back} BK:COLUBK".split()]
    before = [*TOGETHER, *switched_on(ON, CTRLPF=ctrlpf, COLUBK=0x40)]
    lines = [{}, *({10: (ON[name][0], 0)} for name, _ in order[:-1])]

    vcs = boot(Image(cartridge([*before, *lines])), scheme="3F")
    vcs.run(frames=1)
    for n, (name, register) in enumerate(order):
        vcs.run_until(beam=(FIRST_ROW + len(before) + n, 68 + X - 1))
        assert Layer(vcs.signal("tia.winner")).name == layers[name]
        assert ColorRegister(vcs.signal("tia.color_register")).name == register
        assert vcs.signal("video__color") == {**COLORS, "COLUBK": 0x40}[register]


def test_score_mode_colours_each_half():
    row = run([*setup(PF0=0xF0, PF1=0xFF, PF2=0xFF, CTRLPF=2), {}]).frame.pixels[FIRST_ROW + 1]
    assert row.tolist() == [COLORS["COLUP0"]] * 80 + [COLORS["COLUP1"]] * 80


@pytest.mark.parametrize(("x", "hits"), [(8, [{"M0", "PF"}]), (9, [])])
def test_a_missile_that_waits_under_hmoves_bar_hits_the_playfield_there(x, hits):
    lines = [*place("M0", x), *setup(ENAM0=2, PF0=0x10), {2: "HMOVE", 40: "CXCLR"}]
    assert collided(*lines, {2: "HMOVE", 40: ("VBLANK", 2)}) == hits
