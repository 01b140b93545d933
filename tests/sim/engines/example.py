"""A small design with one of everything that the engines name."""

from amaranth.hdl import Module, Signal, signed
from amaranth.lib import data, enum, memory, wiring
from amaranth.lib.wiring import In, Out

from colorclock.sim.engines import Design, Factory


class Colour(enum.Enum, shape=2):
    RED = 0
    GREEN = 1
    BLUE = 2


class Pad(data.Struct):
    fire: 1
    colour: Colour
    tilt: signed(4)


class Counter(wiring.Component):
    step: In(4)
    count: Out(8)

    def elaborate(self, platform):
        m = Module()
        m.d.sync += self.count.eq(self.count + self.step)
        return m


class Chip(wiring.Component):
    step: In(4)
    pad: In(Pad)
    total: Out(8)

    def elaborate(self, platform):
        m = Module()
        m.submodules.counter = counter = Counter()
        m.submodules.ram = ram = memory.Memory(shape=8, depth=12, init=[9, 8, 7])
        m.submodules.rom = rom = memory.Memory(shape=70, depth=2, init=[1 << 69])
        m.d.comb += [counter.step.eq(self.step), self.total.eq(counter.count)]

        write, read, wide_read = ram.write_port(), ram.read_port(), rom.read_port(domain="comb")
        m.d.comb += [write.addr.eq(counter.count), write.data.eq(~counter.count)]
        m.d.comb += write.en.eq(self.pad.fire)
        count = Signal(signed(8))  # Has the name of the counter's port, which is also used here.
        first = Signal(8)
        wide = Signal(70)
        colour = Signal(Colour)
        m.d.comb += [count.eq(-counter.count), first.eq(read.data)]
        m.d.sync += [wide.eq(wide_read.data + counter.count), colour.eq(counter.count[:2])]
        unnamed = [Signal(2) for _ in range(2)]
        m.d.sync += [signal.eq(signal + 1) for signal in unnamed]

        with m.FSM():
            with m.State("IDLE"), m.If(counter.count == 2):
                m.next = "BUSY"
            with m.State("BUSY"):
                m.next = "IDLE"
        return m


class Fixture(wiring.Component):
    step: In(4, init=1)
    pad: In(Pad)
    sample: Out(8)
    stop: Out(1)

    def elaborate(self, platform):
        m = Module()
        m.submodules.chip = chip = Chip()
        m.d.comb += [chip.step.eq(self.step), chip.pad.eq(self.pad)]
        m.d.comb += [self.sample.eq(chip.total), self.stop.eq(chip.total == 100)]
        return m


EXAMPLE = Design("example", Factory(f"{__name__}:Fixture"), root="chip")
