"""From a program and its options to the gateware for a board."""

import logging
from dataclasses import dataclass, replace

from colorclock.hdl.boards.board import Board
from colorclock.hdl.boards.system import System
from colorclock.hdl.boards.wrapper import Wrapper
from colorclock.hdl.video.modes import MODES, Mode
from colorclock.sim.errors import InputError
from colorclock.sim.harness import television
from colorclock.sim.loading.programs import Options, Program
from colorclock.sim.machines.registry import spec_for
from colorclock.sim.machines.spec import Hardware, MachineSpec
from colorclock.sim.testbench.boot import set_up

from .catalog import BOARDS, BoardInfo
from .link import planning
from .link.identity import Identity

log = logging.getLogger("colorclock")

VIDEO = ("tv", "640x480")


@dataclass(frozen=True)
class Loaded:
    """A program, in the gateware of its machine."""

    program: Program
    spec: MachineSpec
    tv: television.Standard
    mode: Mode
    hardware: Hardware

    def wrapper(self, board: BoardInfo) -> Wrapper:
        room = planning.largest_room(self.hardware, board)
        identity = Identity(board.name, self.spec.key, self.tv.name, self.program.name, room)
        return self.hardware.wrapper(self.mode, room, planning.config_for(self.hardware, identity))

    def system(self, board: BoardInfo) -> System:
        palette = television.palette(self.spec.colors, self.tv).tolist()
        return System(self.wrapper(board), self.mode, palette, self.spec.sound_curve)

    def least_blocks(self, board: BoardInfo) -> int:
        """The block RAMs that no synthesis could do without: those for the large memories."""
        return planning.blocks_for(self.hardware.needs, board)


def load(
    program: Program, options: Options, board: BoardInfo | None = None, video: str = "tv"
) -> Loaded:
    """`video` is one of `VIDEO`. A `board` may have room for less RAM than is usual."""
    tv, spec = television.standard(options.tv), spec_for(program, options)
    mode = MODES[tv.timing if video == "tv" else video]
    if mode.machine_lines != MODES[tv.timing].machine_lines:
        raise InputError(
            f"--video {video} is at 60 Hz, and a {tv.name.upper()} machine keeps time with a "
            "monitor at 50; leave out --video or --tv"
        )
    hardware = spec.hardware(set_up(spec, program, options), tv, program)
    if board and (ram_kb := board.gateware.ram_kb) and hardware.spare_ram and options.ram is None:
        log.info("The %s has room for %dK of RAM; --ram chooses otherwise", board.name, ram_kb)
        return load(program, replace(options, ram=ram_kb), board, video)
    return Loaded(program, spec, tv, mode, hardware)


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


def platform_for(board: BoardInfo, mode: Mode = MODES["ntsc"], hdmi_sound: bool = False) -> Board:
    with board.blamed():
        return board.gateware(mode, hdmi_sound)
