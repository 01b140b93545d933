"""Cutting the 2600's picture into lines and frames, as a television would."""

from typing import Any, NamedTuple

from amaranth import Module, Signal

LONGEST_FRAME = 512
"""The lines after which a frame ends without a VSYNC. Real games go up to about 345."""


class Beam(NamedTuple):
    """
    Attributes:
        line: 0 is the one on which VSYNC ends.
        frame_end: High in the last clock of a frame.
        unsynced: High with `frame_end` if the frame ran out of time.
    """

    line: Signal
    frame_end: Signal
    unsynced: Signal


def follow_beam(m: Module, video: Any) -> Beam:
    """Add to `m` the logic that follows a `Video`."""
    was_vsync = Signal()
    m.d.sync += was_vsync.eq(video.vsync)

    # The machine wakes a few clocks before line 0, and RSYNC can end a line at any clock.
    lines_begun = Signal(range(LONGEST_FRAME + 2))
    line = Signal.like(lines_begun)
    unsynced = Signal()
    frame_end = Signal()
    with m.If(video.x == 0):
        m.d.comb += [line.eq(lines_begun), unsynced.eq(lines_begun == LONGEST_FRAME)]
        m.d.sync += lines_begun.eq(lines_begun + 1)
    with m.Else():
        m.d.comb += line.eq(lines_begun - 1)
    m.d.comb += frame_end.eq(was_vsync & ~video.vsync | unsynced)
    with m.If(frame_end):
        m.d.comb += line.eq(0)  # this line is the next frame's first
        m.d.sync += lines_begun.eq(1)
    return Beam(line, frame_end, unsynced)
