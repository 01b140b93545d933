"""Guarded writes that the kernel can carry out: interpreted at first, and compiled once that pays.

The second half of the time until then is the training run, by which the code is laid out.
COLORCLOCK_COMPILE=always compiles them at once, and COLORCLOCK_COMPILE=never leaves them be.
"""

import ctypes
import functools
import hashlib
import os
from array import array
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from ctypes import c_uint64
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ... import cache
from ...errors import InputError
from ..compiler import MODEL_FLAGS, load_library
from ..native.bytecode import Bytecode
from ..native.costs import Part
from ..native.emit import Emitter
from ..native.graph import Graph
from ..native.interpreter import Code, Sampler
from ..native.recursion import deep_recursion
from ..native.samples import Samples
from ..native.step import compile_step
from ..native.writes import Target, Write
from .kernel import FIRST_FREE
from .state import State, index_of

_POLICIES = ("auto", "always", "never")

# How many operations to interpret before compiling: about a quarter of the time that it takes.
_WORK_FOR_ANY = 4_000_000
_WORK_PER_NODE = 40_000

_work: Counter[str] = Counter()
"""By key, so that many short simulations of one design count as a long one."""
_samplers: dict[str, Sampler] = {}

_ROUTINE = """
#include <stdint.h>
{tables}
typedef struct {{ {members} }} variables_t;
const uint64_t own_size = sizeof(variables_t);
#define own (*variables)
void routine(uint64_t *restrict state, variables_t *restrict variables)
{{
{clock}
}}
"""


class Shape(NamedTuple):
    """What the passes need to know of a routine's design.

    Attributes:
        moving: What the kernel, or another routine, changes between two of its runs.
    """

    graph: Graph
    state: State
    parts: Mapping[Target, Part] = {}
    moving: Set[Target] = frozenset()


def policy() -> str:
    chosen = os.environ.get("COLORCLOCK_COMPILE") or "auto"
    if chosen not in _POLICIES:
        raise InputError(f"COLORCLOCK_COMPILE is {chosen!r}; choose from {', '.join(_POLICIES)}")
    return chosen


class Routine:
    """Attributes:
    size: How many operations it has.
    address: Of its `struct routine`.
    """

    def __init__(self, writes: Sequence[Write], shape: Shape, family: str = "routine") -> None:
        """`family` begins the name of its entry in the cache."""
        self._writes, self._shape, self._family = writes, shape, family
        self.bytecode = Bytecode(writes, index_of)
        self.size = len(self.bytecode.places)
        moving = sorted(map(index_of, shape.moving))
        self._key = hashlib.sha256(self.bytecode.words + array("Q", moving)).hexdigest()
        self._code = Code.of(self.bytecode)
        self._sampler: Sampler | None = None
        self.address = ctypes.addressof(self._code)

    @property
    def is_compiled(self) -> bool:
        return bool(self._code.compiled)

    def compile_if_due(self) -> None:
        if self.is_compiled or policy() == "never":
            return
        _work[self._key] += self._code.work
        self._code.work = 0
        progress = _work[self._key] / (_WORK_FOR_ANY + _WORK_PER_NODE * self.size)
        if (progress > 1 and self._key in _samplers) or self._is_cached or policy() == "always":
            self._compile()
        elif progress > 0.5 and self._sampler is None:
            self._sampler = _samplers[self._key] = _samplers.get(self._key) or Sampler(
                self.bytecode
            )
            self._code.sampler = ctypes.addressof(self._sampler)

    def _compile(self) -> None:
        library = load_library(cache.value(self.entry, self._generate).decode(), MODEL_FLAGS)
        self._own = np.full(c_uint64.in_dll(library, "own_size").value // 8, -1, np.int64)
        self._code.own = self._own.ctypes.data
        self._code.compiled = ctypes.cast(library.routine, ctypes.c_void_p)
        _samplers.pop(self._key, None)

    @functools.cached_property
    def _is_cached(self) -> bool:
        return any(path.name == self.entry for path in cache.entries(self.entry))

    @functools.cached_property
    def entry(self) -> str:
        return f"{self._family}-{cache.fingerprint([], self._key, _generator_version())}"

    def _generate(self) -> bytes:
        (graph, state, parts, moving), emitter, samples = self._shape, Emitter(), Samples()
        if sampler := _samplers.get(self._key):
            samples = sampler.samples(self.bytecode, np.array(state.words, np.uint64))
        with deep_recursion():
            moving = moving | {w.target for w in self._writes if index_of(w.target) < FIRST_FREE}
            step = compile_step(graph, emitter, self._writes, samples, parts, moving)
        return _ROUTINE.format(tables=emitter.tables(), **step._asdict()).encode()


@functools.cache
def _generator_version() -> str:
    return cache.fingerprint([Path(__file__), Path(__file__).parents[1] / "native"])
