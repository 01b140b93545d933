"""`kernel.c`, as Python sees it."""

import ctypes
import functools
from ctypes import CDLL, Structure, c_int64, c_uint64, c_void_p
from pathlib import Path

from ..compiler import find_compiler, load_library
from ..native import interpreter
from ..native.interpreter import fields

# The first words of the state.
UNSETTLED = 0  # Something has changed, so another delta cycle is due.
REPORTS = 1  # A `Print` or a property has something to say.
RESULT = 2  # Of a condition.
ZERO = 3
FIRST_FREE = 4

# Why `settle` or `run` came back.
SETTLED = 0
SPENT = 1  # Settled, and out of fuel.
WOKEN = 2  # A watch was hit, or there are reports.
FULL = 3  # The log of changes needs emptying.
ENDLESS = 4

MAX_DELTAS = 100_000
"""Delta cycles in a row, after which a design is taken never to settle."""
FUEL_PER_DELTA = 16
"""Fuel counts interpreted operations, and this much for a delta cycle that is compiled."""


class Clock(Structure):
    _fields_ = fields(c_int64, "at half_period") + fields(c_uint64, "index")


class Watch(Structure):
    _fields_ = [
        ("next", c_void_p),
        *fields(c_uint64, "index rising falling last hit skip reset skipped_in"),
        *fields(c_void_p, "until delta"),
    ]


class Kernel(Structure):
    _fields_ = [
        *fields(c_void_p, "state delta clocks clocks_end watches"),
        *fields(c_int64, "now limit fuel"),
        *fields(c_uint64, "time_step deltas has_odd_clock"),
        *fields(c_void_p, "log before shown"),
        *fields(c_uint64, "logged log_size state_size"),
    ]

    def __init__(self) -> None:
        super().__init__(time_step=1)
        library, this = _library(tuple(find_compiler())), ctypes.byref(self)
        self.settle = functools.partial(library.settle, this)
        self.run = functools.partial(library.run, this)
        self.record = functools.partial(library.record, this)
        self.execute = functools.partial(library.execute, this)
        self.evaluate = functools.partial(library.evaluate, this)


@functools.cache
def _library(compiler: tuple[str, ...]) -> CDLL:
    source = Path(__file__).with_name("kernel.c").read_text(encoding="utf-8")
    library = load_library(interpreter.source() + interpreter.enums(globals()) + source, ["-O2"])
    library.execute.argtypes = [c_void_p, c_void_p]
    library.evaluate.argtypes = [c_void_p, c_void_p, c_uint64]
    library.evaluate.restype = c_uint64
    return library
