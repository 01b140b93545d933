"""The per-user cache of models, bitstreams and assembled programs. Deleting it is always safe.

An entry is a folder that is made under another name and then renamed, so a killed build leaves
nothing that looks finished. Its manifest catches files that were damaged or deleted afterwards.
"""

import atexit
import functools
import hashlib
import os
import re
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from .errors import InputError

MAX_BYTES = 256 << 20
"""Beyond this, the entries that have gone unused longest are deleted."""

_SPARED_SECONDS = 600  # An entry used this recently may be about to be opened by another run.
_LONGEST_BUILD_SECONDS = 86_400  # A draft that is younger may still be being placed and routed.
_ENTRIES = "models"
_MANIFEST = "manifest"
_DRAFT = re.compile(r".*-[0-9a-f]{24}\.\d+\.part")


def entry(key: str, build: Callable[[Path], object]) -> Path:
    """The folder for `key`, which `build` fills unless that has been done."""
    path = folder(_ENTRIES) / key
    if not _is_intact(path):
        with locked(key):
            if not _is_intact(path):
                _make(path, build)
        _prune(path.parent)
    with suppress(OSError):
        os.utime(path)
    return path


def value(key: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gives, or gave when it was first asked under this key."""
    return (entry(key, lambda draft: (draft / "value").write_bytes(make())) / "value").read_bytes()


def entries(prefix: str) -> Iterator[Path]:
    """The whole entries whose keys begin so, the most recently used first."""
    found = []
    for path in folder(_ENTRIES).glob(f"{prefix}*"):
        with suppress(OSError):  # Another run is pruning.
            if not path.suffix:
                found.append((path.stat().st_mtime, path))
    return (path for _, path in sorted(found, reverse=True) if _is_intact(path))


def fingerprint(paths: Iterable[Path], *facts: str) -> str:
    """A digest of these files, of every file in these folders, and of further facts.

    It does not depend on where the files are, so two checkouts share their cache entries.
    """
    digest = hashlib.sha256(repr(facts).encode())
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if "__pycache__" not in file.parts and file.is_file():
                content = file.read_bytes()
                digest.update(f"{file.relative_to(path.parent)}:{len(content)}:".encode())
                digest.update(content)
    return digest.hexdigest()[:24]


def folder(name: str = "") -> Path:
    """A folder of the cache, which exists and can be written.

    Where the cache is read-only, as in some containers, it lasts only as long as the process.
    """
    root = os.environ.get("COLORCLOCK_CACHE") or platformdirs.user_cache_dir("colorclock")
    path = Path(root, name).absolute()
    with suppress(OSError):
        path.mkdir(parents=True, exist_ok=True)
        if os.access(path, os.W_OK):
            return path
    path = _temporary_root() / name
    path.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def locked(key: str) -> Iterator[None]:
    """One process at a time builds for a key. The system drops the lock of one that dies."""
    from filelock import FileLock

    root = folder(_ENTRIES)
    try:
        with FileLock(root / f"{key}.lock"):
            yield
    except OSError as error:
        raise InputError(
            f"cannot build in {root}: {error.strerror or error}; "
            "make room there, or set COLORCLOCK_CACHE to another folder"
        ) from error


@functools.cache
def _temporary_root() -> Path:
    root = tempfile.mkdtemp(prefix="colorclock-")
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return Path(root)


def _manifest(path: Path) -> str:
    files = sorted(file for file in path.iterdir() if file.name != _MANIFEST)
    return "".join(f"{zlib.crc32(file.read_bytes()):08x} {file.name}\n" for file in files)


def _is_intact(path: Path) -> bool:
    try:
        return (path / _MANIFEST).read_bytes() == _manifest(path).encode()
    except OSError:
        return False


def _make(path: Path, build: Callable[[Path], object]) -> None:
    # The compiler of a killed build may still be writing, so each draft has its own folder.
    draft = path.with_name(f"{path.name}.{os.getpid()}.part")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        build(draft)
        (draft / _MANIFEST).write_bytes(_manifest(draft).encode())
        shutil.rmtree(path, ignore_errors=True)
        path.unlink(missing_ok=True)
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _prune(root: Path) -> None:
    """A user may keep other things here, so only whole entries and the drafts of dead builds go."""
    entries = []
    for path in root.iterdir():
        with suppress(OSError):  # Another run is pruning too.
            if (path / _MANIFEST).is_file() or _DRAFT.fullmatch(path.name):
                size = sum(file.stat().st_size for file in path.rglob("*"))
                entries.append((path.stat().st_mtime, size, path))
    total = sum(size for _, size, _ in entries)
    for used, size, path in sorted(entries):
        spared = _LONGEST_BUILD_SECONDS if _DRAFT.fullmatch(path.name) else _SPARED_SECONDS
        if total > MAX_BYTES and time.time() - used > spared:
            if _is_intact(path) or _DRAFT.fullmatch(path.name):
                shutil.rmtree(path, ignore_errors=True)
                Path(f"{path}.lock").unlink(missing_ok=True)
            total -= size
