"""A range of frames as an animated PNG or GIF."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.errors import InputError
from colorclock.sim.harness import television
from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.raster import Raster

MAX_FRAMES = 1800  # 30 seconds

_FORMATS = {".png": "PNG", ".apng": "PNG", ".gif": "GIF"}
# A GIF's delays are in hundredths of a second, and viewers stretch any under two.
_TICK_MS = {"PNG": 1, "GIF": 10}
_SHORTEST_MS = {"PNG": 1, "GIF": 20}


class Animation:
    """Collects frames, for a file of that name."""

    def __init__(self, name: str) -> None:
        if (suffix := Path(name).suffix.lower()) not in _FORMATS:
            raise InputError(f"{name} is not named as an animation; end it in .png or .gif")
        self.frames = 0
        self._format = _FORMATS[suffix]
        self._stills: list[tuple[int, NDArray[np.uint8]]] = []  # when each appears, in ms
        self._ms = 0.0

    def add(self, frame: Raster) -> None:
        self.frames += 1
        if self.frames > MAX_FRAMES:
            raise InputError(f"an animation has at most {MAX_FRAMES} frames; film fewer")
        self._last = frame
        pixels, now = frame.pixels[frame.visible_rows], self._now()
        if self._stills and now - self._stills[-1][0] < _SHORTEST_MS[self._format]:
            now = self._stills.pop()[0]
        if not (self._stills and np.array_equal(self._stills[-1][1], pixels)):
            self._stills.append((now, pixels))
        self._ms += 1000 * len(frame.samples) / frame.tv.clock_hz

    def encode(self) -> bytes:
        from . import animation_files  # Pillow is slow to import

        if not self._stills:
            raise InputError("no frame ended during the animation; run for at least one")
        times = [*(start for start, _ in self._stills), self._now()]
        delays = [max(end - start, _SHORTEST_MS[self._format]) for start, end in pairwise(times)]
        pictures = (self._picture(pixels) for _, pixels in self._stills)
        encode = animation_files.gif if self._format == "GIF" else animation_files.apng
        return encode(pictures, delays, self._last.palette.tobytes())

    def _now(self) -> int:
        tick = _TICK_MS[self._format]
        return round(self._ms / tick) * tick

    def _picture(self, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Every picture is the size of a standard screen, and keeps the machine's own colours."""
        from PIL import Image

        frame, tv = self._last, self._last.tv
        pixels = pixels[: tv.visible_lines]
        placed = television.place(len(pixels), pixels.shape[1] // frame.columns_per_clock, tv)
        screen = Image.new("L", placed.screen)
        if len(pixels):
            stretched = Image.fromarray(pixels).resize(placed.size, Image.Resampling.NEAREST)
            screen.paste(stretched, placed.corner)
        return np.asarray(screen)


@contextmanager
def recording(harness: Harness, path: Path) -> Iterator[None]:
    animation = Animation(path.name)
    harness.listeners.append(animation.add)
    try:
        yield
    finally:
        harness.listeners.remove(animation.add)
    path.write_bytes(animation.encode())
