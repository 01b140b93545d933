"""The runs by which the native engine learns what is common on an 800XL."""

import random

from colorclock.sim.engines import TrainingRun
from colorclock.sim.loading import assembled

_CLOCKS = 228 * 262
_ORIGIN, _END_OF_PICTURES = 0x2000, 0x4000
_SHARE_DRAWN = 0.3


def runs() -> list[TrainingRun]:
    """One on a plain machine, and one with more RAM and no drive."""
    image, choices = assembled.training("xl"), random.Random(0)
    rom = bytearray(image.data)
    for address in range(image.labels["players"], _END_OF_PICTURES):
        if choices.random() < _SHARE_DRAWN:
            rom[address - _ORIGIN] = choices.getrandbits(8)

    def run(variant: int, straps: dict[str, int]) -> TrainingRun:
        ram = bytearray(_ORIGIN) + rom
        ram[image.labels["variant"]] = variant
        return TrainingRun(_CLOCKS, straps, {"os": bytes(rom), "ram": bytes(ram)})

    return [run(0, {"ram_drive": 1}), run(1, {"bank_bits": 2, "basic_off": 1, "romdisk_size": 1})]
