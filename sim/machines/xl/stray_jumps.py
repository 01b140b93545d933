"""Telling the user of a program that jumps to where only Atari's OS has a routine."""

from collections.abc import Iterator

import numpy as np

from colorclock.hdl.xl.fitting import OS_SIZE
from colorclock.roms.assembler import Image
from colorclock.sim.engines import Engine

_TAP = "fixture.stray"
_ORIGIN = 0xC000
_MAPS = ("os/os.oph:", "os/entries.oph:")


def watch(engine: Engine, os: Image) -> None:
    """Close all of our OS but its entries, and its labels, to which vectors lead."""
    if not os.listing:
        return
    mapped = (address for address, *_, source, _ in os.listing if source.startswith(_MAPS))
    closed = np.ones(OS_SIZE, np.uint8)
    closed[[at - _ORIGIN for at in (*mapped, *os.labels.values()) if _ORIGIN <= at <= 0xFFFF]] = 0
    engine.write(f"{_TAP}.closed", 0, closed.tobytes())


def advice(engine: Engine) -> Iterator[str]:
    if target := engine.get(f"{_TAP}.target"):
        yield (
            f"the program jumped from ${engine.get(f'{_TAP}.origin'):04X} to ${target:04X}, where "
            "our OS has no entry; if it needs Atari's own OS, give that with --os"
        )
