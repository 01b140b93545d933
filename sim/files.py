"""Reading the files that users name, and writing files whole."""

import itertools
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .errors import InputError

# Other single-byte encodings differ from Windows-1252 only in letters that no Atari has.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_LONGEST_STEM = 240  # bytes, of the 255 that a name can have


def read(path: Path, limit: int, what: str) -> bytes:
    """The contents of a file that is neither empty nor over `limit` bytes.

    `what` completes "give ...", like "a cartridge image".
    """
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError(f"{path} is a folder; give {what}")
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist; give {what}") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read {path}: {cause}; give {what}") from None
    if not content:
        raise InputError(f"{path} is empty; give {what}")
    if len(content) > limit:
        raise InputError(f"{path} is over the limit of {size(limit)}; give {what}")
    return content


def decode(content: bytes) -> str:
    """All text that users give comes through here."""
    return content.decode(_encoding(content) or "utf-8", "replace")


def is_text(content: bytes) -> bool:
    return _encoding(content) is not None


def _encoding(content: bytes) -> str | None:
    from chardet import detect

    return detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)["encoding"]


def text(content: bytes) -> str:
    """Text as editors save it, with any line ends."""
    return decode(content).replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whenever the process dies.

    A link, a pipe or a device is written through, and a file keeps its permissions.
    """
    if path.exists() and (not path.is_file() or path.stat().st_nlink > 1):
        path.write_bytes(content)
        return
    file = Path(os.path.realpath(path))
    draft = file.with_name(f".colorclock-{os.urandom(4).hex()}.part")
    try:
        draft.write_bytes(content)
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_new(path: Path, content: bytes) -> Path:
    """Write under the first of `variants` that is free, unless one has this content already."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for candidate in variants(path):
        try:
            candidate.touch(exist_ok=False)
        except FileExistsError:
            if candidate.is_file() and candidate.stat().st_size == len(content):
                if candidate.read_bytes() == content:
                    return candidate
        else:
            break
    try:
        write_atomically(candidate, content)
    except BaseException:
        candidate.unlink()
        raise
    return candidate


def rescue(path: Path, content: bytes) -> Path:
    """As `write_new`, for work that has no other copy. The temporary folder is the last resort."""
    try:
        return write_new(path, content)
    except OSError:
        return write_new(Path(tempfile.mkdtemp(prefix="colorclock-"), path.name), content)


def variants(path: Path) -> Iterator[Path]:
    """`a.atr`, `a-2.atr`, `a-3.atr` and so on, cut to a length that file systems take."""
    stem = path.stem
    while len(os.fsencode(stem)) > _LONGEST_STEM:
        stem = stem[:-1]
    for number in itertools.count(1):
        yield path.with_name(f"{stem}{f'-{number}' if number > 1 else ''}{path.suffix}")


def size(count: float) -> str:
    for unit in "bytes", "KB", "MB", "GB":
        if count < 1024:
            return f"{count:.0f} {unit}"
        count /= 1024
    return f"{count:.0f} TB"
