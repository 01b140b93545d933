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


def training(machine: str) -> Image:
    """Its key has just its own files, as a model is built again if any that were read change."""
    version = cache.fingerprint([_ROMS / "training", _ROMS / "include", _ROMS / "run_ophis.py"])
    return _cached(machine, lambda: roms.assemble(_ROMS / "training" / f"{machine}.oph"), version)


def _cached(name: str, assemble: Callable[[], Image], version: str = "") -> Image:
    key = f"image-{cache.fingerprint([], version or _version(), name)}"
    return Image.loads(cache.value(key, lambda: assemble().dumps()))


@functools.cache
def _version() -> str:
    return cache.fingerprint([_ROMS])
