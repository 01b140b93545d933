"""Random Amaranth designs, each determined by a seed."""

import random

from amaranth.hdl import Array, Cat, Const, Module, Mux, Shape, Signal, Value
from amaranth.lib import memory, wiring
from amaranth.lib.wiring import In, Out

NARROW = (1, 1, 1, 1, 2, 2, 3, 4, 5, 8, 8, 13)
WIDE = (*NARROW, 31, 32, 33, 63, 64, 65, 100, 130)

BINARY = (
    *("__add__", "__sub__", "__mul__", "__and__", "__or__", "__xor__"),
    *("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"),
)
UNARY = ("__neg__", "__invert__", "__abs__", "bool", "any", "all", "xor", "as_unsigned")


class RandomDesign(wiring.Component):
    """Nested statements and FSMs over random expressions, with memories, in a few submodules.

    Logic reads only signals made before its own, so there are no combinational loops. A divider
    and a few shared tests make clock enables like those of real designs.
    """

    def __init__(self, seed, widths=WIDE, modules=2, signed_parts=True):
        self.signed_parts = signed_parts
        self.random = random.Random(seed)
        self.widths = widths
        self.modules = modules
        inputs = {f"in{number}": In(self.shape()) for number in range(4)}
        super().__init__({**inputs, "sample": Out(32), "stop": Out(1)})
        self.inputs = list(inputs)

    def shape(self):
        return Shape(self.random.choice(self.widths), signed=self.random.random() < 0.3)

    def number(self, shape):
        value = self.random.choice([0, 1, -1, 1 << shape.width >> 1, self.random.getrandbits(140)])
        return Const(value, shape).value

    def signal(self, name):
        shape = self.shape()
        return Signal(shape, name=name, init=self.number(shape))

    def few_bits(self, most, depth=1):
        return self.expression(depth).as_unsigned()[: self.random.randint(1, most)]

    def expression(self, depth=3):
        value = Value.cast(self._expression(depth))
        return value if len(value) <= 200 else value[:150]

    def _expression(self, depth):
        choose, between = self.random.choice, self.random.randint
        if depth == 0 or self.random.random() < 0.15:
            shape = self.shape()
            return Const(self.number(shape), shape) if between(0, 5) == 0 else choose(self.readable)
        a, b = self.expression(depth - 1), self.expression(depth - 1)
        low = between(0, len(a) - 1)
        match between(0, 17):
            case 0 | 1:
                return getattr(a, choose(UNARY))()
            case 2:
                return a[low : between(low + 1, len(a))]
            case 3:
                return a.as_signed()
            case 4:
                return Cat(a, b[0].replicate(between(0, 3)), b)
            case 5 | 6:
                return Mux(self.test(), a, b)
            case 7:
                return choose([a << self.few_bits(7), a >> self.few_bits(9), a >> b.as_unsigned()])
            case 8:
                # amaranth.sim reads past the end of an expression unmasked, so select from signals.
                whole = choose(self.readable)
                whole = whole if self.signed_parts else Cat(whole)
                select = choose([whole.bit_select, whole.word_select])
                return select(Cat(choose(self.readable))[: between(1, 8)], choose(self.widths))
            case 9:
                # Long division makes a great deal of logic, so it is rare.
                most = 66 if between(0, 15) == 0 else 30
                a, b = (v[:most].as_signed() if between(0, 1) else v[:most] for v in (a, b))
                return a // b if between(0, 1) else a % b
            case 10:
                index = self.few_bits(3)
                rows = [self.expression(0) for _ in range(1 << len(index))]
                return Array(rows if between(0, 1) else [between(0, 300) for _ in rows])[index]
            case 11:
                return a[:6].matches(*self.patterns(len(a[:6])))
            case _:
                return getattr(a, choose(BINARY))(b)

    def patterns(self, width):
        count = self.random.randint(1, 2)
        return ["".join(self.random.choices("00011-", k=width)) for _ in range(count)]

    def test(self):
        shared = self.random.choice(self.tests)
        match self.random.randint(0, 5):
            case 0 | 1:
                return shared
            case 2:
                return ~shared
            case 3:
                return shared & self.few_bits(1)
            case _:
                return self.few_bits(2)

    def target(self, signals):
        signal = self.random.choice(signals)
        low = self.random.randrange(len(signal))
        match self.random.randint(0, 7):
            case 0 | 1:
                return signal[low : self.random.randint(low + 1, len(signal))]
            case 2:
                return signal.bit_select(Cat(self.random.choice(self.readable))[:3], 2)
            case _:
                return signal

    def statements(self, m, domain, signals, depth=3):
        for _ in range(self.random.randint(1, 3)):
            kind = self.random.randint(0, 4) if depth else 4
            if kind <= 1:
                with m.If(self.test()):
                    self.statements(m, domain, signals, depth - 1)
                if kind:
                    with m.Elif(self.test()):
                        self.statements(m, domain, signals, depth - 1)
                    with m.Else():
                        self.statements(m, domain, signals, depth - 1)
            elif kind == 2:
                test = self.random.choice([self.selector, self.few_bits(10)])
                with m.Switch(test):
                    for _ in range(self.random.randint(1, 5)):
                        with m.Case(*self.patterns(len(test))):
                            self.statements(m, domain, signals, depth // 2)
                    if self.random.randint(0, 1):
                        with m.Default():
                            self.statements(m, domain, signals, 0)
            else:
                target, value = self.target(signals), self.expression(2)
                if domain == "sync" and self.random.randint(0, 4) == 0:
                    value = Mux(self.test(), value, target)
                m.d[domain] += target.eq(value)

    def add_memory(self, m):
        width, depth = self.random.choice(self.widths), self.random.randint(2, 9)
        init = [self.random.getrandbits(width) for _ in range(depth - 1)]
        m.submodules.ram = ram = memory.Memory(shape=width, depth=depth, init=init)
        lane = self.random.choice([n for n in (1, 2, 5, width) if width % n == 0][-2:])
        write = ram.write_port(granularity=lane)
        m.d.comb += [port.eq(self.expression(1)) for port in (write.addr, write.data, write.en)]
        reads = [
            ram.read_port(domain="comb"),
            ram.read_port(),
            ram.read_port(transparent_for=[write]),
        ]
        for read in reads:
            m.d.comb += read.addr.eq(self.expression(1))
            if read.domain == "sync":
                m.d.comb += read.en.eq(self.test())
        self.readable += [read.data for read in reads]

    def add_fsm(self, m, registers):
        names = ["IDLE", "BUSY", "WAIT", "DONE", "LOST"][: self.random.randint(2, 5)]
        with m.FSM():
            for name in names:
                with m.State(name):
                    self.statements(m, "sync", registers, 1)
                    with m.If(self.test()):
                        m.next = self.random.choice(names)

    def finish_part(self, top, m, registers):
        return m

    def elaborate(self, platform):
        top = Module()
        phase = Signal(2)
        top.d.sync += phase.eq(Mux(phase == 2, 0, phase + 1))
        registers = [[self.signal(f"reg{n}") for n in range(5)] for _ in range(self.modules)]
        self.readable = [phase, *(getattr(self, name) for name in self.inputs)]
        self.readable += [register for group in registers for register in group]
        self.tests = [phase == 2, phase[0], self.in0[0]]
        self.selector = self.few_bits(4)
        for number, own in enumerate(registers):
            m = Module()
            for count in range(3):
                wires = [self.signal(f"wire{count}{letter}") for letter in "ab"]
                self.statements(m, "comb", wires, 2)
                self.readable += wires
                self.tests.append(self.few_bits(1))
            self.add_memory(m)
            self.statements(m, "sync", own[:3])
            with m.If(self.test()):
                self.statements(m, "sync", own[2:], 2)
            self.add_fsm(m, own[1:4])
            top.submodules[f"part{number}"] = self.finish_part(top, m, own)
        top.d.comb += self.sample.eq(self.expression())
        top.d.comb += self.stop.eq(self.expression(1)[:3] == 5)
        return top
