"""Random testbenches and processes for a `RandomSystem`, and the log of all that they see."""

import io
import random
from contextlib import nullcontext, redirect_stdout

from amaranth.hdl import Cat, ClockDomain, Fragment, Signal
from amaranth.sim import BrokenTrigger, DomainReset

from tests.sim.engines.simulator.random_system import RandomLogic, RandomSystem

STEPS = 25


class RandomBench:
    """The same seed gives the same actions, for as long as the simulator gives the same results."""

    def __init__(self, simulator, seed):
        self.seed, self.random = seed, random.Random(seed)
        self.design = design = (RandomLogic if seed % 10 == 9 else RandomSystem)(seed)
        self.simulator = simulator(Fragment.get(design, None))
        self.rows = [row for memory in design.memories for row in memory]
        self.own = Signal(4)  # The design knows nothing of it.
        clocks = [domain.clk for domain in design.domains]
        self.everything = [*design.readable, *clocks, design.sample, self.own, *self.rows]
        self.log, self.printed = [], io.StringIO()

        for domain in design.free or [ClockDomain("spare")]:  # With none, Amaranth would hang.
            period, phase = self.random.choice([2, 4, 4, 6, 7]), self.random.choice([None, 0, 1, 2])
            self.simulator.add_clock(period * 1e-9, phase=phase and phase * 1e-9, domain=domain)
        for number in range(self.random.randint(1, 3)):
            self.simulator.add_testbench(self.testbench(number), background=number > 0)
        self.simulator.add_testbench(self.stir, background=True)
        if seed % 5 == 1:
            self.simulator.add_process(self.process)

    def run(self, trace=None):
        """For a fixed time, as a random clock may never tick. It is done in pieces of each kind."""
        tracing = self.simulator.write_vcd(**trace) if trace else nullcontext()
        with redirect_stdout(self.printed), tracing:
            try:
                for time in range(100, 500, 100):
                    self.simulator.run_until(time * 1e-9)
                    self.note("paused", self.simulator.advance())
            except AssertionError as error:
                self.note("failed", str(error))
        return self.log

    def note(self, *what):
        self.log.append((*what, self.printed.getvalue()))
        self.printed.seek(0)
        self.printed.truncate()

    def trigger(self, context, choices):
        samples = choices.sample(self.everything, choices.randrange(3))
        signal = choices.choice([*self.design.readable, self.own])
        timeout = choices.choice([0, 1, 2, 5, 30]) * 1e-9
        match choices.randrange(8 if self.design.domains else 3):
            case 0:
                return context.delay(timeout).sample(*samples)
            case 1:
                return context.edge(signal[0], choices.randrange(2)).delay(timeout).sample(*samples)
            case 2:
                return context.changed(signal).delay(timeout).sample(*samples)
        domains = self.design.domains if choices.random() < 0.2 else self.design.free
        return context.tick(choices.choice(domains)).sample(*samples)

    async def wait(self, context, choices):
        trigger = self.trigger(context, choices)
        match choices.randrange(5 if hasattr(trigger, "repeat") else 2):
            case 0:
                results = []
                async for result in trigger:
                    results.append(result)
                    if len(results) == 3:
                        return results
                    if choices.random() < 0.1:
                        await context.delay(2e-9)
            case 2:
                return await trigger.repeat(choices.choice([1, 2, 3, 9]))
            case 3:
                bits = Cat(value[0] for value in choices.sample(self.everything, 2))
                phase = self.design.readable[0]
                return await trigger.until((bits == choices.randrange(4)) | (phase == 2))
        return await trigger

    def poke(self, context, choices):
        design = self.design
        rare = [*design.registers, *self.rows, *(domain.clk for domain in design.free), self.own]
        targets = [choices.choice(rare if choices.random() < 0.2 else design.settable)]
        if choices.random() < 0.1:
            targets.append(choices.choice(rare)[:2])
        value = choices.choice([0, 0, -1, choices.getrandbits(140)])
        context.set(Cat(targets) if len(targets) > 1 else targets[0], value)

    def testbench(self, number):
        async def testbench(context):
            choices = random.Random(f"{self.seed} {number}")
            for _ in range(STEPS):
                for _ in range(choices.randrange(3)):
                    self.poke(context, choices)
                    self.note(number, "set", [context.get(value) for value in self.everything])
                try:
                    result = await self.wait(context, choices)
                except (BrokenTrigger, DomainReset) as error:
                    result = type(error).__name__
                self.note(number, result, [context.get(value) for value in self.everything])

        return testbench

    async def stir(self, context):
        """Keeps things moving and watched, when the others wait for what may never come."""
        choices = random.Random(self.seed)
        while True:
            await context.delay(23e-9)
            self.note("stirred", [context.get(value) for value in self.everything])
            self.poke(context, choices)

    async def process(self, context):
        """It has no turn of its own, so it leaves registers alone and its results in a signal."""
        choices = random.Random(self.seed)
        for _ in range(STEPS):
            try:
                result = await self.wait(context, choices)
            except (BrokenTrigger, DomainReset):
                result = ()
            context.set(self.own, sum(repr(result).encode()))
            context.set(choices.choice(self.design.settable), choices.getrandbits(8))
