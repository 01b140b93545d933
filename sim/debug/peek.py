"""What the CPU would read at an address, with no effect on the machine.

A second machine takes on this one's state, and its CPU is made to read. So the gateware itself
says which bank is in, or what a register holds, and only the copy is disturbed.
A label in a ROM is read from its own bank, whichever is in.
"""

from contextlib import suppress

from colorclock.sim.engines import Engine
from colorclock.sim.errors import InputError
from colorclock.sim.harness.history import Checkpoint
from colorclock.sim.loading.blocks import Location
from colorclock.sim.machines.target import MEMORY, ROW, Target

_STRETCH = 128  # a machine maps this many bytes together, and none begins with a hot spot


def peek(target: Target, place: str | int, count: int, rom: bool = False) -> bytes:
    """Where a ROM covers RAM, an address means the RAM, unless `rom` is asked for."""
    harness, start = target.harness, target.symbols.address(place)
    if not 0 <= count <= 0x10000 - start:
        raise InputError(f"count is {count}; from ${start:04X} it can be 0 to {0x10000 - start}")
    _check_readable(target, place)
    may_be_rom_label = isinstance(place, str) and start not in target.spec.plain_ram
    block = target.symbols.place(place).block if may_be_rom_label else None
    if not (rom or block and block.location and block.location.memory in harness.driver.roms):
        with suppress(InputError):  # unless it is not all RAM
            return harness.peek(start, count)

    now, data = harness.save(), bytearray()
    while len(data) < count:
        address = start + len(data)
        offset = address % _STRETCH
        addresses = range(address, min(address - offset + _STRETCH, start + count))
        if location := _read(target, now, address - offset)[1]:
            memory, row = location.memory, location.row + offset
            if block and block.location and memory in harness.driver.roms and address < block.end:
                memory, row = block.location.memory, block.location.row + address - block.start
            data += harness.engine.read(memory, row, len(addresses)).data
        else:
            data += bytes(_read(target, now, each)[0] for each in addresses)
    return bytes(data)


def _read(target: Target, now: Checkpoint, address: int) -> tuple[int, Location | None]:
    """The byte that the next whole cycle of the CPU would get, and where from."""
    twin = target.harness.twin
    twin.load(now)
    engine, steps = twin.engine, twin.clocks_per_cycle
    _run(engine, -(engine.clock - twin.first_clock) % steps)
    while not engine.get("cpu.halt_n"):
        _run(engine, steps)
    engine.set("cpu.state", target.states("cpu.state")["READ"])
    engine.set("cpu.ad", address)
    _run(engine, steps - 1)
    return engine.get("cpu.bus__r_data"), target.location(engine.get(MEMORY), engine.get(ROW))


def _run(engine: Engine, clocks: int) -> None:
    """Through any stop."""
    while clocks:
        clocks -= engine.run(clocks)


def _check_readable(target: Target, place: str | int) -> None:
    """Most registers cannot be read back, and another one answers at their address."""
    name = place.strip().upper() if isinstance(place, str) else ""
    if target.registers.is_write_only(name, target.symbols.address(place)):
        held = [signal for signal in target.signals if signal.endswith(f".{name.lower()}")]
        cure = f"signal({held[0]!r}) has its value" if held else f"trigger on write:{name}"
        raise InputError(f"{name} can only be written, so the CPU cannot read it back; {cure}")
