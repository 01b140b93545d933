"""Atari binary files (XEX, COM, OBJ, EXE).

A file is $FFFF, then segments. A segment is its first and last addresses, then the bytes between
them; $FFFF may come again before any of them. One that writes INITAD has that address called at
once, and RUNAD is called at the end.
"""

import struct
from collections.abc import Iterable
from dataclasses import dataclass

from colorclock.sim.errors import InputError

MAGIC = b"\xff\xff"
RUNAD = 0x02E0
INITAD = 0x02E2

# The OS's variables, and the chips.
_NOT_CODE = (range(0x0080), range(0x0200, 0x0400), range(0xD000, 0xD800))

# What disks and file transfers fill their last block with.
_FILLERS = b"\x00\x1a\x9b\xff "


@dataclass(frozen=True)
class Segment:
    start: int
    data: bytes

    def word(self, address: int) -> int | None:
        """The 16 bits that the segment stores at an address, if it stores both bytes."""
        offset = address - self.start
        if 0 <= offset <= len(self.data) - 2:
            return int.from_bytes(self.data[offset : offset + 2], "little")
        return None

    def touches(self, address: int) -> bool:
        """Whether it stores either byte of the word at an address."""
        return self.start - 1 <= address < self.start + len(self.data)


def is_xex(data: bytes) -> bool:
    return data.startswith(MAGIC)


def parse(data: bytes) -> list[Segment]:
    """A file's segments. It may stop short, if a start address has been loaded by then."""
    segments, cut = read(data)
    if cut and all(segment.word(RUNAD) is None for segment in segments):
        raise InputError(f"{cut}; get a whole copy of the file")
    return segments


def read(data: bytes) -> tuple[list[Segment], str]:
    """A file's segments, without any padding that follows them, and where it is cut off, if so."""
    if not is_xex(data):
        raise InputError("not an Atari binary file: it does not begin with $FF $FF")
    padding = _start_of_padding(data)
    segments: list[Segment] = []
    offset = 0
    while offset < padding:
        if data.startswith(MAGIC, offset):
            offset += 2
            continue
        where = f"segment {len(segments) + 1}, at offset {offset},"
        if offset + 4 > len(data):
            return segments, f"{where} is cut off in its header"
        start, end = struct.unpack_from("<HH", data, offset)
        if end < start:
            raise InputError(
                f"{where} runs backward, from ${start:04X} to ${end:04X}; the file is damaged"
            )
        length = end - start + 1
        if contents := data[offset + 4 : offset + 4 + length]:
            segments.append(Segment(start, contents))
        if len(contents) < length:
            needs = f"${start:04X}-${end:04X} needs {length} bytes and has {len(contents)}"
            return segments, f"{where} is cut off: {needs}"
        offset += 4 + length
    return segments, "" if segments else "the file is cut off at offset 2, before its first segment"


def _start_of_padding(data: bytes) -> int:
    """Padding is a run of one filler, after a line ending and end-of-file marks if any."""
    if data[-1] in _FILLERS:
        data = data.rstrip(data[-1:])
    return len(data.rstrip(b"\x1a").removesuffix(b"\n").removesuffix(b"\r"))


def with_run_address(segments: list[Segment]) -> list[Segment]:
    """Start a file that sets no RUNAD at its first code, unless an INIT has run that already."""
    starts = (s.start for s in segments if not any(s.start in area for area in _NOT_CODE))
    first = next(starts, None)
    if first is None or any(s.touches(RUNAD) or s.word(INITAD) == first for s in segments):
        return segments
    return [Segment(RUNAD, struct.pack("<H", first)), *segments]


def build(segments: Iterable[Segment]) -> bytes:
    return MAGIC + b"".join(
        struct.pack("<HH", segment.start, segment.start + len(segment.data) - 1) + segment.data
        for segment in segments
    )
