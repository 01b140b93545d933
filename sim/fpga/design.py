"""From a program and its options to the gateware for a board."""

import importlib
from dataclasses import dataclass

from colorclock.hdl.boards.board import Board
from colorclock.hdl.boards.system import System
from colorclock.hdl.boards.wrapper import Wrapper
from colorclock.hdl.video.modes import MODES
from colorclock.sim.errors import InputError
from colorclock.sim.harness import television
from colorclock.sim.loading.programs import Options, Program
from colorclock.sim.machines.registry import spec_for
from colorclock.sim.machines.spec import Hardware, MachineSpec
from colorclock.sim.testbench.boot import set_up

from .catalog import BOARDS, BoardInfo
from .link import planning
from .link.identity import Identity


@dataclass(frozen=True)
class Loaded:
    """A program, in the gateware of its machine."""

    program: Program
    spec: MachineSpec
    tv: television.Standard
    hardware: Hardware

    def wrapper(self, board: BoardInfo) -> Wrapper:
        room = planning.largest_room(self.hardware, board)
        identity = Identity(board.name, self.spec.key, self.tv.name, self.program.name, room)
        return self.hardware.wrapper(room, planning.outfit_for(self.hardware, identity))

    def system(self, board: BoardInfo) -> System:
        palette = television.palette(self.spec.colors, self.tv).tolist()
        return System(self.wrapper(board), MODES[self.tv.name], palette)

    def least_blocks(self, board: BoardInfo) -> int:
        """The block RAMs that no synthesis could do without: those for the large memories."""
        return planning.blocks_for(self.hardware.needs, board)


def load(program: Program, options: Options) -> Loaded:
    tv, spec = television.standard(options.tv), spec_for(program, options)
    return Loaded(program, spec, tv, spec.hardware(set_up(spec, program, options), tv, program))


def check_fit(loaded: Loaded, board: BoardInfo, blocks: int | None = None) -> None:
    """Refuse what a board has no room for. `blocks` is the count from synthesis, once known."""
    origin, machine = loaded.program.origin, loaded.spec.key
    if machine not in board.machines:
        able = [other.name for other in BOARDS.values() if machine in other.machines]
        raise InputError(
            f"{origin} is for the {machine.upper()}, which does not fit the {board.name}; "
            f"use one of {', '.join(able)}"
        )
    needed = blocks or loaded.least_blocks(board)
    if needed <= board.blocks:
        return

    size = needed * board.family.block_bytes
    cures = [
        f"try the {other.name}"
        for other in BOARDS.values()
        if other.blocks * other.family.block_bytes >= size and machine in other.machines
    ][:1]
    if needed - loaded.hardware.spare_ram // board.family.block_bytes <= board.blocks:
        cures.append("give the machine less --ram")
    cure = ", or ".join(cures) or "no board has that many"
    raise InputError(
        f"{origin} does not fit the {board.name}: it needs {'' if blocks else 'at least '}{needed} "
        f"block RAMs, and there are {board.blocks}; {cure}"
    )


def platform_for(board: BoardInfo) -> Board:
    module, name = board.gateware.split(".")
    platform: Board = getattr(importlib.import_module(f"colorclock.hdl.boards.{module}"), name)()
    return platform
