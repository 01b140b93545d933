"""Animated PNG and GIF files, a picture at a time. Pillow's own writers hold them all at once."""

import io
import struct
import zlib
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image, PngImagePlugin

Picture = NDArray[np.uint8]
"""Rows of indices into a palette."""

_PNG = b"\x89PNG\r\n\x1a\n"
_EIGHT_BITS, _INDEXED = 8, 3
_KEEP = 1  # GIF's disposal method: the next picture is drawn over this one


def apng(pictures: Iterable[Picture], delays_ms: list[int], palette: bytes) -> bytes:
    file, sequence = io.BytesIO(), count()
    file.write(_PNG)

    def chunk(kind: bytes, *data: bytes) -> None:
        PngImagePlugin.putchunk(file, kind, *data)

    for number, (patch, corner) in enumerate(_changes(pictures)):
        size, delay = patch.shape[::-1], delays_ms[number]
        if number == 0:
            chunk(b"IHDR", struct.pack(">IIBB3x", *size, _EIGHT_BITS, _INDEXED))
            chunk(b"PLTE", palette)
            chunk(b"acTL", struct.pack(">II", len(delays_ms), 0))
        chunk(b"fcTL", struct.pack(">5IHH2x", next(sequence), *size, *corner, delay, 1000))
        rows = zlib.compress(np.pad(patch, ((0, 0), (1, 0))).tobytes())  # each after filter type 0
        if number == 0:
            chunk(b"IDAT", rows)
        else:
            chunk(b"fdAT", struct.pack(">I", next(sequence)), rows)
    chunk(b"IEND")
    return file.getvalue()


def gif(pictures: Iterable[Picture], delays_ms: list[int], palette: bytes) -> bytes:
    parts: list[bytes] = []
    for (patch, corner), delay in zip(_changes(pictures), delays_ms, strict=True):
        image = Image.fromarray(patch)
        image.putpalette(palette)
        if not parts:
            parts += GifImagePlugin.getheader(image, info={"loop": 0})[0]
        parts += GifImagePlugin.getdata(image, corner, duration=delay, disposal=_KEEP)
    return b"".join([*parts, b";"])


def _changes(pictures: Iterable[Picture]) -> Iterator[tuple[Picture, tuple[int, int]]]:
    """The rectangle in which each picture differs from the one before, and its left and top."""
    before = None
    for picture in pictures:
        differs = np.ones(picture.shape, bool) if before is None else picture != before
        differs[0, 0] |= not differs.any()  # no file can have an empty one
        rows, columns = np.flatnonzero(differs.any(axis=1)), np.flatnonzero(differs.any(axis=0))
        left, top = int(columns[0]), int(rows[0])
        yield picture[top : rows[-1] + 1, left : columns[-1] + 1], (left, top)
        before = picture
