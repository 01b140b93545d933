"""Taking the one program out of a .zip, whatever else is packed with it."""

import enum
import io
import lzma
import re
import struct
import zipfile
import zlib
from pathlib import PurePosixPath

from colorclock.sim import files
from colorclock.sim.errors import InputError

from .formats import foreign

MAX_MEMBERS = 1000
MAX_DEPTH = 3  # of zips in zips

_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error)
_DAMAGE_TOO = (RuntimeError, EOFError, OSError, ValueError, OverflowError)
_HEAD = 512  # the bytes by which a member is judged

_IMAGES = (".a26", ".bin", ".rom", ".car", ".xex", ".com", ".obj", ".exe", ".atr", ".xfd")
_BASIC = (".bas", ".tur", ".tbs")
_PAPERS = (".nfo", ".diz", ".md", ".pdf", ".png", ".jpg", ".html", ".sym", ".db", ".ini")
_README = re.compile(r"read.?me|licen[cs]e|copying|change|manual|instructions", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:^|[\r\x9b›]) *\d+ *(?:[A-Za-z?]|\. *[A-Z]+\b)", re.MULTILINE)


class _Rank(enum.IntEnum):
    """How likely a member is to be the program."""

    LITTER = 0
    UNKNOWN = 1
    LISTING = 2  # or an assembler's, if there is an image too
    PROGRAM = 3


def unpacked(data: bytes, suffix: str, origin: str, limit: int) -> tuple[bytes, str]:
    """The content and the suffix of the program in a .zip. Any other file is its own."""
    for _ in range(MAX_DEPTH):
        if not data.startswith(_MAGIC):
            break
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                member = _program_in(archive, origin, limit)
                data, suffix = _read(archive, member, limit), _suffix(member)
        except (*_DAMAGE, *_DAMAGE_TOO) as error:
            raise InputError(f"cannot unpack {origin} ({error}); give the program") from None
    if data.startswith(_MAGIC):
        raise InputError(f"{origin} is a zip in a zip, over {MAX_DEPTH} deep; unpack it")
    return data, suffix


def _program_in(archive: zipfile.ZipFile, origin: str, limit: int) -> zipfile.ZipInfo:
    members = [
        member
        for member in archive.infolist()
        if not member.filename.endswith("/")
        and not any(part.startswith((".", "__MACOSX")) for part in _path(member).parts)
    ]
    if len(members) > MAX_MEMBERS:
        raise InputError(f"{origin} holds over {MAX_MEMBERS:,} files; unpack it and give one")
    if len(members) > 1:
        ranks = {member: _rank(archive, member, limit) for member in members}
        best = max(*ranks.values(), _Rank.UNKNOWN)
        # The same image may be there under two names.
        members = list({(m.CRC, m.file_size): m for m in members if ranks[m] == best}.values())
    if len(members) != 1:
        names = ", ".join(repr(_path(member).name[:40]) for member in members[:3])
        found = f"{len(members)} programs, such as {names}" if members else "no program"
        raise InputError(f"{origin} holds {found}; unpack it and give one")
    if not 0 < (size := members[0].file_size) <= limit:
        fault = f"over the limit of {files.size(limit)}" if size else "empty"
        raise InputError(f"the file in {origin} is {fault}; give a program")
    return members[0]


def _rank(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> _Rank:
    suffix = _suffix(member)
    if suffix in _PAPERS or not 0 < member.file_size <= limit:
        return _Rank.LITTER
    head = _read(archive, member, _HEAD)
    if kind := foreign(head):
        return _Rank.UNKNOWN if kind.startswith(("a CAS", "an ATX", "a DCM")) else _Rank.LITTER
    if suffix in _IMAGES:
        return _Rank.PROGRAM
    if not files.is_text(head):
        return _Rank.PROGRAM if suffix in _BASIC else _Rank.UNKNOWN
    text = files.decode(head)
    is_numbered = 2 * len(_NUMBERED.findall(text)) >= len(re.findall(r"\S.*", text)) > 0
    if is_numbered and suffix in _BASIC:  # else batari Basic's source, beside its image
        return _Rank.PROGRAM
    return _Rank.LISTING if is_numbered and not _README.search(_path(member).name) else _Rank.LITTER


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, count: int) -> bytes:
    with archive.open(member) as file:
        return file.read(count)


def _path(member: zipfile.ZipInfo) -> PurePosixPath:
    return PurePosixPath(member.filename.replace("\\", "/"))


def _suffix(member: zipfile.ZipInfo) -> str:
    return _path(member).suffix.lower()
