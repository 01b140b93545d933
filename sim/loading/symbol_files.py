"""The symbol files and listings of other assemblers, told apart by their content."""

from pathlib import Path

from colorclock.sim import files
from colorclock.sim.errors import InputError

from .assemblers import dasm, label_lists, ld65, mads
from .assemblers.symbol_file import MAX_BYTES, Lines, SymbolFile, Unreadable

_WHAT = "a listing or symbol file from dasm (-l, -s), MADS (-l, -t) or ld65 (--dbgfile, -Ln)"


def read(path: Path) -> SymbolFile:
    text = files.text(files.read(path, MAX_BYTES, _WHAT))
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    try:
        symbols = _read(lines, path.parent) if lines else SymbolFile()
    except Unreadable as fault:
        number, line = fault.args
        raise InputError(
            f"{path}, line {number}: cannot read {line.strip()[:40]!r}; give {_WHAT}"
        ) from None
    if not (symbols.labels or symbols.blocks):
        raise InputError(f"{path} has no symbols; give {_WHAT}")
    return symbols


def _read(lines: Lines, folder: Path) -> SymbolFile:
    if dasm.recognises(lines):
        return dasm.read(lines)
    if mads.recognises(lines):
        return mads.read(lines, folder)
    if ld65.recognises(lines):
        return ld65.read(lines, folder)
    return label_lists.read(lines)
