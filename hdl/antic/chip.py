"""ANTIC's pins and registers, and the wires between its parts.

Altirra Hardware Reference Manual, chapter 4, whose numbering of a line's cycles is used throughout.

                   +--------------+  ir, row   +-----------+  graphics  +---------+
    data --------->| display_list |----------->| playfield |----------->| shifter |--> an
                   +--------------+            +-----------+            +---------+
                      |        |                 ^       |
    +------+          |     +-----------+  ring  |       |     +-----+
    | beam |          |     | dma_clock |--------+       +---->| dma |--> addr, halt_n, ref_n
    +------+          |     +-----------+                      +-----+
       |              v
       +--> rdy    interrupts --> nmi_n
"""

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..an import An
from ..bus import Bus
from ..register_map import read_registers, struct_signal, write_registers
from .beam import CYCLES_PER_LINE, Beam
from .display_list import DisplayList
from .dma import Dma
from .dma_clock import LOAD, DmaClock
from .interrupts import Interrupts
from .modes import Instruction
from .playfield import Playfield
from .probe import Probe
from .registers import UNMAPPED, Chactl, Dmactl, Nmi, Register
from .shifter import Shifter


class Antic(wiring.Component):
    """The display processor. Its clock is the colour clock, and a CPU cycle is two clocks.

    Args:
        lead_in: The CPU cycles from power-on to cycle 0 of scan line 0.
        probes: Also build `probe`, for a debugger.

    Members:
        bus, cs: The registers. `bus.phi2` is high in every second clock, halted or not.
        data: The system's data bus while `bus.phi2` is high, whoever drives it.
        pal: A strap: 312 lines, not 262.
        res_n: Clears DMACTL and NMIEN.
        rnmi_n: The reset key of the 400 and 800, which interrupts at the next vertical blank.
        lp_n: The light pen. A falling edge copies the beam's position to PENH and PENV.
        addr: What to read while `halt_n` is low.
        halt_n: Low through each cycle in which ANTIC has the bus.
        ref_n: Low through those of them that only refresh memory.
        rdy: Low while the CPU waits for WSYNC.
        nmi_n: Low in cycles 8 and 9 of a line that interrupts.
        an: The picture, for GTIA.
        line: The scan line that GTIA's output belongs to.
    """

    bus: In(Bus(4))
    cs: In(1)
    data: In(8)
    pal: In(1)
    res_n: In(1, init=1)
    rnmi_n: In(1, init=1)
    lp_n: In(1, init=1)

    addr: Out(16)
    halt_n: Out(1, init=1)
    ref_n: Out(1, init=1)
    rdy: Out(1, init=1)
    nmi_n: Out(1, init=1)
    an: Out(An)
    line: Out(9)

    def __init__(self, *, lead_in: int = 0, probes: bool = False) -> None:
        if lead_in not in range(CYCLES_PER_LINE):
            raise ValueError(f"lead_in must be less than a scan line's 114 cycles, not {lead_in}")
        super().__init__()
        self._lead_in = lead_in
        self.probe = Probe() if probes else None

    def _written(self, register: Register) -> Value:
        return Value.cast(self.cs & ~self.bus.rw & (self.bus.addr == register))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        bus, phi2 = self.bus, self.bus.phi2

        m.submodules.beam = beam = Beam(self._lead_in)
        m.submodules.display_list = display_list = DisplayList()
        m.submodules.dma_clock = dma_clock = DmaClock()
        m.submodules.playfield = playfield = Playfield()
        m.submodules.shifter = shifter = Shifter()
        m.submodules.dma = dma = Dma()
        m.submodules.interrupts = interrupts = Interrupts()

        dmactl = struct_signal(Dmactl)
        chactl = struct_signal(Chactl)
        hscrol = Signal(4)
        vscrol = Signal(4)
        pmbase = Signal(8)
        chbase = Signal(8)
        nmien = struct_signal(Nmi)
        written: dict[Register, Signal | data.View] = {
            Register.DMACTL: dmactl,
            Register.CHACTL: chactl,
            Register.HSCROL: hscrol,
            Register.VSCROL: vscrol,
            Register.PMBASE: pmbase,
            Register.CHBASE: chbase,
            Register.NMIEN: nmien,
        }
        with m.If(phi2):
            with m.If(self.cs & ~bus.rw):
                write_registers(m, bus.addr, bus.w_data, written)
            with m.If(~self.res_n):
                m.d.sync += [dmactl.eq(0), nmien.eq(0)]

        cycle = Signal(7)
        vcount = Signal(8)
        nmist = struct_signal(Nmi)
        penh = Signal(8)
        penv = Signal(8)
        m.d.comb += [
            cycle.eq(beam.cycle),
            vcount.eq(beam.count[1:]),
            nmist.unused.eq(-1),
            nmist.causes.eq(interrupts.status),
        ]
        read: dict[Register, Signal | data.View] = {
            Register.VCOUNT: vcount,
            Register.PENH: penh,
            Register.PENV: penv,
            Register.NMIST: nmist,
        }
        read_registers(m, bus.addr, bus.r_data, read, UNMAPPED)

        last_lp_n = Signal(init=1)
        m.d.sync += last_lp_n.eq(self.lp_n)
        with m.If(last_lp_n & ~self.lp_n):
            m.d.sync += [penh.eq(Cat(phi2, cycle)), penv.eq(vcount)]

        with m.If(~phi2 & (cycle == 0)):
            m.d.sync += self.line.eq(beam.count)

        ir = struct_signal(Instruction)
        for part in display_list, dma_clock, playfield, shifter, dma, interrupts:
            m.d.comb += [part.phi2.eq(phi2), part.cycle.eq(cycle)]
        m.d.comb += [
            beam.phi2.eq(phi2),
            beam.pal.eq(self.pal),
            beam.wsync.eq(self._written(Register.WSYNC)),
            self.rdy.eq(beam.rdy),
        ]
        m.d.comb += [
            display_list.vblank.eq(beam.vblank),
            display_list.dma.eq(dmactl.display_list),
            display_list.vscrol.eq(vscrol),
            display_list.data.eq(self.data),
            display_list.write_low.eq(self._written(Register.DLISTL)),
            display_list.write_high.eq(self._written(Register.DLISTH)),
            ir.eq(display_list.ir),
        ]
        m.d.comb += [
            dma_clock.clear.eq(beam.vblank | ~self.res_n),
            dma_clock.ir.eq(ir),
            dma_clock.width.eq(dmactl.width),
            dma_clock.hscrol.eq(hscrol),
        ]
        m.d.comb += [
            playfield.ring.eq(dma_clock.ring),
            playfield.next_ring.eq(dma_clock.next),
            playfield.ir.eq(ir),
            playfield.first.eq(display_list.first),
            playfield.row.eq(display_list.row),
            playfield.lms_low.eq(display_list.lms_low),
            playfield.lms_high.eq(display_list.lms_high),
            playfield.chbase.eq(chbase),
            playfield.reflect.eq(chactl.reflect),
            playfield.data.eq(self.data),
        ]
        m.d.comb += [
            shifter.vblank.eq(beam.vblank),
            shifter.vsync.eq(beam.vsync),
            shifter.ir.eq(ir),
            shifter.width.eq(dmactl.width),
            shifter.chactl.eq(chactl),
            shifter.delay.eq(ir.hscroll & hscrol[0]),
            shifter.load.eq(dma_clock.ring[LOAD]),
            shifter.graphics.eq(playfield.graphics),
            shifter.name.eq(playfield.name),
            self.an.eq(shifter.an),
        ]
        m.d.comb += [
            dma.line.eq(beam.count),
            dma.vblank.eq(beam.vblank),
            dma.dmactl.eq(dmactl),
            dma.pmbase.eq(pmbase),
            dma.list_request.eq(display_list.request),
            dma.list_addr.eq(display_list.counter),
            dma.scan_request.eq(playfield.scan_request),
            dma.scan_addr.eq(playfield.scan),
            dma.glyph_request.eq(playfield.glyph_request),
            dma.glyph_addr.eq(playfield.glyph_addr),
            self.addr.eq(dma.addr),
            self.halt_n.eq(dma.halt_n),
            self.ref_n.eq(dma.ref_n),
        ]
        m.d.comb += [
            interrupts.line.eq(beam.count),
            interrupts.dli.eq(ir.dli & display_list.last & ~beam.vblank),
            interrupts.rnmi_n.eq(self.rnmi_n),
            interrupts.enabled.eq(Cat(1, nmien.causes.vbi, nmien.causes.dli)),
            interrupts.clear.eq(self._written(Register.NMIRES)),
            self.nmi_n.eq(interrupts.nmi_n),
        ]
        if probe := self.probe:
            m.submodules.probe = probe
            m.d.comb += [
                probe.phi2.eq(phi2),
                probe.cycle.eq(cycle),
                probe.list_request.eq(display_list.request),
                probe.counter.eq(display_list.counter),
                probe.first.eq(display_list.first),
                probe.scan.eq(playfield.scan),
                probe.load.eq(shifter.load),
                probe.delay.eq(shifter.delay),
                probe.ir.eq(ir),
                probe.name.eq(playfield.name),
                probe.width.eq(dmactl.width),
                probe.chbase.eq(chbase),
            ]
        return m
