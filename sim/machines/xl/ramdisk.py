"""The RAM disk (hdl/xl/ramdisk.py) with its DOS, and its sectors as a disk image."""

import functools

from colorclock.hdl.xl.fitting import RAM_DISK_SIZE, Dos
from colorclock.sim.loading import assembled

from .disk import Disk
from .filesystem import VTOC, Density, FileSystem

_SECTOR = 128


@functools.cache
def blank(drive_number: int) -> Dos:
    """The device, with a formatted disk of single density."""
    disk = FileSystem.blank().disk
    sectors = b"".join(map(disk.read, range(1, disk.sectors + 1)))
    image = (bytes(_SECTOR) + sectors).ljust(RAM_DISK_SIZE, b"\0")
    return Dos(assembled.firmware("dos/dos.oph").data, image, drive_number)


def as_disk(memory: bytes) -> Disk:
    """Of the density that it was formatted to. The device stores sector 1024 first."""
    total = int.from_bytes(memory[VTOC * _SECTOR + 1 :][:2], "little")
    sectors = next((d.value[0] for d in Density if d.value[1] == total), Density.ENHANCED.value[0])
    in_order = memory[_SECTOR:] + memory[:_SECTOR]
    return Disk(_SECTOR, in_order.ljust(sectors * _SECTOR, b"\0")[: sectors * _SECTOR])
