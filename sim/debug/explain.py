"""From a pixel to its cause."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from colorclock.sim.errors import InputError
from colorclock.sim.harness import events
from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.replay import Replay
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.machines.spec import MachineSpec
from colorclock.sim.machines.target import Target

from .pixel_trace import PixelTracer
from .trace import Window
from .writes import Write, write_at


@dataclass(frozen=True)
class Explanation:
    """Why a pixel has its colour. Printed, it is the report of `colorclock explain`.

    Attributes:
        color: Its value in the frame.
        line, clock: Where the beam was.
        winner: The object that it shows, as the chip's priority logic names it.
        color_register: The one that gave its colour, if any.
        writes: For each register or `$address` that had a part, the CPU's last write to it, or
            None if there was none.
        display_list, screen_byte: On the 800XL, the addresses of the instruction for that line,
            and of the byte of screen memory under the pixel.
        absent: For each object that was asked about and is not shown, the reason.
    """

    color: int
    line: int
    clock: int
    winner: str
    color_register: str | None
    writes: dict[str, Write | None]
    display_list: int | None = None
    screen_byte: int | None = None
    absent: dict[str, str] = field(default_factory=dict)
    _report: str = field(default="", repr=False)

    def __str__(self) -> str:
        return self._report


def clock_of(harness: Harness, x: int, y: int) -> int:
    """The clock in which a pixel of the last frame was put out."""
    frame = harness.frame
    rows, columns = frame.pixels.shape
    if not (0 <= x < columns and 0 <= y < rows):
        raise InputError(
            f"pixel {x},{y} is outside frame {frame.number}; "
            f"it has {columns} columns and {rows} rows, counted from 0"
        )
    if (offset := frame.clock_of(x, y)) is None:
        raise InputError(f"pixel {x},{y} was never drawn, as RSYNC ended its line; go further left")
    return harness.frame_clocks[1] + offset


def objects_named(spec: MachineSpec, name: str | None) -> Sequence[str]:
    """One, as `player0` or `P0`, or `all`."""
    objects = spec.absences.objects
    if name is None or name.lower() == "all":
        return objects if name else ()
    spelt = {key: spec.causes.names[key].removeprefix("the ").replace(" ", "") for key in objects}
    wanted = name.lower().replace(" ", "")
    for key, word in spelt.items():
        if wanted in (word, key.lower(), re.sub(r"\B[a-z]+(?=\d)", "", word)):
            return [key]
    raise InputError(f"there is no object {name[:40]!r}; give all, {', '.join(spelt.values())}")


def explain(target: Target, x: int, y: int, why_not: str | None = None) -> Explanation:
    """The writes behind an absence are reported only if one object is asked about."""
    asked, absences = objects_named(target.spec, why_not), target.spec.absences
    frame, replay = target.harness.frame, Replay(target.harness)
    now = clock_of(target.harness, x, y)

    def last_write(address: int, before: int, bank: int) -> int | None:
        return replay.last(events.in_bank(target.spec.write_event(address), bank), before)

    pixel = PixelTracer(
        target, replay, (now, now + 1), last_write, absences.signals if asked else ()
    )
    winner, register = target.spec.causes.investigate(pixel, x)
    absent = {key: absences.why_not(pixel, key) for key in asked if key != winner}
    for key, reason in absent.items():
        pixel.tell(f"Why not {target.spec.causes.names[key]}?", f"{reason[0].upper()}{reason[1:]}.")
        if len(asked) == 1:
            absences.follow(pixel, key)
    color = int(frame.pixels[y, x])
    line, clock = y + frame.first_line, pixel.value("beam.clock")
    paragraphs = [
        f"Pixel {x},{y} of frame {frame.number} is colour ${color:02X}, "
        f"drawn at line {line}, clock {clock}.\n{pixel.shows(winner, register)}"
    ]
    writes: dict[str, Write | None] = {}
    for heading, text, place, written in pixel.paragraphs:
        write = None if written is None else write_at(target, replay, written)
        paragraphs.append(f"{heading}\n{textwrap.indent(str(write or text), '    ')}")
        if place:
            writes.setdefault(place, write)
    report = "\n\n".join(paragraphs)
    return Explanation(
        color,
        line,
        clock,
        winner,
        register,
        writes,
        **pixel.addresses,
        absent=absent,
        _report=report,
    )


def window_around(harness: Harness, x: int, y: int) -> Window:
    """Two lines before a pixel of the last frame, and one after it."""
    clock = clock_of(harness, x, y)
    return Window(clock - 2 * CLOCKS_PER_LINE, clock + CLOCKS_PER_LINE, marker=clock)
