"""Listings of our own, and the screen that each must leave, less its trailing blanks.

The screens in `screens.json` were recorded from Turbo-BASIC XL 1.5. Altirra BASIC 1.59 gave the
same for every `atari` case but `trap_errors`, where the recorded numbers are the documented ones.
"""

import json
from pathlib import Path

import pytest

from colorclock.sim import boot

CASES = json.loads(Path(__file__).with_name("screens.json").read_bytes())


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_a_listing_leaves_its_screen(name, tmp_path):
    case, path = CASES[name], tmp_path / "case.bas"
    path.write_text("\n".join(case["listing"]))
    machine = boot(path, basic=case["basic"])
    machine.run(frames=1)
    machine.run_until(lambda m: "DONE" in m.frame.text or "ERROR" in m.frame.text, limit=240)
    assert machine.frame.text.rstrip().split("\n") == case["screen"]
