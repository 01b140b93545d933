"""From a program and its options to a machine at cycle 0."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from colorclock.roms.assembler import Image
from colorclock.sim.harness import television
from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.registers import REGISTER, Registers
from colorclock.sim.loading import programs, symbol_files
from colorclock.sim.loading.programs import Options, Program
from colorclock.sim.loading.symbols import Symbols
from colorclock.sim.machines.registry import spec_for
from colorclock.sim.machines.spec import MachineSpec, Setup
from colorclock.sim.machines.target import Target

from .machine import Machine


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
    symbols: str | PathLike[str] | None = None,
    stereo: bool = False,
    fast_sio: bool = False,
) -> Machine:
    """Put a program in the machine that it is for, and stop at CPU cycle 0.

    Args:
        program: A bundled name or a file.
        engine: "native", "verilator" or "amaranth".
        tv: "ntsc" or "pal".
        machine: "2600" or "800xl", for an image that could be for either.
        scheme: The 2600 cartridge's bank switching, instead of the one detected.
        ram: The 800XL's memory in KB: 16, 32, 48, 64, 128, 320, 576 or 1088.
        os: An image of another XL OS.
        basic: "atari", "turbo", "off", or an image of another BASIC.
        disks: Images or folders for the 800XL's drives.
        symbols: A symbol file from dasm, ld65 or MADS.
        stereo: Gives the 800XL a second POKEY.
        fast_sio: Its OS and drives use high-speed SIO.
    """
    options = Options(
        engine,
        tv,
        machine,
        scheme,
        ram,
        None if os is None else Path(os),
        basic if basic is None or isinstance(basic, str) else Path(basic),
        tuple(map(Path, disks)),
        () if symbols is None else (Path(symbols),),
        stereo,
        fast_sio,
    )
    found = programs.find(program)
    return Machine(power_on(spec_for(found, options), found, options))


def power_on(spec: MachineSpec, program: Program, options: Options) -> Target:
    """All that can be refused is refused before a model is built, but for a BASIC listing."""
    tv = television.standard(options.tv)
    their_symbols = symbol_files.read(options.symbols)
    setup = set_up(spec, program, options)
    harness = spec.power_on(setup, options.engine, tv)
    registers = Registers(harness.engine.signals[REGISTER].states)
    symbols = Symbols(their_symbols, registers.addresses)
    for image in program.symbols, *spec.firmware(setup):
        symbols.add(image)
    return Target(spec, program, options, harness, registers, symbols)


def set_up(spec: MachineSpec[Setup], program: Program, options: Options) -> Setup:
    """Load a program, and then let its machine try it out."""

    def power_on_trial(setup: Setup, engine: str) -> Harness:
        return spec.power_on(setup, engine, television.NTSC)

    setup = spec.load(program, options)
    return spec.try_out(setup, program, options, power_on_trial) if spec.try_out else setup
