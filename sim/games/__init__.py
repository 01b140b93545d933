"""The testbench of each bundled game: a module with a function `play(bench)`."""

import importlib

from colorclock.sim.loading.programs import Program
from colorclock.sim.testbench.bench import Testbench


def testbench_for(program: Program) -> Testbench | None:
    if not (program.bundled and program.bundled.testbench):
        return None
    play: Testbench = importlib.import_module(f".{program.bundled.testbench}", __name__).play
    return play
