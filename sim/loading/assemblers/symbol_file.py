"""All that one file of an assembler has to say."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from colorclock.sim import files
from colorclock.sim.errors import InputError

from ..blocks import Block

MAX_BYTES = 32 << 20

Lines = list[tuple[int, str]]
"""Those of a file that are not blank, with their numbers."""

_OPERAND = re.compile(r"[(\[]?([a-z_.?@][\w.?@+\-]*)(?:,x)?[)\]]?(?:,[xy])?", re.IGNORECASE)


class Unreadable(Exception):
    """The number and the text of a line."""


class Place(NamedTuple):
    """An address, and the block that it is in if that is known."""

    address: int
    block: Block | None = None


@dataclass
class SymbolFile:
    """
    Attributes:
        labels: By name in lower case.
        names: For each address that is in no block, its label as it is spelt.
        texts: The lines of each file of source by number, or where to read them.
    """

    labels: dict[str, Place] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)
    blocks: list[Block] = field(default_factory=list)
    texts: dict[str, dict[int, str] | Path] = field(default_factory=dict)

    def add_label(
        self, name: str, address: int, block: Block | None = None, *, describes: bool = True
    ) -> None:
        """Constants and local labels do not `describe` the code that follows them."""
        name = printable(name)
        if name and 0 <= address <= 0xFFFF:
            self.labels.setdefault(name.lower(), Place(address, block))
            names = block.labels if block else self.names
            # Of two names for one address, a local or generated one gives way.
            if describes and _rank(name) > _rank(names.get(address, "")):
                names[address] = name

    def add_text(self, file: str, number: int, text: str) -> None:
        lines = self.texts.setdefault(file, {})
        assert isinstance(lines, dict)
        lines.setdefault(number, text)

    def new_block(self, address: int, offset: int | None = None) -> Block:
        self.blocks.append(Block(address, address, offset))
        return self.blocks[-1]


def source_lines(path: Path) -> dict[int, str]:
    """By number. None at all if the file cannot be read, as source is only ever a help."""
    try:
        text = files.text(files.read(path, MAX_BYTES, "source")) if path.is_file() else ""
    except (InputError, OSError):
        return {}
    return dict(enumerate(text.removesuffix("\n").split("\n"), 1)) if text else {}


def printable(text: str) -> str:
    return text if text.isprintable() else "".join(filter(str.isprintable, text))


def named_operand(text: str) -> str:
    """`ptrs+2` for `(ptrs+2),y`. Nothing for a number, or for what is more than a sum."""
    match = _OPERAND.fullmatch(text.strip())
    return match[1] if match and match[1].strip(".@+-") else ""


def _rank(name: str) -> int:
    return 0 if not name else 2 if name.lstrip("_")[:1].isalpha() and name[:2] != "__" else 1
