"""Assembles 6502 source with Ophis."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

_DRIVER = Path(__file__).with_name("run_ophis.py")


class AssemblyError(Exception):
    """The source is wrong. The message is the assembler's."""


Listed = tuple[int, int, str, str, str, str]
"""An address and its offset in the image; then an instruction's bytes in hexadecimal, or else a
label; then the instruction's `threes/moves.oph:12`, and the name of its operand."""


@dataclass(frozen=True)
class Image:
    """A program's bytes, with what the assembler knew about them.

    Attributes:
        labels: The value of each global label and alias, by its name in lower case.
        folder: What the listing's files are relative to, unless it is this package.
    """

    data: bytes
    labels: Mapping[str, int] = field(default_factory=dict)
    listing: Sequence[Listed] = field(default=(), repr=False)
    folder: str = ""

    def dumps(self) -> bytes:
        return json.dumps({**vars(self), "data": self.data.hex()}).encode()

    @staticmethod
    def loads(text: bytes) -> Image:
        fields = json.loads(text)
        return Image(**{**fields, "data": bytes.fromhex(fields["data"])})


def assemble(source: Path) -> Image:
    """Assemble a file, with the undocumented opcodes, and without stretching any branch.

    Ophis keeps its state in globals, so each source gets an interpreter of its own.
    """
    done = subprocess.run([sys.executable, "-P", _DRIVER, source], capture_output=True)
    if done.returncode:
        raise AssemblyError(done.stderr.decode(errors="replace").strip())
    return Image.loads(done.stdout)
