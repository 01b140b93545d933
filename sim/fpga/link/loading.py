"""Putting another program in a board's machine."""

from colorclock.hdl.link.protocol import STRAP_BYTES, Device
from colorclock.sim.machines.spec import Hardware

from .connection import Connection


def load(board: Connection, hardware: Hardware) -> None:
    """The machine must be off, and the bitstream have room."""
    for number, (name, image) in enumerate(hardware.roms.items()):
        if board.identity.room[name]:
            board.write(Device.ROM + number, image)
    straps = (value.to_bytes(STRAP_BYTES, "little") for value in hardware.straps.values())
    board.write(Device.STRAPS, b"".join(straps))
