"""Random power-on: what real hardware leaves undefined gets values from a seed."""

import fnmatch
import hashlib
import random
import re
from collections.abc import Mapping

from colorclock.sim.engines import Engine
from colorclock.sim.errors import InputError

FIXED = "fixed"
MAX_SEED = 2**32 - 1

Undefined = Mapping[str, int | None]
"""Patterns for registers and memories, each with how many values it has, if not all that fit."""

CPU_REGISTERS = ("cpu.[axys]", "cpu.p.[nvdzc]")

_RANDOM = re.compile(r"random(?:\s*:\s*([0-9]{1,10}))?")


def parse_seed(text: str) -> int | None:
    """The seed of `random:SEED`, a new one for `random`, and none for `fixed`."""
    if (word := text.strip().lower()) == FIXED:
        return None
    if not (match := _RANDOM.fullmatch(word)) or int(match[1] or 0) > MAX_SEED:
        raise InputError(
            f"{text[:40]!r} is no power-on; write {FIXED}, random, or random:SEED up to {MAX_SEED}"
        )
    return int(match[1]) if match[1] else random.SystemRandom().randrange(1_000_000)


def spelt(seed: int | None) -> str:
    return FIXED if seed is None else f"random:{seed}"


def randomise(engine: Engine, undefined: Undefined, seed: int) -> None:
    """Each name has a sequence of its own, so that a seed outlasts changes to the others."""
    for pattern, values in undefined.items():
        memories, signals = (fnmatch.filter(n, pattern) for n in (engine.memories, engine.signals))
        assert memories or signals, f"the machine has no {pattern}"
        for name in memories:
            engine.write(name, 0, _bytes(seed, name, engine.memories[name].depth))
        for name in signals:
            number = int.from_bytes(_bytes(seed, name, 8), "little")
            engine.set(name, number % (values or 1 << engine.signals[name].width))


def _bytes(seed: int, name: str, count: int) -> bytes:
    return hashlib.shake_128(f"{seed} {name}".encode()).digest(count)
