"""Stella 6.7 as a black box."""

import numpy as np

from colorclock.roms.assembler import Image
from colorclock.sim import boot
from tests.hdl.vcs.kernel import FIRST_ROW, cartridge
from tests.needs import program
from tests.sim.machines.vcs import stella_oracle

_LINES = 255  # of a frame, well inside what the oracle sees
_FRAMES = 45  # of a cartridge: five runs of Stella


def capture(image, frames, inputs=None, scheme=None):
    """For each of these frames: Stella's picture, its RAM, and the CPU cycle at its end."""
    program("stella")
    found = stella_oracle.capture(image, frames, inputs, scheme=scheme)
    return {n: (picture, ram, meta["cycles"]) for n, (picture, ram, meta) in found.items()}


def differing(cases):
    """The names of the cases that the two draw differently. A case is a list of kernel lines."""
    frames, places = [[]], {}
    for name, lines in cases.items():
        if len(frames[-1]) + len(lines) > _LINES:
            frames.append([])
        top = FIRST_ROW + len(frames[-1])
        places[name] = len(frames) - 1, slice(top, top + len(lines))
        frames[-1] += lines

    same = []
    for first in range(0, len(frames), _FRAMES):
        part = [[*lines, {}] for lines in frames[first : first + _FRAMES]]
        image = cartridge(*part)
        vcs = boot(Image(image), machine="2600", scheme="3F")
        for n, (theirs, _, _) in capture(image, range(2, 2 + len(part)), scheme="3F").items():
            vcs.run_until(frame=n)
            ours = vcs.frame.pixels
            same.append(np.equal(ours, theirs[: len(ours)]).all(axis=1))
    return [name for name, (frame, rows) in places.items() if not same[frame][rows].all()]
