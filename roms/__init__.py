"""The 6502 and BASIC programs that colorclock ships, and the code that assembles them."""

import functools
from pathlib import Path

from .assembler import Image, assemble
from .basic import as_car_file
from .os import build as _build_os

__all__ = ["SOURCES", "Image", "assemble", "image"]

_FOLDER = Path(__file__).parent

# The source of each image. A BASIC listing is its own image.
SOURCES: dict[str, str] = {
    "os": "os/os.oph",
    "threes": "threes/threes.oph",
    "2048": "2048/2048.oph",
    "maxtermind": "maxtermind/maxtermind.oph",
    "basic": "basic/atari.oph",
    "turbo-basic": "basic/turbo.oph",
    "turbo-basic-rom": "basic/turbo_rom.oph",
    "codebreaker": "codebreaker/atari.lst",
    "codebreaker-turbo": "codebreaker/turbo.lst",
}


@functools.cache
def image(name: str) -> Image:
    if name == "os":
        return _build_os()
    source = _FOLDER / SOURCES[name]
    if name.startswith("turbo-basic"):
        return as_car_file(assemble(source))
    return assemble(source) if source.suffix == ".oph" else Image(source.read_bytes())
