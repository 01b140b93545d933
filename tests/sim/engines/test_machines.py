"""Both whole machines, clock by clock, on every engine.

Beside a game, each runs a program of random register accesses, which reaches logic that games
leave idle.
"""

import functools
import random
from itertools import zip_longest

import numpy as np
import pytest

from colorclock.sim import boot
from colorclock.sim.benchmark.workloads import WORKLOADS
from colorclock.sim.engines import start
from tests.needs import program
from tests.sim.engines.lockstep import everything

pytestmark = pytest.mark.slow

LDA_IMMEDIATE, EOR_ABSOLUTE, STA_ABSOLUTE, INC_ABSOLUTE = 0xA9, 0x4D, 0x8D, 0xEE
JMP, RTI, CLI = 0x4C, 0x40, 0x58

VCS_REGISTERS = [*range(0x01, 0x2D), *range(0x80, 0x88), *range(0x280, 0x288), *range(0x294, 0x298)]
XL_REGISTERS = [*range(0xD000, 0xD020), *range(0xD200, 0xD210), 0xD300, 0xD302, 0xD303]
XL_REGISTERS += [address for address in range(0xD400, 0xD410) if address != 0xD40A]
XL_REGISTERS.remove(0xD20E)  # An IRQ that nothing answers would be all that ran.


def random_accesses(registers, origin, size):
    """The top `size` bytes of memory: a loop whose values depend on what it reads."""
    choices = random.Random(size)
    code = bytearray([CLI])
    while len(code) < size - 32:
        code += bytes([LDA_IMMEDIATE, choices.getrandbits(8)])
        for opcode in choices.choice([[], [EOR_ABSOLUTE], [INC_ABSOLUTE]]) + [STA_ABSOLUTE]:
            code += bytes([opcode]) + choices.choice(registers).to_bytes(2, "little")
    code += bytes([JMP]) + origin.to_bytes(2, "little")
    vectors = [0xFFF9, origin, 0xFFF9]
    return code.ljust(size - 6, bytes([RTI])) + b"".join(v.to_bytes(2, "little") for v in vectors)


def switch_on(name, engine, folder):
    image = folder / "random.bin"
    if name == "random-2600":
        image.write_bytes(random_accesses(VCS_REGISTERS, 0xF000, 0x1000))
        return boot(image, engine=engine, machine="2600", scheme="4K")
    if name == "random-800xl":
        image.write_bytes(bytes(0x2000) + random_accesses(XL_REGISTERS, 0xE000, 0x2000))
        machine = boot("maxtermind", engine=engine, os=image)
        machine.poke(0, random.Random(0).randbytes(0xC000))  # Display lists and their data.
        return machine
    return boot(name, engine=engine)


def warm_up(name, machine):
    if name in WORKLOADS:
        WORKLOADS[name].prepare(machine)
    machine.hold("right", "fire")
    machine.run(frames=3)


def trace_of(engine, clocks, path):
    """Every signal, on every one of the next clocks."""
    engine.start_trace(path, list(engine.signals), 2)
    end = engine.clock + clocks
    while engine.clock < end:
        engine.run(end - engine.clock)
    engine.stop_trace()
    return path.read_bytes()


def assert_same_trace(ours, theirs, clocks, folder):
    texts = [trace_of(engine, clocks, folder / "trace.vcd") for engine in (ours, theirs)]
    assert texts[0].count(b"\nb") > clocks
    if texts[0] != texts[1]:
        time = None
        for left, right in zip_longest(*(text.split(b"\n") for text in texts)):
            time = left if left.startswith(b"#") else time
            assert left == right, f"at half clock {time}; trace.vcd in {folder} has the codes"


PROGRAMS = ["threes", "random-2600", "maxtermind", "random-800xl"]


@pytest.mark.parametrize("name", PROGRAMS)
def test_verilator_agrees_from_power_on(name, tmp_path):
    program("verilator")
    machines = [switch_on(name, engine, tmp_path) for engine in ("native", "verilator")]
    engines = [machine._harness.engine for machine in machines]
    frames = [[], []]
    snapshots = [machine.snapshot() for machine in machines]
    assert_same_trace(*engines, 3000, tmp_path)
    for machine, snapshot, kept in zip(machines, snapshots, frames, strict=True):
        machine.restore(snapshot)
        machine._harness.listeners.append(kept.append)
        warm_up(name, machine)
    for ours, theirs in zip(*frames, strict=True):
        assert np.array_equal(ours.samples, theirs.samples), f"frame {ours.number}"
    assert len(np.unique(machines[0].frame.pixels)) > 3
    assert_same_trace(*engines, 228 * 262, tmp_path)
    assert everything(engines[0]) == everything(engines[1])


@functools.cache
def reference_for(design):
    engine = start(design, "amaranth")
    return engine, engine.snapshot()


@pytest.mark.parametrize("name", PROGRAMS)
def test_amaranth_agrees_in_mid_frame(name, tmp_path):
    machine = switch_on(name, "native", tmp_path)
    reference, power_on = reference_for(machine._harness.driver.design)
    reference.restore(power_on)
    assert everything(reference) == everything(start(machine._harness.driver.design, "native"))
    warm_up(name, machine)
    machine.run(cycles=228 * 100 // machine._harness.clocks_per_cycle)
    reference.take_over(machine._harness.engine)
    assert_same_trace(machine._harness.engine, reference, 228 * 6, tmp_path)
    assert everything(machine._harness.engine) == everything(reference)
