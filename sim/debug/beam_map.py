"""A frame's whole raster, with its register writes, its NMIs and the cycles that the CPU lost."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from colorclock.sim.harness.dumps import png
from colorclock.sim.harness.replay import Replay
from colorclock.sim.harness.television import CLOCKS_PER_LINE
from colorclock.sim.machines.target import Target

from .beam_layers import Layer, Scan

CLOCK_WIDTH, LINE_HEIGHT = 6, 4
LEFT, TOP = 44, 52  # the corner of the raster

_LEGEND_WIDTH, _ROW = 190, 17
_PAPER, _INK = (24, 24, 28), (225, 225, 225)


def draw(target: Target) -> bytes:
    """The PNG of the last frame."""
    frame = target.harness.frame
    scan = Scan(target, Replay(target.harness), ["video__color"])
    stalls, writes, interrupts = scan.stalls(), scan.writes(), scan.interrupts()

    # The picture is dimmed, so that marks stand out on it.
    raster = np.zeros((len(scan.line_starts) - 1, CLOCKS_PER_LINE, 3))
    colors = scan.signal("video__color") & 0xFF
    raster[scan.places(np.arange(len(colors)))] = frame.palette[colors] * 0.45
    for layer in stalls:
        where = scan.places(layer.clocks)
        raster[where] = 0.6 * raster[where] + 0.55 * np.array(layer.color)
    for layer in *writes, *interrupts:
        raster[scan.places(layer.clocks)] = layer.color

    legend = {"CPU cycles lost": stalls, "Interrupts": interrupts, "Writes": writes}
    legend = {heading: layers for heading, layers in legend.items() if layers}
    height = max(len(raster) * LINE_HEIGHT, sum(len(part) + 2 for part in legend.values()) * _ROW)
    size = LEFT + CLOCKS_PER_LINE * CLOCK_WIDTH + _LEGEND_WIDTH, TOP + height + 10
    image = Image.new("RGB", size, _PAPER)
    zoomed = raster.astype(np.uint8).repeat(LINE_HEIGHT, axis=0).repeat(CLOCK_WIDTH, axis=1)
    image.paste(Image.fromarray(zoomed), (LEFT, TOP))
    pen = ImageDraw.Draw(image)
    pen.font = ImageFont.load_default(13)
    _axes(pen, len(raster), f"Frame {frame.number}: colour clocks across, lines down")
    _name_marks(pen, scan, [*interrupts, *writes])
    _legend(pen, legend)
    return png(np.asarray(image))


def _name_marks(pen: ImageDraw.ImageDraw, scan: Scan, layers: Sequence[Layer]) -> None:
    """Name the first of each layer's marks at each clock, where there is room beside it."""
    font = ImageFont.load_default(10)
    marks = sorted(
        (row, x, layer.name, layer.color)
        for layer in layers
        for row, x in np.transpose(scan.places(layer.clocks)).tolist()
    )
    taken = {(row, x) for row, x, *_ in marks}
    named = set()
    for row, x, name, color in marks:
        clocks = range(x + 1, x + 2 + int(font.getlength(name)) // CLOCK_WIDTH)
        cells = {(line, clock) for line in range(row - 1, row + 2) for clock in clocks}
        if (name, x) not in named and not cells & taken and clocks.stop <= CLOCKS_PER_LINE:
            named.add((name, x))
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


def _legend(pen: ImageDraw.ImageDraw, parts: dict[str, list[Layer]]) -> None:
    left, top = LEFT + CLOCKS_PER_LINE * CLOCK_WIDTH + 20, TOP
    for heading, entries in parts.items():
        pen.text((left, top), heading, _INK)
        for name, color, count, _ in entries:
            top += _ROW
            pen.rectangle((left, top + 3, left + 16, top + 13), color)
            pen.text((left + 24, top), name, _INK)
            pen.text((left + _LEGEND_WIDTH - 40, top), str(count), _INK, anchor="ra")
        top += 2 * _ROW
