"""Traces that read like the program: the signals, and the instructions as text beside them."""

from __future__ import annotations

import difflib
import fnmatch
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from colorclock.sim import tools
from colorclock.sim.engines.notes import Columns, Notes
from colorclock.sim.errors import InputError
from colorclock.sim.harness.replay import Replay, rewound
from colorclock.sim.machines.target import Target

from . import instructions

INSTRUCTION, LABEL, SOURCE = NOTES = ("program.instruction", "program.label", "program.source")


class Window(NamedTuple):
    """The clocks from one up to another, and one for a viewer to mark."""

    start: int
    end: int
    marker: int | None = None


def select(signals: Iterable[str], patterns: Iterable[str] | None) -> list[str]:
    """The signals and notes that match any of the patterns, each of which must match one."""
    names = [*NOTES, *signals]
    if patterns is None:
        return names
    chosen: set[str] = set()
    for pattern in list(patterns) or [""]:
        if not (found := _matching(names, pattern)):
            chips = sorted({name.split(".")[0] + ".*" for name in names if name.count(".") > 1})
            near = difflib.get_close_matches(pattern, names, 3) or chips
            raise InputError(f"no signal matches {pattern!r}; try {', '.join(near)}")
        chosen |= found
    return [name for name in names if name in chosen]


def _matching(names: list[str], pattern: str) -> set[str]:
    """The bare name of a chip or of a structure stands for all that is in it."""
    pattern = pattern.lower()
    parts = {name for name in names if name.startswith(f"{pattern}.")}
    return parts | set(fnmatch.filter(names, pattern))


@contextmanager
def tracing(target: Target, path: Path, names: list[str], before: int = 0) -> Iterator[None]:
    """Trace from `before` clocks ago to the end of the `with`, as FST if the path ends so."""
    harness = target.harness
    with _as_vcd(path) as vcd:
        signals = [name for name in names if name not in NOTES]
        notes = notes_for(target, tuple(name for name in names if name in NOTES))
        with rewound(harness, before) if before else nullcontext():
            harness.engine.start_trace(vcd, signals, harness.tv.period_ps, notes)
        try:
            yield
        finally:
            harness.engine.stop_trace()


def retrace(target: Target, path: Path, names: list[str], window: Window) -> None:
    """Trace a window by replay, which may run on into the future."""
    replay = Replay(target.harness)
    replay.seek(window.start)
    with tracing(replace(target, harness=replay.player), path, names):
        replay.run_to(window.end)


def notes_for(target: Target, names: tuple[str, ...]) -> Notes | None:
    reader = instructions.Reader(target)

    def make(first: int, pins: Columns) -> Iterator[tuple[int, str, str]]:
        for row, spelling in reader.read(pins):
            yield from ((first + row, *note) for note in _texts(spelling).items())

    return Notes(names, instructions.PINS, instructions.LONGEST, make) if names else None


def notes_now(target: Target) -> dict[str, str]:
    """What a trace would show for this clock."""
    running = instructions.during(target, target.harness.engine.clock)
    return _texts(running) if running else dict.fromkeys(NOTES, "")


def _texts(spelling: instructions.Spelling) -> dict[str, str]:
    label = spelling.label or f"${spelling.address:04X}"
    return {INSTRUCTION: spelling.text, LABEL: label, SOURCE: spelling.source}


def fst_converter() -> str:
    if converter := shutil.which("vcd2fst"):
        return converter
    raise InputError("FST is written by vcd2fst, which was not found; install GTKWave")


@contextmanager
def _as_vcd(path: Path) -> Iterator[Path]:
    if path.suffix.lower() != ".fst":
        yield path
        return
    converter = fst_converter()
    if not path.absolute().parent.is_dir():
        raise InputError(f"cannot write {path}: there is no such folder; choose another place")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        vcd = Path(folder, "trace.vcd").absolute()
        try:
            yield vcd
        finally:
            if vcd.exists():
                command = [converter, "-v", str(vcd), "-f", str(path.absolute())]
                if tools.run(command, shielded=True).returncode:  # against a second Ctrl-C
                    raise InputError(f"vcd2fst could not write {path}; check the disk's free space")
