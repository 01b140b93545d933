"""Interprets a design's training runs, and samples them."""

import ctypes
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bytecode import Bytecode
from .interpreter import Code, Sampler, repeat
from .samples import Samples
from .writes import Target, Write


class Run(NamedTuple):
    """So many clocks from power-on, with other first words in some registers and memories."""

    clocks: int
    changes: Mapping[Target, Sequence[int]]


def train(
    writes: Sequence[Write], initial: Mapping[Target, Sequence[int]], runs: Sequence[Run]
) -> Samples:
    """`initial` has the words of every register and memory at power-on."""
    starts = np.cumsum([0, *map(len, initial.values())]).tolist()
    index = dict(zip(initial, starts, strict=False))
    code = Bytecode(writes, index.__getitem__)
    routine, sampler = Code.of(code), Sampler(code)
    routine.sampler = ctypes.addressof(sampler)
    state: NDArray[np.uint64] = np.empty(starts[-1], np.uint64)
    for run in runs:
        for target, words in (*initial.items(), *run.changes.items()):
            state[index[target] : index[target] + len(words)] = np.asarray(words, np.uint64)
        repeat(routine, state, run.clocks)
    return sampler.samples(code, state)
