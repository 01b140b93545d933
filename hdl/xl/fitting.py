"""What can differ from one 800XL to another: its ROMs, its RAM and its television standard."""

import enum
from dataclasses import dataclass

K = 1024
OS_SIZE = 16 * K
BASIC_SIZE = 8 * K
CARTRIDGE_LIMIT = 1024 * K
DOS_SIZE = 4 * K
RAM_DISK_SIZE = 128 * K
RAM_SIZES = (16, 32, 48, 64, 128, 320, 576, 1088)
BANK_SIZE = 16 * K
WINDOW = range(0x4000, 0x4000 + BANK_SIZE)  # where a bank of extended memory appears
BANK_BITS = (2, 3, 5, 6, 1, 7)  # of PORTB. A machine uses as many as it needs, from the first
CHIPS = range(0xD000, 0xD800)  # where there is never RAM


class Scheme(enum.Enum):
    """How a cartridge maps its ROM. See `hdl/xl/cartridge.py`."""

    NONE = 0
    STANDARD_8K = 1
    STANDARD_16K = 2
    XEGS = 3
    XEGS_SWITCHABLE = 4
    OSS_ONE_CHIP = 5
    OSS_TWO_CHIP = 6
    WILLIAMS = 7
    ATARIMAX_128K = 8
    ATARIMAX_1M = 9
    ATARIMAX_1M_OLD = 10


def block_mask(cartridge: bytes) -> int:
    """The address lines above the lowest 12 that a cartridge's ROM has."""
    return max(len(cartridge) - 1, 0) >> 12


def banks(ram_kb: int) -> int:
    """How many banks of extended memory make up that much RAM."""
    return max(ram_kb - 64, 0) * K // BANK_SIZE


@dataclass(frozen=True)
class Dos:
    """The RAM disk and its DOS. See `hdl/xl/ramdisk.py`.

    Attributes:
        sectors: What the RAM disk holds at power-on.
        drive_number: The RAM disk's, besides 8.
    """

    firmware: bytes
    sectors: bytes
    drive_number: int = 8


@dataclass(frozen=True)
class Fitting:
    """
    Attributes:
        os: The OS ROM, 16K.
        basic: The BASIC ROM, 8K, or nothing for an empty socket.
        scheme, cartridge: The cartridge. Its size is a power of two, from 8K to 1M.
        romdisk: The image for the ROM disk, or nothing for no such device.
        ram_kb: 16, 32, 48 or 64; or with extended memory 128, 320, 576 or 1088.
        pal: Whether ANTIC and GTIA are the PAL parts.
        basic_off: Hold OPTION down from power-on, which has the OS switch BASIC off.
        stereo: A second POKEY, at $D210.
        dos: The RAM disk, or None for no such device.
    """

    os: bytes
    basic: bytes = b""
    scheme: Scheme = Scheme.NONE
    cartridge: bytes = b""
    romdisk: bytes = b""
    ram_kb: int = 64
    pal: bool = False
    basic_off: bool = False
    stereo: bool = False
    dos: Dos | None = None

    def __post_init__(self) -> None:
        if len(self.os) != OS_SIZE:
            raise ValueError(f"the OS ROM must have {OS_SIZE} bytes, not {len(self.os)}")
        if len(self.basic) not in (0, BASIC_SIZE):
            raise ValueError(f"the BASIC ROM must have {BASIC_SIZE} bytes, not {len(self.basic)}")
        if self.ram_kb not in RAM_SIZES:
            raise ValueError(f"ram_kb must be one of {RAM_SIZES}, not {self.ram_kb!r}")
        size = len(self.cartridge)
        if (self.scheme is Scheme.NONE) != (size == 0):
            raise ValueError("a cartridge needs both a scheme and an image")
        if size and (size.bit_count() != 1 or not 8 * K <= size <= CARTRIDGE_LIMIT):
            raise ValueError(f"a cartridge must be a power of two from 8K to 1M, not {size} bytes")

    @property
    def main_ram_size(self) -> int:
        return min(self.ram_kb, 64) * K

    @property
    def banks(self) -> int:
        return banks(self.ram_kb)

    @property
    def straps(self) -> dict[str, int]:
        """The values of the machine's inputs that say what is fitted."""
        return {
            "pal": self.pal,
            "ram_blocks": self.main_ram_size // BANK_SIZE,
            "bank_bits": max(self.banks - 1, 0).bit_length(),
            "basic_off": self.basic_off,
            "scheme": self.scheme.value,
            "block_mask": block_mask(self.cartridge),
            "romdisk_size": len(self.romdisk),
            "stereo": self.stereo,
            "ram_drive": self.dos.drive_number if self.dos else 0,
        }
