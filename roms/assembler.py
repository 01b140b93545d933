"""Assembles 6502 source with Ophis."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

_DRIVER = Path(__file__).with_name("run_ophis.py")


class AssemblyError(Exception):
    """The source is wrong. The message is the assembler's."""


class Origin(NamedTuple):
    """Where an instruction was written: `loop+3`, `threes/moves.oph:12`, and its operand's name."""

    label: str
    source: str
    operand: str


@dataclass(frozen=True)
class Image:
    """A program's bytes, with what the assembler knew about them.

    Attributes:
        labels: The value of each global label and alias, by its name in lower case.
    """

    data: bytes
    labels: Mapping[str, int] = field(default_factory=dict)
    _instructions: Sequence[tuple[int, str, str, str, str]] = field(default=(), repr=False)

    @cached_property
    def origins(self) -> Mapping[tuple[int, bytes], Origin]:
        """By an instruction's address and bytes, since banks share their addresses."""
        return {
            (address, bytes.fromhex(code)): Origin(label, source, operand)
            for address, code, label, source, operand in self._instructions
        }

    def dumps(self) -> bytes:
        fields = {"data": self.data.hex(), "labels": self.labels}
        return json.dumps({**fields, "instructions": self._instructions}).encode()

    @staticmethod
    def loads(text: bytes) -> Image:
        fields = json.loads(text)
        return Image(bytes.fromhex(fields["data"]), fields["labels"], fields["instructions"])


def assemble(source: Path) -> Image:
    """Assemble a file, with the undocumented opcodes, and without stretching any branch.

    Ophis keeps its state in globals, so each source gets an interpreter of its own.
    """
    done = subprocess.run([sys.executable, "-P", _DRIVER, source], capture_output=True)
    if done.returncode:
        raise AssemblyError(done.stderr.decode(errors="replace").strip())
    return Image.loads(done.stdout)
