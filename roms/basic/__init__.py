"""Atari BASIC and Turbo-BASIC. The .oph files here list the modules of each."""

import struct
from dataclasses import replace

from ..assembler import Image

_OSS_ONE_CHIP = 15


def as_car_file(turbo: Image) -> Image:
    """Turbo-BASIC's ROM behind the header that tells an emulator how its banks are switched."""
    header = struct.pack(">4sII4x", b"CART", _OSS_ONE_CHIP, sum(turbo.data))
    return replace(turbo, data=header + turbo.data)
