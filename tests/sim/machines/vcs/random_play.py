"""Random play on both joysticks, compared with Stella every 20 frames.

python -m tests.sim.machines.vcs.random_play FRAMES SEED ROM...
"""

import logging
import random
import sys
from pathlib import Path

import numpy as np

from colorclock.sim import InputError, TimeLimitError, boot
from colorclock.sim.machines.vcs.timing import LONGEST_FRAME
from tests.sim.machines.vcs.stella import capture
from tests.sim.machines.vcs.stella_oracle import NOT_CAPTURED

STEP = 20
NEAR = 3  # a frame of ours that ends within so many cycles of Stella's is the same frame


def moves(frames, seed):
    """What is held from the end of each frame. A game is started every 800."""
    rng = random.Random(seed)
    difficulty = [switch for switch in ("p0hard", "p1hard") if rng.random() < 0.3]
    held = {}
    for frame in range(STEP, frames + 1, STEP):
        axes = (("up", "down", ""), ("left", "right", ""), ("fire", ""))
        sticks = [stick + way for stick in ("", "p1") for axis in axes if (way := rng.choice(axis))]
        if frame == 2 * STEP and rng.random() < 0.6:
            sticks = ["select"]
        held[frame] = difficulty + (["reset"] if frame % 800 == 4 * STEP else sticks)
    return held


def frame_ends_before(vcs, cycle):
    """Run to that cycle, or to the end of a frame if that comes first."""
    try:
        vcs.run_until(cycle=max(cycle, vcs.cycle), limit=1)
    except TimeLimitError:
        return True
    return False


def first_difference(rom, frames, seed):
    """Without a VSYNC, the two cut frames at different lines.

    A frame that ends so is passed over. The one after it has no common top, so only its RAM counts.
    """
    vcs, held = boot(rom, machine="2600"), moves(frames, f"{rom.stem}{seed}")
    compared = 0
    for frame, (picture, ram, cycle) in capture(rom.read_bytes(), held, held).items():
        while frame_ends_before(vcs, cycle - NEAR - 1):
            pass
        began_at_vsync = vcs.frames and vcs.frame.lines < LONGEST_FRAME
        if frame_ends_before(vcs, cycle + NEAR):
            if vcs.frame.cycle != cycle:
                return f"Stella's frame {frame} ends at cycle {cycle}, ours at {vcs.frame.cycle}"
            ours = vcs.frame.pixels[: len(picture)]
            theirs = picture[: len(ours)]
            wrong = np.argwhere((ours != theirs) & (theirs != NOT_CAPTURED))
            if (vcs.ram != ram).any():
                return f"RAM differs at Stella's frame {frame}"
            if began_at_vsync and len(wrong):
                return f"{len(wrong)} pixels differ at Stella's frame {frame}, from {wrong[0]}"
            compared += 1
        vcs.hold(*held[frame])
    if compared < 0.8 * len(held):
        return f"only {compared} of {len(held)} frames ended when Stella's did"
    return None


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    frames, seed, *roms = sys.argv[1:]
    matched = 0
    for rom in map(Path, roms):
        try:
            fault = first_difference(rom, int(frames), seed)
        except (InputError, ValueError) as error:
            fault = str(error)
        matched += fault is None
        if fault:
            print(f"{rom.name}: {fault}", flush=True)
    print(f"{matched} of {len(roms)} match Stella")
    sys.exit(matched != len(roms))
