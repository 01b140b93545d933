"""The test fixture: simulation-only gateware that watches a machine from outside.

It is where the television, the speaker and a logic analyser would be plugged in. Being gateware,
it runs in the compiled loop of every engine, and Python is entered only when it raises `stop`.
"""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import enum, memory, wiring
from amaranth.lib.wiring import In, Out

from colorclock.hdl.cpu import Cpu6502

from . import events, sample
from .registers import NO_REGISTER, READ
from .stack_tap import StackTap


@dataclass(frozen=True)
class RegisterMap:
    """A chip's registers: from `base`, and wherever the address lines in `decoded` agree."""

    base: int
    decoded: int
    writes: Mapping[str, Enum] = field(default_factory=dict)
    reads: Mapping[str, Enum] = field(default_factory=dict)

    def values(self) -> Iterator[tuple[str, int]]:
        """Each register's name, and its value in the `REGISTER` signal."""
        for rw, registers in enumerate((self.writes, self.reads)):
            for name, offset in registers.items():
                yield name, rw * READ | self.base | offset.value


@dataclass(frozen=True)
class Taps:
    """What the fixture needs to know of one kind of machine.

    Attributes:
        picture: Up to 16 bits, from which the host rebuilds the frame.
        line: The beam's line in the frame.
        frame_end: High in the last clock of a frame.
        unsynced: High with `frame_end` if the frame ran out of time.
        attention: Stops the engine for a peripheral that the host plays.
        registers: For naming the one that the CPU reaches.
        memories: By name, whether each is the one that the CPU reaches, and at which row. They
            are valid in the last clock of a cycle.
        in_stack: The CPU's address is in the RAM that holds the stack, or in a mirror of it.
        bank: 1 more than the bank of extended RAM that the CPU reaches, or 0 for none.
        sound: For the `sample`, if it is not simply the machine's `audio`.
    """

    picture: Value
    line: Value
    frame_end: Value
    unsynced: Value
    attention: Value
    registers: Sequence[RegisterMap]
    memories: Mapping[str, tuple[Value, Value]]
    in_stack: Value
    bank: Value | int = 0
    sound: Value | None = None


class Fixture(wiring.Component):
    """A machine, with its inputs brought out under their own names.

    Ports, beside those:
        sample, stop: See `Design` and the `sample` module.
        event_mask, event_value: The `Event` to stop at. A mask of 0 waits for nothing. Its sets
            of bytes go in the memories `fixture.lows` and `fixture.data`.
        instruction: The address of the last opcode fetched.
    """

    def __init__(self, machine: Any) -> None:
        self.machine = machine
        self._inputs = {
            name: member for name, member in machine.signature.members.items() if member.flow == In
        }
        super().__init__(
            {
                **self._inputs,
                "sample": Out(32),
                "stop": Out(1),
                "event_mask": In(events.WIDTH),
                "event_value": In(events.WIDTH),
                "instruction": Out(16),
            }
        )

    sample: Signal
    stop: Signal
    event_mask: Signal
    event_value: Signal
    instruction: Signal

    @abstractmethod
    def tap(self, m: Module) -> Taps:
        """Add to `m` whatever it takes to follow this machine's frames."""

    def elaborate(self, platform: object) -> Module:
        top = Module()
        top.submodules.machine = machine = self.machine
        for name in self._inputs:
            theirs, ours = getattr(machine, name), getattr(self, name)
            pairs = zip(theirs, ours, strict=True) if isinstance(ours, list) else [(theirs, ours)]
            top.d.comb += [port.eq(pin) for port, pin in pairs]

        top.submodules.fixture = m = Module()
        taps = self.tap(m)
        cpu, bus = machine.cpu, machine.cpu.bus

        goes_on = bus.phi2 & cpu.halt_n & (cpu.rdy | ~bus.rw)
        with m.If(bus.phi2), m.If(cpu.sync):
            m.d.sync += self.instruction.eq(bus.addr)

        m.submodules.stack = stack = StackTap(cpu)
        with m.If(bus.phi2), m.If(~bus.rw):
            m.d.comb += stack.write.eq(cpu.halt_n & taps.in_stack)

        top.submodules.program = program = _register_names(cpu, taps.registers)
        *location, bank = _location(m, program, taps)
        beam = Cat(machine.video.x, _padded(taps.line, events.LINE_BITS))
        seen = Cat(bus.addr, bus.rw, cpu.sync, goes_on, stack.overrun, beam, bank)
        event = self._compare(m, seen, location)

        sound = machine.audio if taps.sound is None else taps.sound
        assert len(taps.picture) <= sample.SOUND_SHIFT and len(sound) <= sample.SOUND_BITS
        m.d.comb += [
            self.sample.eq(
                Cat(
                    _padded(taps.picture, sample.SOUND_SHIFT),
                    _padded(sound, sample.SOUND_BITS),
                    taps.frame_end & cpu.jammed,
                    taps.unsynced,
                    event,
                    taps.frame_end,
                )
            ),
            self.stop.eq(taps.frame_end | event | taps.attention),
        ]
        top.submodules.beam = _beam(taps.line, machine.video.x)
        top.submodules.bus = _data_lines(m, cpu)
        return top

    def _compare(self, m: Module, seen: Value, location: Sequence[Value]) -> Signal:
        """The comparator. It keeps what the CPU reached at the last event, for the host."""
        bus = self.machine.cpu.bus
        event = Signal()
        accepted = []
        for name, byte in ("lows", bus.addr[:8]), ("data", Mux(bus.rw, bus.r_data, bus.w_data)):
            table: memory.Memory = memory.Memory(shape=1, depth=256, init=[])
            m.submodules[name] = table
            port = table.read_port(domain="comb")
            m.d.comb += port.addr.eq(byte)
            accepted.append(port.data)
        with m.If(self.event_mask.any()), m.If(seen & self.event_mask == self.event_value):
            with m.If(Cat(accepted).all()):
                m.d.comb += event.eq(1)
                for name, value in zip(events.KEPT, (bus.addr, *location), strict=True):
                    m.d.sync += Signal(len(value), name=name).eq(value)
        return event


def _beam(tapped_line: Value, x: Value) -> Module:
    m = Module()
    line, clock = Signal(10, name="line"), Signal(8, name="clock")
    m.d.comb += [line.eq(tapped_line), clock.eq(x)]
    return m


def _data_lines(fixture: Module, cpu: Cpu6502) -> Module:
    """The byte that was read or written, taken at φ2 and held, as a logic analyser shows it."""
    bus, data, held = cpu.bus, Signal(8, name=""), Signal(8, name="held_data")
    fixture.d.comb += data.eq(held)
    with fixture.If(bus.phi2):
        fixture.d.comb += data.eq(Mux(bus.rw | ~cpu.halt_n, bus.r_data, bus.w_data))
        fixture.d.sync += held.eq(data)
    m = Module()
    m.d.comb += Signal(8, name="data").eq(data)
    return m


def _register_names(cpu: Cpu6502, maps: Sequence[RegisterMap]) -> Module:
    names = {"-": NO_REGISTER}
    for chip in maps:
        for name, value in chip.values():
            names[f"{name}_" if name in names else name] = value
    shape: Any = enum.Enum("Register", names)  # type: ignore[call-arg]

    m = Module()
    bus = cpu.bus
    register = Signal(shape, init=NO_REGISTER)
    for chip in maps:
        values = dict.fromkeys(value for _, value in chip.values())
        lines = max(value % READ - chip.base for value in values).bit_length()
        own = (1 << lines) - 1
        with m.If(cpu.halt_n & (bus.addr & chip.decoded & ~own == chip.base)):
            with m.Switch(Cat((bus.addr & chip.decoded)[:lines], bus.rw)):
                for value in values:
                    with m.Case(value & own | (value >= READ) << lines):
                        m.d.comb += register.eq(shape(value))
    return m


def _location(fixture: Module, program: Module, taps: Taps) -> list[Value]:
    """The memory and the row that the CPU reaches, whichever bank is switched in; and that bank.

    A trace of `program` has every named signal that it reads, so the fixture works them out.
    """
    names: Any = enum.Enum("Memory", ["-", *taps.memories], start=0)  # type: ignore[call-arg]
    row_bits = max(len(its_row) for _, its_row in taps.memories.values())
    shapes = {"memory": names, "row": row_bits, "bank": events.BANK_BITS}
    memory, row, bank = results = [Signal(shape, name="") for shape in shapes.values()]
    for name, (is_reached, its_row) in taps.memories.items():
        with fixture.If(is_reached):
            fixture.d.comb += [memory.eq(names[name]), row.eq(its_row)]
    fixture.d.comb += bank.eq(taps.bank)
    for (name, shape), result in zip(shapes.items(), results, strict=True):
        program.d.comb += Signal(shape, name=name).eq(result)
    return list(map(Value.cast, results))


def named(registers: type[Enum], *only: str) -> dict[str, Enum]:
    """A chip's register enum by name, aliases included; or just these."""
    return {name: registers[name] for name in only or registers.__members__}


def _padded(value: Value, width: int) -> Value:
    return Cat(value, Const(0, width - len(value)))
