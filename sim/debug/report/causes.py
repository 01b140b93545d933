"""What `explain` would say of every pixel of a frame."""

from colorclock.sim.harness.replay import Replay
from colorclock.sim.machines.target import Target

from ..pixel_trace import REACH, Paragraph, PixelTracer
from ..writes import writes_at
from .write_log import WriteLog


class Causes:
    """Most pixels share their paragraphs, so each is kept once.

    Attributes:
        of_pixels: Row by row, an index into `causes`, or -1 for a pixel that was never drawn.
        causes: What a pixel shows, and the indices of its `paragraphs`.
    """

    def __init__(self, target: Target, replay: Replay, log: WriteLog, start: int) -> None:
        """`start` is the first clock of the frame's first line."""
        frame, (_, end) = target.harness.frame, target.harness.frame_clocks
        log.move_to(start - REACH, end)
        pixel = PixelTracer(target, replay, (start, end), log.last)
        rows, columns = frame.pixels.shape
        causes: dict[tuple[str, str | None, tuple[Paragraph, ...]], int] = {}
        self.of_pixels = [-1] * (rows * columns)
        for index in range(rows * columns):
            row, column = divmod(index, columns)
            if (offset := frame.clock_of(column, row)) is not None:
                pixel.move_to(end + offset)
                cause = *target.spec.causes.investigate(pixel, column), tuple(pixel.paragraphs)
                self.of_pixels[index] = causes.setdefault(cause, len(causes))

        numbers: dict[Paragraph, int] = {}
        self.causes = [
            (pixel.shows(winner, register), *(numbers.setdefault(p, len(numbers)) for p in told))
            for winner, register, told in causes
        ]
        writes = writes_at(target, replay, {p.write for p in numbers if p.write is not None})
        self.paragraphs = [
            each if each.write is None else each._replace(text=str(writes[each.write]))
            for each in numbers
        ]
