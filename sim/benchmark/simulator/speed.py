"""The speed of each style of testbench on the synthesiser, with the engines taken in turn."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from ..processes import fresh_process
from .testbenches import Run, time_testbench
from .verilated import time_verilated

AMARANTH_CLOCKS = 2000

_STYLES = {
    "repeat": 1,
    "until": 1,
    "delay": 1,
    "run_until": 1,
    "tick and get": 50,
    "write_vcd": 500,
}
"""How many times shorter than the longest each style's runs on `native` are."""


@dataclass(frozen=True)
class Speeds:
    """Attributes:
    rates: Clocks a second, by style and engine. Verilator has only `run_until`.
    cold_starts: The seconds that an engine's first long run takes beyond its clocks.
    warm_starts: The same, once the cache is full.
    disagreements: The engines and styles whose sound differs from that of `native`.
    """

    rates: dict[str, dict[str, float]]
    cold_starts: dict[str, float]
    warm_starts: dict[str, float]
    disagreements: list[str]


def measure(
    engines: Sequence[str], clocks: int, rounds: int, tell: Callable[[str], None]
) -> Speeds:
    """`clocks` is the length of the longest runs."""
    speeds = Speeds({}, {}, {}, [])
    with tempfile.TemporaryDirectory() as cache, fresh_process(Path(cache)) as process:

        def run(engine: str, style: str, length: int | None = None) -> Run:
            usual = AMARANTH_CLOCKS if engine == "amaranth" else max(clocks // _STYLES[style], 1)
            if engine == "verilator":
                return process.submit(time_verilated, usual).result()
            return process.submit(time_testbench, engine, style, length or usual).result()

        tell("synthesiser: building")
        first = {engine: run(engine, "run_until") for engine in dict.fromkeys(["native", *engines])}
        for style in _STYLES:
            tell(f"synthesiser: timing {style}")
            able = [engine for engine in engines if engine != "verilator" or style == "run_until"]
            turns = [[run(engine, style) for engine in able] for _ in range(rounds)]
            speeds.rates[style] = {}
            for engine, runs in zip(able, zip(*turns, strict=True), strict=True):
                seconds = median(each.seconds for each in runs)
                speeds.rates[style][engine] = runs[0].clocks / seconds
                right = run("native", "repeat", runs[0].clocks).digest
                if any(each.digest != right for each in runs):
                    speeds.disagreements.append(f"{engine} on the synthesiser's {style}")
                if style == "run_until":
                    cold = first[engine].start_seconds + max(first[engine].seconds - seconds, 0)
                    speeds.cold_starts[engine] = cold
                    speeds.warm_starts[engine] = median(each.start_seconds for each in runs)
    return speeds
