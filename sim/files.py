"""Reading the files that users name, and writing files whole."""

import os
import stat
from pathlib import Path

from .errors import InputError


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


def decode(content: bytes, errors: str = "strict") -> str:
    """UTF-8 or UTF-16, with any mark. All text that users give comes through here."""
    wide = content[:2] in (b"\xff\xfe", b"\xfe\xff")
    return content.decode("utf-16" if wide else "utf-8-sig", errors)


def text(content: bytes) -> str:
    """Text as editors save it, with any line ends."""
    return decode(content, "replace").replace("\r\n", "\n").replace("\r", "\n")


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whenever the process dies."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def size(count: float) -> str:
    for unit in "bytes", "KB", "MB", "GB":
        if count < 1024:
            return f"{count:.0f} {unit}"
        count /= 1024
    return f"{count:.0f} TB"
