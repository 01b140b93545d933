"""What a bitstream says of itself: its start-up line, and a second line with its room."""

import re
from collections import Counter
from dataclasses import dataclass, field
from importlib import metadata
from typing import Self

from colorclock.sim.machines.room import Room

_NAME_LENGTH = 32
_LINES = re.compile(
    r"colorclock (\S+) board=(\S+) machine=(\S+) tv=(\S+) program=(\S+)\r\n"
    r"((?:[\w.]+(?:=\d+)? )*)\n"
)


@dataclass(frozen=True)
class Identity:
    """`program` is the one that the bitstream was built with, whatever has been loaded since."""

    board: str
    machine: str
    tv: str
    program: str
    room: Room
    version: str = field(default_factory=lambda: metadata.version("colorclock"))

    def encode(self) -> bytes:
        room = (f"{name} " if size == 1 else f"{name}={size} " for name, size in self.room.items())
        return (
            f"colorclock {self.version} board={_word(self.board)} machine={self.machine} "
            f"tv={self.tv} program={_word(self.program)}\r\n{''.join(room)}\n"
        ).encode()

    @classmethod
    def decode(cls, contents: bytes) -> Self | None:
        """None unless they begin with both lines."""
        if not (match := _LINES.match(re.sub(r"[^ -~\r\n]", "?", contents.decode("latin-1")))):
            return None
        version, board, machine, tv, program, words = match.groups()
        sizes = (word.partition("=") for word in words.split())
        room = Counter({name: int(size or 1) for name, _, size in sizes})
        return cls(board, machine, tv, program, room, version)


def _word(name: str) -> str:
    """A name that no terminal can take for a command."""
    return re.sub(r"[^!-~]|^$", "_", name[:_NAME_LENGTH])
