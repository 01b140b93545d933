"""A logic analyser on the CPU's pins."""

from typing import Any

from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In

from ..register_map import struct_signal
from .port import Port, byte_of, write_bytes
from .protocol import SAMPLE_BYTES, Capture, Sample, Trigger


class Analyser(wiring.Component):
    """Keeps the last clock of each cycle in a ring, all the time, until a capture is done.

    Args:
        depth: In cycles, a power of two.

    Members:
        off: The machine is switched off, which empties the ring.
    """

    trigger: In(Port())
    samples: In(Port())
    off: In(1)
    sample: In(Sample)

    def __init__(self, depth: int) -> None:
        self._depth = depth
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        control: Any = self.trigger
        samples: Any = self.samples

        # A clock late, to keep the comparator off the end of the data bus's long path.
        sample = struct_signal(Sample)
        is_on = Signal()
        m.d.sync += [sample.eq(self.sample), is_on.eq(~self.off)]

        trigger = struct_signal(Trigger)
        write_bytes(m, trigger.as_value(), control.write, control.argument, control.w_data)
        matches = sample.as_value() & trigger.mask.as_value() == trigger.value.as_value()

        is_done = Signal()
        is_full = Signal()
        row = Signal(range(self._depth))
        left = Signal(range(self._depth + 1))  # 0 unless armed
        fired = Signal()
        fires = is_on & (left != 0) & (fired | matches)
        stores = sample.phi2 & ~is_done
        m.d.sync += fired.eq(fires)
        with m.If(~is_on):
            m.d.sync += [row.eq(0), is_full.eq(0)]
        with m.Elif(stores):
            m.d.sync += row.eq(row + 1)
            with m.If(row.all()):
                m.d.sync += is_full.eq(1)
            with m.If(fires):
                m.d.sync += [left.eq(left - 1), is_done.eq(left == 1)]
        with m.If(control.set):
            m.d.sync += [left.eq(control.argument), fired.eq(0), is_done.eq(0)]

        capture = struct_signal(Capture)
        ring: Memory = Memory(shape=len(sample.as_value()) - 1, depth=self._depth, init=[])
        m.submodules.ring = ring
        writer, reader = ring.write_port(), ring.read_port()
        m.d.comb += [
            writer.addr.eq(row),
            writer.data.eq(sample),  # without phi2
            writer.en.eq(stores),
            reader.addr.eq(samples.r_addr // SAMPLE_BYTES),
            reader.en.eq(is_done),
            samples.r_data.eq(byte_of(reader.data, samples.r_addr)),
            capture.is_done.eq(is_done),
            capture.row.eq(row),
            capture.is_full.eq(is_full),
            control.r_data.eq(byte_of(capture, control.r_addr)),
        ]
        return m
