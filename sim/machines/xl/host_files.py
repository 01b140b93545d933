"""The host's files as an Atari's: their names, their line ends, and a folder of them as a disk."""

import logging
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from colorclock.sim import files
from colorclock.sim.errors import InputError, about

from .disk import Disk
from .filesystem import ENTRIES, Density, FileSystem

log = logging.getLogger("colorclock")

MAX_FILE_BYTES = 1 << 20  # more than any DOS 2 disk holds, even as UTF-16

_EOL = b"\x9b"
_TEXT_SUFFIXES = (".bas", ".lst", ".tur", ".txt")
_PLAIN_TEXT = re.compile(r"[ -~\t\n]*")
_LITTER = ("thumbs.db", "desktop.ini")


def read(path: Path) -> bytes:
    """An empty file is a file too."""
    if path.is_file() and path.stat().st_size == 0:
        return b""
    return files.read(path, MAX_FILE_BYTES, "a file that fits on a disk")


def dos_names(paths: Sequence[Path]) -> Mapping[str, Path]:
    """Each file by its name in capitals, cut down to what DOS 2 allows."""
    named: dict[str, Path] = {}
    for path in paths:
        stem, extension = (
            re.sub("[^A-Z0-9_@]", "", unicodedata.normalize("NFKD", part).upper())
            for part in (path.stem, path.suffix)
        )
        name = f"{stem[:8]}.{extension[:3]}".rstrip(".")
        if not stem:
            raise InputError(f"{path} has no letter or digit for a DOS 2 name; rename it")
        if name in named:
            raise InputError(f"{named[name]} and {path} would both be {name}; rename one")
        if name != path.name.upper():
            log.warning(f"{path} is {name} on the disk")
        named[name] = path
    return named


def to_atascii(content: bytes) -> bytes | None:
    """Plain text with the Atari's line ends, or None if it is anything else."""
    text = files.text(content)
    if text and not text.endswith("\n"):
        text += "\n"  # or ENTER and INPUT would lose the last line
    return text.encode().replace(b"\n", _EOL) if _PLAIN_TEXT.fullmatch(text) else None


def from_atascii(content: bytes) -> bytes:
    return content.replace(_EOL, b"\n")


def folder_as_disk(folder: Path) -> Disk:
    """Single density if the files leave half of that free, and otherwise enhanced."""
    paths = [
        path
        for path in sorted(folder.iterdir())
        if path.is_file() and not path.name.startswith(".") and path.name.lower() not in _LITTER
    ]
    if len(paths) > ENTRIES:
        raise InputError(
            f"{folder} has {len(paths):,} files, and a disk holds {ENTRIES}; move some"
        )
    contents = {name: _as_on_disk(path) for name, path in dos_names(paths).items()}

    system = FileSystem.blank(Density.SINGLE)
    if sum(map(len, contents.values())) > system.free_sectors * system.sector_capacity // 2:
        system = FileSystem.blank(Density.ENHANCED)
    with about(str(folder)):
        for name, content in contents.items():
            system.write(name, content)
    return system.disk


def _as_on_disk(path: Path) -> bytes:
    content = read(path)
    return path.suffix.lower() in _TEXT_SUFFIXES and to_atascii(content) or content
