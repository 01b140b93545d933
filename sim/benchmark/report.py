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

from .measure import FST, OFF, OWN_FST, OWN_VCD, VCD, Result, Speed
from .tables import figure, markdown

_HEADINGS = (
    *("Program", "Engine", "Trace", "M clocks/s", "Frames/s", "x real time"),
    *("MB a frame", "Peak MB", "Cold build, s", "Warm start, s"),
)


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


def as_json(host: dict[str, str], **sections: object) -> str:
    """Each section is made of dataclasses."""
    return json.dumps({"format": 1, "host": host, **sections}, indent=2, default=asdict) + "\n"


def as_table(results: Sequence[Result]) -> str:
    rows: list[Sequence[str]] = [_HEADINGS]
    for result in results:
        names = f"{result.workload} ({result.machine.upper()})", result.engine
        times = figure(result.cold_build_seconds), figure(result.warm_start_seconds)
        rows.append([*names, OFF, *_speed(result.untraced), *times])
        for label, speed in {VCD: result.traced, **result.other_traces}.items():
            rows.append(["", "", label, *_speed(speed), "", ""])
    return markdown(rows, text_columns=3)


def comparisons(results: Sequence[Result]) -> list[str]:
    """How `native` stands to `verilator`, for each workload that ran on both."""
    found = {(result.workload, result.engine): result for result in results}
    lines = []
    for (workload, engine), ours in found.items():
        if engine == "native" and (theirs := found.get((workload, "verilator"))):
            pairs = {
                "verilator": (ours.untraced, theirs.untraced),
                f"its {OWN_VCD}": (ours.traced, theirs.other_traces.get(OWN_VCD)),
                f"its {OWN_FST}": (ours.other_traces.get(FST), theirs.other_traces.get(OWN_FST)),
            }
            ratios = (
                f"{a.clocks_per_second / b.clocks_per_second:.1f} times {what}"
                for what, (a, b) in pairs.items()
                if a and b
            )
            lines.append(f"{workload}: native is {', '.join(ratios)}.")
    return lines


def _speed(speed: Speed) -> list[str]:
    rates = speed.clocks_per_second / 1e6, speed.frames_per_second, speed.times_real_time
    memory = "" if speed.peak_bytes is None else f"{speed.peak_bytes / 2**20:.0f}"
    size = figure(speed.trace_bytes_per_frame / 1e6) if speed.trace_bytes_per_frame else ""
    return [*map(figure, rates), size, memory]


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def _version_of(command: Sequence[str]) -> str:
    said = tools.run([*command, "--version"]).stdout
    return said.partition("\n")[0].strip()
