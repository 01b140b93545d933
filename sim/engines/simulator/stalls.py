"""The errors for two simulations that `amaranth.sim` would never finish."""

from collections.abc import Iterable

from ...errors import InputError
from ..private import Coroutine, source_of
from .kernel import MAX_DELTAS
from .model import Model
from .state import SignalSlot

_DELTAS_WATCHED = 64
_MOST_NAMED = 5


def deadlock(coroutines: Iterable[Coroutine]) -> InputError:
    frames = [each.coroutine.cr_frame for each in coroutines if each.critical]
    places = [f"{frame.f_code.co_filename}:{frame.f_lineno}" for frame in frames if frame]
    return InputError(
        f"the simulation cannot end: it waits at {' and '.join(places) or 'a failed testbench'}, "
        "and nothing is left to happen; does every domain have a clock from `add_clock`?"
    )


def oscillation(model: Model) -> InputError:
    """Runs a few more delta cycles, to see what keeps changing."""
    slots = [slot for slot in model.netlist.wires if not slot.compute]
    moving: dict[SignalSlot, None] = {}
    for _ in range(_DELTAS_WATCHED):
        before = [slot.load() for slot in slots]
        model.run_delta()
        moving |= {s: None for s, value in zip(slots, before, strict=True) if s.load() != value}
    names = [f"{slot.signal.name} ({source_of(slot.signal)})" for slot in moving]
    culprits = ", ".join(names[:_MOST_NAMED]) or "a process that wakes itself"
    return InputError(
        f"the design has not settled after {MAX_DELTAS:,} delta cycles; "
        f"look for a loop through {culprits}"
    )
