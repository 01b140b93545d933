"""Moments of a run as the command line spells them: frame `60`, or CPU cycle `1194720c`."""

import re
from dataclasses import dataclass

from colorclock.sim.errors import InputError

MAX_FRAMES = 10_000_000  # 46 hours
MAX_CYCLES = MAX_FRAMES * 20_000

_WHEN = re.compile(r"\s*([0-9]{1,18})\s*(c?)\s*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class When:
    number: int
    is_cycle: bool = False

    def __str__(self) -> str:
        return f"{self.number}c" if self.is_cycle else str(self.number)

    def has_come(self, frame: int, end_cycle: int) -> bool:
        """Whether it lies in or before a frame that ends at that cycle."""
        return self.number < end_cycle if self.is_cycle else self.number <= frame


@dataclass(frozen=True)
class Span:
    """Both ends belong to it."""

    first: When
    last: When

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}-{self.last}"

    @property
    def start(self) -> When:
        """As a point in time: the end of a frame, or the start of a cycle."""
        return self.first if self.first.is_cycle else When(self.first.number - 1)

    @property
    def end(self) -> When:
        return When(self.last.number + 1, is_cycle=True) if self.last.is_cycle else self.last

    def meets(self, frame: int, first_cycle: int, end_cycle: int) -> bool:
        """Whether any of it falls in a frame that has the cycles from one up to the other."""
        begun, last = self.first.has_come(frame, end_cycle), self.last
        return begun and last.number >= (first_cycle if last.is_cycle else frame)

    def check_order(self, frame: int, end_cycle: int) -> None:
        """That of a frame and a cycle is known only once the run has come to one of them."""
        if self.last.has_come(frame, end_cycle) and not self.first.has_come(frame, end_cycle):
            raise InputError(
                f"the range {self} runs backwards, as only one end is a cycle; "
                "put a c after both numbers, or after neither"
            )


def parse_when(text: str) -> When:
    if not (match := _WHEN.fullmatch(text)):
        raise InputError(f"{text[:40]!r} is no frame or cycle; write it like 60 or 1194720c")
    when = When(int(match[1]), bool(match[2]))
    if when.number > (MAX_CYCLES if when.is_cycle else MAX_FRAMES):
        raise InputError(f"{when} is past the limit of {MAX_FRAMES} frames or {MAX_CYCLES} cycles")
    return when


def parse_span(text: str) -> Span:
    """`WHEN` or `WHEN-WHEN`, where a frame number names a frame, and so starts from 1."""
    ends = text.split("-")
    if len(ends) > 2 or not all(end.strip() for end in ends):
        raise InputError(f"{text[:40]!r} is no range; write it like 60, 60-63 or 100c-200c")
    first, last = parse_when(ends[0]), parse_when(ends[-1])
    if When(0) in (first, last):
        raise InputError("there is no frame 0; frames are numbered from 1")
    if first.is_cycle == last.is_cycle and first.number > last.number:
        raise InputError(f"the range {first}-{last} runs backwards; write {last}-{first}")
    return Span(first, last)
