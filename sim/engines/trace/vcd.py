"""Value change dumps: IEEE 1364-2005 section 18, with GTKWave's `string` variables for text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from .changes import Variable, c_function
from .format import CLOCK_NAME, Format, Stretch, word

# `$` starts a keyword and `#` a time, and some readers take a digit for a part of the value.
_CODE_LETTERS = re.sub(r"[$#\d]", "", "".join(map(chr, range(ord("!"), ord("~") + 1))))
_ESCAPED = re.compile(rb"[^!-\[\]-~]")
_CHUNK = 1 << 17  # Text is written while it is still in the CPU's cache.
_LINE = 16  # The size of a line that vcd.c keeps, for each value up to 255 of each variable.
_SLACK = 64  # For a line beyond its value, for a clock's times, and for copies that overrun.


class Vcd(Format):
    """Writes whole clocks at a time, so that the file is valid wherever a run ends."""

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
        self._ending_table = np.array(
            [(int.from_bytes(ending, "little"), len(ending)) for ending in self._endings], np.uint64
        )
        self._lines = np.zeros((len(variables), 256, _LINE), np.uint8)
        self._most_bits = sum(variable.width for variable in variables)
        self._format = c_function("vcd.c", "format_changes", 5) if compiled else None
        self._file = path.open("wb")
        self._file.write("".join(self._header(top)).encode())

    def write(self, stretch: Stretch) -> None:
        if self._format is None:
            self._file.writelines(self._text(stretch))
            return
        # A clock can have every variable.
        most = self._most_bits + (len(self._codes) + 1) * (_SLACK + self._longest)
        text = np.empty(_CHUNK + most, np.uint8)
        tables = self._ending_table.ctypes.data, self._lines.ctypes.data
        cursor, _alive = self._cursor(stretch)
        arguments = cursor.ctypes.data, *tables, text.ctypes.data, _CHUNK
        while size := self._format(*arguments):
            self._file.write(text.data[:size])

    def close(self, end: int | None) -> None:
        with self._file:
            if end is not None:
                self._file.write(b"#%d\n" % (end * self._period))

    def _spell(self, text: str) -> bytes:
        """One word, with GTKWave's octal escapes for spaces and all that is not printable ASCII."""
        return _ESCAPED.sub(lambda byte: b"\\%03o" % ord(byte[0]), text.encode(errors="replace"))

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

    def _text(self, stretch: Stretch) -> Iterator[bytes]:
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


def _code(number: int) -> str:
    more, last = divmod(number, len(_CODE_LETTERS))
    return (_code(more) if more else "") + _CODE_LETTERS[last]
