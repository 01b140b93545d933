"""A build's netlist beside the source that it was made from, with the same hands on both."""

import re
from fractions import Fraction

import numpy as np

from colorclock.sim.fpga import parts
from tests.hdl.boards import monitor
from tests.hdl.boards.rig import VGA_PINS
from tests.sim.fpga.routed.ecp5 import Ecp5
from tests.sim.fpga.routed.gates import MACHINE, PIXEL, SERIAL, Simulation
from tests.sim.fpga.routed.gowin import Gowin
from tests.sim.fpga.routed.ice40 import Ice40

_FAMILIES = {parts.ECP5.suffix: Ecp5, parts.ICE40.suffix: Ice40, parts.GOWIN.suffix: Gowin}
_PLACED = re.compile(r'(?:LOCATE COMP|set_io|IO_LOC) "?([^" ]+)"? (?:SITE ")?(\w+)')


class Lockstep:
    """
    Args:
        rig: The source, just after power-on.
        bitstream: Beside it are the netlist, and the constraints that name its pins.
        alter: Is given the netlist's cells before they are built.
    """

    def __init__(self, rig, platform, bitstream, alter=lambda cells: None):
        netlist = _FAMILIES[bitstream.suffix](bitstream.with_suffix(".pnr.json.gz"))
        alter(netlist.cells)
        gates = netlist.build()
        constraints = bitstream.with_suffix(parts.PARTS[platform.part_name()].family.constraints[0])
        placed = _PLACED.findall(constraints.read_text())
        self._nets = {pin: netlist.ports[port] for port, pin in placed if port in netlist.ports}

        pins = [pin for pin in self._nets if f"pin_{pin}" in rig.engine.signals]
        self._outputs = [pin for pin in pins if self._nets[pin] in gates.luts]
        if rig.is_vga:
            video = [self._nets[pin] for pin in VGA_PINS] + [0] * 16
        else:
            video = [net for lane in range(3) for net in netlist.lanes[lane]]
        self._gates = Simulation(gates, video + [self._nets[pin] for pin in self._outputs])

        self._rig, self._delay, self._clock = rig, netlist.LANE_DELAY, 0
        self._rate = Fraction(platform.clocks["machine"], platform.clocks["pixel"])
        self._has_serial = any(clock == SERIAL for clock, _ in gates.groups)
        for pin in set(pins) - set(self._outputs) - set(VGA_PINS * rig.is_vga):
            self._gates.set(self._nets[pin], rig.engine.get(f"pin_{pin}"))
        self._run_gates(rig.engine.clock)
        for net in netlist.locked:
            self._gates.set(net, 1)
        self.changed = set()

    def toggle(self, pin):
        level = 1 - self._rig.engine.get(f"pin_{pin}")
        self._rig.set(pin, level)
        self._gates.set(self._nets[pin], level)

    def run(self, frames):
        """Returns the first difference in words, or None. `changed` gains the pins that moved."""
        engine, start = self._rig.engine, self._clock
        clocks = round(frames * monitor.pixels_per_frame(self._rig.format))
        engine.start_recording(["sample", *(f"pin_{pin}" for pin in self._outputs)])
        engine.run(clocks)
        video, *levels = engine.stop_recording().values()
        found = self._run_gates(clocks)

        # Until the raster has started, the ECP5's gearbox sends no whole symbols.
        first, last = max(0, 2000 - start), clocks - self._delay
        pairs = {"the video": (video[first:last], found[first + self._delay :] & (1 << 30) - 1)}
        for n, (pin, level) in enumerate(zip(self._outputs, levels, strict=True)):
            pairs[f"pin {pin}"] = level[first:], found[first:] >> 30 + n & 1
            self.changed |= {pin} if np.ptp(level) else set()
        for name, (wanted, got) in pairs.items():
            if (wrong := np.flatnonzero(wanted != got)).size:
                return f"{name} differs from clock {start + first + wrong[0]}"
        return None

    def _run_gates(self, clocks):
        edges = np.arange(self._clock, self._clock + clocks + 1) * self._rate.numerator
        self._clock += clocks
        machine = np.diff(edges // self._rate.denominator)
        return self._gates.run(PIXEL + MACHINE * machine + SERIAL * self._has_serial)
