"""Which line of which file each line of a MADS listing is.

`Source:` marks the start of an include but not its end, and the end of a macro. `Macro:` marks the
start of one, but not of those that it calls. The lines of a macro count from 1.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from .symbol_file import SymbolFile, printable, source_lines

_CALL = re.compile(r"Macro: (\S+) \[Source: .*\]")
_REPEAT = "REPT"


class Words(NamedTuple):
    label: str
    word: str
    operand: str


def split(text: str) -> Words:
    label, _, rest = text.partition(";")[0].partition("//")[0].partition(" ")
    if label[:1] in (".", ":", "*", "#"):  # a directive, a count or a comment
        label, rest = "", f"{label} {rest}"
    word, _, operand = rest.strip().partition(" ")
    return Words(label.rstrip(":"), word.lower(), operand.strip())


@dataclass
class _File:
    name: str
    path: Path
    last: int = 0


@dataclass
class _Macro:
    """`words` has the instruction or directive of each line, by its number in the macro."""

    file: str
    first: int
    words: dict[int, str] = field(default_factory=dict)


class Sources:
    def __init__(self, symbols: SymbolFile, folder: Path) -> None:
        self._symbols, self._folder = symbols, folder
        self._files: list[_File] = []
        self._macros: dict[str, _Macro] = {}
        self._defining: _Macro | None = None
        self._called: list[_Macro] | None = None  # the macro being listed, and all that it calls
        self._may_return = False
        self._include: str | None = None
        self._repeating = False
        self._repeated = ""

    def mark(self, line: str) -> None:
        """Take a line that has no number."""
        if call := _CALL.fullmatch(line):
            self._called, self._may_return = self._with_callees(call[1].lower()), False
        elif line.startswith("Source: "):
            name = printable(line.removeprefix("Source: "))
            self._repeating, self._repeated, self._may_return = name == _REPEAT, "", True
            if self._include or not self._files:
                self._files.append(_File(name, self._folder / (self._include or name)))
            self._include = None

    def place(self, number: int, text: str) -> tuple[str, str] | None:
        """The source of a line, and its place in a macro. None if it is not being assembled."""
        if not self._files:
            return None
        words = split(text)
        if self._repeating:  # every line has the number of the first
            self._repeated = self._repeated or f"{self._files[-1].name}:{number}"
            return self._repeated, ""
        if self._called is not None:
            bodies = [macro for macro in self._called if macro.words.get(number) == words.word]
            resumes = any(macro.words.get(number - 1) in self._macros for macro in bodies)
            if not self._may_return or resumes or not self._continued_by(number):
                self._may_return, file = False, self._files[-1]
                body = f"{bodies[0].file}:{bodies[0].first + number}" if len(bodies) == 1 else ""
                return f"{file.name}:{file.last}", body
            self._called = None
        return self._place_in_file(number, text, words)

    def _place_in_file(self, number: int, text: str, words: Words) -> tuple[str, str] | None:
        if continued := self._continued_by(number):
            file = next((f for f in continued[:-1] if not _ends_before(f, number)), continued[-1])
            while self._files[-1] is not file:
                self._files.pop()
        file = self._files[-1]
        file.last = number
        self._symbols.add_text(file.name, number, text)
        if words.word == ".macro":
            name = words.label or re.split(r"[\s(]", words.operand)[0]
            self._defining = self._macros[name.lower()] = _Macro(file.name, number)
        if macro := self._defining:
            macro.words[number - macro.first] = words.word
            self._defining = None if words.word in (".endm", ".mend") else macro
            return None
        self._include = words.operand.strip("'\"") if words.word == "icl" else None
        return f"{file.name}:{number}", ""

    def _continued_by(self, number: int) -> list[_File]:
        """The open files that a line with this number could be the next of, innermost first."""
        return [file for file in reversed(self._files) if file.last + 1 == number]

    def _with_callees(self, name: str) -> list[_Macro]:
        names = [name] if name in self._macros else []
        for each in names:
            names += set(self._macros[each].words.values()) & self._macros.keys() - set(names)
        return [self._macros[each] for each in names]


def _ends_before(file: _File, number: int) -> bool:
    lines = source_lines(file.path)
    return bool(lines) and number not in lines
