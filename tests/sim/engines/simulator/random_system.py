"""Random designs with all that one clock and no reset leaves out, each determined by a seed."""

from amaranth.hdl import (
    Assert,
    Assume,
    Cat,
    ClockDomain,
    Cover,
    DomainRenamer,
    Format,
    Module,
    Print,
    Signal,
)

from tests.sim.engines.random_design import NARROW, WIDE, RandomDesign


class RandomSystem(RandomDesign):
    """Each part has a domain of its own, with either edge and any kind of reset.

    In half of them logic makes or reads the clocks. It takes them only from earlier parts, so
    that nothing oscillates.

    Attributes:
        free: The domains that need `add_clock`.
        settable: The inputs, and the resets that nothing drives.
    """

    def __init__(self, seed):
        super().__init__(seed, WIDE if seed % 8 == 3 else NARROW, modules=2 + (seed % 4 == 0))
        self.is_wild = seed % 2 == 0
        self.domains = [ClockDomain("sync", reset_less=seed % 3 == 0)]
        self.free = self.domains[:]
        self.settable = [getattr(self, name) for name in self.inputs]
        self.earlier = self.settable[:]
        self.registers, self.memories = [], []

    def chance(self, percent):
        return self.random.randrange(100) < percent

    def signal(self, name):
        return Signal.like(super().signal(name), name=name, reset_less=self.chance(20))

    def earlier_bit(self, top):
        bit = self.random.choice(self.earlier)[0]
        for _ in range(self.random.randrange(3)):  # Each wire is another delta cycle.
            wire = Signal(init=self.random.getrandbits(1))
            top.d.comb += wire.eq(bit)
            bit = wire
        return bit

    def add_domain(self, top):
        reset = self.random.choice(["none", "sync", "async"])
        domain = ClockDomain(
            f"domain{len(self.domains)}",
            clk_edge=self.random.choice(["pos", "neg"]),
            reset_less=reset == "none",
            async_reset=reset == "async",
        )
        if self.is_wild and self.chance(70):
            clock, bit = self.random.choice(self.domains).clk, self.earlier_bit(top)
            source = self.random.choice([clock, ~clock, clock & bit, clock ^ bit, bit])
            top.d["sync" if self.chance(15) else "comb"] += domain.clk.eq(source)
        else:
            self.free.append(domain)
        if domain.rst is not None and (self.is_wild or reset == "sync") and self.chance(50):
            top.d.comb += domain.rst.eq(self.earlier_bit(top) & self.earlier_bit(top))
        elif domain.rst is not None:
            self.settable.append(domain.rst)
        self.domains.append(domain)
        return domain

    def add_reports(self, m):
        """In one process, as Amaranth runs those of a delta cycle in any order."""
        domain = m.d["comb" if self.is_wild and self.chance(50) else "sync"]
        value = self.random.choice(self.readable)
        with m.If(self.test() & self.test()):
            domain += Print(Format("{} {:+#06x}", self.expression(1), value))
            domain += Cover(self.test(), Format("{:b}", value))
        if self.chance(30):
            check = self.random.choice([Assert, Assume])
            domain += check(Cat(self.registers)[:7] != 77, Format("with {}", value))

    def finish_part(self, top, m, registers):
        domain = self.add_domain(top)
        self.earlier += registers
        self.registers += registers
        self.memories.append(m.submodules.ram.data)
        if self.is_wild and self.chance(40):
            self.readable += [domain.clk, self.domains[0].clk]
        if len(self.memories) == self.modules and self.chance(50):
            self.add_reports(m)
        return DomainRenamer(domain.name)(m)

    def elaborate(self, platform):
        top = super().elaborate(platform)
        top.domains += self.domains
        return top


class RandomLogic(RandomSystem):
    """No clock at all."""

    def elaborate(self, platform):
        m = Module()
        self.domains, self.free = [], []
        self.readable, self.tests = self.settable[:], [self.in0[0]]
        self.selector = self.few_bits(4)
        for number in range(6):
            wires = [self.signal(f"wire{number}{letter}") for letter in "ab"]
            self.statements(m, "comb", wires, 2)
            self.readable += wires
        return m
