"""Two circuits around the CPU for testing it. Both run one CPU cycle a clock."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Out

from colorclock.hdl.cpu import Cpu6502
from colorclock.sim.engines import Design, Factory

SCRIPT_ROWS = 1 << 16


class Tester(wiring.Component):
    """Drives every input of the CPU from a script, a row a cycle, and reports its outputs.

    From bit 0, a row holds the read data, IRQ, NMI, RDY, RES, SO and HALT. `sample` holds the
    address, the byte read or written, R/W and SYNC.
    """

    sample: Out(26)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.cpu = cpu = Cpu6502()
        script: Memory = Memory(shape=14, depth=SCRIPT_ROWS, init=[])
        m.submodules.script = script
        bus, port = cpu.bus, script.read_port(domain="comb")
        inputs = Cat(bus.r_data, cpu.irq_n, cpu.nmi_n, cpu.rdy, cpu.res_n, cpu.so_n, cpu.halt_n)

        row = Signal(range(SCRIPT_ROWS))
        m.d.sync += row.eq(row + 1)
        m.d.comb += [
            cpu.phi0.eq(1),
            port.addr.eq(row),
            inputs.eq(port.data),
            self.sample.eq(Cat(bus.addr, Mux(bus.rw, bus.r_data, bus.w_data), bus.rw, cpu.sync)),
        ]
        return m


class Computer(wiring.Component):
    """The CPU and 64K of RAM. `stop` is high when it jams or an instruction jumps to itself.

    `latest` is the address of the instruction that is running. `stopped` is `stop`, a clock late.
    """

    stop: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.cpu = cpu = Cpu6502()
        ram: Memory = Memory(shape=8, depth=1 << 16, init=[])
        m.submodules.ram = ram
        bus, read, write = cpu.bus, ram.read_port(domain="comb"), ram.write_port()
        m.d.comb += [
            cpu.phi0.eq(1),
            read.addr.eq(bus.addr),
            bus.r_data.eq(read.data),
            write.addr.eq(bus.addr),
            write.data.eq(bus.w_data),
            write.en.eq(~bus.rw),
        ]

        latest = Signal(16)
        started = Signal()
        stopped = Signal()
        m.d.sync += stopped.eq(self.stop)
        m.d.comb += self.stop.eq(cpu.jammed)
        with m.If(cpu.sync):
            m.d.sync += [latest.eq(bus.addr), started.eq(1)]
            m.d.comb += self.stop.eq(started & (bus.addr == latest))
        return m


TESTER = Design("cpu-tester", Factory(f"{__name__}:Tester"))
COMPUTER = Design("cpu-computer", Factory(f"{__name__}:Computer"))
