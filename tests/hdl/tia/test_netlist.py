"""Short programs, against what the die's netlist did with them. See netlist/README.md."""

import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from colorclock.roms.assembler import Image
from colorclock.sim import boot

FOLDER = Path(__file__).with_name("netlist")
FAMILIES = sorted(path.name.removesuffix(".json.gz") for path in FOLDER.glob("*.json.gz"))
SAMPLE = 12  # of each family, for the quick suite
ORIGIN = 0xF000
ANY_COLOR = "--"


def load(family):
    return json.loads(gzip.decompress((FOLDER / f"{family}.json.gz").read_bytes()))["cases"]


def cartridge(case):
    """The code, a jump to itself, and the vectors."""
    code = bytes.fromhex(case["code"])
    code += b"\x4c" + (ORIGIN + len(code)).to_bytes(2, "little")
    return Image(code.ljust(4092, b"\xff") + ORIGIN.to_bytes(2, "little") * 2)


def wrong_pixels(rows, pixels):
    for y, (row, ours) in enumerate(zip(rows, pixels[1:].tolist(), strict=True), 1):
        for x, color in enumerate(ours):
            if (wanted := row[2 * x : 2 * x + 2]) not in (ANY_COLOR, f"{color:02x}"):
                yield f"pixel {x},{y} is {color:02x}, not {wanted}"


def wrong_sound(runs, heard):
    """The die's edges are in the middle of a clock, so ours may be a clock either side."""
    levels, lengths = zip(*runs, strict=True)
    wanted = np.pad(np.repeat(levels, lengths), 1, mode="edge")
    wrong = (heard != wanted[:-2]) & (heard != wanted[1:-1]) & (heard != wanted[2:])
    for clock in np.flatnonzero(wrong):
        yield f"the level in clock {clock} is {heard[clock]}, not {wanted[clock + 1]}"


def differences(case):
    vcs = boot(cartridge(case), machine="2600", scheme="4K")
    vcs.run(frames=1)
    start = vcs.frame.cycle
    vcs.run(frames=1)
    if (cycles := vcs.frame.cycle - start) != case["cycles"]:
        yield f"the frame takes {cycles} cycles, not {case['cycles']}"
    if rows := case.get("rows"):
        yield from wrong_pixels(rows, vcs.frame.pixels)
    if reads := case.get("reads"):
        if (ours := [byte & 0xC0 for byte in vcs.peek(0x80, len(reads))]) != reads:
            yield f"the collisions read {ours}, not {reads}"
    if runs := case.get("sound"):
        yield from wrong_sound(runs, vcs.frame.sound)


def failures(cases):
    """The first difference of each case that has one, by its seed."""
    return {case["seed"]: first for case in cases if (first := next(differences(case), None))}


def test_all_the_cases_are_here():
    assert sum(len(load(family)) for family in FAMILIES) == 2912


@pytest.mark.parametrize("family", FAMILIES)
def test_a_sample(family):
    assert failures(load(family)[:SAMPLE]) == {}


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_the_rest(family):
    assert failures(load(family)[SAMPLE:]) == {}
