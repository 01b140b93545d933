"""Telling from a program's writes that it wants more memory or a second POKEY."""

from collections.abc import Iterator

from colorclock.hdl.xl.fitting import BANK_BITS, RAM_SIZES, Fitting, banks
from colorclock.sim.engines import Engine

PLENTY = 255
"""More writes to a bank than a memory test makes."""

_TAP = "fixture.upgrades"
_A_TUNE = 8  # more notes than a test for the chip plays
# With these bits of PORTB high, a program means a 130XE's bank, and has not just left bit 4 low.
_XE_BITS = 1 << BANK_BITS.index(6) | 1 << BANK_BITS.index(7)


def advice(engine: Engine, fitting: Fitting) -> Iterator[str]:
    writes = engine.read(f"{_TAP}.bank_writes", 0, 1 << len(BANK_BITS)).tolist()
    tried = [bank for bank, count in enumerate(writes) if count]
    filled = [bank for bank, count in enumerate(writes) if count == PLENTY]

    if not fitting.banks and len(tried) > 1 and len(filled) < len(tried):
        yield (
            "the program looked for extended memory; "
            "if it asks for more, try --ram 128, 320, 576 or 1088"
        )
    elif len(filled) > 1 or filled and filled[0] & _XE_BITS == _XE_BITS:
        if (needed := _least_ram(filled)) > fitting.ram_kb:
            count = f"{len(filled)} bank{'s' * (len(filled) > 1)}"
            yield f"the program uses {count} of extended memory; try --ram {needed}"

    if not fitting.stereo and engine.get(f"{_TAP}.right_notes") >= _A_TUNE:
        yield "the program plays on a second POKEY at $D210; try --stereo"


def _least_ram(used: list[int]) -> int:
    """The smallest size in which these values of the bank bits are all different banks."""
    sizes = (size for size in RAM_SIZES if banks(size))
    return next(size for size in sizes if len({n % banks(size) for n in used}) == len(used))
