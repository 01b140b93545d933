"""The images of `colorclock.roms`, assembled once for each version of its source."""

import functools
from collections.abc import Callable
from pathlib import Path

from colorclock import roms
from colorclock.roms.assembler import Image
from colorclock.sim import cache

_ROMS = Path(roms.__file__).parent


@functools.cache
def image(name: str) -> Image:
    """As `roms.image`."""
    return _cached(name, lambda: roms.image(name))


@functools.cache
def firmware(source: str) -> Image:
    """Code that users do not see as an image, by the path of its source in `colorclock.roms`."""
    return _cached(source, lambda: roms.assemble(_ROMS / source))


def _cached(name: str, assemble: Callable[[], Image]) -> Image:
    key = f"image-{cache.fingerprint([], _version(), name)}"
    return Image.loads(cache.value(key, lambda: assemble().dumps()))


@functools.cache
def _version() -> str:
    return cache.fingerprint([_ROMS])
