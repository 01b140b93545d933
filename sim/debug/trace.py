"""Traces that read like the program: the signals, and the instructions as text beside them."""

from __future__ import annotations

import difflib
import fnmatch
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from colorclock.sim.engines.trace.notes import Notes
from colorclock.sim.errors import InputError
from colorclock.sim.harness.replay import Replay, rewound
from colorclock.sim.machines.target import Target

from . import instructions

INSTRUCTION, LABEL, SOURCE = NOTES = ("program.instruction", "program.label", "program.source")
MOST_ROWS = 1024

_MEMORY_ROWS = re.compile(r"([\w.]+)\[([^:\]]+)(?::([^\]]+))?\]")


class Window(NamedTuple):
    """The clocks from one up to another, and one for a viewer to mark."""

    start: int
    end: int
    marker: int | None = None


def choose(target: Target, patterns: Iterable[str] | None) -> list[str]:
    """As `select`, where a pattern may also be `MEMORY[PLACE]` or `MEMORY[PLACE:PLACE]`."""
    globs, rows = [], []
    for pattern in patterns or ():
        match = _MEMORY_ROWS.fullmatch(pattern)
        if match and (memory := match[1].lower()) in target.harness.engine.memories:
            first, last = map(target.symbols.address, (match[2], match[3] or match[2]))
            if not 0 <= last - first < MOST_ROWS:
                raise InputError(
                    f"cannot trace {pattern}; give from 1 to {MOST_ROWS} rows, in order"
                )
            rows += [f"{memory}[{address:#x}]" for address in range(first, last + 1)]
        else:
            globs.append(pattern)
    if rows and not globs:
        return list(dict.fromkeys(rows))
    return [*select(target.signals, None if patterns is None else globs), *dict.fromkeys(rows)]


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
    signals = [name for name in names if name not in NOTES]
    notes = notes_for(target, tuple(name for name in names if name in NOTES))
    with rewound(harness, before) if before else nullcontext():
        harness.engine.start_trace(path, signals, harness.tv.period_ps, notes)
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

    def texts(number: int) -> list[str]:
        return list(map(_texts(reader.spellings[number]).__getitem__, names))

    notes = Notes(names, instructions.PINS, instructions.LONGEST, reader.finder, texts)
    return notes if names else None


def notes_now(target: Target) -> dict[str, str]:
    """What a trace would show for this clock."""
    running = instructions.during(target, target.harness.engine.clock)
    return _texts(running) if running else dict.fromkeys(NOTES, "")


def _texts(spelling: instructions.Spelling) -> dict[str, str]:
    label = spelling.label or f"${spelling.address:04X}"
    return {INSTRUCTION: spelling.text, LABEL: label, SOURCE: spelling.source}
