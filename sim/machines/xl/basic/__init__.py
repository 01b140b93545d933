"""BASIC programs as people have them, made ready for the ROM disk.

The host only tidies a listing and checks it. The interpreter tokenises it, on the 6502.
"""

from dataclasses import dataclass

from colorclock.sim.errors import InputError
from colorclock.sim.loading.programs import Options, Program

from .. import romdisk
from . import dialects, listing, tokenised
from .atascii import EOL
from .dialects import ATARI, TURBO
from .listing import Line

_SUFFIXES = (".bas", ".lst", ".tur", ".tbs")
_OS_RAM = 0x700
_SCREEN_RAM = 993  # GRAPHICS 0, with its display list
_CARTRIDGE = 0xA000


@dataclass(frozen=True)
class Untried:
    """A listing, and those of our BASICs that may run it, in order of preference."""

    lines: list[Line]
    candidates: list[str]


@dataclass(frozen=True)
class Prepared:
    """The BASIC that a program gets unless another is asked for, and the ROM disk that runs it."""

    dialect: str
    romdisk: bytes
    untried: Untried | None = None


def is_program(program: Program) -> bool:
    data = program.data
    return tokenised.is_tokenised(data) or listing.is_listing(data, program.suffix in _SUFFIXES)


def prepare(program: Program, options: Options, ram_kb: int) -> Prepared:
    """Check a program against our BASICs, unless it is to run on another."""
    asked = options.basic.lower() if isinstance(options.basic, str) else options.basic
    if asked == "off":
        raise InputError("a BASIC program needs a BASIC; leave out --basic off")
    candidates = [dialect for dialect in (ATARI, TURBO) if asked in (None, dialect)]
    if tokenised.is_tokenised(program.data):
        return _prepare_tokenised(program.data, candidates, ram_kb)

    lines = listing.parse(program.data)
    # ENTER stops at an error, so what does not fit in memory never reaches the RUN.
    text = b"".join(line.text + EOL for line in lines)
    image = romdisk.for_basic(b'ENTER "M:"' + EOL, text + b"RUN" + EOL)
    if program.bundled and asked in (None, program.bundled.basic):
        return Prepared(program.bundled.basic or ATARI, image)
    return Prepared(ATARI, image, Untried(lines, candidates) if candidates else None)


def _prepare_tokenised(data: bytes, candidates: list[str], ram_kb: int) -> Prepared:
    saved = tokenised.parse(data)
    dialect = TURBO if dialects.has_turbo_tokens(saved) else ATARI
    if candidates == [ATARI] and dialect == TURBO:
        raise InputError("the program was saved by Turbo-BASIC; leave out --basic atari")
    room = min(ram_kb * 1024, _CARTRIDGE) - _SCREEN_RAM - _OS_RAM - 1
    if candidates and saved.size > room:
        raise InputError(
            f"the program is too large for memory: it takes {saved.size:,} bytes, "
            f"and there are {room:,}; {cure_for_memory(ram_kb)}"
        )
    return Prepared(dialect, romdisk.for_basic(b'RUN "M:"' + EOL, saved.file))


def cure_for_memory(ram_kb: int) -> str:
    return "give it more --ram" if ram_kb < 48 else "shorten it"
