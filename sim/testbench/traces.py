"""The public way to compare two traces."""

from collections.abc import Iterable
from os import PathLike

from colorclock.sim.debug.diff import traces
from colorclock.sim.debug.diff.comparison import Comparison

from . import arguments


def diff_traces(
    a: str | PathLike[str], b: str | PathLike[str], signals: Iterable[str] | None = None
) -> Comparison:
    """Where two .vcd or .fst files first differ. `signals` are patterns, like `tia.*`."""
    paths = arguments.path("a", a), arguments.path("b", b)
    return traces.compare(*paths, arguments.patterns("signals", signals))
