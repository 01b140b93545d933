"""Putting another program in a board's machine."""

import shlex
from dataclasses import fields, replace

from colorclock.hdl.link.protocol import STRAP_BYTES, Device
from colorclock.sim.errors import InputError
from colorclock.sim.loading.programs import Options, Program
from colorclock.sim.machines.registry import spec_for
from colorclock.sim.machines.room import RAM, STEREO, K, Room
from colorclock.sim.machines.spec import Hardware

from .. import design
from ..catalog import BOARDS, BoardInfo
from ..design import Loaded
from . import planning
from .connection import Connection
from .identity import Identity


def prepare(identity: Identity, program: Program, options: Options) -> Loaded:
    """Refuse a program that the bitstream cannot hold."""
    is_its_machine = spec_for(program, options).key == identity.machine
    if is_its_machine:
        options = as_built(identity, options)
    loaded = design.load(program, options)
    if not is_its_machine:
        fault = (
            f"it is for the {loaded.spec.name}, and the board has the {identity.machine.upper()}"
        )
    elif loaded.tv.name != identity.tv:
        fault = f"the board is built for --tv {identity.tv}"
    elif not loaded.hardware.needs <= identity.room:
        fault = _shortfall(loaded.hardware.needs, identity.room)
    else:
        return loaded
    cure = _cure(loaded, options, identity.board)
    raise InputError(f"{program.origin} does not fit this bitstream: {fault}; {cure}")


def as_built(identity: Identity, options: Options) -> Options:
    """The machine has the sound that it was built with, and the RAM unless it is given less."""
    ram = options.ram or identity.room[RAM] // K or None
    return replace(options, ram=ram, stereo=options.stereo or bool(identity.room[STEREO]))


def load(board: Connection, hardware: Hardware) -> None:
    """The machine must be off, and the bitstream have room."""
    for number, (name, image) in enumerate(hardware.roms.items()):
        if board.identity.room[name]:
            board.write(Device.ROM + number, image)
    straps = (value.to_bytes(STRAP_BYTES, "little") for value in hardware.straps.values())
    board.write(Device.STRAPS, b"".join(straps))


def _shortfall(needs: Room, room: Room) -> str:
    lacks = (
        f"no {name}" if size == 1 else f"{room[name]:,} bytes of {name} where {size:,} are needed"
        for name, size in needs.items()
        if size > room[name]
    )
    return f"that has {', and '.join(lacks)}"


def _cure(loaded: Loaded, options: Options, name: str) -> str:
    """The command for this board if that has the room, or else for the most similar that has."""
    able = [board.name for board in BOARDS.values() if _holds(board, loaded)]
    if name not in BOARDS:
        name = f"{name}.py"
    elif not able:
        return "no board has room for it"
    elif name not in able:
        family = BOARDS[name].family
        name = min(able, key=lambda other: (BOARDS[other].family != family, BOARDS[other].blocks))

    words = ["colorclock", "build", loaded.program.origin, "--board", name]
    for field in fields(options):
        value = getattr(options, field.name)
        if value != field.default and field.name != "symbols":
            words += [f"--{field.name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return f"this builds one that holds it:\n  {shlex.join(words)}"


def _holds(board: BoardInfo, loaded: Loaded) -> bool:
    needed = loaded.least_blocks(board) + planning.reserved_blocks(loaded.hardware, board)
    return loaded.spec.key in board.machines and needed <= board.blocks
