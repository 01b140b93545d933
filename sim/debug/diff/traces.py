"""The first moment at which two traces differ, in the signals and the time that they share."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import zip_longest
from pathlib import Path

from colorclock.sim.errors import InputError

from ..trace import NOTES, select
from . import waves_picture
from .comparison import Comparison
from .waveform import Waveform, spelt

_LISTED = 12
_CONTEXT = ("beam.line", "beam.clock", "program.instruction", "program.source")


def compare(first: Path, second: Path, patterns: Iterable[str] | None = None) -> Comparison:
    a, b = Waveform(first), Waveform(second)
    if not (shared := [name for name in a.codes if name in b.codes]):
        raise InputError(f"{first} and {second} share no signal; give traces of one design")
    # The texts beside the signals come from the source, so they count only if they are asked for.
    chosen = set(shared) - set(NOTES) if patterns is None else set(select(shared, patterns))
    names = [name for name in shared if name in chosen]
    time = _first_difference(a, b, names)
    if time is None:
        same = a.span == b.span
        verdict = f"The {len(names)} signals compared are the same"
        lines = [f"{verdict}{'' if same else ' while both run'}.", *_mismatches(a, b)]
        return Comparison(same, "\n".join(lines))

    differing = [name for name in names if a.value(name, time) != b.value(name, time)]
    lines = [f"The first difference is at {a.moment(time)}{_context(a, time)}:"]
    for name in differing[:_LISTED]:
        ours, theirs = (spelt(trace.value(name, time)) for trace in (a, b))
        lines.append(f"    {name}: {ours} in A and {theirs} in B")
    if len(differing) > _LISTED:
        lines.append(f"    and {len(differing) - _LISTED} more")
    return Comparison(
        False,
        "\n".join([*lines, *_mismatches(a, b)]),
        clock=time // a.period if a.period else None,
        signals=tuple(differing),
        draw=partial(waves_picture.draw, a, b, differing[:_LISTED], time),
    )


def _first_difference(a: Waveform, b: Waveform, names: list[str]) -> int | None:
    start, end = max(a.span[0], b.span[0]), min(a.span[1], b.span[1])
    if start > end:
        raise InputError(
            f"{a.path} runs {_extent(a)}, and {b.path} {_extent(b)}; trace the same cycles in both"
        )
    first = None
    distinct = {(a.codes[name], b.codes[name]): name for name in names}  # a wire has many names
    for name in distinct.values():
        for pair in zip_longest(a.changes(name, start, end), b.changes(name, start, end)):
            if pair[0] != pair[1]:
                first = end = min(change[0] for change in pair if change)
                break
    return first


def _context(trace: Waveform, time: int) -> str:
    if not all(name in trace.codes for name in _CONTEXT):
        return ""
    line, clock, *instruction = (trace.value(name, time) for name in _CONTEXT)
    running = " ".join(spelt(text) for text in instruction if text and text != "-")
    return f"; in A that is line {line}, clock {clock}{f', during {running}' if running else ''}"


def _mismatches(a: Waveform, b: Waveform) -> Iterator[str]:
    if a.span != b.span:
        yield f"A runs {_extent(a)}, and B {_extent(b)}."
    for letter, ours, theirs in ("A", a, b), ("B", b, a):
        if alone := [name for name in ours.codes if name not in theirs.codes]:
            more = f" and {len(alone) - 1} more" if len(alone) > 1 else ""
            yield f"Only {letter} has {alone[0]}{more}."


def _extent(trace: Waveform) -> str:
    return f"from {trace.moment(trace.span[0])} to {trace.moment(trace.span[1])}"
