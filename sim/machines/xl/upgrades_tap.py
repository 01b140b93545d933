"""Part of the test fixture: counts of what a program does with upgrades, fitted or not."""

from amaranth import Cat, Module, Signal
from amaranth.lib import memory, wiring

from colorclock.hdl.xl import Atari800XL
from colorclock.hdl.xl.fitting import BANK_BITS, WINDOW

from .upgrades import PLENTY


class UpgradesTap(wiring.Component):
    """Each count stops at `PLENTY`.

    Registers that the host reads:
        bank_writes: For each value of the six bank bits, the CPU's writes to the open window.
        right_notes: Writes of an audible volume to the second POKEY's addresses.
    """

    def __init__(self, machine: Atari800XL) -> None:
        super().__init__({})
        self._machine = machine

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cpu, portb = self._machine.cpu, self._machine.banking.portb
        bus = cpu.bus

        counts: memory.Memory = memory.Memory(
            shape=range(PLENTY + 1), depth=1 << len(BANK_BITS), init=[]
        )
        m.submodules.bank_writes = counts
        read, write = counts.read_port(domain="comb"), counts.write_port()
        right_notes = Signal(range(PLENTY + 1))

        with m.If(bus.phi2 & cpu.halt_n & ~bus.rw):
            with m.If(~portb.cpu_window_n & (bus.addr[14:] == WINDOW.start >> 14)):
                bank = Cat(portb.as_value()[bit] for bit in BANK_BITS)
                m.d.comb += [
                    read.addr.eq(bank),
                    write.addr.eq(bank),
                    write.data.eq(read.data + 1),
                    write.en.eq(read.data != PLENTY),
                ]
            with m.If(bus.addr.matches("1101 0010 0001 0--1") & bus.w_data[:4].any()):
                with m.If(right_notes != PLENTY):
                    m.d.sync += right_notes.eq(right_notes + 1)
        return m
