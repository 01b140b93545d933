"""The debug file of `ld65 --dbgfile`, with lines like `sym id=2,name="Start",val=0xF000,type=lab`.

A line of source covers spans, and a span is a stretch of a segment.
"""

import re
from collections import defaultdict
from pathlib import Path

from ..blocks import Block, Statement
from .symbol_file import Lines, SymbolFile, Unreadable, printable

_FIELD = re.compile(r'(\w+)=("[^"]*"|[^,]*)')
_C_LINE, _MACRO_LINE = "1", "2"

Fields = dict[str, str]


def recognises(lines: Lines) -> bool:
    return bool(re.match(r"\s*version\s+major=", lines[0][1]))


def read(lines: Lines, folder: Path) -> SymbolFile:
    """The files of source are looked for from `folder`."""
    records: dict[str, list[tuple[int, str, Fields]]] = defaultdict(list)
    for number, line in lines:
        kind, *rest = line.split(maxsplit=1)
        fields = {key: value.strip('"') for key, value in _FIELD.findall("".join(rest).strip())}
        if not fields:
            raise Unreadable(number, line)
        records[kind].append((number, line, fields))

    reader = _Reader(folder)
    for kind, take in reader.steps.items():
        for number, line, fields in records[kind]:
            try:
                take(fields)
            except (KeyError, ValueError):
                raise Unreadable(number, line) from None
    return reader.finish()


class _Reader:
    def __init__(self, folder: Path) -> None:
        self.steps = {
            "file": self._file,
            "seg": self._segment,
            "span": self._span,
            "sym": self._symbol,
            "line": self._line,
        }
        self._folder, self._symbols = folder, SymbolFile()
        self._files: dict[str, str] = {}
        self._segments: dict[str, Block] = {}
        self._spans: dict[str, tuple[Block, range]] = {}
        self._sources: dict[Block, dict[int, str]] = defaultdict(dict)

    def finish(self) -> SymbolFile:
        for block, sources in self._sources.items():
            for address, source in sorted(sources.items()):
                if sources.get(address - 1) != source:
                    block.add(Statement(address, source), b"")
        return self._symbols

    def _file(self, fields: Fields) -> None:
        name = self._files[fields["id"]] = printable(fields["name"])
        self._symbols.texts[name] = self._folder / name

    def _segment(self, fields: Fields) -> None:
        """One that is in no file holds variables, which are in no bank."""
        start = int(fields["start"], 0)
        block = self._segments[fields["id"]] = Block(start, start + int(fields["size"], 0))
        if "ooffs" in fields and block.start < block.end <= 0x10000:
            block.offset = int(fields["ooffs"], 0)
            self._symbols.blocks.append(block)

    def _span(self, fields: Fields) -> None:
        block = self._segments[fields["seg"]]
        start = block.start + int(fields["start"])
        end = min(start + int(fields["size"]), 0x10000)
        self._spans[fields["id"]] = block, range(max(start, 0), end)

    def _symbol(self, fields: Fields) -> None:
        if "val" in fields:
            block = self._segments.get(fields.get("seg", ""))
            block = None if block is None or block.offset is None else block
            is_label = fields["type"] == "lab"
            self._symbols.add_label(
                fields["name"], int(fields["val"], 0), block, describes=is_label
            )

    def _line(self, fields: Fields) -> None:
        if "span" in fields and fields.get("type") != _MACRO_LINE:
            source = f"{self._files[fields['file']]}:{int(fields['line'])}"
            for block, addresses in map(self._spans.__getitem__, fields["span"].split("+")):
                sources = self._sources[block]
                for address in addresses:
                    if fields.get("type") == _C_LINE or address not in sources:
                        sources[address] = source
