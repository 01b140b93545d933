"""The `verilator` engine: the exported Verilog, compiled by Verilator.

Verilator runs a design faster when it may optimise the wires away, so there are two models: a
plain one, and one with a probe on every signal. Each is built when first needed, and the state
moves between them.
"""

import ctypes
import json
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_int64, c_size_t, c_void_p
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..base import Design
from ..compiler import address_of
from ..generated import generated_files
from ..layout import Layout, bytes_for
from ..rows import RowEngine
from .build import OWN_TRACING, build_library

Variable = tuple[str, str, int, int]
"""A scope, a name, a width and a depth."""

_PLAIN, _PROBED = "plain.v", "probed.v"


class _Model:
    """One instance of a compiled model."""

    def __init__(self, path: Path) -> None:
        self.library = library = ctypes.CDLL(str(path))
        library.create.restype = library.find.restype = c_void_p
        library.run.restype = library.run_observed.restype = c_int64
        library.find.argtypes = [c_void_p, c_char_p, c_char_p]
        library.add_to_row.argtypes = [c_void_p, c_void_p, c_size_t, c_size_t]
        library.run.argtypes = [c_void_p, c_int64, c_void_p]
        library.run_observed.argtypes = [c_void_p, c_int64, c_void_p, c_void_p, c_size_t]
        self.handle = c_void_p(library.create())
        weakref.finalize(self, library.destroy, self.handle)
        self._views: dict[tuple[str, str], NDArray[np.uint8]] = {}

    def view(self, variable: Variable) -> NDArray[np.uint8]:
        """The bytes of a variable, a line for each of its rows."""
        scope, name, width, depth = variable
        if (scope, name) not in self._views:
            address = self.library.find(self.handle, f"TOP.{scope}".encode(), name.encode())
            assert address, f"Verilator has lost {scope}.{name}"
            size = bytes_for(width) if width <= 64 else -(-width // 32) * 4
            memory = (ctypes.c_uint8 * (size * depth)).from_address(address)
            self._views[scope, name] = np.ctypeslib.as_array(memory).reshape(depth, size)
        return self._views[scope, name]


class VerilatorEngine(RowEngine[list[NDArray[np.uint8]]]):
    def __init__(self, design: Design) -> None:
        self._files = generated_files("verilog", design, _export)
        super().__init__(design.name, Layout.loads(self._files["layout.json"]))
        places = json.loads(self._files["places.json"])
        self._state: list[Variable] = places["state"]
        self._slots: list[Variable] = places["slots"]
        self._arrays: dict[str, Variable] = places["memories"]

        self._models: dict[str, _Model] = {}
        self._model = self._instance(_PLAIN)
        self._runner = _PLAIN
        self._settled = False
        for variable, value in places["initial"]:
            self._assign(variable, value)
        contents = self._files["memories.bin"]
        for name, info in self.memories.items():
            size = bytes_for(info.width) * info.depth
            self._write(name, 0, contents[:size])
            contents = contents[size:]

    @contextmanager
    def own_trace(self, path: Path, period_ps: int) -> Iterator[None]:
        """For the benchmark: Verilator's `--trace`, or `--trace-fst`, with one dump a clock."""
        files, tracing = (self._files["design.v"], self._files[_PLAIN]), OWN_TRACING[path.suffix]
        library = build_library(self._name, *files, tracing=tracing)
        model = self._models[path.suffix] = _Model(library)
        model.library.open_dump(model.handle, bytes(path), c_int64(period_ps))
        self._runner = path.suffix
        try:
            yield
        finally:
            self._runner = _PLAIN
            model.library.close_dump(model.handle)

    def _instance(self, harness: str) -> _Model:
        if harness not in self._models:
            model = _Model(build_library(self._name, self._files["design.v"], self._files[harness]))
            if harness == _PROBED:
                for slot, variable in zip(self._layout.slots, self._slots, strict=True):
                    view = model.view(variable)
                    model.library.add_to_row(model.handle, address_of(view), slot.offset, view.size)
            self._models[harness] = model
        return self._models[harness]

    def _ready(self, harness: str) -> _Model:
        """That model, holding the state, with its logic settled."""
        model = self._instance(harness)
        if model is not self._model:
            state, self._model = self._save(), model
            self._restore(state)
        if not self._settled:
            model.library.settle(model.handle)
            self._settled = True
        return model

    def _load(self, slot: int) -> int:
        model = self._model if self._layout.slots[slot].stored else self._ready(_PROBED)
        return int.from_bytes(model.view(self._slots[slot]).tobytes(), "little")

    def _store(self, slot: int, value: int) -> None:
        self._assign(self._slots[slot], value)

    def _assign(self, variable: Variable, value: int) -> None:
        view = self._model.view(variable)
        view[0] = np.frombuffer(value.to_bytes(view.size, "little"), np.uint8)
        self._settled = False

    def _read(self, memory: str, start: int, count: int) -> bytes:
        view = self._model.view(self._arrays[memory])
        rows = np.zeros((count, bytes_for(self.memories[memory].width)), np.uint8)
        rows[:, : view.shape[1]] = view[start : start + count]
        return rows.tobytes()

    def _write(self, memory: str, start: int, rows: bytes) -> None:
        view = self._model.view(self._arrays[memory])
        new = np.frombuffer(rows, np.uint8).reshape(-1, bytes_for(self.memories[memory].width))
        view[start : start + len(new)] = new[:, : view.shape[1]]
        self._settled = False

    def _run(self, clocks: int, samples: NDArray[np.uint32] | None) -> int:
        model = self._ready(self._runner)
        done: int = model.library.run(model.handle, clocks, address_of(samples))
        return abs(done)

    def _run_observed(self, rows: NDArray[np.uint8], samples: NDArray[np.uint32] | None) -> int:
        model, (count, size) = self._ready(_PROBED), rows.shape
        done: int = model.library.run_observed(
            model.handle, count, address_of(samples), address_of(rows), size
        )
        return done

    def _save(self) -> list[NDArray[np.uint8]]:
        return [self._model.view(variable).copy() for variable in self._state]

    def _restore(self, state: list[NDArray[np.uint8]]) -> None:
        for variable, saved in zip(self._state, state, strict=True):
            self._model.view(variable)[:] = saved
        self._settled = False


def _export(design: Design) -> dict[str, bytes]:
    from ..circuit import Circuit
    from .export import export

    return export(Circuit(design))
