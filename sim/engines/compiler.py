"""The C compiler: `$CC`, else `cc`, else the one in the `ziglang` package."""

import ctypes
import importlib.util
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .. import cache, tools
from ..errors import InputError

MODEL_FLAGS = (
    "-O1",
    "--param=sccvn-max-alias-queries-per-access=20",
    "--param=dse-max-alias-queries-per-store=10",
)
"""For generated code. -O2 takes over twice as long, for a few per cent, and without the limits gcc
spends a quarter of its time in searching a long function for stores. clang ignores those."""

_CURE = 'install gcc or clang, or run `pip install ".[cc]"` in the checkout'

# Left to itself, zig adds debugging information and first builds a C library, which each take
# about as long as a model.
_ZIG_OPTIONS = ("-g0", "-nostdlib") if sys.platform == "linux" else ("-g0",)


def find_compiler() -> list[str]:
    """The command that compiles C."""
    if chosen := os.environ.get("CC", "").strip():
        program, *options = split_command(chosen)
        if not (path := shutil.which(program)):
            raise InputError(f"no C compiler: CC is {chosen!r}, which is not a program; unset CC")
        return [str(Path(path).absolute()), *options]
    if path := shutil.which("cc"):
        return [str(Path(path).absolute())]
    if (package := importlib.util.find_spec("ziglang")) and package.origin:
        if path := shutil.which("zig", path=str(Path(package.origin).parent)):
            return [path, "cc", *_ZIG_OPTIONS]
    raise InputError(f"no C compiler found; {_CURE}")


def split_command(text: str) -> list[str]:
    """The words of a variable such as CC. On Windows a backslash is part of a path."""
    if shutil.which(text):  # A bare path, which may have spaces in it.
        return [text]
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    try:
        return list(words)
    except ValueError:
        return [text]


def vector_flags() -> list[str]:
    """For the newer instructions of an x86, if it has them. As flags, they name the cache entry."""
    simd = np.show_config(mode="dicts")["SIMD Extensions"]
    has_avx2 = {"AVX2", "X86_V3"} & {*simd.get("baseline", ()), *simd.get("found", ())}
    return ["-mavx2", "-mbmi", "-mbmi2", "-mlzcnt"] if has_avx2 else []


def load_library(source: str, flags: Sequence[str]) -> ctypes.CDLL:
    """Compile `source`, unless that has been done, and load it."""
    compiler = find_compiler()
    cure = f"set CC to a working C compiler, or unset it and {_CURE}"
    name = "model.dll" if sys.platform == "win32" else "model.so"

    def build(folder: Path) -> None:
        (folder / "model.c").write_text(source, encoding="utf-8")
        command = [*compiler, *flags, "-w", "-shared", "-fPIC", "-o", name, "model.c"]
        tools.check(command, folder, cure)

    key = cache.fingerprint([], source, tools.identity(compiler), *flags)
    entry = cache.entry(f"c-{key}", build)
    try:  # Not before the entry has its name, as Windows cannot move a library that is loaded.
        return ctypes.CDLL(str(entry / name))
    except OSError as error:
        shutil.rmtree(entry, ignore_errors=True)
        raise InputError(f"{compiler[0]} made no library that loads here\n{cure}") from error


def address_of(buffer: memoryview | NDArray | None) -> int | None:
    """Where a buffer starts, for passing to C. It must be writable and contiguous."""
    view = buffer.data if isinstance(buffer, np.ndarray) else buffer
    return None if view is None else ctypes.addressof(ctypes.c_char.from_buffer(view))
