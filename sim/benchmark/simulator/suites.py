"""Somebody's pytest suite, on Amaranth's simulator and then on ours, cold and warm."""

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from colorclock.sim import tools
from colorclock.sim.errors import InputError

from ..worker import cpu_seconds


@dataclass(frozen=True)
class Suite:
    """Attributes:
    passed: How many tests pass on Amaranth's simulator.
    lost: Those of them that do not pass on ours, in either run.
    """

    path: str
    passed: int
    lost: list[str]
    amaranth_seconds: float
    cold_seconds: float
    warm_seconds: float


def compare(path: Path) -> Suite:
    """The tests run in the current folder, and may leave their files there."""
    with tempfile.TemporaryDirectory() as scratch:
        _run(path, Path(scratch), "--collect-only")  # So that no timed run compiles the Python.
        expected, amaranth_seconds = _run(path, Path(scratch))
        if not expected:
            raise InputError(f"no test in {path} passes on Amaranth's simulator; try pytest on it")
        cold, cold_seconds = _run(path, Path(scratch), "--colorclock-sim")
        warm, warm_seconds = _run(path, Path(scratch), "--colorclock-sim")
    lost = sorted(expected - (cold & warm))
    return Suite(str(path), len(expected), lost, amaranth_seconds, cold_seconds, warm_seconds)


def _run(path: Path, scratch: Path, *options: str) -> tuple[set[str], float]:
    """The tests that pass, and the time of the whole run."""
    report = scratch / "report.xml"
    report.unlink(missing_ok=True)
    command = [sys.executable, "-m", "pytest", "--continue-on-collection-errors", *options]
    command += [f"--junitxml={report}", str(path.absolute())]
    before = cpu_seconds()
    done = tools.run(command, COLORCLOCK_CACHE=str(scratch / "cache"))
    seconds = cpu_seconds() - before
    if not report.exists():
        raise InputError(f"pytest could not run {path}: {tools.complaint(done)}")
    return {
        f"{case.get('classname')}.{case.get('name')}"
        for case in ElementTree.parse(report).iter("testcase")
        if not any(child.tag in ("failure", "error", "skipped") for child in case)
    }, seconds
