"""The native engine against amaranth.sim. COLORCLOCK_SEEDS=N tries more designs."""

import os

import pytest

from colorclock.sim.engines import Design, start
from tests.marks import slow_but
from tests.needs import program
from tests.sim.engines.lockstep import run_in_lockstep
from tests.sim.engines.random_design import NARROW, WIDE, RandomDesign

SEEDS = range(int(os.environ.get("COLORCLOCK_SEEDS", 10)))


@pytest.mark.parametrize("seed", slow_but(SEEDS, *SEEDS[1:2]))
@pytest.mark.parametrize("widths", [NARROW, WIDE], ids=["narrow", "wide"])
def test_native_agrees_with_amaranth(widths, seed, request):
    design = Design("random", lambda: RandomDesign(seed, widths, modules=1 if seed % 5 else 2))
    reference = start(design, "amaranth")
    if seed % 3:
        request.getfixturevalue("bold")
    run_in_lockstep(start(design, "native"), reference, seed)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 10])
def test_verilator_agrees_with_amaranth(seed):
    program("verilator")
    # Past the end of a signed value, a part select reads the sign in amaranth.sim and in
    # `native`, but 0 in the Verilog that Amaranth exports.
    design = Design("random", lambda: RandomDesign(seed, WIDE, modules=1, signed_parts=False))
    run_in_lockstep(start(design, "verilator"), start(design, "amaranth"), seed)
