"""The simulator's triggers, as far as a board's one comparator can find them."""

from functools import reduce
from operator import or_

from colorclock.hdl.link.protocol import Trigger, pack
from colorclock.sim.debug import triggers
from colorclock.sim.errors import InputError
from colorclock.sim.harness import events
from colorclock.sim.harness.stops import AtEvent
from colorclock.sim.machines.target import Target

FORMS = "pc:PLACE, pc:FILE:LINE, write:PLACE[==V], read:PLACE[==V], beam:LINE,CLOCK or nmi"


def parse(target: Target, text: str) -> bytes:
    """A packed `Trigger`."""
    stop = triggers.parse(target, text)
    if isinstance(stop, AtEvent) and not stop.event.mask >> events.STACK & 1:
        event, mask, value = stop.event, _fields(stop.event.mask), _fields(stop.event.value)
        is_one_place = sum(event.lows) in (1, 256)
        if is_one_place and (data := _as_pattern(event.data)):
            mask["data"], value["data"] = data
            if mask["rw"] and not value["rw"]:  # a write goes ahead whatever RDY is
                mask["rdy"] = value["rdy"] = 0
            return pack(Trigger, mask=mask, value=value)
    raise InputError(f"a board cannot look for {text[:40]!r}; write {FORMS}")


def _fields(bits: int) -> dict[str, int]:
    """From the fixture's comparator to a `Sample`."""
    return {
        "addr": bits & 0xFFFF,
        "rw": bits >> events.RW & 1,
        "sync": bits >> events.SYNC & 1,
        **dict.fromkeys(("phi2", "halt_n", "rdy"), bits >> events.BUS_VALID & 1),
        "clock": bits >> events.BEAM_X & 0xFF,
        "line": bits >> events.BEAM_LINE & (1 << events.LINE_BITS) - 1,
    }


def _as_pattern(allowed: bytes) -> tuple[int, int] | None:
    """The mask and value that pass just these bytes, if there are any such."""
    values = [byte for byte in range(256) if allowed[byte]]
    free = reduce(or_, (byte ^ values[0] for byte in values))
    return (0xFF & ~free, values[0] & ~free) if len(values) == 1 << free.bit_count() else None
