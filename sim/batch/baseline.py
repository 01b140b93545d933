"""A program's baseline: a .npz file with the pixels of every frame and checksums of its sound."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.errors import InputError
from colorclock.sim.harness.dumps import npy
from colorclock.sim.harness.raster import Raster

FORMAT = 1
_INDEX = "baseline.json"


class Recorded(NamedTuple):
    pixels: NDArray[np.uint8]
    sound: int


def sound_checksum(frame: Raster) -> int:
    """Of the levels and the clocks at which they change, so a silence of any length is the same."""
    levels = frame.sound.reshape(len(frame.sound), -1)
    changes = np.flatnonzero((levels[1:] != levels[:-1]).any(axis=1)).astype("<u4") + 1
    return zlib.crc32(changes.tobytes() + levels[np.append(0, changes)].astype("<u2").tobytes())


def write(path: Path, frames: Iterator[Raster]) -> None:
    """A frame at a time. A picture that has not changed is not stored again."""
    index: list[tuple[str, int]] = []
    last: Raster | None = None
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for frame in frames:
            if last is None or not np.array_equal(frame.pixels, last.pixels):
                archive.writestr(f"frame_{frame.number}.npy", npy(frame.pixels))
                last = frame
            index.append((f"frame_{last.number}.npy", sound_checksum(frame)))
        archive.writestr(_INDEX, json.dumps({"format": FORMAT, "frames": index}))


def read(path: Path) -> Iterator[Recorded]:
    try:
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read(_INDEX))
            if index["format"] != FORMAT:
                raise InputError(f"{path} has format {index['format']!r}; upgrade colorclock")
            for name, sound in index["frames"]:
                with archive.open(name) as file:
                    yield Recorded(np.lib.format.read_array(file), sound)
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged, or is no baseline; record it again") from error
