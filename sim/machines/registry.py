"""The machines, and telling which one a program is for."""

from colorclock.sim.errors import InputError
from colorclock.sim.loading.programs import Options, Program

from .spec import MachineSpec
from .vcs.spec import VCS
from .xl.spec import XL

_SPECS: tuple[MachineSpec, ...] = (VCS, XL)

MACHINES = {spec.key: spec for spec in _SPECS}


def spec_for(program: Program, options: Options) -> MachineSpec:
    """The machine that was asked for, else the one that the program's content points to."""
    asked = options.machine.lower() if options.machine else None
    if asked not in (None, *MACHINES):
        raise InputError(f"there is no machine {options.machine!r}; use {' or '.join(MACHINES)}")
    if program.bundled:
        if asked not in (None, program.bundled.machine):
            raise InputError(
                f"{program.name} is for the {program.bundled.machine}; leave out --machine"
            )
        return MACHINES[program.bundled.machine]
    if asked:
        return MACHINES[asked]
    return max(_SPECS, key=lambda spec: spec.recognise(program, options))
