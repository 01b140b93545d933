"""The `position` signals of a trace, against where the objects are drawn."""

import pytest

from colorclock.roms.assembler import Image
from colorclock.sim import boot
from tests.hdl.vcs.kernel import FIRST_ROW, cartridge, lit, place, setup

OBJECTS = [
    ("P0", {"GRP0": 0x80}),
    ("P1", {"GRP1": 0x80, "NUSIZ1": 7}),
    ("M0", {"ENAM0": 2}),
    ("M1", {"ENAM1": 2}),
    ("BL", {"ENABL": 2}),
]


def positions(name, lines, *clocks):
    """The signal at these clocks of the last line, and where the line after it is first lit."""
    vcs = boot(Image(cartridge([*lines, {}])), scheme="3F")
    vcs.run(frames=1)
    seen = []
    for clock in clocks:
        vcs.run_until(beam=(FIRST_ROW + len(lines) - 1, clock))
        seen.append(vcs.signal(f"position.{name.lower()}"))
    vcs.run(frames=1)
    return seen, lit(vcs.frame.pixels[FIRST_ROW + len(lines)])[0]


@pytest.mark.parametrize("x", [0, 77, 155])
@pytest.mark.parametrize(("name", "registers"), OBJECTS)
def test_it_is_steady_all_along_a_line(name, registers, x):
    seen, drawn = positions(name, [*setup(**registers), *place(name, x), {}], *range(227))
    assert set(seen) == {drawn}


@pytest.mark.parametrize(("name", "registers"), OBJECTS)
def test_it_follows_a_reset_at_once(name, registers):
    seen, drawn = positions(name, [*setup(**registers), {40: f"RES{name}"}], 123, 124, 200)
    assert seen == [drawn] * 3
