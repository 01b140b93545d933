"""Images that are no cartridge's size, because an assembler or a transfer left them so.

Stella fills a short one with zeros, repeats a small one, and reads the first 4K of a long one.
"""

import logging
from collections.abc import Iterator

from .detection import K

log = logging.getLogger("colorclock")

SMALLEST = 128
_A12 = 0x1000
_TINY = (8, 16, 32, 64)
_USUAL = sorted({SMALLEST << n for n in range(13)} | {10 * K, 12 * K})
_A_FEW = 16  # bytes
_MOST_PADDING, _FILLERS = 256, b"\x00\xff\x1a\r\n "


def mended(image: bytes, origin: str) -> bytes:
    """The image at a usual size, if that gives it a reset vector into its ROM. Else as it is."""
    if len(image) in _TINY and _starts(repeated := image * (SMALLEST // len(image))):
        return repeated
    for candidate, how in _candidates(image) if len(image) not in _USUAL else ():
        if _starts(candidate):
            log.warning(f"{origin} has {len(image)} bytes, which is no cartridge's size; {how}")
            return candidate
    return image


def _candidates(image: bytes) -> Iterator[tuple[bytes, str]]:
    size = len(image)
    below = max((usual for usual in _USUAL if usual < size), default=0)
    above = min((usual for usual in _USUAL if usual > size), default=0)
    is_padded = below and size - below <= _MOST_PADDING and not image[below:].strip(_FILLERS)

    origin = int.from_bytes(image[:2], "little")
    if size - 2 == below and origin & _A12 and origin % min(below, 4 * K) == 0 and not is_padded:
        yield image[2:], "the first two are taken for dasm's header, which -f3 leaves out"
    if is_padded or 4 * K < size <= 4 * K + _MOST_PADDING:
        yield image[:below], f"those after {below} are left out"
    if 0 < above - size <= _A_FEW:
        yield image.ljust(above, b"\0"), f"zeros fill its end to {above}"
    start = int.from_bytes(image[-4:-2], "little")
    if _A_FEW <= size < 4 * K and start % above >= above - size:
        yield (
            image.rjust(above, b"\0"),
            f"zeros fill its start to {above}",
        )


def _starts(image: bytes) -> bool:
    """A cartridge with banks may wake in any, so one bank's vector will do."""
    ends = range(len(image), 0, -4 * K)
    return any(int.from_bytes(image[end - 4 : end - 2], "little") & _A12 for end in ends)
