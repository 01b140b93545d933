"""The file system of Atari DOS 2.0S and 2.5, for the host's tools. The 800XL's own is `roms/dos/`.

    sectors 1-3       the boot sectors
    sector 360        the VTOC: 2, the total and the free count, then a 1 for each free sector
    sectors 361-368   the directory: 64 entries of 16 bytes
    sector 1024       on DOS 2.5's enhanced density, the bitmap from sector 48 to 1023, and the
                      count of those from 720

A data sector ends with its file's number, the next sector's, and how many bytes it holds.
"""

import enum
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass

from colorclock.sim.errors import InputError

from .disk import Disk

ENTRIES = 64
VTOC, VTOC2 = 360, 1024
DIRECTORY = range(361, 369)
NAME = re.compile(r"([A-Z0-9_@]{1,8})(?:\.([A-Z0-9_@]{0,3}))?")

# It boots nothing, without an error, so that the disk can stay in drive 1: one sector, to be loaded
# in the cassette buffer; an RTS of the OS's for DOSINI; then CLC and RTS.
NO_BOOT = bytes([0, 1, 0x00, 0x04, 0xC0, 0xE4, 0x18, 0x60])

_DOS_2 = 2
_UPPER = 720  # DOS 2.5 alone reaches the sectors from this one, which it seldom uses
_COUNTS = struct.Struct("<BHH")
_ENTRY = struct.Struct("<BHH8s3s")
_BITMAP, _UPPER_BITMAP, _UPPER_FREE = slice(10, 100), slice(84, 122), slice(122, 124)
_LINK_SIZE = 3


class Density(enum.Enum):
    """By the sectors on the disk, and those that files can have."""

    SINGLE = 720, 707
    ENHANCED = 1040, 1010


class _Flag(enum.IntFlag):
    WRITING = 0x01  # without IN_USE: the file has upper sectors, and DOS 2.0S must skip it
    DOS_2 = 0x02
    LOCKED = 0x20
    IN_USE = 0x40
    DELETED = 0x80


@dataclass(frozen=True)
class Entry:
    """A file in the directory. `number` is its place there."""

    number: int
    flags: int
    sectors: int
    start: int
    name: str

    @property
    def locked(self) -> bool:
        return bool(self.flags & _Flag.LOCKED)

    @property
    def is_free(self) -> bool:
        return self.flags == 0 or bool(self.flags & _Flag.DELETED)

    @property
    def is_closed_file(self) -> bool:
        state = self.flags & (_Flag.IN_USE | _Flag.WRITING)
        return not self.is_free and state in (_Flag.IN_USE, _Flag.WRITING)


class FileSystem:
    """The files on a disk. `disk` is replaced as they change."""

    def __init__(self, disk: Disk) -> None:
        if not has_file_system(disk):
            raise InputError("the disk has no DOS 2 file system; give a DOS 2.0S or 2.5 disk")
        self.disk = disk
        total = _COUNTS.unpack_from(disk.read(VTOC))[1]
        self._is_enhanced = total > _UPPER and disk.sectors >= VTOC2

    @classmethod
    def blank(cls, density: Density = Density.SINGLE) -> "FileSystem":
        sectors, total = density.value
        disk = Disk(128, bytes(sectors * 128)).with_sector(1, NO_BOOT.ljust(128, b"\0"))
        made = cls(disk.with_sector(VTOC, _COUNTS.pack(_DOS_2, total, 0).ljust(128, b"\0")))
        usable = set(range(4, min(sectors, VTOC2))) - {VTOC, *DIRECTORY, _UPPER}
        made._write_free(usable)
        return made

    @property
    def files(self) -> list[Entry]:
        return [entry for entry in self._entries() if entry.is_closed_file]

    @property
    def free_sectors(self) -> int:
        return len(self._read_free())

    @property
    def sector_capacity(self) -> int:
        """The bytes of a file that a sector holds."""
        return self.disk.sector_size - _LINK_SIZE

    def read(self, entry: Entry) -> bytes:
        sectors = (self.disk.read(number) for number in self._chain(entry))
        return b"".join(sector[: sector[-1]] for sector in sectors)

    def write(self, name: str, data: bytes) -> None:
        """Add a file, or replace the one of that name. After an error, nothing has changed."""
        if not (parts := NAME.fullmatch(name)):
            raise InputError(
                f"{name[:40]!r} is no name for DOS 2; use up to 8 letters or digits, a dot, and 3"
            )
        old = next((entry for entry in self.files if entry.name == name.rstrip(".")), None)
        if old and old.locked:
            raise InputError(f"{name} is locked on the disk; give the new file another name")
        entries = list(self._entries())
        number = old.number if old else next((e.number for e in entries if e.is_free), len(entries))
        if number == ENTRIES:
            raise InputError(f"no room for {name}: a disk holds {ENTRIES} files; use another disk")

        size = self.sector_capacity
        free = sorted(self._read_free().union(self._chain(old) if old else ()))
        count = max(-(-len(data) // size), 1)
        if count > len(free):
            raise InputError(
                f"no room for {name}: it takes {count:,} sectors, and {len(free):,} are free; "
                "use another disk"
            )
        chain = free[:count]
        for index, (sector, link) in enumerate(zip(chain, [*chain[1:], 0], strict=True)):
            part = data[index * size : (index + 1) * size]
            tail = struct.pack(">HB", number << 10 | link, len(part))
            self._write(sector, 0, part.ljust(size, b"\0") + tail)
        self._write_free(set(free[count:]))

        flags = _Flag.DOS_2 | (_Flag.WRITING if chain[-1] >= _UPPER else _Flag.IN_USE)
        stem, extension = parts[1].ljust(8).encode(), (parts[2] or "").ljust(3).encode()
        self._write(*_place(number), _ENTRY.pack(flags, count, chain[0], stem, extension))

    def _entries(self) -> Iterator[Entry]:
        for number in range(ENTRIES):
            sector, offset = _place(number)
            flags, sectors, start, *fields = _ENTRY.unpack_from(self.disk.read(sector), offset)
            if flags == 0:
                return
            name = ".".join(field.decode("latin-1").rstrip() for field in fields)
            yield Entry(number, flags, sectors, start, name.rstrip("."))

    def _chain(self, entry: Entry) -> list[int]:
        chain: dict[int, None] = {}
        number = entry.start
        while number or not chain:
            sector = self.disk.read(number) if 3 < number <= self.disk.sectors else b""
            link = int.from_bytes(sector[-3:-1], "big")
            is_its_own = sector and link >> 10 == entry.number and number not in chain
            if not is_its_own or sector[-1] > self.sector_capacity:
                raise InputError(f"{entry.name!r} is damaged at sector {number}; get a whole copy")
            chain[number], number = None, link & 0x3FF
        return list(chain)

    def _read_free(self) -> set[int]:
        bitmap = self.disk.read(VTOC)[_BITMAP]
        if self._is_enhanced:
            bitmap += self.disk.read(VTOC2)[_UPPER_BITMAP]
        return {n for n in range(4, 8 * len(bitmap)) if bitmap[n // 8] & 0x80 >> n % 8}

    def _write_free(self, free: set[int]) -> None:
        bitmap = sum(1 << VTOC2 - 1 - n for n in free).to_bytes(VTOC2 // 8, "big")
        upper = sum(n >= _UPPER for n in free)
        self._write(VTOC, 3, (len(free) - upper).to_bytes(2, "little"))
        self._write(VTOC, _BITMAP.start, bitmap[: _UPPER // 8])
        if self._is_enhanced:
            self._write(VTOC2, 0, bitmap[-_UPPER_FREE.start :] + upper.to_bytes(2, "little"))

    def _write(self, number: int, offset: int, data: bytes) -> None:
        old = self.disk.read(number)
        self.disk = self.disk.with_sector(number, old[:offset] + data + old[offset + len(data) :])


def has_file_system(disk: Disk) -> bool:
    if disk.sectors < _UPPER:
        return False
    kind, total, _ = _COUNTS.unpack_from(disk.read(VTOC))
    return bool(kind == _DOS_2 and 0 < total < VTOC2)


def _place(number: int) -> tuple[int, int]:
    """The sector and the offset of a directory entry."""
    sector, index = divmod(number, 8)
    return DIRECTORY[sector], index * _ENTRY.size
