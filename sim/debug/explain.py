"""From a pixel to its cause."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, field

from colorclock.sim.errors import InputError
from colorclock.sim.harness import events
from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.replay import Replay
from colorclock.sim.harness.television import CLOCKS_PER_LINE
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
    """

    color: int
    line: int
    clock: int
    winner: str
    color_register: str | None
    writes: dict[str, Write | None]
    display_list: int | None = None
    screen_byte: int | None = None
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


def explain(target: Target, x: int, y: int) -> Explanation:
    frame, replay = target.harness.frame, Replay(target.harness)
    now = clock_of(target.harness, x, y)

    def last_write(address: int, before: int, bank: int) -> int | None:
        return replay.last(events.in_bank(target.spec.write_event(address), bank), before)

    pixel = PixelTracer(target, replay, (now, now + 1), last_write)
    winner, register = target.spec.causes.investigate(pixel, x)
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
            writes[place] = write
    report = "\n\n".join(paragraphs)
    return Explanation(
        color, line, clock, winner, register, writes, **pixel.addresses, _report=report
    )


def window_around(harness: Harness, x: int, y: int) -> Window:
    """Two lines before a pixel of the last frame, and one after it."""
    clock = clock_of(harness, x, y)
    return Window(clock - 2 * CLOCKS_PER_LINE, clock + CLOCKS_PER_LINE, marker=clock)
