"""Telling a disk with a DOS on it from one that holds only data, by its file system."""

from .disk import Disk
from .filesystem import NO_BOOT, has_file_system

# DOS 2's directory, which MyDOS and most others share. Each entry is a byte of flags, two words,
# and a name.
_DIRECTORY = range(361, 369)
_ENTRY_SIZE, _ENTRIES_END = 16, 128
_DELETED, _IN_USE = 0x80, 0x40
_NAME = slice(5, 16)

# SpartaDOS's first sector, which BW-DOS shares.
_SPARTA_JUMP = slice(6, 8)
_SPARTA_BOOT_FILE = slice(0x28, 0x2A)


def is_on(disk: Disk) -> bool:
    return is_sparta(disk) or _has_boot_code(disk) and _lists_dos_sys(disk)


def takes_over(disk: Disk) -> bool:
    """Whether a disk in drive 1 has no use for our DOS: it boots another, or has no files."""
    return is_on(disk) or _has_boot_code(disk) and not has_file_system(disk)


def is_sparta(disk: Disk) -> bool:
    return _has_boot_code(disk) and _names_a_boot_file(disk.read(1))


def _has_boot_code(disk: Disk) -> bool:
    first = disk.read(1)
    return first[1] != 0 and not first.startswith(NO_BOOT)


def _lists_dos_sys(disk: Disk) -> bool:
    sectors = (disk.read(number) for number in _DIRECTORY if number <= disk.sectors)
    entries = (
        sector[start : start + _ENTRY_SIZE]
        for sector in sectors
        for start in range(0, _ENTRIES_END, _ENTRY_SIZE)
    )
    return any(
        entry[0] & (_DELETED | _IN_USE) == _IN_USE and entry[_NAME] == b"DOS     SYS"
        for entry in entries
    )


def _names_a_boot_file(first: bytes) -> bool:
    return first[_SPARTA_JUMP] == b"\x4c\x80" and any(first[_SPARTA_BOOT_FILE])
