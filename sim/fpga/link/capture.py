"""Setting a board's logic analyser, and reading it."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from amaranth.lib import data
from numpy.typing import NDArray

from colorclock.hdl.link.protocol import (
    SAMPLE_BYTES,
    Capture,
    Device,
    Sample,
    Trigger,
    pack,
    size_of,
    unpack,
)
from colorclock.sim.errors import InputError
from colorclock.sim.machines.target import Target

from .connection import Connection
from .planning import trace_cycles

_POLL_SECONDS = 0.05
_FIELDS = data.Layout.cast(Sample)
_BEAM = re.compile(r"beam\s*:\s*([0-9]{1,4})\s*,\s*([0-9]{1,4})", re.IGNORECASE)
_ACCESS = re.compile(r"(pc|read|write)\s*:([^=!<>]+)(?:==(.+))?", re.IGNORECASE)
_PINS = {"pc": {"sync": 1, "rdy": 1}, "read": {"rw": 1, "rdy": 1}, "write": {"rw": 0}}


@dataclass(frozen=True)
class Cycles:
    """Each field of `Sample` in each cycle, and which of them had the trigger."""

    fields: Mapping[str, NDArray[np.uint64]]
    trigger: int


def parse_trigger(text: str, target: Target) -> bytes:
    """As the board takes it."""
    masks: dict[str, int] = {}
    if match := _BEAM.fullmatch(text.strip()):
        values = {"line": int(match[1]), "clock": int(match[2])}
        target.beam_event(**values)  # which refuses a place that there is not
    elif match := _ACCESS.fullmatch(text.strip()):
        kind, address, spec = match[1].lower(), target.symbols.address(match[2]), target.spec
        masks["addr"] = spec.address_lines if kind == "pc" else spec.decoded_lines(address)
        values = {"addr": address & masks["addr"], "phi2": 1, "halt_n": 1, **_PINS[kind]}
        if match[3]:
            values["data"] = target.symbols.address(match[3])
            if values["data"] > 0xFF:
                raise InputError(f"{match[3].strip()[:40]} is not a byte; give 0 to 255")
    else:
        raise InputError(
            f"{text[:40]!r} is no trigger for a board; write pc:PLACE, read:PLACE, write:PLACE, "
            "write:PLACE==VALUE or beam:LINE,CLOCK"
        )
    mask = {name: masks.get(name, (1 << _FIELDS[name].width) - 1) for name in values}
    return pack(Trigger, mask=mask, value=values)


def arm(board: Connection, trigger: bytes, after: int) -> None:
    board.set(Device.TRIGGER, 0)
    board.write(Device.TRIGGER, trigger)
    board.set(Device.TRIGGER, 1 + after)


def collect(board: Connection, before: int, after: int, seconds: float) -> Cycles | None:
    """None if the trigger does not come in time. Just after a restart there are fewer `before`."""
    deadline = time.monotonic() + seconds
    while not (state := unpack(Capture, board.read(Device.TRIGGER, 0, size_of(Capture)))).is_done:
        if time.monotonic() > deadline:
            board.set(Device.TRIGGER, 0)
            return None
        time.sleep(_POLL_SECONDS)

    depth = trace_cycles(board.identity.room)
    count = min(before + 1 + after, depth if state.is_full else state.row)
    first = (state.row - count) % depth
    straight = min(count, depth - first)
    rows = board.read(Device.SAMPLES, first * SAMPLE_BYTES, straight * SAMPLE_BYTES)
    rows += board.read(Device.SAMPLES, 0, (count - straight) * SAMPLE_BYTES)
    board.set(Device.TRIGGER, 0)

    samples = np.frombuffer(rows, "<u8")
    fields = {
        str(name): samples >> np.uint64(field.offset) & np.uint64((1 << field.width) - 1)
        for name, field in _FIELDS
    }
    return Cycles(fields, count - 1 - after)
