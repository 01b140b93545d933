"""The labels and source lines of the programs in a machine."""

import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from colorclock.roms.assembler import Image
from colorclock.sim.errors import InputError

from .assemblers import ophis
from .assemblers.symbol_file import Place, SymbolFile, source_lines
from .banks import Banks, Memories
from .blocks import Block, Location, nearest_label

_PLACE = re.compile(r"\s*-?[^-+\s]+\s*(?:[-+]\s*[^-+\s]+\s*){0,8}")
_TERM = re.compile(r"([-+]?)\s*([^-+\s]+)")
_NUMBER = re.compile(r"(?:\$|0x)([0-9a-f]{1,8})|%([01]{1,16})|([0-9]{1,9})")
_LOWEST_LABEL = 0x80  # lower values are mostly constants


class Origin(NamedTuple):
    """Where an instruction was written. `Statement` has the rest; what is not known is empty."""

    label: str = ""
    source: str = ""
    macro: str = ""
    operand: str = ""


class Symbols:
    """Labels, in any case: the user's first, then those of our images, then `fallback`."""

    def __init__(
        self,
        theirs: Mapping[Path, SymbolFile],
        ours: Sequence[Image],
        fallback: Mapping[str, int],
        memories: Memories,
    ) -> None:
        self._paths, self._theirs = list(theirs), list(theirs.values())
        self._images, self._fallback = ours, fallback
        self._memories = memories
        self._names = {at: name for file in self._theirs[::-1] for at, name in file.names.items()}

    @cached_property
    def _placed(self) -> tuple[list[SymbolFile], Banks]:
        """Made together, as it is `Banks` that gives the files' blocks their locations."""
        files = [*self._theirs, *map(ophis.read, self._images)]
        return files, Banks([file.blocks for file in files], self._memories)

    @property
    def _files(self) -> list[SymbolFile]:
        return self._placed[0]

    @property
    def banks(self) -> Banks:
        return self._placed[1]

    def doubts(self, window: int) -> Iterator[str]:
        """Why the user's files may mislead, if the program is a ROM with that window."""
        roms, program, _ = self._memories
        if not (program and self._theirs):
            return
        if len(roms[program]) > window and not any(file.blocks for file in self._theirs):
            yield (
                f"{self._paths[0]} does not say which bank a label is in, so code may be shown "
                "under another bank's; give --symbols the assembler's listing"
            )
        for path, file in zip(self._paths, self._theirs, strict=True):
            if file.blocks and self.banks.is_stale(file.blocks):
                yield f"{path} lists other bytes than the program has; assemble both again"

    # From a name to an address

    def value(self, text: str) -> int:
        """Of a label or a number, or a sum of them."""
        if not _PLACE.fullmatch(text):
            raise InputError(f"{text[:40]!r} is no address; write it like score, score-1 or $80")
        terms = _TERM.findall(text.lower())
        return sum(self._term(term) * (-1 if sign == "-" else 1) for sign, term in terms)

    def address(self, place: str | int) -> int:
        address = self.value(place) if isinstance(place, str) else place
        if not 0 <= address <= 0xFFFF:
            raise InputError(f"{place!r} is outside the 6502's addresses, $0000 to $FFFF")
        return address

    def place(self, place: str | int) -> Place:
        """The address, in the block of the label that it counts from."""
        address = self.address(place)
        name = _TERM.findall(place.lower())[0][1] if isinstance(place, str) else ""
        labels = [file.labels[name] for file in self._files if name in file.labels]
        same = (label.block for label in labels if label.address == labels[0].address)
        block = next(filter(None, same), None)
        return Place(address, block if block and block.start <= address < block.end else None)

    def places_of_line(self, file: str, line: int) -> tuple[str, list[Place]]:
        """The first line from that one that makes code, and each place where it does."""
        names = self._files_named(file)
        starts: dict[int, list[Place]] = {}
        for block in (block for each in self._files for block in each.blocks):
            before: tuple[str, ...] = ()
            for statement in block.statements:
                for source in {statement.source, statement.macro} - {*before}:
                    name, _, number = source.rpartition(":")
                    if name in names and int(number) >= line:
                        starts.setdefault(int(number), []).append(Place(statement.address, block))
                before = statement.source, statement.macro
        if not starts:
            raise InputError(f"{file} makes no code from line {line} on; give an earlier line")
        return f"{file}:{min(starts)}", starts[min(starts)]

    def _files_named(self, file: str) -> set[str]:
        """A name may have more of its folders than the assembler gave, or fewer."""
        known = list(dict.fromkeys(name for each in self._files for name in each.texts))
        wanted = _parts(file)
        exact = {name for name in known if _parts(name) == wanted}
        names = exact or {
            name
            for name in known
            if wanted and all(a == b for a, b in zip(_parts(name), wanted, strict=False))
        }
        if len(names) > 1:
            raise InputError(f"{file} could be {' or '.join(sorted(names))}; give one of those")
        if not names:
            near = difflib.get_close_matches(file, known, 1)
            cure = f"did you mean {near[0]}?" if near else "give its listing with --symbols"
            raise InputError(f"no lines of {file[:60]!r} are known; {cure}")
        return names

    def _term(self, term: str) -> int:
        for file in self._theirs:
            if term in file.labels:
                return file.labels[term].address
        tables = [*(image.labels for image in self._images), self._fallback]
        for labels in tables:
            if term in labels:
                return labels[term]
        if number := _NUMBER.fullmatch(term):
            return (
                int(number[1], 16) if number[1] else int(number[2], 2) if number[2] else int(term)
            )
        known = set().union(*tables, *(file.labels for file in self._theirs))
        near = difflib.get_close_matches(term, known, 3)
        cure = f"did you mean {' or '.join(near)}?" if near else "give --symbols, or an address"
        raise InputError(f"there is no label {term[:40]!r}; {cure}")

    # From an address to a name

    def origin(self, address: int, location: Location | None, code: bytes = b"") -> Origin:
        """What is known of the instruction with these bytes, which the CPU found there."""
        if not (place := self.banks.find(address, location, code)) or not place.block:
            return Origin(nearest_label(self._names, address, _LOWEST_LABEL))
        label = nearest_label(place.block.labels, place.address, place.block.start)
        if not (statement := place.block.statement_at(place.address)):
            return Origin(label)
        operand = statement.operand if statement.address == place.address else ""
        return Origin(label, statement.source, statement.macro, operand)

    def operand(self, address: int) -> str | None:
        """The user's name for an address, unless banks give it several."""
        names = self._block_labels.get(address, ())
        return next(iter(names)) if len(names) == 1 else self._names.get(address)

    def variable(self, address: int) -> str:
        """As `score+2`, or nothing."""
        ours = {at: name for image in self._images[:1] for name, at in image.labels.items()}
        return nearest_label(ours | self._names, address, max(address & 0xFF00, _LOWEST_LABEL))

    def source_text(self, file: str) -> Mapping[int, str]:
        """The lines of a file by number, as far as they are known."""
        text = next((each.texts[file] for each in self._files if file in each.texts), {})
        return source_lines(text) if isinstance(text, Path) else text

    @cached_property
    def _block_labels(self) -> dict[int, set[str]]:
        names: dict[int, set[str]] = {}
        blocks: list[Block] = [block for file in self._theirs for block in file.blocks]
        for address, name in (label for block in blocks for label in block.labels.items()):
            names.setdefault(address, set()).add(name)
        return names


def _parts(file: str) -> tuple[str, ...]:
    """From the file's own name outward."""
    return PurePosixPath(file.lower().replace("\\", "/")).parts[::-1]
