"""ANTIC, GTIA and 64K of RAM, with the test in the CPU's place.

The expected values in the tests that use it come from the Altirra Hardware Reference Manual.
"""

import functools

import numpy as np
from amaranth import Module, Mux, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

from colorclock.hdl import antic, gtia
from colorclock.sim.engines import Design, start

LIST, SCREEN, FONT = 0x1000, 0x2000, 0x3000
NARROW, NORMAL, WIDE = 1, 2, 3
LIST_DMA = 0x20
HS, VS, LMS, DLI = 0x10, 0x20, 0x40, 0x80
WAIT = [0x41, LIST & 0xFF, LIST >> 8]

# No two of these share a hue or a luminance, and no OR of them equals another.
BK, PF = 0x02, [0x14, 0x28, 0x46, 0x8A]
PM = [0x30, 0x5C, 0x9E, 0x6E]

WATCHED = ["gtia.palette.color", "antic.halt_n", "antic.ref_n", "antic.addr"]
WATCHED += ["antic.nmi_n", "antic.rdy", "antic.an"]


class Board(wiring.Component):
    addr: In(16)
    rw: In(1, init=1)
    cpu_data: In(8)  # what the CPU writes, or has on the bus
    pal: In(1)
    res_n: In(1, init=1)
    rnmi_n: In(1, init=1)
    lp_n: In(1, init=1)
    trig: In(4, init=0xF)
    switches: In(4, init=0xF)
    r_data: Out(8)
    x: Out(8)
    vsync: Out(1)

    def elaborate(self, platform):
        m = Module()
        m.submodules.antic = a = antic.Antic(probes=True)
        m.submodules.gtia = g = gtia.Gtia(probes=True)
        m.submodules.ram = ram = memory.Memory(shape=8, depth=0x10000, init=[])
        port = ram.read_port()
        phi2 = Signal()
        m.d.sync += phi2.eq(~phi2)
        for chip, page in (a, 0xD4), (g, 0xD0):
            m.d.comb += [
                chip.bus.phi2.eq(phi2),
                chip.bus.addr.eq(self.addr),
                chip.bus.rw.eq(self.rw),
                chip.bus.w_data.eq(self.cpu_data),
                chip.cs.eq(self.addr[8:] == page),
                chip.data.eq(Mux(a.halt_n, self.cpu_data, Mux(a.ref_n, port.data, 0xFF))),
                chip.pal.eq(self.pal),
            ]
        m.d.comb += [
            port.addr.eq(a.addr),
            a.res_n.eq(self.res_n),
            a.rnmi_n.eq(self.rnmi_n),
            a.lp_n.eq(self.lp_n),
            g.an.eq(a.an),
            g.halt_n.eq(a.halt_n),
            g.trig.eq(self.trig),
            g.switches.eq(self.switches),
            self.r_data.eq(Mux(a.cs, a.bus.r_data, g.bus.r_data)),
            self.x.eq(g.video.x),
            self.vsync.eq(g.video.vsync),
        ]
        return m


@functools.cache
def _power_on(engine_name):
    engine = start(Design("display_rig", Board), engine_name)
    return engine, engine.snapshot()


def address_of(name):
    if name in antic.Register.__members__:
        return 0xD400 + antic.Register[name]
    return 0xD000 + {**gtia.ReadRegister.__members__, **gtia.Register.__members__}[name]


class Rig:
    """Starts on scan line 7, with the colours above, and the display list about to run.

    `amaranth.sim` runs it unless `fast` is set, which the exhaustive tests need.
    """

    def __init__(
        self, display_list=(), *, screen=b"", font=b"", fast=False, line=7, watch=(), **registers
    ):
        self.engine, power_on = _power_on("native" if fast else "amaranth")
        self.engine.restore(power_on)
        self.engine.set("antic.beam.count", line)
        self.engine.set("gtia.odd_line", line & 1)
        self._first_line = line
        self._watched = [*WATCHED, *watch]
        self._parts = []
        for address, contents in (LIST, [*display_list, *WAIT]), (SCREEN, screen), (FONT, font):
            self.poke(address, contents)
        defaults = {"DLISTH": LIST >> 8, "CHBASE": FONT >> 8, "DMACTL": LIST_DMA | NORMAL}
        defaults |= {f"COLPF{n}": PF[n] for n in range(4)} | {f"COLPM{n}": PM[n] for n in range(4)}
        self.write(**defaults | {"COLBK": BK} | registers)

    def poke(self, address, contents):
        if len(contents):
            self.engine.write("ram", address, bytes(contents))

    def _clock(self, line, cycle):
        return 2 * (114 * (line - self._first_line) + cycle)

    def _run(self, clocks):
        assert clocks >= 0, "that moment has passed"
        if clocks:
            self.engine.start_recording(self._watched)
            self.engine.run(clocks)
            self._parts.append(self.engine.stop_recording())

    def at(self, line, cycle):
        """Run to the start of that cycle. Lines go on counting into the next frame."""
        self._run(self._clock(line, cycle) - self.engine.clock)
        return self

    def write(self, **registers):
        """A cycle for each."""
        for name, value in registers.items():
            self.write_to(address_of(name), value)

    def write_to(self, address, value):
        idle = self.engine.get("cpu_data")
        self.set(addr=address, rw=0, cpu_data=value)
        self._run(2)
        self.set(addr=0, rw=1, cpu_data=idle)

    def read(self, register):
        self.set(addr=address_of(register) if isinstance(register, str) else register)
        self._run(1)
        value = self.engine.get("r_data")
        self._run(1)
        self.set(addr=0)
        return value

    def set(self, **inputs):
        for name, value in inputs.items():
            self.engine.set(name, value)

    def steps(self, name, line, delay=0):
        """A signal in each of a line's 228 steps, or that many steps later."""
        first = self._clock(line, 0) + delay
        self._run(max(0, first + 228 + delay % 2 - self.engine.clock))
        return np.concatenate([part[name] for part in self._parts])[first : first + 228].tolist()

    def low(self, pin, line):
        """The cycles in which one of ANTIC's pins is low."""
        return [
            cycle for cycle, high in enumerate(self.steps(f"antic.{pin}", line)[1::2]) if not high
        ]

    def fetches(self, line):
        """The address read in each cycle that ANTIC takes, other than for refresh."""
        addresses, refreshes = self.steps("antic.addr", line)[1::2], self.low("ref_n", line)
        return {n: addresses[n] for n in self.low("halt_n", line) if n not in refreshes}

    def with_video(self, name, line):
        """A signal as GTIA puts out each of a line's colour clocks."""
        return self.steps(name, line, delay=1)

    def halves(self, line):
        """The left and right pixel of each colour clock."""
        return [(word & 0xFF, word >> 8) for word in self.with_video("gtia.palette.color", line)]

    def colors(self, line):
        """The colour of each colour clock, on a line with nothing in high resolution."""
        halves = self.halves(line)
        assert all(left == right for left, right in halves)
        return [left for left, _ in halves]

    def where(self, color, line):
        return [x for x, found in enumerate(self.colors(line)) if found == color]


def load(mode, address=SCREEN):
    """An instruction with LMS."""
    return [LMS | mode, address & 0xFF, address >> 8]
