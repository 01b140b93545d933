"""Runs Verilator and the C++ compiler."""

import logging
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from ... import cache, tools
from ...errors import InputError
from ..compiler import split_command

log = logging.getLogger("colorclock")

VERILATOR_FLAGS = (
    *("--cc", "--top-module", "harness", "-O3", "--x-assign", "fast", "--x-initial", "fast"),
    *("--inline-mult", "0", "--output-split", "0", "-Wno-fatal", "-Wno-lint", "-Wno-style"),
    "-fno-dfg",  # With its data-flow optimiser, 5.052 runs the 2600 at half the speed.
)
CXX_FLAGS = ("-std=c++17", "-O2", "-w", "-fPIC", "-fvisibility=hidden")

_RUNTIME = ("verilated.cpp", "verilated_threads.cpp", "verilated_dpi.cpp")
_RUNS_SELDOM = re.compile(r"__Slow|__Syms|__Dpi")
_HARNESS = Path(__file__).with_name("harness.cpp")
_CURE = "install Verilator 5 and a C++ compiler, or use the native engine"


class Tracing(NamedTuple):
    """What Verilator's own tracing adds to each step of a build."""

    verilator: tuple[str, ...] = ()
    compiler: tuple[str, ...] = ()
    runtime: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()


OWN_TRACING = {
    ".vcd": Tracing(("--trace",), ("-DVM_TRACE=1",), ("verilated_vcd_c.cpp",)),
    ".fst": Tracing(
        ("--trace-fst",), ("-DVM_TRACE=1", "-DVM_TRACE_FST=1"), ("verilated_fst_c.cpp",), ("-lz",)
    ),
}
_NO_TRACING = Tracing()


def find_tools() -> tuple[str, list[str]]:
    """Verilator, and the command that compiles C++: `$CXX`, else `c++`."""
    program, *options = split_command(os.environ.get("CXX", "").strip() or "c++")
    paths = []
    for name in "verilator", program:
        if not (path := shutil.which(name)):
            raise InputError(f"there is no {name} on PATH; {_CURE}")
        paths.append(str(Path(path).absolute()))
    return paths[0], [paths[1], *options]


def link_flags() -> list[str]:
    """As in verilated.mk: macOS must be told that the runtime's weak symbols may stay undefined."""
    weak = ["-Wl,-U,__Z15vl_time_stamp64v,-U,__Z13sc_time_stampv"]
    return ["-shared", "-pthread", *(weak if sys.platform == "darwin" else [])]


def build_library(
    name: str, design: bytes, harness: bytes, main: Path = _HARNESS, tracing: Tracing = _NO_TRACING
) -> Path:
    """The shared library of a design in one of its harnesses, with the C++ that runs it."""
    verilator, compiler = find_tools()
    flags, cxx_flags = (*VERILATOR_FLAGS, *tracing.verilator), (*CXX_FLAGS, *tracing.compiler)
    setup = tools.identity([verilator]), tools.identity(compiler), *flags, *cxx_flags

    def compile_one_file(folder: Path, sources: list[str], *options: str) -> None:
        """A single file reads the headers once, and lets the compiler inline across them all."""
        ask = [verilator, "--getenv", "VERILATOR_ROOT"]
        root = Path(tools.check(ask, None, _CURE).splitlines()[-1])
        includes = [f"-I{root / 'include'}", f"-I{root / 'include' / 'vltstd'}"]
        (folder / "all.cpp").write_text("".join(f'#include "{file}"\n' for file in sources))
        tools.check([*compiler, *cxx_flags, *includes, "all.cpp", *options], folder, _CURE)

    def build_runtime(folder: Path) -> None:
        level = "-O2" if tracing.runtime else "-O1"  # Only tracing spends time in it.
        compile_one_file(folder, [*_RUNTIME, *tracing.runtime], level, "-c", "-o", "runtime.o")

    def build(folder: Path) -> None:
        log.info("Building the %s model with Verilator; later runs will reuse it", name)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            work = Path(scratch)
            (work / "design.v").write_bytes(design)
            (work / "harness.v").write_bytes(harness)
            shutil.copy(main, work)
            command = [verilator, *flags, "--Mdir", ".", "harness.v", "design.v"]
            tools.check(command, work, _CURE)
            runtime = cache.entry(f"verilated-{cache.fingerprint([], *setup)}", build_runtime)
            sources = sorted(file.name for file in work.glob("*.cpp"))
            cold = [file for file in sources if _RUNS_SELDOM.search(file)]
            compile_one_file(work, cold, "-O0", "-c", "-o", "cold.o")
            # Last, as the linker keeps the first copy of each inline function.
            link = [str(runtime / "runtime.o"), "cold.o", *link_flags(), *tracing.libraries]
            hot = [file for file in sources if file not in cold]
            compile_one_file(work, hot, *link, "-o", "../model.so")

    key = cache.fingerprint([main], design.decode(), harness.decode(), *setup)
    return cache.entry(f"cxx-{key}", build) / "model.so"
