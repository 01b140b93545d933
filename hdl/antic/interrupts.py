"""The display list, vertical blank and reset interrupts. Altirra Hardware Reference Manual, 4.8."""

from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..register_map import struct_signal
from .beam import VBLANK_LINE
from .registers import Causes

_DECIDE_CYCLE = 6


class Interrupts(wiring.Component):
    """A cause is raised for cycles 7 and 8, and pulls `nmi_n` low a cycle later if it is enabled.

    So NMIEN written in cycle 7 halves the pulse: it is late if enabled then, and short if disabled.

    Members:
        dli: The instruction asks for an interrupt, and this is its last scan line.
        rnmi_n: The reset key of the 400 and 800, read as the vertical blank begins.
        clear: The CPU writes NMIRES in this cycle. It clears `status`, but stops no interrupt.
        status: Reads from cycle 7, whether the cause is enabled or not.
    """

    phi2: In(1)
    cycle: In(7)
    line: In(9)
    dli: In(1)
    rnmi_n: In(1, init=1)
    enabled: In(Causes)
    clear: In(1)

    status: Out(Causes)
    nmi_n: Out(1, init=1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        status = self.status
        raised = struct_signal(Causes)

        with m.If(self.phi2):
            m.d.sync += self.nmi_n.eq((raised.as_value() & self.enabled.as_value()) == 0)
            with m.If(self.clear):
                m.d.sync += status.eq(0)

            with m.Switch(self.cycle):
                with m.Case(_DECIDE_CYCLE):
                    with m.If(self.line == VBLANK_LINE):
                        m.d.sync += [raised.vbi.eq(1), status.vbi.eq(1), status.dli.eq(0)]
                        with m.If(~self.rnmi_n):
                            m.d.sync += [raised.reset.eq(1), status.reset.eq(1)]
                    with m.Elif(self.dli):
                        m.d.sync += [raised.dli.eq(1), status.dli.eq(1), status.vbi.eq(0)]
                with m.Case(_DECIDE_CYCLE + 1), m.If(self.clear):
                    m.d.sync += status.eq(raised)
                with m.Case(_DECIDE_CYCLE + 2):
                    m.d.sync += raised.eq(0)
        return m
