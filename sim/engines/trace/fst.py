"""FST, the compressed format of GTKWave, written by its own library."""

import errno
import importlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import ModuleType

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from .changes import Variable, c_library
from .format import CLOCK_NAME, Format, Stretch, word

_PICOSECONDS = -12
_CLOCK_HANDLE = 1  # libfst numbers variables as they are declared
# Changes in a block. libfst's own 128 MB make a file a third of the size, but it compresses a block
# by following links all over it, which takes twice as long once that has outgrown the CPU's cache.
_BLOCK = 400_000
_EMITTERS = ("TimeChange", "ValueChange", "VariableLengthValueChange")


def library() -> ModuleType:
    try:
        return importlib.import_module("pylibfst")
    except ImportError:
        raise InputError("FST is written by pylibfst; install colorclock's `fst` extra") from None


class Fst(Format):
    """The library keeps a block of changes in memory, and the file is whole only once closed."""

    def __init__(
        self,
        path: Path,
        top: str,
        variables: Sequence[Variable],
        names: Mapping[str, int],
        period: int,
        compiled: bool,
    ) -> None:
        super().__init__(variables, names, period)
        self._path, self._lib, ffi = bytes(path), library().lib, library().ffi
        path.write_bytes(b"")  # which gives the cause of a failure, as libfst does not
        if not (file := self._lib.fstWriterCreate(self._path, 1)):
            raise OSError(ffi.errno, os.strerror(ffi.errno))
        self._file = file
        self._handles = self._declare(top)
        pointers = file, *(ffi.addressof(self._lib, f"fstWriterEmit{name}") for name in _EMITTERS)
        self._library = np.array([int(ffi.cast("uintptr_t", each)) for each in pointers], np.uint64)
        self._digits = np.empty(max((each.width for each in variables), default=0) + 64, np.uint8)
        self._emit = c_library().emit_changes if compiled else None
        self._in_block = 0

    def write(self, stretch: Stretch) -> None:
        if self._emit is None:
            self._emit_slowly(stretch)
        else:
            cursor = self._cursor(stretch)
            tables = self._library, self._handles, self._digits
            self._emit(cursor.ctypes.data, *(table.ctypes.data for table in tables))
        self._in_block += len(stretch.entries)
        if self._in_block >= _BLOCK:
            self._lib.fstWriterFlushContext(self._file)
            self._in_block = 0

    def close(self, end: int | None) -> None:
        lib = self._lib
        if end is not None:
            lib.fstWriterEmitTimeChange(self._file, end * self._period)
        lib.fstWriterClose(self._file)
        # libfst reports no failed write, but leaves a file that it cannot open.
        if reader := lib.fstReaderOpen(self._path):
            lib.fstReaderClose(reader)
        elif end is not None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    def _spell(self, text: str) -> bytes:
        return text.encode(errors="replace")

    def _declare(self, top: str) -> NDArray[np.uint32]:
        """Returns the handle of each variable."""
        lib, file = self._lib, self._file
        lib.fstWriterSetVersion(file, b"colorclock")
        lib.fstWriterSetTimescale(file, _PICOSECONDS)
        lib.fstWriterSetPackType(file, lib.FST_WR_PT_LZ4)

        def enter(scope: str) -> None:
            lib.fstWriterSetScope(file, lib.FST_ST_VCD_MODULE, scope.encode(), b"")

        def declare(name: str, width: int, alias: int) -> int:
            kind = lib.FST_VT_VCD_WIRE if width else lib.FST_VT_GEN_STRING
            direction = lib.FST_VD_IMPLICIT
            return int(lib.fstWriterCreateVar(file, kind, direction, width, name.encode(), alias))

        enter(word(top))
        declare(CLOCK_NAME, 1, 0)
        handles = np.zeros(max(self._names.values(), default=0) + 1, np.uint32)
        for left, entered, leaves in self._hierarchy():
            for _ in range(left):
                lib.fstWriterSetUpscope(file)
            for scope in entered:
                enter(scope)
            for leaf, number in leaves:
                width = 0 if self._is_text(number) else self._width(number)
                handles[number] = declare(leaf, width, int(handles[number]))
        lib.fstWriterSetUpscope(file)
        return handles

    def _emit_slowly(self, stretch: Stretch) -> None:
        """As fst.c does."""
        lib, file = self._lib, self._file
        for time, changes in self._clocks(stretch):
            lib.fstWriterEmitTimeChange(file, time)
            lib.fstWriterEmitValueChange(file, _CLOCK_HANDLE, b"1")
            for number, value in changes:
                handle = int(self._handles[number])
                if isinstance(value, bytes):
                    lib.fstWriterEmitVariableLengthValueChange(file, handle, value, len(value))
                else:
                    digits = f"{value:0{self._width(number)}b}"
                    lib.fstWriterEmitValueChange(file, handle, digits.encode())
            lib.fstWriterEmitTimeChange(file, time + self._period // 2)
            lib.fstWriterEmitValueChange(file, _CLOCK_HANDLE, b"0")
