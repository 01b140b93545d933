"""The C compiler: `$CC`, else `cc`, else the one in the `ziglang` package."""

import ctypes
import importlib.util
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .. import cache, tools
from ..errors import InputError

_CURE = 'install gcc or clang, or run `pip install ".[cc]"` in the checkout'

# Left to itself, zig adds debugging information and first builds a C library, which each take
# about as long as a model.
_ZIG_OPTIONS = ("-g0", "-nostdlib") if sys.platform == "linux" else ("-g0",)


def find_compiler() -> list[str]:
    """The command that compiles C."""
    if chosen := os.environ.get("CC", "").strip():
        try:
            program, *options = shlex.split(chosen)
        except ValueError:
            program, options = chosen, []
        if not (path := shutil.which(program)):
            raise InputError(f"no C compiler: CC is {chosen!r}, which is not a program; unset CC")
        return [str(Path(path).absolute()), *options]
    if path := shutil.which("cc"):
        return [str(Path(path).absolute())]
    if (package := importlib.util.find_spec("ziglang")) and package.origin:
        if path := shutil.which("zig", path=str(Path(package.origin).parent)):
            return [path, "cc", *_ZIG_OPTIONS]
    raise InputError(f"no C compiler found; {_CURE}")


def load_library(source: str, flags: Sequence[str]) -> ctypes.CDLL:
    """Compile `source`, unless that has been done, and load it."""
    compiler = find_compiler()
    cure = f"set CC to a working C compiler, or unset it and {_CURE}"
    name = "model.dll" if sys.platform == "win32" else "model.so"

    def build(folder: Path) -> None:
        (folder / "model.c").write_text(source, encoding="utf-8")
        command = [*compiler, *flags, "-w", "-shared", "-fPIC", "-o", name, "model.c"]
        tools.check(command, folder, cure)
        try:
            ctypes.CDLL(str(folder / name))
        except OSError as error:
            raise InputError(f"{compiler[0]} made no library that loads here\n{cure}") from error

    key = cache.fingerprint([], source, tools.identity(compiler), *flags)
    return ctypes.CDLL(str(cache.entry(f"c-{key}", build) / name))


def address_of(buffer: Any) -> int | None:
    """Where a buffer starts, for passing to C. It must be writable and contiguous."""
    return None if buffer is None else ctypes.addressof(ctypes.c_char.from_buffer(buffer))
