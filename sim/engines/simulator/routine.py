"""Guarded writes that the kernel can carry out: interpreted at first, and compiled once that pays.

COLORCLOCK_COMPILE=always compiles them at once, and COLORCLOCK_COMPILE=never leaves them be.
"""

import ctypes
import functools
import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ... import cache
from ...errors import InputError
from ..compiler import load_library
from ..native.emit import Emitter
from ..native.guards import nest_guards
from ..native.profile import Profile
from ..native.recursion import deep_recursion
from ..native.writes import Write
from .bytecode import Bytecode
from .kernel import Code

_POLICIES = ("auto", "always", "never")
_FLAGS = ("-O1",)

# How many operations to interpret before compiling: about a third of the time that compiling takes.
_WORK_FOR_ANY = 4_000_000
_WORK_PER_NODE = 25_000

_work: Counter[str] = Counter()
"""By key, so that many short simulations of one design count as a long one."""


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

    def __init__(self, writes: Sequence[Write], family: str = "routine") -> None:
        """`family` begins the name of its entry in the cache."""
        self._writes, self._family = writes, family
        self.bytecode = Bytecode(writes)
        self.size = len(self.bytecode.places)
        self._key = hashlib.sha256(self.bytecode.words).hexdigest()
        self._code = Code(code=self.bytecode.words.buffer_info()[0], start=self.bytecode.start)
        self.address = ctypes.addressof(self._code)

    @property
    def is_compiled(self) -> bool:
        return bool(self._code.compiled)

    def compile_if_due(self) -> None:
        if self.is_compiled or policy() == "never":
            return
        _work[self._key] += self._code.work
        self._code.work = 0
        due = _work[self._key] > _WORK_FOR_ANY + _WORK_PER_NODE * self.size
        if due or self._is_cached or policy() == "always":
            source = cache.value(self.entry, self._generate).decode()
            function = load_library(source, _FLAGS).routine
            self._code.compiled = ctypes.cast(function, ctypes.c_void_p)

    @functools.cached_property
    def _is_cached(self) -> bool:
        return any(path.name == self.entry for path in cache.entries(self.entry))

    @functools.cached_property
    def entry(self) -> str:
        return f"{self._family}-{cache.fingerprint([], self._key, _generator_version())}"

    def _generate(self) -> bytes:
        emitter, profile = Emitter(), Profile()
        with deep_recursion():
            body = emitter.body(nest_guards(self._writes, profile), profile)
        head = f"#include <stdint.h>\n{emitter.tables()}"
        return f"{head}void routine(uint64_t *state)\n{body}\n".encode()


@functools.cache
def _generator_version() -> str:
    return cache.fingerprint([Path(__file__), Path(__file__).parents[1] / "native"])
