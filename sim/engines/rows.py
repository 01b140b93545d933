"""The part of an engine that is the same in all three: names, checks, traces and recordings."""

from __future__ import annotations

import operator
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from .base import Engine
from .layout import Layout, bytes_for
from .pages import Pager, Pages
from .trace.notes import Notes
from .trace.writer import TraceWriter
from .view import MemoryRow, View, aligned

Saved = TypeVar("Saved")

_BATCH_BYTES = 1 << 19  # Rows are made and used a batch at a time, while in the CPU's cache.


class _Snapshot(NamedTuple):
    kind: type
    layout: Layout
    clock: int
    state: Pages


class RowEngine(Engine, Generic[Saved]):
    """An engine that shows its signals as the rows of a `Layout`. Its state is a `Saved`."""

    compiled = True
    """Whether traces may be formatted by compiled code."""

    def __init__(self, name: str, layout: Layout) -> None:
        self.signals = layout.signals
        self.memories = layout.memories
        self.clock = 0
        self._name = name
        self._layout = layout
        self._pager = Pager()
        self._trace: TraceWriter | None = None
        self._traced: Sequence[Sequence[str]] = ()
        self._recording: dict[str, list[NDArray[np.unsignedinteger]]] | None = None
        self._watch()

    @abstractmethod
    def _load(self, slot: int) -> int: ...

    @abstractmethod
    def _store(self, slot: int, value: int) -> None: ...

    @abstractmethod
    def _read(self, memory: str, start: int, count: int) -> bytes:
        """Rows of a memory, each little-endian in `bytes_for` its width."""

    @abstractmethod
    def _write(self, memory: str, start: int, rows: bytes) -> None: ...

    @abstractmethod
    def _run(self, clocks: int, samples: NDArray[np.uint32] | None) -> int: ...

    def _run_observed(self, rows: NDArray[np.uint8], samples: NDArray[np.uint32] | None) -> int:
        """Like `_run_viewed`, with whole rows. An engine supplies this or that."""
        raise NotImplementedError

    @abstractmethod
    def _save(self) -> Saved: ...

    @abstractmethod
    def _restore(self, state: Saved) -> None: ...

    def get(self, name: str) -> int:
        info = self._layout.signal(name)
        slot, shift = self._layout.probes[name]
        value = self._load(slot) >> shift & (1 << info.width) - 1
        return value - (value >> info.width - 1 << info.width) if info.signed else value

    def set(self, name: str, value: int) -> None:
        info = self._layout.signal(name)
        slot, shift = self._layout.probes[name]
        if not self._layout.slots[slot].stored:
            raise InputError(f"{name} is driven by logic; set an input or a register instead")
        value, mask = operator.index(value), (1 << info.width) - 1
        if not -info.signed << info.width - 1 <= value <= mask:
            raise InputError(f"{value} does not fit {name}, which has {info.width} bits")
        self._store(slot, self._load(slot) & ~(mask << shift) | (value & mask) << shift)

    def read(self, memory: str, start: int = 0, count: int | None = None) -> NDArray:
        info = self._layout.memory(memory)
        count = info.depth - start if count is None else count
        self._check_range(memory, start, count)
        data, size = self._read(memory, start, count), bytes_for(info.width)
        if size <= 8:
            return np.frombuffer(data, f"<u{size}").copy()
        rows = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
        return np.array(rows, object)

    def write(self, memory: str, start: int, rows: ArrayLike | bytes) -> None:
        width = self._layout.memory(memory).width
        if isinstance(rows, bytes | bytearray | memoryview):
            rows = np.frombuffer(rows, np.uint8)
        values = rows.ravel() if isinstance(rows, np.ndarray) else np.array(rows, object).ravel()
        self._check_range(memory, start, len(values))
        if len(values) and (int(values.min()) < 0 or int(values.max()) >> width):
            raise InputError(f"a value does not fit {memory}, whose rows have {width} bits")
        size = bytes_for(width)
        if size <= 8:
            data = values.astype(f"<u{size}").tobytes()
        else:
            data = b"".join(int(value).to_bytes(size, "little") for value in values)
        self._write(memory, int(start), data)

    def _check_range(self, memory: str, start: int, count: int) -> None:
        depth = self.memories[memory].depth
        if not 0 <= start <= start + count <= depth:
            raise InputError(f"{count} rows from {start} are outside {memory}, which has {depth}")

    def run(self, clocks: int, samples: NDArray[np.uint32] | None = None) -> int:
        if clocks <= 0:
            return 0
        if samples is not None and (samples.dtype != np.uint32 or len(samples) < clocks):
            raise ValueError(f"samples must be an array of at least {clocks} uint32")
        if self._trace is None and self._recording is None:
            done = self._run(clocks, samples)
            self.clock += done
            return done
        return self._run_watched(clocks, samples)

    def _run_watched(self, clocks: int, samples: NDArray[np.uint32] | None) -> int:
        done = 0
        while done < clocks:
            rows = self._batch[: clocks - done]
            count = self._run_viewed(rows, None if samples is None else samples[done:])
            rows = rows[: abs(count)]
            done += len(rows)
            self.clock += len(rows)
            if self._trace is not None:
                self._trace.add(self.clock - len(rows), rows)
            for name, pieces in (self._recording or {}).items():
                pieces.append(self._view.column(name, rows))
            if count < 0:
                break
        return done

    def _run_viewed(self, rows: NDArray[np.uint8], samples: NDArray[np.uint32] | None) -> int:
        """Like `_run`, with a row of `_view` filled for each clock. The count is negated if `stop`
        rose, and may be short. This takes them from whole rows, which an engine may do better than.
        """
        sources = self._view.offsets.items()
        for source, offset in sources:
            if isinstance(source, MemoryRow):
                data, rows = self._read(source.memory, source.row, 1), rows[:1]
                rows[0, offset : offset + len(data)] = np.frombuffer(data, np.uint8)
        whole = np.zeros((len(rows), self._layout.row_size), np.uint8)
        count = self._run_observed(whole, samples)
        for source, offset in sources:
            if not isinstance(source, MemoryRow):
                start, size = self._layout.slots[source].offset, self._layout.slots[source].size
                rows[:, offset : offset + size] = whole[:, start : start + size]
        return count

    def _watch(self, view: View | None = None) -> None:
        """Make one view for the trace and the recording. It begins as the trace's own does."""
        if view is None or self._recording is not None:
            view = View(self._layout, *self._traced, self._recording or ())
        self._view = view
        size = self._view.row_size
        self._batch = aligned(max(1, _BATCH_BYTES // max(size, 128)), size)

    def snapshot(self) -> object:
        return _Snapshot(type(self), self._layout, self.clock, self._pager.pack(self._save()))

    def restore(self, snapshot: object) -> None:
        if not isinstance(snapshot, _Snapshot) or snapshot[:2] != (type(self), self._layout):
            raise InputError("the snapshot is of another design or engine; take one on this one")
        if self._trace is not None and snapshot.clock < self.clock:
            raise InputError("a trace cannot go back in time; end it before restoring")
        self._restore(cast(Saved, self._pager.unpack(snapshot.state)))
        self.clock = snapshot.clock

    def take_over(self, other: Engine) -> None:
        if not isinstance(other, RowEngine) or other._layout != self._layout:
            raise InputError("an engine can take over only from one with the same design")
        for number, slot in enumerate(self._layout.slots):
            if slot.stored:
                self._store(number, other._load(number))
        for name, info in self.memories.items():
            if (rows := other._read(name, 0, info.depth)) != self._read(name, 0, info.depth):
                self._write(name, 0, rows)
        self.clock = other.clock

    def start_trace(
        self, path: Path, names: Sequence[str], period_ps: int, notes: Notes | None = None
    ) -> None:
        if self._trace is not None:
            raise InputError("a trace is already being written; end it first")
        traced = notes.reads if notes else (), names
        view = View(self._layout, *traced)
        self._trace = TraceWriter(path, self._name, view, names, period_ps, self.compiled, notes)
        self._traced = traced
        self._watch(view)

    def stop_trace(self) -> None:
        trace, self._trace, self._traced = self._trace, None, ()
        self._watch()
        if trace is not None:
            trace.close()

    def start_recording(self, names: Sequence[str]) -> None:
        if self._recording is not None:
            raise InputError("a recording is already being made; end it first")
        for name in names:
            if self._layout.signal(name).width > 64:
                raise InputError(f"{name} has more than 64 bits; trace it instead")
        self._recording = {name: [np.zeros(0, np.uint64)] for name in names}
        self._watch()

    def stop_recording(self) -> dict[str, NDArray[np.uint64]]:
        recording, self._recording = self._recording or {}, None
        self._watch()
        return {name: np.concatenate(pieces, dtype=np.uint64) for name, pieces in recording.items()}
