"""The labels and source lines of the programs in a machine."""

import difflib
import re
from collections.abc import Mapping

from colorclock.roms.assembler import Image, Origin
from colorclock.sim.errors import InputError

from .symbol_files import SymbolFile

_PLACE = re.compile(r"\s*([^+\s]+)\s*(?:\+\s*(\S+)\s*)?")
_NUMBER = re.compile(r"(?:\$|0x)([0-9a-f]{1,8})|([0-9]{1,9})")
_REACH = 256  # how far past a label an address is still described by it


class Symbols:
    """Labels, in any case: the user's first, then those of each image added, then `fallback`.

    Our assembler notes the bytes of each instruction, so its labels are given only to the code
    that they belong to, whichever bank is switched in. A user's file has only addresses.
    """

    def __init__(self, theirs: SymbolFile, fallback: Mapping[str, int]) -> None:
        self._theirs = theirs
        self._images: list[Image] = []
        self._fallback = fallback

    def add(self, image: Image) -> None:
        self._images.append(image)

    def address(self, place: str | int) -> int:
        if not isinstance(place, str):
            address = int(place)
        elif match := _PLACE.fullmatch(place.lower()):
            address = sum(self._value(term) for term in match.groups() if term)
        else:
            raise InputError(f"{place[:40]!r} is no address; write it like score, score+2 or $80")
        if not 0 <= address <= 0xFFFF:
            raise InputError(f"{place!r} is outside the 6502's addresses, $0000 to $FFFF")
        return address

    def origin(self, address: int, code: bytes) -> Origin:
        """What is known of the instruction with these bytes at this address."""
        for image in self._images:
            if origin := image.origins.get((address, code)):
                return origin
        source = self._theirs.lines.get(address, "")
        for offset in range(min(_REACH, address - 0x7F)):  # lower values are mostly constants
            if label := self._theirs.places.get(address - offset):
                return Origin(f"{label}+{offset}" if offset else label, source, "")
        return Origin("", source, "")

    def operand(self, address: int) -> str | None:
        """The user's name for an address."""
        return self._theirs.places.get(address)

    def _value(self, term: str) -> int:
        tables = [self._theirs.labels, *(image.labels for image in self._images), self._fallback]
        for labels in tables:
            if term in labels:
                return labels[term]
        if number := _NUMBER.fullmatch(term):
            return int(number[1], 16) if number[1] else int(number[2])
        near = difflib.get_close_matches(term, {name for labels in tables for name in labels}, 3)
        cure = f"did you mean {' or '.join(near)}?" if near else "give --symbols, or an address"
        raise InputError(f"there is no label {term[:40]!r}; {cure}")
