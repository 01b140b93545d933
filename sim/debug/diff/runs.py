"""Two machines side by side, until a frame of theirs differs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.errors import InputError
from colorclock.sim.harness.dumps import marked, png
from colorclock.sim.harness.raster import Raster
from colorclock.sim.harness.television import show
from colorclock.sim.harness.when import Span
from colorclock.sim.machines.target import Target

from .comparison import Comparison


def compare(first: Target, second: Target, frames: int, only: Sequence[Span] = ()) -> Comparison:
    """Run both for that many frames, or to the end of the first whose picture differs.

    With `only`, the frames outside those spans are run and not compared.
    """
    if first.spec is not second.spec:
        raise InputError(
            f"{first.program.origin} is for the {first.spec.name}, and {second.program.origin} for "
            f"the {second.spec.name}; give two programs for one machine"
        )
    a, b = first.harness, second.harness
    if a is b:
        raise InputError("a machine cannot be compared with itself; boot another")
    compared, sound = 0, None
    for _ in range(frames):
        start = a.cycle
        a.run(frames=1)
        b.run(frames=1)
        if only and not any(span.meets(a.frames, start, a.cycle) for span in only):
            continue
        compared += 1
        if not np.array_equal(a.frame.pixels, b.frame.pixels):
            return _of_pictures(a.frame, b.frame, sound)
        if sound is None and not _sound_alike(a.frame, b.frame):
            sound = a.frames
    if not compared:
        raise InputError(f"no frame was compared, as the run ended at cycle {a.cycle}; run longer")
    if sound is None:
        return Comparison(True, f"The pictures and the sound are the same in {compared} frames.")
    report = f"The pictures are the same in {compared} frames. {_about_sound(sound)}"
    return Comparison(False, report, sound)


def _sound_alike(a: Raster, b: Raster) -> bool:
    """A frame's end can move by some clocks, with no change to the picture or to a silence."""
    clocks = min(len(a.sound), len(b.sound))
    return np.array_equal(a.sound[:clocks], b.sound[:clocks])


def _about_sound(frame: int) -> str:
    return f"The sound differs from frame {frame}."


def _of_pictures(a: Raster, b: Raster, sound: int | None) -> Comparison:
    rows = min(len(a.pixels), len(b.pixels))
    differs = differing(a.pixels, b.pixels)
    y, x = map(int, np.argwhere(differs)[0])
    sentences = [f"The first picture that differs is frame {a.number}."]
    if y < rows:
        sentences.append(
            f"Of its {differs[:rows].sum()} pixels that do, the first is {x},{y}: "
            f"${a.pixels[y, x]:02X} in A and ${b.pixels[y, x]:02X} in B."
        )
    if a.lines != b.lines:
        sentences.append(f"It has {a.lines} lines in A and {b.lines} in B.")
    if sound is not None:
        sentences.append(_about_sound(sound))
    pixel = (x, y) if y < rows else None
    return Comparison(
        False, "\n".join(sentences), a.number, pixel, draw=lambda: draw(a.pixels, b.pixels, a)
    )


def differing(a: NDArray[np.uint8], b: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The pixels that are not the same in two frames, and the rows that only one has."""
    differs = np.ones((max(len(a), len(b)), a.shape[1]), bool)
    rows = min(len(a), len(b))
    differs[:rows] = a[:rows] != b[:rows]
    return differs


def draw(a: NDArray[np.uint8], b: NDArray[np.uint8], like: Raster) -> bytes:
    """A, B, and the differences in red, with the rows that a television would hide."""
    differs = differing(a, b)
    first, second = (like.palette[np.pad(p, ((0, len(differs) - len(p)), (0, 0)))] for p in (a, b))
    panels = first, second, marked(first, differs)
    return png(np.hstack([show(panel, like.columns_per_clock, like.tv) for panel in panels]))
