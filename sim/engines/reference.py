"""The `amaranth` engine: Amaranth's own simulator, which the others must agree with."""

import numpy as np
from amaranth.hdl import Signal
from numpy.typing import NDArray

from .base import Design
from .circuit import Circuit
from .layout import bytes_for
from .private import SignalState, pysim
from .rows import RowEngine

_Saved = tuple[list[int], list[list[int]]]
"""The signals, and the rows of each memory."""


class ReferenceEngine(RowEngine[_Saved]):
    """Drives the core of `amaranth.sim` directly, as its coroutines cannot be paused and saved."""

    compiled = False

    def __init__(self, design: Design) -> None:
        circuit = Circuit(design)
        super().__init__(design.name, circuit.layout)
        self._simulator = pysim.PySimEngine(circuit.prepared)
        state = self._simulator.state

        def wire(signal: Signal | None) -> SignalState:
            return None if signal is None else state.slots[state.get_signal(signal)]

        self._clock = wire(circuit.clock)
        self._sample = wire(circuit.outputs.get("sample"))
        self._stop = wire(circuit.outputs.get("stop"))
        self._wires = [wire(signal) for signal in circuit.slot_signals]
        self._arrays = {
            name: state.slots[state.get_memory(data)]
            for name, (_, data) in circuit.memories.items()
        }
        self._all_wires = [slot for slot in state.slots if hasattr(slot, "signal")]
        self._simulator.step_design()

    def _load(self, slot: int) -> int:
        return _unsigned(self._wires[slot])

    def _store(self, slot: int, value: int) -> None:
        self._simulator.set_value(self._wires[slot].signal, value)
        self._simulator.step_design()

    def _read(self, memory: str, start: int, count: int) -> bytes:
        width = self.memories[memory].width
        size, mask = bytes_for(width), (1 << width) - 1
        rows = self._arrays[memory].data[start : start + count]
        return b"".join((row & mask).to_bytes(size, "little") for row in rows)

    def _write(self, memory: str, start: int, rows: bytes) -> None:
        size = bytes_for(self.memories[memory].width)
        for address, at in enumerate(range(0, len(rows), size), start):
            self._arrays[memory].write(address, int.from_bytes(rows[at : at + size], "little"))
        self._simulator.step_design()

    def _step(self, samples: NDArray[np.uint32] | None, index: int) -> bool:
        """Run one clock, and tell whether `stop` was high in it."""
        if samples is not None:
            samples[index] = _unsigned(self._sample) if self._sample else 0
        stop = bool(self._stop and self._stop.curr)
        for level in 1, 0:
            self._clock.update(level)
            self._simulator.step_design()
        return stop

    def _run(self, clocks: int, samples: NDArray[np.uint32] | None) -> int:
        return next((index + 1 for index in range(clocks) if self._step(samples, index)), clocks)

    def _run_observed(self, rows: NDArray[np.uint8], samples: NDArray[np.uint32] | None) -> int:
        sized = [(w, slot.size) for w, slot in zip(self._wires, self._layout.slots, strict=True)]
        for index, row in enumerate(rows):
            data = b"".join(_unsigned(wire).to_bytes(size, "little") for wire, size in sized)
            row[: len(data)] = np.frombuffer(data, np.uint8)
            if self._step(samples, index):
                return -(index + 1)
        return len(rows)

    def _save(self) -> _Saved:
        wires = [wire.curr for wire in self._all_wires]
        return wires, [list(array.data) for array in self._arrays.values()]

    def _restore(self, state: _Saved) -> None:
        # What was saved had settled, so nothing needs waking.
        for wire, value in zip(self._all_wires, state[0], strict=True):
            wire.curr = wire.next = value
        for array, rows in zip(self._arrays.values(), state[1], strict=True):
            array.data = list(rows)


def _unsigned(wire: SignalState) -> int:
    return int(wire.curr) & (1 << len(wire.signal)) - 1
