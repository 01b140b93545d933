"""Running outside programs: compilers, Yosys, nextpnr, programmers and viewers."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from .errors import InputError

Done = subprocess.CompletedProcess[str]


def run(
    command: Sequence[str], folder: Path | None = None, *, shielded: bool = False, **variables: str
) -> Done:
    """Run a tool to its end. All that it says is in `stdout`.

    Args:
        shielded: Ctrl-C does not reach it.
        variables: Are added to its environment.
    """
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, **variables},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=shielded,
        )
    except OSError as error:
        raise InputError(f"cannot run {command[0]}: {error.strerror}") from None


def check(command: Sequence[str], folder: Path | None, cure: str) -> str:
    """Run a tool, and return what it said. If it fails, its complaint becomes the error."""
    done = run(command, folder)
    if done.returncode:
        raise InputError(f"{command[0]} failed: {complaint(done)}\n{cure}")
    return done.stdout


def launch(command: Sequence[str | Path]) -> None:
    """Start a program that outlives this process."""
    quiet = subprocess.DEVNULL
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)


def complaint(done: Done) -> str:
    """A failed tool's first error, else its last words."""
    lines = [line.strip() for line in done.stdout.splitlines() if line.strip()]
    errors = [line for line in lines if re.search("error|unable", line, re.I)] or lines[-1:]
    return errors[0][:200] if errors else f"exit status {done.returncode}"


def identity(command: Sequence[str]) -> str:
    """Changes when a program is replaced. Asking for its version would slow each start."""
    program = Path(command[0]).resolve()
    status = program.stat()
    return f"{program} {command[1:]} {status.st_size} {status.st_mtime_ns}"
