"""From a pixel to its cause."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from colorclock.sim.errors import InputError
from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.replay import Replay
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.machines.target import Target

from .trace import Window
from .writes import Write, last_write

_HISTORY = 17 * CLOCKS_PER_LINE  # ANTIC fetches a screen byte up to 16 lines before it shows it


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


class _PixelTrace:
    """Records the signals up to a pixel. `machines.spec.PixelTrace` describes its methods."""

    def __init__(self, target: Target, clock: int, names: Sequence[str]) -> None:
        self.clock = clock
        self.paragraphs: list[str] = []
        self.writes: dict[str, Write | None] = {}
        self.addresses: dict[str, int] = {}
        self._target = target
        self._replay = Replay(target.harness)
        self._first, self._signals = self._replay.record(names, clock - _HISTORY, clock + 1)

    def value(self, name: str, clock: int | None = None) -> int:
        row = (self.clock if clock is None else clock) - self._first
        return int(self._signals[name][max(row, 0)])

    def state(self, name: str) -> str:
        return self._target.harness.engine.signals[name].states[self.value(name)]

    def latest(self, before: int, **wanted: int) -> int | None:
        agree = [self._signals[name] == value for name, value in wanted.items()]
        rows = np.flatnonzero(np.all(agree, axis=0)[: max(before - self._first, 0)])
        return self._first + int(rows[-1]) if len(rows) else None

    def tell(self, heading: str, text: str) -> None:
        self.paragraphs.append(f"{heading}\n{textwrap.indent(text, '    ')}")

    def who_wrote(self, role: str, place: str | int, before: int) -> int | None:
        is_register = isinstance(place, str)
        name = place if isinstance(place, str) else f"${place:04X}"
        address = self._target.registers.addresses[name.lower()] if is_register else int(place)
        clock, write = last_write(self._target, self._replay, address, before) or (None, None)
        self.writes[name] = write
        self.tell(f"{role}: {name}", str(write or "not written by the CPU since power-on"))
        return clock

    def retract(self, register: str) -> None:
        self.paragraphs.pop()
        del self.writes[register]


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
    causes, frame = target.spec.causes, target.harness.frame
    pixel = _PixelTrace(target, clock_of(target.harness, x, y), ["beam.clock", *causes.signals])
    winner, register = causes.investigate(pixel, x)
    color = int(frame.pixels[y, x])
    line, clock = y + frame.first_line, pixel.value("beam.clock")
    opening = (
        f"Pixel {x},{y} of frame {frame.number} is colour ${color:02X}, "
        f"drawn at line {line}, clock {clock}.\n"
        f"It shows {causes.names.get(winner, winner)}{f', in {register}' if register else ''}."
    )
    report = "\n\n".join([opening, *pixel.paragraphs])
    return Explanation(
        color, line, clock, winner, register, pixel.writes, **pixel.addresses, _report=report
    )


def window_around(harness: Harness, x: int, y: int) -> Window:
    """Two lines before a pixel of the last frame, and one after it."""
    clock = clock_of(harness, x, y)
    return Window(clock - 2 * CLOCKS_PER_LINE, clock + CLOCKS_PER_LINE, marker=clock)
