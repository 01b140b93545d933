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
        right_notes: Audible writes to the second POKEY's AUDCn that do not just copy the first's.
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
        lefts = Signal(32)
        rights = Signal(32)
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
            with m.If(bus.addr.matches("1101 0010 000- 0--1")):
                channel, is_right = bus.addr[1:3], bus.addr[4]
                left, right = lefts.word_select(channel, 8), rights.word_select(channel, 8)
                with m.If(~is_right):
                    m.d.sync += left.eq(bus.w_data)
                with m.Else():
                    m.d.sync += right.eq(bus.w_data)
                    # A player may write a pair in either order.
                    is_its_own = (bus.w_data != left) & (right != left)
                    with m.If(is_its_own & bus.w_data[:4].any() & (right_notes != PLENTY)):
                        m.d.sync += right_notes.eq(right_notes + 1)
        return m
