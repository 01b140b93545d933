"""Random register writes among overlapping objects, compared with Stella by pixel and collision.

python -m tests.sim.machines.vcs.random_writes CASES
"""

import random
import sys

from tests.hdl.vcs.kernel import LINE, Show, setup
from tests.sim.machines.vcs.stella import differing

OBJECTS = ("P0", "P1", "M0", "M1", "BL")
GRAPHICS = ("GRP0", "GRP1", "ENAM0", "ENAM1", "ENABL", "PF0", "PF1", "PF2")
MODES = ("NUSIZ0", "NUSIZ1", "CTRLPF", "REFP0", "REFP1", "VDELP0", "VDELP1", "VDELBL")
MOTION = tuple(f"HM{name}" for name in OBJECTS)
STROBES = (*(f"RES{name}" for name in OBJECTS), "HMCLR", "CXCLR")
COLLISIONS = range(0x40, 0x48)


def case(seed, hmove):
    """Place the objects close together, write to the TIA as they are drawn, show the collisions."""
    rng = random.Random(seed)
    at_edge = rng.random() < 0.5
    cycles = [10, 22, 23, 24, 25, *range(71, 76)] if at_edge else range(36, 48)

    lines = setup(VBLANK=2, RESMP0=0, RESMP1=0, NUSIZ0=0, NUSIZ1=0, COLUBK=0x40)
    lines += [{5: "HMCLR"}, {2: "HMOVE"}, *({rng.choice(cycles): f"RES{o}"} for o in OBJECTS)]
    lines += [*setup(**{name: rng.randrange(256) for name in MOTION}), {2: "HMOVE"}]
    lines += setup(**{name: rng.randrange(256) for name in (*GRAPHICS, *MODES, *MOTION)})
    lines += setup(**{name: rng.randrange(256) for name in ("GRP0", "GRP1")})

    writes = {}
    if hmove:
        writes[LINE + rng.choice([2, 2, 2, 3, 4, -4, -3, -2, rng.randrange(-8, 60)])] = "HMOVE"
    for _ in range(rng.randrange(1, 7)):
        cycle = LINE + (rng.randrange(-8, 34) if at_edge else rng.randrange(34, 60))
        register = rng.choice([*GRAPHICS, *MODES, *MOTION, *STROBES, "RESMP0", "RESMP1", "VBLANK"])
        if all(abs(cycle - other) >= 5 for other in writes):
            writes[cycle] = register, rng.randrange(256)
    lines += [{20: ("VBLANK", 0), 62: "CXCLR", **writes}, {}, {5: ("VBLANK", 2)}]

    lines += setup(**dict.fromkeys((*GRAPHICS, "VDELP0", "VDELP1", "VDELBL"), 0))
    shown = {22 + 6 * n: Show(register) for n, register in enumerate(COLLISIONS)}
    return [*lines, {5: ("VBLANK", 0), **shown}]


def differing_seeds(count, hmove):
    return differing({seed: case(seed, hmove) for seed in range(count)})


if __name__ == "__main__":
    count = int(sys.argv[1])
    for hmove in False, True:
        seeds = differing_seeds(count, hmove)
        kind = "with HMOVE" if hmove else "without HMOVE"
        print(f"{kind}: {count - len(seeds)} of {count} match Stella; others: {seeds}")
