"""`interpreter.c`, as Python sees it. It runs and samples a design that is not compiled."""

import ctypes
from collections.abc import Mapping, Sequence
from ctypes import Structure, c_uint64, c_void_p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..compiler import load_library
from . import bytecode
from .bytecode import Bytecode
from .graph import Op, Register
from .samples import Samples

_ROWS = 4096
_MOST_WORDS = 1 << 22  # A design with very many registers gets fewer rows.


def fields(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


class Code(Structure):
    """`struct routine`."""

    _fields_ = [
        *fields(c_void_p, "compiled own sampler code"),
        *fields(c_uint64, "start work stamp"),
    ]

    @staticmethod
    def of(code: Bytecode) -> "Code":
        return Code(code=code.words.buffer_info()[0], start=code.start)


class Sampler(Structure):
    """Keeps the registers as they were before some of a routine's runs, chosen at random."""

    _fields_ = fields(c_void_p, "table indices") + fields(c_uint64, "rows columns seen random")

    def __init__(self, code: Bytecode) -> None:
        indices = [code.index_of(register) for register in _registers(code)]
        rows = min(_ROWS, _MOST_WORDS // max(len(indices), 1))
        self._indices = np.array(indices, np.uint64)
        self._table = np.empty((rows, len(indices)), np.uint64)
        super().__init__(self._table.ctypes.data, self._indices.ctypes.data, *self._table.shape)

    def samples(self, code: Bytecode, state: NDArray[np.uint64]) -> Samples:
        """`code` may be any with the same words. Memories are taken as they are in `state`."""
        table = self._table[: self.seen]
        columns = dict(zip(_registers(code), table.T, strict=True))
        return Samples(len(table), columns, lambda array: state[code.index_of(array) :])


def _registers(code: Bytecode) -> Sequence[Register]:
    read = (node.param for node in code.places if node.op is Op.READ)
    return list(dict.fromkeys([*read, *(t for t in code.targets if isinstance(t, Register))]))


def enums(names: Mapping[str, object]) -> str:
    """The public constants of a module, for C."""
    public = {n: value for n, value in names.items() if type(value) is int and n[0] != "_"}
    return "".join(f"enum {{ {name} = {value} }};\n" for name, value in public.items())


def source() -> str:
    text = Path(__file__).with_name("interpreter.c").read_text(encoding="utf-8")
    return enums(vars(bytecode) | {op.name: op.value for op in Op}) + text


def library() -> ctypes.CDLL:
    return load_library(source(), ["-O2"])


def repeat(routine: Code, state: NDArray[np.uint64], count: int) -> None:
    library().repeat(c_void_p(state.ctypes.data), ctypes.byref(routine), c_uint64(count))
