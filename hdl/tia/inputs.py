"""The six input pins: four for paddles, and two with latches for the fire buttons.

"Stella Programmer's Guide": Input Ports.
"""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out


class Inputs(wiring.Component):
    """
    Members:
        pot: I0 to I3.
        trigger_n: I4 and I5.
        dump: Bit 7 of VBLANK, which grounds I0 to I3.
        latch: Bit 6 of VBLANK. While it is set, a trigger that has been low keeps reading low.
        inpt: Bit 7 of INPT0 to INPT5.
    """

    pot: In(4)
    trigger_n: In(2, init=0b11)
    dump: In(1)
    latch: In(1)
    inpt: Out(data.StructLayout({f"i{n}": 1 for n in range(6)}))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        caught = Signal(2)
        m.d.sync += caught.eq(Mux(self.latch, caught | ~self.trigger_n, 0))
        m.d.comb += self.inpt.eq(Cat(Mux(self.dump, 0, self.pot), self.trigger_n & ~caught))
        return m
