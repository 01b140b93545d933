"""Two machines side by side, until a frame of theirs differs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from colorclock.sim.harness.dumps import marked, png
from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.raster import Raster
from colorclock.sim.harness.television import show
from colorclock.sim.harness.when import Span


@dataclass(frozen=True)
class PictureDifference:
    a: Raster
    b: Raster

    @property
    def differing(self) -> np.ndarray:
        """True for each pixel of the longer frame that the other has not got."""
        a, b = self.a.pixels, self.b.pixels
        rows = min(len(a), len(b))
        differing = np.ones((max(len(a), len(b)), a.shape[1]), bool)
        differing[:rows] = a[:rows] != b[:rows]
        return differing

    @property
    def pixel(self) -> tuple[int, int] | None:
        """The column and the row of the first, unless only the frames' lengths differ."""
        row, column = map(int, np.argwhere(self.differing)[0])
        return (column, row) if row < min(len(self.a.pixels), len(self.b.pixels)) else None

    def picture(self) -> bytes:
        """A PNG of A, of B, and of the differences in red, with every row."""
        differing = self.differing
        a, b = (
            np.pad(
                frame.palette[frame.pixels],
                ((0, len(differing) - len(frame.pixels)), (0, 0), (0, 0)),
            )
            for frame in (self.a, self.b)
        )
        panels = (a, b, marked(a, differing))
        return png(np.hstack([show(rgb, self.a.columns_per_clock, self.a.tv) for rgb in panels]))

    def __str__(self) -> str:
        a, b = self.a, self.b
        lengths = f"{a.lines} lines in A and {b.lines} in B"
        if not (pixel := self.pixel):
            return f"Frame {a.number} is the first that differs: it has {lengths}."
        x, y = pixel
        return (
            f"Frame {a.number} is the first that differs, from pixel {x},{y}: "
            f"${a.pixels[y, x]:02X} in A and ${b.pixels[y, x]:02X} in B. "
            f"{self.differing.sum()} of its pixels differ"
            f"{f', and it has {lengths}' if a.lines != b.lines else ''}."
        )


@dataclass
class Outcome:
    """
    Attributes:
        frames: How many were compared.
        sound: The first frame whose sound differs, up to that of `picture`.
    """

    frames: int = 0
    picture: PictureDifference | None = None
    sound: int | None = None


def compare(a: Harness, b: Harness, frames: int, only: Sequence[Span] = ()) -> Outcome:
    """Run both to the first picture that differs, or to the end of that frame."""
    outcome = Outcome()
    while a.frames < frames and not outcome.picture:
        start = a.cycle
        a.run(frames=1)
        b.run(frames=1)
        if only and not any(span.meets(a.frames, start, a.cycle) for span in only):
            continue
        outcome.frames += 1
        if not np.array_equal(a.frame.pixels, b.frame.pixels):
            outcome.picture = PictureDifference(a.frame, b.frame)
        if outcome.sound is None and not _sound_alike(a.frame, b.frame):
            outcome.sound = a.frames
    return outcome


def _sound_alike(a: Raster, b: Raster) -> bool:
    """A frame's end can move by some clocks, with no change to the picture or to a silence."""
    clocks = min(len(a.sound), len(b.sound))
    return np.array_equal(a.sound[:clocks], b.sound[:clocks])
