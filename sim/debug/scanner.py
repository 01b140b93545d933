"""Finds a trace's instructions in C, so that Python sees each different one only once."""

import ctypes
import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.engines.compiler import load_library
from colorclock.sim.engines.trace.notes import Found


class Scanner:
    """Args:
    pins: Columns of the same rows. Each value is read with the four bytes from its first.
    steps: The clocks in a CPU cycle.
    lengths: Of each opcode's instruction.
    key: The type of a `struct key`.
    """

    def __init__(
        self, pins: Sequence[NDArray], steps: int, lengths: NDArray, key: np.dtype
    ) -> None:
        self._pins, self._rows = pins, len(pins[0])
        self._keys = np.empty(0, key)
        ends, cycles = np.empty((2, self._rows + 1), np.uint32)
        self._found = np.empty((self._rows, 2), np.int32)
        self._tables = ends, cycles, self._found, lengths.astype(np.uint8)
        fields = [0] * 5 + [table.ctypes.data for table in self._tables]
        fields += [steps, pins[0].strides[0]]
        fields += [n for pin in pins for n in (pin.ctypes.data, np.iinfo(pin.dtype).max)]
        self._state = np.array(fields, np.uint64)
        self._address = self._state.ctypes.data

    @property
    def keys(self) -> NDArray:
        """All that have been seen, by number."""
        return self._keys[: self._state[0]]

    def scan(self, rows: int) -> Found:
        """The result holds until the next call."""
        if (needed := len(self.keys) + rows) > len(self._keys):
            size = 2 << needed.bit_length()
            self._keys, self._slots = np.resize(self.keys, size // 2), np.zeros(size, np.uint32)
            self._state[1:5] = 0, self._keys.ctypes.data, self._slots.ctypes.data, size - 1
        return self._found[: _library().scan(self._address, rows)]


@functools.cache
def _library() -> ctypes.CDLL:
    library = load_library(Path(__file__).with_suffix(".c").read_text("utf-8"), ["-O2"])
    library.scan.restype, library.scan.argtypes = ctypes.c_size_t, [ctypes.c_size_t] * 2
    return library
