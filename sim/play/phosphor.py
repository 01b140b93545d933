"""The afterglow of a picture tube, which steadies a game that draws things on alternate frames."""

import functools

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.harness import television
from colorclock.sim.harness.raster import Raster

_GAMMA = 2.2


def blend(frame: Raster, previous: Raster) -> NDArray[np.uint8]:
    """The visible rows in RGB, with as much light from each of two frames."""
    now, before = frame.pixels[frame.visible_rows], previous.pixels[previous.visible_rows]
    before = np.concatenate([before[: len(now)], now[len(before) :]])
    return _mixtures(frame.colors, frame.tv).take(now.astype(np.uint16) << 8 | before, axis=0)


@functools.cache
def _mixtures(colors: television.Colors, tv: television.Standard) -> NDArray[np.uint8]:
    """For each pair of colour values."""
    light = television.palette(colors, tv).astype(float) ** _GAMMA
    mixed: NDArray[np.float64] = ((light[:, None] + light) / 2) ** (1 / _GAMMA)
    return mixed.round().astype(np.uint8).reshape(-1, 3)
