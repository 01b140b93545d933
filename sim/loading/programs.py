"""Finding the program that a user names, in a file or a .zip."""

from __future__ import annotations

import difflib
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from colorclock.roms.assembler import Image
from colorclock.sim import files
from colorclock.sim.errors import InputError

from . import archives, assembled, formats
from .catalog import PROGRAMS, Bundled

MAX_BYTES = 33 << 20  # above the largest ATR, of 65,535 sectors of 512 bytes

_WHAT = "a cartridge, XEX, disk image or BASIC program"


@dataclass(frozen=True)
class Options:
    """How a machine is set up. `boot` documents them. None leaves the choice to the program."""

    engine: str = "native"
    tv: str = "ntsc"
    machine: str | None = None
    scheme: str | None = None
    ram: int | None = None
    os: Path | None = None
    basic: str | Path | None = None
    disks: tuple[Path, ...] = ()
    symbols: tuple[Path, ...] = ()
    stereo: bool = False
    fast_sio: bool = False
    seed: int | None = None


@dataclass(frozen=True)
class Program:
    """A program's bytes, before anything has been made of them.

    Attributes:
        name: For its output folder.
        origin: For messages: the path as it was given, or the bundled name.
        suffix: Of the file, or of the one in a .zip, in lower case.
    """

    name: str
    origin: str
    data: bytes
    suffix: str = ""
    path: Path | None = None
    bundled: Bundled | None = None
    symbols: Image = Image(b"")


def find(program: str | PathLike[str] | Image) -> Program:
    """A bundled name, a file, or something just assembled. A bundled name wins over a file."""
    if isinstance(program, Image):
        return Program("program", "the program", program.data, symbols=program)
    if isinstance(program, str):
        if program in PROGRAMS or (program.lower() in PROGRAMS and not Path(program).is_file()):
            name = program.lower()
            image, bundled = assembled.image(name), PROGRAMS[name]
            # A BASIC is firmware, and which build of it runs is the machine's choice.
            symbols = Image(b"") if bundled.is_basic else image
            return Program(name, name, image.data, bundled=bundled, symbols=symbols)
        if program.replace("-", "").isalnum() and len(program) < 99 and not Path(program).exists():
            near = difflib.get_close_matches(program, PROGRAMS) or PROGRAMS
            raise InputError(f"{program} is no file or bundled program; try {', '.join(near)}")
    path = Path(program)
    content = files.read(path, MAX_BYTES, _WHAT)
    data, suffix = archives.unpacked(content, path.suffix.lower(), str(path), MAX_BYTES)
    if kind := formats.foreign(data):
        raise InputError(f"{path} {'is' if data is content else 'holds'} {kind}; give {_WHAT}")
    return Program(path.stem.strip(". ") or "program", str(path), data, suffix, path)
