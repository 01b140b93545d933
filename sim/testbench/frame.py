"""One frame of picture and sound."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.errors import InputError
from colorclock.sim.harness import television
from colorclock.sim.harness.dumps import marked, npy, png
from colorclock.sim.harness.raster import Raster

from . import arguments


@dataclass(frozen=True, repr=False)
class Frame:
    """A finished frame. Its pixels and sound are worked out when they are first asked for."""

    _raster: Raster

    @property
    def number(self) -> int:
        """From 1."""
        return self._raster.number

    @property
    def cycle(self) -> int:
        """The CPU cycle at its end."""
        return self._raster.cycle

    @property
    def lines(self) -> int:
        return self._raster.lines

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """The colour values as the chip put them out, as in `frame_N.npy`."""
        return self._raster.pixels

    @property
    def text(self) -> str | None:
        """The text on the screen, as in `screen_N.txt`. The 2600 has none."""
        return self._raster.text

    @property
    def sound(self) -> NDArray[np.uint16]:
        """The level of the sound output during each colour clock; in stereo, left and right."""
        return self._raster.sound

    def picture(self) -> NDArray[np.uint8]:
        """Rows, columns and RGB of the picture as a television shows it."""
        return self._raster.picture()

    def save(self, path: str | PathLike[str]) -> None:
        """Write the pixels to a `.npy` file, or the picture to a `.png` file."""
        path = arguments.path("path", path)
        path.write_bytes(npy(self.pixels) if _is_npy(path) else png(self.picture()))

    def assert_matches(self, path: str | PathLike[str]) -> None:
        """Assert that this frame equals a stored `.npy` or `.png` one.

        If it doesn't, NAME.diff.png is written beside that file, with the differences in red.
        """
        path = arguments.path("path", path)
        ours, stored = self.pixels if _is_npy(path) else self.picture(), _load(path)
        if ours.shape == stored.shape and (ours == stored).all():
            return
        common = tuple(slice(min(a, b)) for a, b in zip(ours.shape, stored.shape, strict=False))
        differs = np.ones(ours.shape, bool)
        if ours.ndim == stored.ndim:
            differs[common] = ours[common] != stored[common]
        if _is_npy(path):
            rgb = marked(self._raster.palette[ours], differs)
            rgb = television.show(rgb, self._raster.columns_per_clock, self._raster.tv)
        else:
            differs = np.asarray(differs.any(axis=2))
            rgb = marked(ours, differs)
        difference = path.with_suffix(".diff.png")
        difference.write_bytes(png(rgb))
        if ours.shape == stored.shape:
            row, column = np.argwhere(differs)[0]
            fault = f"in {differs.sum()} pixels, the first at {column},{row}"
        else:
            fault = f"in size, {ours.shape[:2]} against {stored.shape[:2]}"
        raise AssertionError(f"frame {self.number} differs from {path} {fault}; see {difference}")


def _is_npy(path: Path) -> bool:
    if path.suffix.lower() not in (".npy", ".png"):
        raise InputError(f"{path} is not named as a frame; end its name in .npy or .png")
    return path.suffix.lower() == ".npy"


def _load(path: Path) -> NDArray[np.uint8]:
    from PIL import Image

    try:
        if _is_npy(path):
            return np.asarray(np.load(path))
        with Image.open(path) as image:
            return np.asarray(image.convert("RGB"))
    except (OSError, ValueError, EOFError) as error:
        cause = "does not exist" if isinstance(error, FileNotFoundError) else "is not a frame"
        raise InputError(f"{path} {cause}; store one with frame.save()") from error
