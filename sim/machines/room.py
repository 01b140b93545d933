"""What a bitstream has room for, or what a program needs."""

from collections import Counter

Room = Counter[str]
"""The bytes of each memory, by its name, and 1 for each feature, such as a cartridge's scheme.

`a <= b` says that `b` holds all that `a` does, and `a | b` is the least room that holds both.
"""

K = 1024
RAM, SIO, STEREO, TRACE = "ram", "sio", "stereo", "trace"
TRACE_BYTES_PER_CYCLE = 6


def room(*features: str, **memories: int) -> Room:
    """A double underscore in a memory's name stands for a dot."""
    return Counter(features) | Counter({k.replace("__", "."): v for k, v in memories.items()})


def trace_room(cycles: int) -> Room:
    return Counter({TRACE: cycles * TRACE_BYTES_PER_CYCLE})
