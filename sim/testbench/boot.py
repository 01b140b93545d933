"""From a program and its options to a machine at cycle 0."""

import logging
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from colorclock.roms.assembler import Image
from colorclock.sim.errors import about
from colorclock.sim.harness import television
from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.power_on import FIXED, parse_seed
from colorclock.sim.harness.registers import REGISTER, Registers
from colorclock.sim.loading import programs, symbol_files
from colorclock.sim.loading.banks import Memories
from colorclock.sim.loading.blocks import Location
from colorclock.sim.loading.programs import Options, Program
from colorclock.sim.loading.symbols import Symbols
from colorclock.sim.machines.registry import spec_for
from colorclock.sim.machines.spec import MachineSpec, Setup
from colorclock.sim.machines.target import Target

from . import arguments
from .machine import Machine

log = logging.getLogger("colorclock")

_RECOGNISED = 2048  # the bytes of a ROM that a program must have, to be taken for that ROM


def boot(
    program: str | PathLike[str] | Image,
    *,
    engine: str = "native",
    tv: str = "ntsc",
    machine: str | None = None,
    scheme: str | None = None,
    ram: int | None = None,
    os: str | PathLike[str] | None = None,
    basic: str | PathLike[str] | None = None,
    disks: Iterable[str | PathLike[str]] = (),
    symbols: str | PathLike[str] | Iterable[str | PathLike[str]] | None = None,
    stereo: bool = False,
    fast_sio: bool = False,
    power_on: str = FIXED,
) -> Machine:
    """Put a program in the machine that it is for, and stop at CPU cycle 0.

    Args:
        program: A bundled name or a file.
        engine: "native", "verilator" or "amaranth".
        tv: "ntsc", "pal", or on the 2600 "pal60".
        machine: "2600" or "800xl", for an image that could be for either.
        scheme: The 2600 cartridge's bank switching, instead of the one detected.
        ram: The 800XL's memory in KB: 16, 32, 48, 64, 128, 320, 576 or 1088.
        os: An image of another XL OS.
        basic: "atari", "turbo", "off", or an image of another BASIC.
        disks: Images or folders for the 800XL's drives.
        symbols: A listing or a symbol file from dasm, ld65 or MADS; or several.
        stereo: Gives the 800XL a second POKEY.
        fast_sio: Its OS and drives use high-speed SIO.
        power_on: "random" or "random:SEED", for what real hardware leaves undefined.
    """
    if not isinstance(program, Image):
        arguments.path("program", program)
    if isinstance(symbols, str | PathLike):
        symbols = [symbols]
    options = Options(
        engine=arguments.text("engine", engine),
        tv=arguments.text("tv", tv),
        machine=None if machine is None else arguments.text("machine", machine),
        scheme=None if scheme is None else arguments.text("scheme", scheme),
        ram=None if ram is None else arguments.integer("ram", ram),
        os=None if os is None else arguments.path("os", os),
        basic=basic if basic is None or isinstance(basic, str) else arguments.path("basic", basic),
        disks=arguments.paths("disks", disks),
        symbols=arguments.paths("symbols", () if symbols is None else symbols),
        stereo=arguments.flag("stereo", stereo),
        fast_sio=arguments.flag("fast_sio", fast_sio),
        seed=parse_seed(arguments.text("power_on", power_on)),
    )
    if options.seed is not None and ":" not in power_on:
        log.warning(f"power-on is random:{options.seed}")
    return Machine(_find_and_power_on(program, options))


def options_from(given: Mapping[str, Any]) -> Options:
    """From the command line's spelling of them, which a recording has too."""
    chosen = {name: value for name, value in given.items() if value is not None}
    if "ram" in chosen:
        chosen["ram"] = int(chosen["ram"])
    if basic := chosen.get("basic"):
        is_name = basic.lower() in ("atari", "turbo", "off")
        chosen["basic"] = basic.lower() if is_name else Path(basic)
    with about("--power-on"):
        chosen["seed"] = parse_seed(chosen.pop("power_on", FIXED))
    return Options(**chosen)


def _find_and_power_on(program: str | PathLike[str] | Image, options: Options) -> Target:
    found = programs.find(program)
    return power_on(spec_for(found, options), found, options)


def power_on(spec: MachineSpec, program: Program, options: Options) -> Target:
    """All that can be refused is refused before a model is built, but for a BASIC listing."""
    tv = television.standard(options.tv)
    theirs = {path: symbol_files.read(path) for path in options.symbols}
    setup = set_up(spec, program, options)
    harness = spec.power_on(setup, options.engine, tv, options.seed)
    registers = Registers(harness.engine.signals[REGISTER].states)
    memories = _memories(harness, program)
    ours = [program.symbols, *spec.firmware(setup)]
    symbols = Symbols(theirs, ours, registers.addresses, memories)
    for doubt in symbols.doubts(spec.rom_window):
        log.warning(doubt)
    return Target(spec, program, options, harness, registers, symbols)


def _memories(harness: Harness, program: Program) -> Memories:
    engine, roms = harness.engine, harness.driver.roms

    def read(first: Location, count: int) -> bytes:
        rest = engine.memories[first.memory].depth - first.row
        return engine.read(first.memory, first.row, min(count, rest)).tobytes()

    holders = (name for name, rom in roms.items() if rom[:_RECOGNISED] in program.data)
    return Memories(roms, next(holders, None), read)


def set_up(spec: MachineSpec[Setup], program: Program, options: Options) -> Setup:
    """Load a program, and then let its machine try it out."""

    def power_on_trial(setup: Setup, engine: str) -> Harness:
        return spec.power_on(setup, engine, television.NTSC)

    setup = spec.load(program, options)
    return spec.try_out(setup, program, options, power_on_trial) if spec.try_out else setup
