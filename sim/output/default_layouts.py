"""The viewer layouts for any full trace of each machine, which are kept in `vcd/`.

`python -m colorclock.sim.output.default_layouts vcd` rewrites them.
"""

import sys
from pathlib import Path

from colorclock.sim.debug import layouts, trace
from colorclock.sim.loading import programs
from colorclock.sim.machines.registry import MACHINES
from colorclock.sim.testbench.boot import power_on


def for_each_machine() -> dict[str, str]:
    """By file name."""
    texts = {}
    for spec in MACHINES.values():
        target = power_on(spec, programs.find(spec.default_program), programs.Options())
        names = trace.select(target.signals, None)
        for suffix, text in layouts.for_trace(target, names, None).items():
            texts[spec.driver.design.name + suffix] = text
    return texts


if __name__ == "__main__":
    for file_name, layout in for_each_machine().items():
        Path(sys.argv[1], file_name).write_text(layout)
