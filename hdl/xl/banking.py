"""Extended memory: banks of 16K, one at a time at $4000-$7FFF, chosen by the PIA's port B.

Altirra Hardware Reference Manual, 2.7.

    RAM      scheme   bank bits, from the lowest   the window opens
    128K     130XE    2 3                          for the CPU by bit 4, for ANTIC by bit 5
    320K     RAMBO    2 3 5 6                      for both by bit 4
    576K     RAMBO    2 3 5 6 1                    the same
    1088K    RAMBO    2 3 5 6 1 7                  the same

A 0 opens the window. Bits 1 and 7 also switch BASIC and the self test. Where they choose a bank,
those two stay as they were for as long as the window is open.
"""

from amaranth import Cat, Module, Mux
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..register_map import struct_signal
from .fitting import BANK_BITS


class Portb(data.Struct):
    os: 1  # 0
    basic_n: 1  # 1
    bank: 2  # 3-2
    cpu_window_n: 1  # 4
    antic_window_n: 1  # 5
    unused: 1  # 6
    self_test_n: 1  # 7


class Banking(wiring.Component):
    """Stands between port B and the MMU, as the logic of a memory upgrade does.

    Members:
        bank_bits: A strap: how many of `BANK_BITS` choose a bank, or 0 for no extended memory.
        cpu_window, antic_window: That bus master finds `bank` at $4000.
        roms: Port B as the MMU is to see it.
    """

    portb: In(Portb)
    bank_bits: In(range(len(BANK_BITS) + 1))
    bank: Out(len(BANK_BITS))
    cpu_window: Out(1)
    antic_window: Out(1)
    roms: Out(Portb)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        portb = self.portb.as_value()
        chooses_bank = {bit: self.bank_bits > n for n, bit in enumerate(BANK_BITS)}

        before = struct_signal(Portb)  # port B when the window was last shut
        m.d.comb += self.roms.eq(portb)
        with m.If(self.bank_bits != 0):
            with m.If(self.portb.cpu_window_n):
                m.d.sync += before.eq(portb)
            m.d.comb += [
                self.bank.eq(Cat(portb[bit] & chooses_bank[bit] for bit in BANK_BITS)),
                self.cpu_window.eq(~self.portb.cpu_window_n),
                self.antic_window.eq(
                    Mux(chooses_bank[5], self.cpu_window, ~self.portb.antic_window_n)
                ),
            ]
            with m.If(self.cpu_window & chooses_bank[1]):
                m.d.comb += self.roms.basic_n.eq(before.basic_n)
            with m.If(self.cpu_window & chooses_bank[7]):
                m.d.comb += self.roms.self_test_n.eq(before.self_test_n)
        return m
