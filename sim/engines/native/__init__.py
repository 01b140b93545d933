"""The `native` engine: the netlist turned into C, compiled, and loaded into Python.

This module runs a model. The others in the package make one, and load only when the cache misses.
"""

import ctypes
import functools
import json
from collections.abc import Callable, Sequence
from ctypes import c_int64, c_void_p

import numpy as np
from numpy.typing import NDArray

from ..base import Condition, Design
from ..compiler import MODEL_FLAGS, address_of, load_library
from ..generated import generated_files
from ..layout import Layout, bytes_for
from ..rows import RowEngine
from ..trace.changes import CompiledFinder
from ..view import View
from . import observer

_ALL_CHANGED = -1


class NativeEngine(RowEngine[bytes]):
    def __init__(self, design: Design) -> None:
        files = generated_files("native", design, _generate, _prepare)
        super().__init__(design.name, Layout.loads(files["layout.json"]))
        places = json.loads(files["places.json"])
        self._stored: list[tuple[slice, int, int] | None] = [
            None if bit is None else _place(bit, slot.width)
            for bit, slot in zip(places["slots"], self._layout.slots, strict=True)
        ]
        self._memory_offsets: dict[str, int] = places["memories"]
        self._ports = set(places["ports"])
        self._sizes = [slot.size for slot in self._layout.slots]
        self._observer_source = files["observer.c"].decode()

        self._library = load_library(files["model.c"].decode(), MODEL_FLAGS)
        self._library.prepare()
        self._library.run.argtypes = [c_void_p, c_int64, *[c_void_p] * 3, c_int64, *[c_void_p] * 2]
        self._library.run.restype = c_int64
        self._library.observe_ports.argtypes = [c_void_p] * 3

        self._state = np.frombuffer(files["state.bin"], np.uint8).copy().data
        self._row = np.zeros(self._layout.row_size, np.uint8).data
        self._state_address = address_of(self._state)
        self._into_row = self._state_address, self._state_address, address_of(self._row)
        self._ports_fresh = self._row_fresh = False
        self._observers: dict[object, c_void_p] = {}
        self._viewer: tuple[View, c_void_p] | None = None

    @functools.cached_property
    def _observe(self) -> "ctypes._NamedFuncPointer":
        """Fills a whole row. It is compiled apart from the model, and only if it is needed."""
        observe = load_library(
            observer.for_layout(self._observer_source, self._layout), MODEL_FLAGS
        ).observe
        observe.argtypes = [*[c_void_p] * 3, c_int64]
        return observe

    def _load(self, slot: int) -> int:
        if place := self._stored[slot]:
            span, shift, mask = place
            return int.from_bytes(self._state[span], "little") >> shift & mask
        if slot in self._ports:
            if not self._ports_fresh:
                self._library.observe_ports(*self._into_row)
                self._ports_fresh = True
        elif not self._row_fresh:
            self._observe(*self._into_row, _ALL_CHANGED)
            self._row_fresh = True
        offset = self._layout.slots[slot].offset
        return int.from_bytes(self._row[offset : offset + self._sizes[slot]], "little")

    def _overwrite(self, offset: int, data: bytes) -> None:
        self._state[offset : offset + len(data)] = data
        self._ports_fresh = self._row_fresh = False

    def _store(self, slot: int, value: int) -> None:
        place = self._stored[slot]
        assert place is not None
        span, shift, mask = place
        word = int.from_bytes(self._state[span], "little") & ~(mask << shift) | value << shift
        self._overwrite(span.start, word.to_bytes(span.stop - span.start, "little"))

    def _read(self, memory: str, start: int, count: int) -> bytes:
        size = bytes_for(self.memories[memory].width)
        offset = self._memory_offsets[memory] + int(start) * size
        return self._state[offset : offset + int(count) * size].tobytes()

    def _write(self, memory: str, start: int, rows: bytes) -> None:
        size = bytes_for(self.memories[memory].width)
        self._overwrite(self._memory_offsets[memory] + start * size, rows)

    def _step(
        self,
        clocks: int,
        samples: NDArray[np.uint32] | None,
        observe: c_void_p | None = None,
        rows: NDArray | None = None,
        row_size: int = 0,
        callback: tuple[int | None, int | None] = (None, None),
    ) -> int:
        """See `run` in model.c."""
        self._ports_fresh = self._row_fresh = False
        watch = observe, address_of(rows), row_size, *callback
        done: int = self._library.run(self._state_address, clocks, address_of(samples), *watch)
        return done

    def _run(self, clocks: int, samples: NDArray[np.uint32] | None) -> int:
        return abs(self._step(clocks, samples))

    def _run_viewed(self, rows: NDArray[np.uint8], samples: NDArray[np.uint32] | None) -> int:
        return self._step(len(rows), samples, self._viewing(), rows, rows.shape[1])

    def _run_watched(self, clocks: int, samples: NDArray[np.uint32] | None) -> int:
        """A trace alone needs no batch of rows. Its finder looks at one, as that is updated."""
        if self._trace is None or self._recording is not None:
            return super()._run_watched(clocks, samples)
        assert isinstance(finder := self._trace.finder, CompiledFinder)
        done = count = 0
        while done < clocks and count >= 0:
            room = min(self._trace.make_room(self.clock), clocks - done)
            rest = None if samples is None else samples[done:]
            count = self._step(room, rest, self._viewing(), self._batch, 0, finder.callback)
            done += abs(count)
            self.clock += abs(count)
        return done

    def _viewing(self) -> c_void_p:
        """The observer that fills a row of the view."""
        view = self._view
        if self._viewer is None or self._viewer[0] is not view:
            parts = self._observer_source, self._layout, view, self._memory_offsets
            self._viewer = (
                view,
                self._observer(tuple(view.offsets), lambda: observer.for_view(*parts)),
            )
        return self._viewer[1]

    def _observer(self, key: object, source: Callable[[], str]) -> c_void_p:
        if key not in self._observers:
            self._observers[key] = ctypes.cast(
                load_library(source(), MODEL_FLAGS).observe, c_void_p
            )
        return self._observers[key]

    def run_until(
        self,
        conditions: Sequence[Condition],
        clocks: int,
        samples: NDArray[np.uint32] | None = None,
    ) -> int:
        names = tuple(each.name for each in conditions)
        is_observed = self._trace is not None or self._recording is not None
        if is_observed or not (names and all(observer.can_watch(self._layout, n) for n in names)):
            return super().run_until(conditions, clocks, samples)
        if samples is not None and (samples.dtype != np.uint32 or len(samples) < clocks):
            raise ValueError(f"samples must be an array of at least {clocks} uint32")
        parts = self._observer_source, self._layout, names
        watcher = self._observer(names, lambda: observer.for_conditions(*parts))
        done = abs(self._step(clocks, samples, watcher, observer.bounds(conditions)))
        self.clock += done
        return done

    def _save(self) -> bytes:
        return self._state.tobytes()

    def _restore(self, state: bytes) -> None:
        self._overwrite(0, state)


def _place(bit: int, width: int) -> tuple[slice, int, int]:
    """The bytes that hold some bits of the state, and their shift and mask there."""
    return slice(bit // 8, (bit + width + 7) // 8), bit % 8, (1 << width) - 1


def _prepare() -> None:
    from .interpreter import library

    library()


def _generate(design: Design) -> dict[str, bytes]:
    from ..circuit import Circuit
    from .generate import generate

    return generate(Circuit(design), design.training())
