"""Value change dumps: IEEE 1364-2005 section 18, with GTKWave's `string` variables for text."""

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .changes import Variable, c_library
from .format import CLOCK_NAME, Format, Stretch, word

# `$` starts a keyword and `#` a time, and some readers take a digit for a part of the value.
_CODE_LETTERS = re.sub(r"[$#\d]", "", "".join(map(chr, range(ord("!"), ord("~") + 1))))
_ESCAPES = [chr(n) if re.match(r"[!-\[\]-~]", chr(n)) else f"\\{n:03o}" for n in range(256)]
_CHUNK = 1 << 19  # Linux takes a file fastest in large, aligned pieces that are in the CPU's cache.
_SLACK = 96  # For a line beyond its value, for a clock's times, and for copies that overrun.
_VALUE, _LINE = np.dtype("S15,u1"), np.dtype("u8,S7,u1")
_NARROW = 8  # bits


class Vcd(Format):
    """Takes whole clocks at a time, so that the file is valid wherever a run ends."""

    def __init__(
        self,
        path: Path,
        top: str,
        variables: Sequence[Variable],
        names: Mapping[str, int],
        period: int,
        compiled: bool,
    ) -> None:
        super().__init__(variables, names, period)
        count = max(names.values(), default=-1) + 1
        self._codes = [_code(number + 1) for number in range(count)]
        self._endings = [self._ending(number) for number in range(count)]
        self._values = [_values(width, states) for _, width, states in variables]
        tables = [0 if table is None else table.ctypes.data for table in self._values]
        lines = zip_longest(tables, self._endings, map(len, self._endings), fillvalue=0)
        self._lines = np.array([(0, b"", 0), *lines], _LINE)
        self._most_bits = sum(variable.width for variable in variables)
        self._format = c_library().format_changes if compiled else None
        self._text = np.frombuffer(bytearray("".join(self._header(top)), "ascii"), np.uint8)
        self._used = len(self._text)
        self._file = path.open("wb")

    def write(self, stretch: Stretch) -> None:
        if self._format is None:
            self._write_out(self._used)
            self._file.writelines(self._format_slowly(stretch))
            return
        # A clock can have every variable.
        most = _CHUNK + self._most_bits + (len(self._codes) + 1) * (_SLACK + self._longest)
        if len(self._text) < most:
            self._text = np.concatenate([self._text[: self._used], np.empty(most, np.uint8)])
        cursor = self._cursor(stretch)
        arguments = cursor.ctypes.data, self._lines[1:].ctypes.data, self._text.ctypes.data
        while True:
            self._used = self._format(*arguments, self._used, _CHUNK)
            if self._used < _CHUNK:
                return
            self._write_out(_CHUNK)

    def close(self, end: int | None) -> None:
        with self._file:
            self._write_out(self._used)
            if end is not None:
                self._file.write(b"#%d\n" % (end * self._period))

    def _write_out(self, size: int) -> None:
        text, rest = self._text.data, self._used - size
        try:
            self._file.write(text[:size])
        finally:  # Ctrl-C comes after the write.
            self._used = rest
            text[:rest] = text[size : size + rest]

    def _spell(self, text: str) -> bytes:
        return _escaped(text)

    def _ending(self, number: int) -> bytes:
        """What follows a value."""
        is_bit = not self._is_text(number) and self._variables[number].width == 1
        return f"{'' if is_bit else ' '}{self._codes[number]}\n".encode()

    def _header(self, top: str) -> Iterator[str]:
        yield "$version colorclock $end\n$timescale 1 ps $end\n"
        yield f"$scope module {word(top)} $end\n$var wire 1 {_code(0)} {CLOCK_NAME} $end\n"
        for left, entered, leaf, number in self._hierarchy():
            yield "$upscope $end\n" * left
            yield from (f"$scope module {scope} $end\n" for scope in entered)
            if leaf:
                kind = "string 1" if self._is_text(number) else f"wire {self._width(number)}"
                yield f"$var {kind} {self._codes[number]} {leaf} $end\n"
        yield "$upscope $end\n$enddefinitions $end\n"

    def _format_slowly(self, stretch: Stretch) -> Iterator[bytes]:
        """As vcd.c makes it."""
        for time, changes in self._clocks(stretch):
            yield b"#%d\n1!\n" % time
            for number, value in changes:
                if isinstance(value, bytes):
                    yield b"s" + value
                else:
                    yield (f"{value}" if self._width(number) == 1 else f"b{value:b}").encode()
                yield self._endings[number]
            yield b"#%d\n0!\n" % (time + self._period // 2)


def _escaped(text: str) -> bytes:
    """One word, with GTKWave's octal escapes for spaces and all that is not printable ASCII."""
    return text.encode(errors="replace").decode("latin-1").translate(_ESCAPES).encode()


@functools.cache
def _values(width: int, states: tuple[tuple[int, str], ...]) -> NDArray[np.void] | None:
    """How each value of a narrow variable is written, if all of them fit a `struct value`."""
    if width > _NARROW:
        return None
    names, values = dict(states), range(1 << width)
    if states:
        texts = [b"s" + _escaped(names.get(value, str(value))) for value in values]
    else:
        texts = [(f"{value}" if width == 1 else f"b{value:b}").encode() for value in values]
    if max(map(len, texts)) > _VALUE[0].itemsize:
        return None
    return np.array([(text, len(text)) for text in texts], _VALUE)


def _code(number: int) -> str:
    more, last = divmod(number, len(_CODE_LETTERS))
    return (_code(more) if more else "") + _CODE_LETTERS[last]
