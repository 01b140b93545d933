"""Part of the test fixture: it notes the first jump into the OS ROM that misses its entries."""

from amaranth import Module, Signal
from amaranth.lib import memory, wiring

from colorclock.hdl.xl import Atari800XL
from colorclock.hdl.xl.fitting import OS_SIZE
from colorclock.hdl.xl.mmu import Device

_RTI_OR_RTS = "01-0 0000"


class StrayTap(wiring.Component):
    """It watches opcode fetches that pass from outside the ROM to inside, except by a return.

    Registers that the host writes:
        closed: For each byte of the ROM, 1 if a jump may not lead there.

    Registers that the host reads:
        target: Where the first stray jump led, or 0.
        origin: The address of its instruction.
    """

    def __init__(self, machine: Atari800XL) -> None:
        super().__init__({})
        self._machine = machine

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cpu, in_os = self._machine.cpu, self._machine.mmu.device == Device.OS
        bus = cpu.bus

        closed: memory.Memory = memory.Memory(shape=1, depth=OS_SIZE, init=[])
        m.submodules.closed = closed
        read = closed.read_port(domain="comb")
        target = Signal(16)
        origin = Signal(16)
        may_jump = Signal()

        with m.If(bus.phi2 & cpu.sync & cpu.halt_n & cpu.rdy & (target == 0)):
            m.d.sync += may_jump.eq(~in_os & ~bus.r_data.matches(_RTI_OR_RTS))
            with m.If(~in_os):
                m.d.sync += origin.eq(bus.addr)
            with m.Elif(may_jump):
                m.d.comb += read.addr.eq(bus.addr)
                with m.If(read.data):
                    m.d.sync += target.eq(bus.addr)
        return m
