"""Sharing out a part's spare block RAM."""

import math

from colorclock.hdl.link.devices import LinkConfig
from colorclock.sim.machines.room import SIO, TRACE, TRACE_BYTES_PER_CYCLE, Room
from colorclock.sim.machines.spec import Hardware

from ..catalog import BoardInfo
from .identity import Identity

_SMALL_MEMORIES = 2  # the palette, and the RIOT's RAM or the keyboard's queue
_WORDS_PER_BLOCK = 512  # of up to 36 bits


def blocks_for(room: Room, board: BoardInfo) -> int:
    return sum(math.ceil(size / board.family.block_bytes) for size in room.values() if size > 1)


def largest_room(hardware: Hardware, board: BoardInfo) -> Room:
    """What the program needs, and each of its machine's extras that then fits."""
    room, free = hardware.needs, board.blocks - reserved_blocks(hardware, board)
    for extra in hardware.extras(board.part.luts):
        if blocks_for(room | extra, board) <= max(free, blocks_for(room, board)):
            room = room | extra
    return room


def reserved_blocks(hardware: Hardware, board: BoardInfo) -> int:
    """For the picture, and for the small memories that synthesis may put in block RAM."""
    if "SPRAM" in board.family.resources:  # which takes the picture
        return _SMALL_MEMORIES + 1  # its palette is too wide for one block
    return _SMALL_MEMORIES + math.ceil(hardware.picture_words / _WORDS_PER_BLOCK)


def trace_cycles(room: Room) -> int:
    return room[TRACE] // TRACE_BYTES_PER_CYCLE


def config_for(hardware: Hardware, identity: Identity) -> LinkConfig:
    room, roms = identity.room, enumerate(hardware.roms.items())
    return LinkConfig(
        identity.encode(),
        {name: (number, len(image)) for number, (name, image) in roms if room[name]},
        hardware.straps,
        trace_cycles(room),
        has_sio=bool(room[SIO]),
    )
