"""The signals that first differ in two traces, drawn one above the other around that moment."""

from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from colorclock.sim.harness.dumps import png

from .waveform import Waveform, spelt

_CLOCKS = 12  # on each side
_LEFT, _TOP, _WIDTH, _ROW = 260, 40, 1080, 24
_PAPER, _INK, _RED = (24, 24, 28), (225, 225, 225), (255, 70, 70)


def draw(a: Waveform, b: Waveform, names: list[str], time: int) -> bytes:
    reach = _CLOCKS * (a.period or max((a.span[1] - a.span[0]) // 1000, 1))
    start, end = max(time - reach, a.span[0], b.span[0]), time + reach

    def x(at: int) -> int:
        return _LEFT + (at - start) * _WIDTH // (end - start)

    image = Image.new("RGB", (_LEFT + _WIDTH + 10, _TOP + len(names) * 5 * _ROW // 2), _PAPER)
    pen = ImageDraw.Draw(image)
    pen.font = font = ImageFont.load_default(13)
    pen.text((x(time), 12), a.moment(time), _RED, anchor="mt")
    pen.line((x(time), _TOP - 10, x(time), image.height), _RED)
    for number, name in enumerate(names):
        for row, (letter, trace, other) in enumerate((("A", a, b), ("B", b, a))):
            top = _TOP + number * 5 * _ROW // 2 + row * _ROW
            pen.text((8, top + 2), f"{letter}  {name}", _INK)
            changes = [*trace.changes(name, start, end), (min(end, trace.span[1]), None)]
            for (since, value), (until, _) in pairwise(changes):
                is_other = any(
                    value != theirs for _, theirs in other.changes(name, since, until - 1)
                )
                color = _RED if is_other and until > time else _INK
                left, right = x(since), max(x(until), x(since))
                pen.rounded_rectangle((left, top, right, top + _ROW - 6), 4, outline=color)
                if font.getlength(text := spelt(value)[:40]) < right - left - 4:
                    pen.text(((left + right) // 2, top + 9), text, color, anchor="mm")
    return png(np.asarray(image))
