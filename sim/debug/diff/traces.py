"""The first moment at which two traces differ, in the signals and the time that they share."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest

from colorclock.sim.errors import InputError

from ..trace import select
from .waveform import Value, Waveform

_LISTED = 12
_CONTEXT = ("beam.line", "beam.clock", "program.instruction", "program.source")


@dataclass(frozen=True)
class TraceComparison:
    """
    Attributes:
        names: The signals that were compared.
        time, differing: The first difference, if any, and the signals that have it.
    """

    a: Waveform
    b: Waveform
    names: list[str]
    time: int | None
    differing: list[str]

    @property
    def is_same(self) -> bool:
        return self.time is None and self.a.span == self.b.span

    def __str__(self) -> str:
        a, b, time = self.a, self.b, self.time
        if time is None:
            shared = "" if self.is_same else ", where they overlap"
            lines = [f"The {len(self.names)} signals compared are the same{shared}."]
        else:
            lines = [f"The first difference is at {moment(a, time)}{self._context(time)}:"]
            for name in self.differing[:_LISTED]:
                values = (spelt(each.value(name, time)) for each in (a, b))
                lines.append("    {}: {} in A and {} in B".format(name, *values))
            if len(self.differing) > _LISTED:
                lines.append(f"    and {len(self.differing) - _LISTED} more")
        if a.span != b.span:
            lines.append(f"A runs {_extent(a)}, and B {_extent(b)}.")
        for letter, ours, theirs in ("A", a, b), ("B", b, a):
            if alone := [name for name in ours.codes if name not in theirs.codes]:
                lines.append(f"Only {letter} has {len(alone)} signals, such as {alone[0]}.")
        return "\n".join(lines)

    def _context(self, time: int) -> str:
        if not all(name in self.a.codes for name in _CONTEXT):
            return ""
        line, clock, *instruction = (self.a.value(name, time) for name in _CONTEXT)
        running = " ".join(spelt(text) for text in instruction if text and text != "-")
        return f"; in A that is line {line}, clock {clock}{f', in {running}' if running else ''}"


def compare(a: Waveform, b: Waveform, patterns: Iterable[str] | None = None) -> TraceComparison:
    shared = [name for name in a.codes if name in b.codes]
    if not shared:
        raise InputError(f"{a.path} and {b.path} share no signal; give traces of one design")
    names = select(shared, patterns)
    start, end = max(a.span[0], b.span[0]), min(a.span[1], b.span[1])
    if start > end:
        raise InputError(
            f"{a.path} runs {_extent(a)}, and {b.path} {_extent(b)}; trace the same cycles in both"
        )
    first = None
    for name in {(a.codes[name], b.codes[name]): name for name in names}.values():
        limit = end if first is None else first
        for ours, theirs in zip_longest(
            a.changes(name, start, limit), b.changes(name, start, limit)
        ):
            if ours != theirs:
                first = min(change[0] for change in (ours, theirs) if change)
                break
    differing = [n for n in names if first is not None and a.value(n, first) != b.value(n, first)]
    return TraceComparison(a, b, names, first, differing)


def moment(trace: Waveform, time: int) -> str:
    picoseconds = f"{time // 1000 if time % 1000 == 0 else time / 1000} ps"
    return f"clock {time // trace.period} ({picoseconds})" if trace.period else picoseconds


def spelt(value: Value) -> str:
    if isinstance(value, int):
        return f"${value:02X}" if value > 1 else str(value)
    return "nothing" if value is None else str(value).replace("\\040", " ")


def _extent(trace: Waveform) -> str:
    return f"from {moment(trace, trace.span[0])} to {moment(trace, trace.span[1])}"
