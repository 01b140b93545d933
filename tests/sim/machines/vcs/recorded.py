"""Compares cartridges with what Stella made of them. See records/README.md.

python -m tests.sim.machines.vcs.recorded ale_games|tia_tests FOLDER
"""

import hashlib
import json
import logging
import sys
from pathlib import Path

from colorclock.sim import boot

INSIDE = 100  # a cycle this far before a frame's end lies within that frame


def record(name):
    return json.loads((Path(__file__).with_name("records") / f"{name}.json").read_bytes())


DIFFERENCES = record("differences")


def corrected(name, case):
    """The case, with our own digests where we follow the die and not Stella."""
    ours = DIFFERENCES.get(name, {})
    frames = [frame | ours.get(str(frame["stella_frame"]), {}) for frame in case["frames"]]
    return case | {"frames": frames}


def by_md5(folder):
    roms = (path for path in Path(folder).rglob("*") if path.suffix.lower() in (".bin", ".a26"))
    return {hashlib.md5(rom.read_bytes()).hexdigest(): rom for rom in roms}


def digest(array):
    return hashlib.sha1(array.tobytes()).hexdigest()[:16]


def first_difference(case, rom):
    vcs = boot(rom)
    for frame in case["frames"]:
        for cycle, held in case["inputs"]:
            if vcs.cycle <= cycle < frame["cycle"] - INSIDE:
                vcs.run_until(cycle=cycle)
                vcs.hold(*held)
        vcs.run_until(cycle=frame["cycle"] - INSIDE)
        vcs.run(frames=1)
        where = f"Stella's frame {frame['stella_frame']}"
        if vcs.frame.cycle != frame["cycle"]:
            return f"{where} ends at cycle {frame['cycle']}, and ours at {vcs.frame.cycle}"
        if digest(vcs.ram) != frame["ram"]:
            return f"RAM differs at {where}"
        if digest(vcs.frame.pixels[slice(*frame["rows"])]) != frame["picture"]:
            return f"the picture differs at {where}"
    return None


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    name, folder = sys.argv[1:]
    cases, roms, passed = record(name), by_md5(folder), set()
    for name, case in cases.items():
        rom = roms.get(case["md5"])
        if fault := first_difference(corrected(name, case), rom) if rom else f"not in {folder}":
            print(f"{name}: {fault}", flush=True)
        else:
            passed.add(name)
    print(f"{len(passed - DIFFERENCES.keys())} of {len(cases)} match Stella")
    print("These differ as the manual says:", *sorted(passed & DIFFERENCES.keys()))
    sys.exit(len(passed) != len(cases))
