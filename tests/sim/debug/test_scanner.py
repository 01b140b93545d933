"""The instructions that C finds for a trace, against those that NumPy finds."""

import numpy as np
import pytest

from colorclock.sim import boot
from colorclock.sim.debug.instructions import PINS, Reader
from colorclock.sim.harness.replay import Replay


def both(target, pins, lengths):
    """What each way finds in the first so many rows, for each of the lengths in turn."""
    table = np.column_stack([pins[pin] for pin in PINS]).astype(np.uint32)
    for compiled in False, True:
        reader = Reader(target)
        find = reader.finder(dict(zip(PINS, table.T, strict=True)), compiled)
        yield [[(row, reader.spellings[n]) for row, n in find(each).tolist()] for each in lengths]


@pytest.mark.parametrize("program", ["threes", "basic"])
def test_a_program_cut_off_at_any_clock(program):
    machine = boot(program)
    machine.run(frames=40)
    harness = machine._harness
    _, pins = Replay(harness).record(PINS, *harness.frame_clocks)
    lengths = [*range(1, 200), len(pins[PINS[0]])]
    expected, found = both(machine._target, pins, lengths)
    assert found == expected and len(found[-1]) > 1000


@pytest.mark.parametrize("seed", range(3))
def test_random_pins_with_more_instructions_than_the_table_first_holds(seed):
    target, choices, rows = boot("threes")._target, np.random.default_rng(seed), 6000
    ranges = {"cpu.bus__addr": 1 << 16, "cpu.bus__r_data": 256, "program.row": 128}
    pins = {pin: choices.integers(ranges.get(pin, 2), size=rows) for pin in PINS}
    registers = list(target.states("program.register").values())
    pins["program.register"] = choices.choice(registers, rows)
    expected, found = both(target, pins, [50, 100, 1000, rows, 100])
    assert found == expected and len(set(found[3])) > 300
