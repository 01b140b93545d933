"""A frame's whole raster, with where each register write landed and where the CPU stood still."""

from __future__ import annotations

import colorsys
from collections import Counter

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from colorclock.sim.harness.dumps import png
from colorclock.sim.harness.registers import READ, REGISTER
from colorclock.sim.harness.replay import Replay, Signals
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.machines.target import Target

from .instructions import BEAM

CLOCK_WIDTH, LINE_HEIGHT = 6, 4
LEFT, TOP = 44, 52  # the corner of the raster
SHADES = {"WSYNC": (150, 60, 40), "DMA": (40, 90, 190), "refresh": (50, 130, 110)}

_LEGEND_WIDTH, _ROW = 190, 17
_PAPER, _INK = (24, 24, 28), (225, 225, 225)

Color = tuple[int, int, int]


def draw(target: Target) -> bytes:
    """The PNG of the last frame."""
    frame, stalls, name_of = target.harness.frame, target.spec.stalls, target.registers.name
    start, end = target.harness.frame_clocks
    names = [*BEAM, REGISTER, "video__color", "cpu.bus__phi2"]
    names += [name for levels in stalls.values() for name in levels]
    _, signals = Replay(target.harness).record(names, start - CLOCKS_PER_LINE, end + 1)
    rows, xs = _places(signals, frame.lines)
    inside = (rows >= 0) & (rows < frame.lines)

    # The picture is dimmed, so that marks stand out on it.
    raster = np.zeros((frame.lines, CLOCKS_PER_LINE, 3))
    raster[rows[inside], xs[inside]] = frame.palette[signals["video__color"][inside] & 0xFF] * 0.45
    ends_cycle = signals["cpu.bus__phi2"] == 1
    lost = {}
    for cause, levels in stalls.items():
        clocks = np.all([signals[name] == level for name, level in levels.items()], axis=0)
        where = rows[clocks & inside], xs[clocks & inside]
        raster[where] = 0.6 * raster[where] + 0.55 * np.array(SHADES[cause])
        lost[cause] = int((clocks & inside & ends_cycle).sum())

    # A write takes effect in the clock after its cycle.
    landed = np.flatnonzero((ends_cycle & (signals[REGISTER] < READ))[:-1] & inside[1:]) + 1
    written = signals[REGISTER][landed - 1].tolist()
    counts = Counter(sorted(written))
    by_use = [register for register, _ in counts.most_common()]
    colors = {register: _color(number) for number, register in enumerate(by_use)}

    height = max(len(raster) * LINE_HEIGHT, (len(counts) + len(lost) + 4) * _ROW)
    size = LEFT + CLOCKS_PER_LINE * CLOCK_WIDTH + _LEGEND_WIDTH, TOP + height + 10
    image = Image.new("RGB", size, _PAPER)
    zoomed = raster.astype(np.uint8).repeat(LINE_HEIGHT, axis=0).repeat(CLOCK_WIDTH, axis=1)
    image.paste(Image.fromarray(zoomed), (LEFT, TOP))
    pen = ImageDraw.Draw(image)
    pen.font = ImageFont.load_default(13)
    _axes(pen, len(raster), f"Frame {frame.number}: colour clocks across, lines down")
    marks = list(zip(written, rows[landed].tolist(), xs[landed].tolist(), strict=True))
    for register, row, x in marks:
        left, top = LEFT + x * CLOCK_WIDTH, TOP + row * LINE_HEIGHT
        pen.rectangle((left, top, left + CLOCK_WIDTH - 1, top + LINE_HEIGHT - 1), colors[register])
    _name_marks(pen, marks, {r: (name_of(r), colors[r]) for r in counts})
    _legend(
        pen,
        {
            "CPU cycles lost": [(SHADES[cause], cause, n) for cause, n in lost.items()],
            "Writes": [(colors[r], name_of(r), n) for r, n in counts.items()],
        },
    )
    return png(np.asarray(image))


def _places(signals: Signals, lines: int) -> tuple[np.ndarray, np.ndarray]:
    """The row and the column of each clock, counted back from the line that follows the frame."""
    xs = signals["beam.clock"]
    begun = np.cumsum(xs == 0)
    return begun - begun[-1] + lines, xs


def _color(number: int) -> Color:
    """Steps of the golden angle give the most used registers the hues furthest apart."""
    rgb = colorsys.hsv_to_rgb((0.15 + number * 0.382) % 1, (0.75, 0.45, 0.2)[number // 8 % 3], 1)
    red, green, blue = (round(255 * part) for part in rgb)
    return red, green, blue


def _name_marks(
    pen: ImageDraw.ImageDraw, marks: list[tuple[int, int, int]], names: dict[int, tuple[str, Color]]
) -> None:
    """Name the first of each register's marks at each clock, where there is room beside it."""
    font = ImageFont.load_default(10)
    taken = {(row, x) for _, row, x in marks}
    named = set()
    for register, row, x in marks:
        name, color = names[register]
        clocks = range(x + 1, x + 2 + int(font.getlength(name)) // CLOCK_WIDTH)
        cells = {(line, clock) for line in range(row - 1, row + 2) for clock in clocks}
        if (register, x) not in named and not cells & taken and clocks.stop <= CLOCKS_PER_LINE:
            named.add((register, x))
            taken |= cells
            middle = TOP + row * LINE_HEIGHT + LINE_HEIGHT // 2
            pen.text((LEFT + clocks.start * CLOCK_WIDTH + 2, middle), name, color, font, "lm")


def _axes(pen: ImageDraw.ImageDraw, lines: int, title: str) -> None:
    pen.text((LEFT, 8), title, _INK)
    for clock in range(0, CLOCKS_PER_LINE + 1, 12):
        x = LEFT + clock * CLOCK_WIDTH
        pen.line((x, TOP - 5, x, TOP - 1), _INK)
        pen.text((x, TOP - 7), str(clock), _INK, anchor="mb")
    for line in range(0, lines, 10):
        y = TOP + line * LINE_HEIGHT
        pen.line((LEFT - 5, y, LEFT - 1, y), _INK)
        pen.text((LEFT - 8, y), str(line), _INK, anchor="rm")


def _legend(pen: ImageDraw.ImageDraw, parts: dict[str, list[tuple[Color, str, int]]]) -> None:
    left, top = LEFT + CLOCKS_PER_LINE * CLOCK_WIDTH + 20, TOP
    for heading, entries in parts.items():
        pen.text((left, top), heading, _INK)
        for color, name, count in entries:
            top += _ROW
            pen.rectangle((left, top + 3, left + 16, top + 13), color)
            pen.text((left + 24, top), name, _INK)
            pen.text((left + _LEGEND_WIDTH - 40, top), str(count), _INK, anchor="ra")
        top += 2 * _ROW
