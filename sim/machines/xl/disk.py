"""Disk images: ATR, which has a header of 16 bytes, and XFD, which is the sectors alone.

Sectors count from 1. On a double-density disk the first three carry only 128 bytes, and images
store them in one of three ways: as 128 bytes each, each padded to 256, or all three followed by
384 bytes of padding. Sectors of 512 bytes, as on a hard disk, are all whole.
"""

import logging
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from colorclock.sim.errors import InputError

log = logging.getLogger("colorclock")

ATR_MAGIC = b"\x96\x02"
MAX_SECTORS = 65535
BOOT_SECTORS, BOOT_SIZE = 3, 128
SECTOR_SIZES = (128, 256, 512)

# Magic, the low word of the size in paragraphs of 16 bytes, sector size, high byte, flags.
_HEADER = struct.Struct("<2sHHB8xB")
_WRITE_PROTECTED = 0x01
_BOOT_PADDING = BOOT_SECTORS * 128
_MOST_TRAILING_PADDING = 1024  # a file transfer's last block

# The sizes of the images of real floppy disks, with the size of their sectors.
_FLOPPIES = {720 * 128: 128, 1040 * 128: 128} | {
    sectors * 256 - short: 256 for sectors in (720, 1440, 2880) for short in (0, _BOOT_PADDING)
}


@dataclass(frozen=True)
class Disk:
    """A disk's contents. It never changes: a write makes another, which shares `slots`.

    Attributes:
        slots: Every sector as it was, the boot sectors padded to `sector_size`.
        is_atr: Rather than XFD, as the file that it came from.
        written: The sectors that have changed since.
    """

    sector_size: int
    slots: bytes
    is_atr: bool = True
    write_protected: bool = False
    written: Mapping[int, bytes] = field(default_factory=dict)

    @property
    def sectors(self) -> int:
        return len(self.slots) // self.sector_size

    def size_of(self, sector: int) -> int:
        return BOOT_SIZE if sector <= BOOT_SECTORS and self.sector_size == 256 else self.sector_size

    def read(self, sector: int) -> bytes:
        start = (sector - 1) * self.sector_size
        return self.written.get(sector) or self.slots[start : start + self.size_of(sector)]

    def with_sector(self, sector: int, data: bytes) -> "Disk":
        return replace(self, written={**self.written, sector: data})

    def formatted(self, sectors: int, sector_size: int) -> "Disk":
        size = sectors * sector_size
        # An XFD has nothing but its size to tell its shape by.
        is_atr = self.is_atr or _FLOPPIES.get(size) != sector_size
        return Disk(sector_size, bytes(size), is_atr)

    def to_file(self) -> bytes:
        body = b"".join(self.read(sector) for sector in range(1, self.sectors + 1))
        if not self.is_atr:
            return body
        high, low = divmod(len(body) // 16, 1 << 16)
        return _HEADER.pack(ATR_MAGIC, low, self.sector_size, high, self.write_protected) + body


def is_disk(data: bytes, suffix: str = "") -> bool:
    return _is_atr(data) or len(data) in _FLOPPIES or suffix in (".atr", ".xfd")


def parse(data: bytes, suffix: str = "") -> Disk:
    """The disk in an image. `suffix`, from the file's name, only makes an error more exact."""
    if _is_atr(data) or suffix == ".atr" and data.startswith(ATR_MAGIC):
        return _parse_atr(data)
    if len(data) in _FLOPPIES:
        sector_size = _FLOPPIES[len(data)]
        return Disk(sector_size, _slots(data, sector_size), is_atr=False)
    if suffix == ".xfd":
        raise InputError(
            f"the XFD image is cut off or damaged: it has {len(data):,} bytes, and a disk has "
            "92,160, 133,120, 183,936 or 184,320; get a whole copy"
        )
    raise InputError("not a disk image: an ATR begins with $96 $02; give an ATR or XFD file")


def _is_atr(data: bytes) -> bool:
    # A cartridge could begin with the magic number, but hardly with a sector size as well.
    return data.startswith(ATR_MAGIC) and data[4:6] in (b"\x80\x00", b"\x00\x01", b"\x00\x02")


def _parse_atr(data: bytes) -> Disk:
    if len(data) < _HEADER.size + BOOT_SIZE:
        raise InputError(f"the ATR image is cut off after {len(data)} bytes; get a whole copy")
    _, low, sector_size, high, flags = _HEADER.unpack_from(data)
    if sector_size not in SECTOR_SIZES:
        raise InputError(
            f"the ATR image has sectors of {sector_size} bytes; the drive takes 128, 256 or 512"
        )
    body = data[_HEADER.size :]
    size = _true_size(len(body), (high << 16 | low) * 16, sector_size)
    disk = Disk(sector_size, _slots(body[:size], sector_size), True, bool(flags & _WRITE_PROTECTED))
    if disk.sectors > MAX_SECTORS:
        raise InputError(
            f"the ATR image has {disk.sectors:,} sectors; the limit is {MAX_SECTORS:,}"
        )
    return disk


def _true_size(actual: int, declared: int, sector_size: int) -> int:
    """How much of an ATR's body is sectors, given that the header may be wrong."""
    floppies = [size for size in _FLOPPIES if _FLOPPIES[size] == sector_size]
    unit = BOOT_SIZE if sector_size == 256 else sector_size

    def is_padded(size: int) -> bool:
        return size > 0 and size % unit == 0 and 0 <= actual - size <= _MOST_TRAILING_PADDING

    if actual in floppies:
        return actual
    if declared in floppies and is_padded(declared):
        return declared
    if actual % unit == 0 and not (declared in floppies and declared > actual):
        if declared > actual:
            log.warning(
                f"the ATR image has {actual:,} bytes, and its header says {declared:,}; "
                "it may be cut off"
            )
        return actual
    for size in (*floppies, declared):
        if is_padded(size):
            return size
    whole = f"of {declared:,} bytes" if declared > actual else "bytes, in the middle of a sector"
    raise InputError(f"the ATR image is cut off after {actual:,} {whole}; get a whole copy")


def _slots(body: bytes, sector_size: int) -> bytes:
    if sector_size != 256:
        return body
    packed, padded = BOOT_SECTORS * BOOT_SIZE, BOOT_SECTORS * sector_size
    if len(body) % sector_size or len(body) < packed:
        rest = body[packed:]
    elif any(body[BOOT_SIZE:sector_size]) and not any(body[packed:padded]):
        rest = body[padded:]
    else:
        return body
    boot = (body[start : start + BOOT_SIZE] for start in range(0, len(body[:packed]), BOOT_SIZE))
    return b"".join(sector.ljust(sector_size, b"\0") for sector in boot) + rest
