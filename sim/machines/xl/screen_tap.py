"""Part of the test fixture: a log of the characters that ANTIC draws, for the `screen` module.

Reading the display list from memory afterwards would miss whatever a program changes while the
frame is drawn: the list, the width, the character set, a bank.
"""

from amaranth import Cat, Module, Signal
from amaranth.lib import memory, wiring

from colorclock.hdl.antic import Antic
from colorclock.hdl.antic.beam import CYCLES_PER_LINE, FIRST_LINE, VBLANK_LINE
from colorclock.hdl.antic.modes import decode

from .screen import FIELDS


class ScreenTap(wiring.Component):
    """Logs the first scan line of each character row. `log[:count]` is whole as a frame ends."""

    def __init__(self, antic: Antic) -> None:
        super().__init__({})
        self._antic = antic

    def elaborate(self, platform: object) -> Module:
        m = Module()
        antic, probe = self._antic, self._antic.probe
        assert probe, "the tap needs an ANTIC that was built with its probes"
        depth = (VBLANK_LINE - FIRST_LINE) * CYCLES_PER_LINE
        log: memory.Memory = memory.Memory(shape=sum(FIELDS.values()), depth=depth, init=[])
        m.submodules.log = log
        write = log.write_port()
        count = Signal(range(depth + 1))

        fields = {
            "name": probe.name,
            "line": antic.line,
            "cycle": probe.cycle,
            "delay": probe.delay,
            "mode": probe.ir.mode,
            "width": probe.width.as_value(),
            "chbase": probe.chbase,
        }
        m.d.comb += [
            write.addr.eq(count),
            write.data.eq(Cat(fields[name][:bits] for name, bits in FIELDS.items())),
        ]
        with m.If(probe.phi2):
            with m.If(probe.load & probe.first & decode(probe.ir, lambda mode: mode.text)):
                m.d.comb += write.en.eq(1)
                m.d.sync += count.eq(count + 1)
            with m.Elif(antic.line == FIRST_LINE - 1):
                m.d.sync += count.eq(0)
        return m
