"""What an engine generates from a design, kept until one of the files behind it changes.

Nobody lists those files. The design is elaborated in a process of its own, which runs this module
and then notes every module that it imported and every file of ours that it read.
"""

import gc
import logging
import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from .. import cache, tools
from ..errors import InputError
from .base import Design, Factory

log = logging.getLogger("colorclock")

Generator = Callable[[Design], dict[str, bytes]]

# Files below it are listed relative to it, so that each checkout looks at its own.
_ROOT = Path(__file__).resolve().parents[2]
_SOURCES = "sources.txt"


def generated_files(
    kind: str, design: Design, generate: Generator, prepare: Callable[[], object] = tuple
) -> dict[str, bytes]:
    """What `generate`, a function of a module, makes of a design.

    `prepare` builds any tool that it needs, in this process, so that a failure is reported plainly.
    """
    if not isinstance(design.build, Factory):
        return generate(design)
    prefix = f"{kind}-{cache.fingerprint([], repr(design), sys.prefix)}-"
    if not (files := _find(prefix)):
        with cache.locked(prefix):
            files = _find(prefix) or _add(prefix, design, generate, prepare)
    return files


def _find(prefix: str) -> dict[str, bytes] | None:
    tried = set()
    for entry in cache.entries(prefix):
        if (sources := (entry / _SOURCES).read_bytes()) not in tried:
            tried.add(sources)
            if current := next(cache.entries(prefix + _fingerprint(sources)), None):
                current.touch()
                return {file.name: file.read_bytes() for file in current.iterdir()}
    return None


def _add(
    prefix: str, design: Design, generate: Generator, prepare: Callable[[], object]
) -> dict[str, bytes]:
    log.info("Building the %s model; later runs will reuse it", design.name)
    prepare()
    with tempfile.TemporaryDirectory() as scratch:
        job = Path(scratch, "job")
        job.write_bytes(pickle.dumps((design, generate)))
        command = [sys.executable, "-P", "-m", __name__, str(job)]
        done = tools.run(command, PYTHONPATH=os.pathsep.join(map(os.path.abspath, sys.path)))
        if done.returncode:
            raise InputError(f"cannot elaborate {design.name}:\n{done.stdout.rstrip()}")
        files: dict[str, bytes] = pickle.loads(job.read_bytes())

    def store(entry: Path) -> None:
        for name, content in files.items():
            (entry / name).write_bytes(content)

    cache.entry(prefix + _fingerprint(files[_SOURCES]), store)
    return files


def _fingerprint(sources: bytes) -> str:
    return cache.fingerprint(_ROOT / os.fsdecode(line) for line in sources.splitlines())


def _work(job: Path) -> None:
    """Replace the design and the generator in `job` by the files that they make."""
    opened: set[str] = set()

    def note(event: str, arguments: tuple[object, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str):
            opened.add(arguments[0])

    sys.addaudithook(note)
    gc.disable()  # It would find little to free, and add a fifth to the time.
    design, generate = pickle.loads(job.read_bytes())
    files = generate(design)
    job.write_bytes(pickle.dumps({**files, _SOURCES: _sources(list(opened), job)}))


def _sources(opened: Iterable[str], job: Path) -> bytes:
    """A line for each Python module outside the standard library, and for each of our files."""
    modules = [
        Path(file).resolve()
        for name, module in list(sys.modules.items())
        if name.partition(".")[0] not in sys.stdlib_module_names
        and (file := getattr(module, "__file__", None) or "").endswith(".py")
    ]
    cached = cache.folder().resolve()
    data = [
        path
        for path in map(Path.resolve, map(Path, opened))
        if path.is_relative_to(_ROOT)
        and not path.is_relative_to(cached)
        and "__pycache__" not in path.parts
        and path != job.resolve()
    ]
    paths = {p.relative_to(_ROOT) if p.is_relative_to(_ROOT) else p for p in (*modules, *data)}
    return b"\n".join(map(bytes, sorted(paths)))


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
