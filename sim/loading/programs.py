"""Finding the program that a user names, in a file or a .zip."""

from __future__ import annotations

import difflib
import io
import zipfile
import zlib
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path, PurePosixPath

from colorclock.roms.assembler import Image
from colorclock.sim import files
from colorclock.sim.errors import InputError

from . import assembled
from .catalog import PROGRAMS, Bundled

MAX_BYTES = 17 << 20  # above the largest ATR, of 65,535 sectors

_WHAT = "a cartridge, XEX, disk image or BASIC program"
_FOREIGN = {
    b"\x89PNG\r\n": "a PNG picture",
    b"\xff\xd8\xff\xe0\x00\x10JFIF": "a JPEG picture",
    b"GIF87a": "a GIF picture",
    b"GIF89a": "a GIF picture",
    b"%PDF-": "a PDF document",
    b"\x7fELF": "a Linux program",
    b"MZ\x90\x00\x03": "a Windows program",
    b"NES\x1a": "an NES cartridge",
    b"\x01ATARI7800": "an Atari 7800 cartridge",
    b"\x93NUMPY": "a NumPy array",
    b"\x1f\x8b\x08": "a gzip archive",
    b"7z\xbc\xaf\x27\x1c": "a 7-Zip archive",
    b"Rar!\x1a\x07": "a RAR archive",
}
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_PAPERS = (".txt", ".nfo", ".diz", ".md", ".pdf", ".png", ".jpg", ".html", ".sym")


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
            image = assembled.image(name)
            return Program(name, name, image.data, bundled=PROGRAMS[name], symbols=image)
        if program.replace("-", "").isalnum() and len(program) < 99 and not Path(program).exists():
            near = difflib.get_close_matches(program, PROGRAMS) or PROGRAMS
            raise InputError(f"{program} is no file or bundled program; try {', '.join(near)}")
    path = Path(program)
    found = Program(
        path.stem.strip(". ") or "program",
        str(path),
        files.read(path, MAX_BYTES, _WHAT),
        path.suffix.lower(),
        path,
    )
    if found.data.startswith(_ZIP):
        found = _unzipped(found)
    for magic, kind in _FOREIGN.items():
        if found.data.startswith(magic):
            raise InputError(f"{found.origin} is {kind}; give {_WHAT}")
    return found


def _unzipped(archive: Program) -> Program:
    """The one program in a .zip, which may also hold papers and an archiver's own files."""
    try:
        with zipfile.ZipFile(io.BytesIO(archive.data)) as opened:
            members = [
                member
                for member in opened.infolist()
                if not member.is_dir()
                and not any(part.startswith((".", "__MACOSX")) for part in _parts(member))
            ]
            if len(members) > 1:
                members = [m for m in members if not m.filename.lower().endswith(_PAPERS)]
            if len(members) != 1:
                raise InputError(
                    f"{archive.origin} holds {len(members)} programs; unpack it and give one"
                )
            with opened.open(members[0]) as file:
                data = file.read(MAX_BYTES + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError) as error:
        raise InputError(f"cannot unpack {archive.origin} ({error}); give the program") from None
    if not 0 < len(data) <= MAX_BYTES:
        fault = f"over the limit of {files.size(MAX_BYTES)}" if data else "empty"
        raise InputError(f"the file in {archive.origin} is {fault}; give {_WHAT}")
    return replace(archive, data=data, suffix=PurePosixPath(members[0].filename).suffix.lower())


def _parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    return PurePosixPath(member.filename).parts
