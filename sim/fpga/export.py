"""A chip or a machine as Verilog, for other people's designs."""

import importlib

from amaranth.back import verilog
from amaranth.lib import wiring

from colorclock.sim.errors import InputError
from colorclock.sim.loading import programs
from colorclock.sim.loading.programs import Options
from colorclock.sim.machines.registry import MACHINES

from . import design

# The package of `colorclock.hdl` and the class. In lower case, the class names the Verilog module.
CHIPS = {
    "6502": ("cpu", "Cpu6502"),
    "tia": ("tia", "Tia"),
    "riot": ("riot", "Riot"),
    "antic": ("antic", "Antic"),
    "gtia": ("gtia", "Gtia"),
    "pokey": ("pokey", "Pokey"),
    "pia": ("pia", "Pia"),
}
_ALIASES = {"cpu": "6502", "cpu6502": "6502", "atari2600": "2600", "atari800xl": "800xl"}

# Yosys writes correct Verilog in a style that these warnings are about.
_STYLE = ("WIDTH", "CASEINCOMPLETE", "CASEOVERLAP", "UNSIGNED", "CMPCONST", "UNOPTFLAT")


def component(name: str, program: str | None, options: Options) -> wiring.Component:
    part = _ALIASES.get(name.lower(), name.lower())
    if part in CHIPS:
        if program is not None or options != Options():
            raise InputError(f"the {part} is a chip, and takes no option but --out")
        package, chip = CHIPS[part]
        made: wiring.Component = getattr(
            importlib.import_module(f"colorclock.hdl.{package}"), chip
        )()
        return made
    if part not in MACHINES:
        names = ", ".join([*CHIPS, *MACHINES])
        raise InputError(f"there is no chip or machine {name[:40]!r}; use {names}")

    loaded = design.load(programs.find(program or MACHINES[part].default_program), options)
    if loaded.spec.key != part:
        raise InputError(
            f"{loaded.program.origin} is for the {loaded.spec.key}, not the {part}; "
            "name that machine, or another --program"
        )
    return loaded.hardware.machine()


def convert(part: wiring.Component) -> str:
    text: str = verilog.convert(
        part, name=type(part).__name__.lower(), emit_src=False, strip_internal_attrs=True
    )
    off, on = (
        "".join(f"/* verilator lint_{to} {rule} */\n" for rule in _STYLE) for to in ("off", "on")
    )
    return off + text + on
