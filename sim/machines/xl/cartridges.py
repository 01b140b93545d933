"""The 800XL's cartridge images: raw dumps, and CAR files (atari800's DOC/cart.txt).

A CAR file is "CART", a type number and the sum of the ROM's bytes, both big-endian, four spare
bytes, and the ROM.
"""

import logging
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass

from colorclock.hdl.xl.fitting import K, Scheme
from colorclock.sim.errors import InputError

log = logging.getLogger("colorclock")

CAR_MAGIC = b"CART"

_HEADER = struct.Struct(">4sII4x")
_MOST_TRAILING_PADDING = 1024  # a file transfer's last block
_RAW_TYPES = {2 * K: 57, 4 * K: 58, 8 * K: 1, 16 * K: 2}

# Each switched bank of an OSS cartridge ends with the address in page $D5 that selects it. Those
# numbers, and M for the fixed bank, name the three orders in which dumps have the banks.
_OSS_TYPES = {"034M": 3, "043M": 45, "M091": 15}
_OSS_BANK = 4 * K

_STARTS = 0x04  # in a cartridge's flags: the OS is to jump to the start address
# STY, STA or STX to the 800XL's OS variables or chips, and to the 2600's WSYNC.
_XL_STORE = re.compile(rb"[\x8c-\x8e].[\x02\xd0\xd2-\xd4]", re.DOTALL)
_WSYNC = re.compile(rb"[\x84-\x86]\x02")


def _top_of(size: int) -> Callable[[bytes], bytes]:
    """For a ROM that answers only at the top of a larger space, whose rest reads $FF."""
    return lambda rom: rom.rjust(size, b"\xff")


def _swap_middle_banks(rom: bytes) -> bytes:
    return b"".join(rom[4 * K * bank :][: 4 * K] for bank in (0, 2, 1, 3))


@dataclass(frozen=True)
class _Type:
    """`arrange` turns the file's ROM into the one that the scheme's gateware expects."""

    scheme: Scheme
    kb: int
    arrange: Callable[[bytes], bytes] = bytes


_TYPES = {
    1: _Type(Scheme.STANDARD_8K, 8),
    2: _Type(Scheme.STANDARD_16K, 16),
    57: _Type(Scheme.STANDARD_8K, 2, _top_of(8 * K)),
    58: _Type(Scheme.STANDARD_8K, 4, _top_of(8 * K)),
    **{number: _Type(Scheme.XEGS, 32 << n) for n, number in enumerate((12, 13, 14, 23, 24, 25))},
    67: _Type(Scheme.XEGS, 64, _top_of(128 * K)),
    **{33 + n: _Type(Scheme.XEGS_SWITCHABLE, 32 << n) for n in range(6)},
    3: _Type(Scheme.OSS_TWO_CHIP, 16, _swap_middle_banks),
    45: _Type(Scheme.OSS_TWO_CHIP, 16),
    15: _Type(Scheme.OSS_ONE_CHIP, 16),
    44: _Type(Scheme.OSS_ONE_CHIP, 8),
    8: _Type(Scheme.WILLIAMS, 64),
    22: _Type(Scheme.WILLIAMS, 32),
    76: _Type(Scheme.WILLIAMS, 16),
    41: _Type(Scheme.ATARIMAX_128K, 128),
    42: _Type(Scheme.ATARIMAX_1M_OLD, 1024),
    75: _Type(Scheme.ATARIMAX_1M, 1024),
}

_OTHER_TYPES = {
    "Atari 5200": (4, 6, 7, 16, 19, 20, 71, 72, 73, 74, 159),
    "DB": (5,),
    "Express": (9,),
    "Diamond": (10,),
    "SpartaDOS X": (11, 43),
    "Atrax": (17, 68),
    "Bounty Bob Strikes Back": (18,),
    "right slot": (21, 59),
    "MegaCart": (*range(26, 33), 63, 64),
    "Phoenix": (39,),
    "Blizzard": (40, 46, 60),
    "AST": (47,),
    "Atrax SDX": (48, 49),
    "Turbosoft": (50, 51),
    "Ultracart": (52,),
    "low bank": (53,),
    "SIC!": (54, 55, 56),
    "MegaMax": (61,),
    "The!Cart": (62, 65, 66),
    "aDawliah": (69, 70),
    "MIO diagnostics": (77,),
    "Telelink II": (78,),
    "Pronto": (79,),
    "JRC64": (80, 160),
    "MDDOS": (81,),
    "COS32": (82,),
    "SIC+": (83,),
    "Corina": (84, 85),
    "XE Multicart": tuple(range(86, 94)),
    "Ram-Cart": tuple(range(94, 103)),
    "SiDiCar": (103,),
    "J(atari)Cart": tuple(range(104, 112)),
    "DCart": (112,),
}


def is_car(data: bytes) -> bool:
    return data.startswith(CAR_MAGIC)


def has_raw_size(data: bytes) -> bool:
    return len(data) in _RAW_TYPES


def parse(data: bytes) -> tuple[Scheme, bytes]:
    """The scheme and the ROM of a CAR file or a raw image."""
    if is_car(data):
        return _parse_car(data)
    if not has_raw_size(data):
        raise InputError(
            f"a raw 800XL cartridge has 2, 4, 8 or 16K, not {len(data):,} bytes; "
            "give a CAR file, which says how the banks are switched"
        )
    kind = _TYPES[_oss_type(data) or _RAW_TYPES[len(data)]]
    return kind.scheme, kind.arrange(data)


def looks_raw(data: bytes) -> bool:
    """Whether an image with no header is the 800XL's rather than the 2600's.

    The 800XL's ends with a start address, a zero, flags, and the address of an initialisation
    routine. The 2600's ends with its reset and BRK vectors, which can pass for that when the code
    is assembled for $9000 or $B000.
    """
    if not data or len(data) % (2 * K):
        return False
    if _oss_type(data):
        return True
    if not _ends_with_header(data, window=min(len(data), 16 * K)):
        return False
    # As the top of a 2600's reset vector, flags without A12 would lead outside the cartridge.
    if not data[-3] & 0x10:
        return True
    return len(_XL_STORE.findall(data)) > len(_WSYNC.findall(data))


def _ends_with_header(rom: bytes, window: int) -> bool:
    """`window` is how much of the address space, below $C000, the cartridge has."""
    inside = range(0xC000 - window, 0xC000)
    start, absent, flags, init = struct.unpack("<HBBH", rom[-6:])
    return not absent and (init in inside or bool(flags & _STARTS) and start in inside)


def _oss_type(data: bytes) -> int | None:
    if len(data) != 4 * _OSS_BANK:
        return None
    banks = [data[start : start + _OSS_BANK] for start in range(0, len(data), _OSS_BANK)]
    for order, number in _OSS_TYPES.items():
        if all(
            _ends_with_header(bank, window=8 * K) if mark == "M" else bank[-1] == int(mark)
            for mark, bank in zip(order, banks, strict=True)
        ):
            return number
    return None


def _parse_car(data: bytes) -> tuple[Scheme, bytes]:
    if len(data) < _HEADER.size:
        raise InputError("the CAR file is cut off in its header; get a whole copy")
    _, number, total = _HEADER.unpack_from(data)
    if number not in _TYPES:
        name = next((name for name, of in _OTHER_TYPES.items() if number in of), "unknown")
        raise InputError(
            f"cartridge type {number} ({name}) is not supported; "
            "the standard, XEGS, OSS, Williams and Atarimax types are"
        )
    kind = _TYPES[number]
    size, found = kind.kb * K, len(data) - _HEADER.size
    if not size <= found <= size + _MOST_TRAILING_PADDING:
        fault = "cut off" if found < size else "too long"
        raise InputError(
            f"the CAR file is {fault}: type {number} has {size:,} bytes of ROM, and it has "
            f"{found:,}; get another copy"
        )
    rom = data[_HEADER.size :][:size]
    if total not in (0, sum(rom)):
        log.warning("the CAR file's checksum is wrong; it may be damaged")
    return kind.scheme, kind.arrange(rom)
