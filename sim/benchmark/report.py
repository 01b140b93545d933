"""The benchmark's results, as a Markdown table and as JSON."""

import json
import os
import platform
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from colorclock.sim import tools
from colorclock.sim.engines.compiler import find_compiler

from .measure import Result, Speed

_HEADINGS = (
    *("Program", "Engine", "Trace", "M clocks/s", "Frames/s", "x real time"),
    *("Peak MB", "Cold build, s", "Warm start, s"),
)
_TEXT_COLUMNS = 3


def describe_host(engines: Sequence[str]) -> dict[str, str]:
    host = {
        "processor": f"{_processor()}, {os.cpu_count()} CPUs",
        "python": f"Python {platform.python_version()}",
        "amaranth": f"Amaranth {version('amaranth')}",
        "compiler": _version_of(find_compiler()),
    }
    if "verilator" in engines:
        host["verilator"] = _version_of(["verilator"])
    return host


def as_json(results: Sequence[Result], host: dict[str, str]) -> str:
    content = {"format": 1, "host": host, "results": [asdict(result) for result in results]}
    return json.dumps(content, indent=2) + "\n"


def as_table(results: Sequence[Result]) -> str:
    rows: list[Sequence[str]] = [_HEADINGS]
    for result in results:
        names = f"{result.workload} ({result.machine.upper()})", result.engine
        times = _figure(result.cold_build_seconds), _figure(result.warm_start_seconds)
        rows.append([*names, "off", *_speed(result.untraced), *times])
        rows.append(["", "", "on", *_speed(result.traced), "", ""])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * (w - 1) + "-:"[n >= _TEXT_COLUMNS] for n, w in enumerate(widths)])
    pads = [str.ljust if n < _TEXT_COLUMNS else str.rjust for n in range(len(widths))]
    lines = (" | ".join(map(lambda pad, *args: pad(*args), pads, row, widths)) for row in rows)
    return "\n".join(f"| {line} |" for line in lines)


def comparisons(results: Sequence[Result]) -> list[str]:
    """How `native` stands to `verilator`, for each workload that ran on both."""
    found = {(result.workload, result.engine): result for result in results}
    lines = []
    for (workload, engine), ours in found.items():
        if engine == "native" and (theirs := found.get((workload, "verilator"))):
            off = ours.untraced.clocks_per_second / theirs.untraced.clocks_per_second
            on = ours.traced.clocks_per_second / theirs.traced.clocks_per_second
            lines.append(f"{workload}: native is {off:.1f} times verilator, and {on:.1f} tracing.")
    return lines


def _speed(speed: Speed) -> list[str]:
    rates = speed.clocks_per_second / 1e6, speed.frames_per_second, speed.times_real_time
    memory = "" if speed.peak_bytes is None else f"{speed.peak_bytes / 2**20:.0f}"
    return [*map(_figure, rates), memory]


def _figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}" if value >= 1 else f"{value:.2g}"


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _version_of(command: Sequence[str]) -> str:
    said = tools.run([*command, "--version"]).stdout
    return said.partition("\n")[0].strip()
