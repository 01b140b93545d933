"""Each way in which a testbench spends its time, timed on either simulator."""

import os
from typing import Any, NamedTuple

import amaranth.sim

from colorclock.sim.engines.simulator import Simulator

from ..worker import cpu_seconds
from .synthesiser import PERIODS, Synthesiser

SIMULATORS: dict[str, Any] = {"native": Simulator, "amaranth": amaranth.sim.Simulator}


class Run(NamedTuple):
    """`start_seconds` is for making the simulator, with the design's elaboration."""

    start_seconds: float
    seconds: float
    clocks: int
    digest: int


def time_testbench(engine: str, style: str, clocks: int) -> Run:
    """Every style ends at the last edge of so many clocks, or a picosecond after it."""
    design = Synthesiser()
    seen: list[int] = []
    half_period = int(PERIODS["sync"] * 1e15) // 2  # in femtoseconds, as `add_clock` rounds it
    end = ((2 * clocks - 1) * half_period + 1000) * 1e-15

    async def testbench(context: Any) -> None:
        if style in ("repeat", "write_vcd"):
            await context.tick().repeat(clocks)
        elif style == "until":
            await context.tick().until(design.clocks == clocks - 1)
        elif style == "tick and get":
            for _ in range(clocks):
                await context.tick()
                context.get(design.speaker)
        else:
            await context.delay(end)
        seen.extend(map(context.get, (design.clocks, design.digest)))

    began = cpu_seconds()
    simulator = SIMULATORS[engine](design)
    for domain, period in PERIODS.items():
        simulator.add_clock(period, domain=domain)
    simulator.add_testbench(testbench)
    made = cpu_seconds()
    if style == "write_vcd":
        with simulator.write_vcd(os.devnull):
            simulator.run()
    else:
        if style == "run_until":
            simulator.run_until(end)
        simulator.run()
    return Run(made - began, cpu_seconds() - made, *seen)
