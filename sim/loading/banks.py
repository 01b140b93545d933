"""Which block of the source the CPU has reached, when banks and overlays share its address.

In a ROM, a block has one location for good. In RAM, it is wherever its bytes are.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from .assemblers.symbol_file import Place
from .blocks import Block, Location, is_stale, tie

_AROUND = 16  # bytes on each side of an address, most of which a block must have there


class Memories(NamedTuple):
    """
    Attributes:
        roms: Their contents, by the name of the memory.
        program: The one of them that holds the program, if it is a ROM.
        read: Gives up to that many bytes from a location, as they are now.
    """

    roms: Mapping[str, bytes]
    program: str | None
    read: Callable[[Location, int], bytes]


class Banks:
    def __init__(self, files: Sequence[Sequence[Block]], memories: Memories) -> None:
        self._memories = memories
        self._by_page: dict[int, list[Block]] = defaultdict(list)
        self._in_rom: list[tuple[Location, Block]] = []
        for blocks in files:
            tie(blocks, memories.roms, memories.program)
            for block in blocks:
                if block.location and block.start < block.end:
                    self._in_rom.append((block.location, block))
                for page in range(block.start >> 8, (block.end + 0xFF) >> 8):
                    self._by_page[page].append(block)
        self._in_rom.reverse()  # so that of two at one location, the first file's is found
        self._in_rom.sort(key=lambda each: each[0])

    def is_stale(self, blocks: Sequence[Block]) -> bool:
        return is_stale(blocks, self._memories.roms)

    def find(self, address: int, location: Location | None, code: bytes = b"") -> Place | None:
        """The block of a byte that the CPU reached, and the address that the source gives it.

        `code` is the instruction that was there, in case the memory has changed since.
        """
        is_rom = location is not None and location.memory in self._memories.roms
        if location and is_rom and (place := self._find_in_rom(location)):
            return place
        blocks = [
            block
            for block in self._by_page.get(address >> 8, ())
            if block.start <= address < block.end and not (is_rom and block.location)
            if self._is_there(block, address, location, code)
        ]

        def fit(block: Block) -> tuple[bool, float]:
            whole = self._agreement(block, address, location, block.start, block.end)
            return block.has(address, code), whole

        if not blocks:
            return None
        return Place(address, max(blocks, key=fit) if len(blocks) > 1 else blocks[0])

    def _find_in_rom(self, location: Location) -> Place | None:
        if index := bisect_right(self._in_rom, location, key=lambda each: each[0]):
            (memory, row), block = self._in_rom[index - 1]
            if memory == location.memory and location.row - row < block.end - block.start:
                return Place(block.start + location.row - row, block)
        return None

    def _is_there(self, block: Block, address: int, location: Location | None, code: bytes) -> bool:
        if not block.known:
            return True
        if not (block.location and location) and block.has(address, code):
            return True
        return self._agreement(block, address, location, address - _AROUND, address + _AROUND) > 0.5

    def _agreement(
        self, block: Block, address: int, location: Location | None, start: int, end: int
    ) -> float:
        if location is None:
            return 0
        start = max(start, address - location.row)
        first = Location(location.memory, location.row - (address - start))
        return block.agreement(self._memories.read(first, end - start), start)
