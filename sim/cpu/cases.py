"""Files of 6502 test cases: instruction vectors and pin traces. See docs/chips/6502.md."""

import gzip
import io
import json
import reprlib
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from colorclock.sim.errors import InputError

MAX_BYTES = 32 << 20
"""The most JSON in one file. A file of 10,000 vectors has about 5 MB."""

SUFFIXES = (".json", ".json.gz")
GZIP_MAGIC = b"\x1f\x8b"
RW = {"read": 1, "write": 0}


class Registers(NamedTuple):
    pc: int
    s: int
    a: int
    x: int
    y: int
    p: int


class Cycle(NamedTuple):
    """The levels on the three inputs, and what is expected of the bus."""

    irq: int
    nmi: int
    rdy: int
    address: int
    data: int
    rw: int
    sync: int


@dataclass(frozen=True)
class PinTrace:
    """A program that runs from reset."""

    name: str
    ram: dict[int, int]
    cycles: list[Cycle]


@dataclass(frozen=True)
class Vector:
    """One instruction."""

    name: str
    ram: dict[int, int]
    cycles: list[Cycle]
    initial: Registers
    final: Registers
    final_ram: dict[int, int]


Case = PinTrace | Vector


def find_files(paths: Iterable[Path]) -> list[Path]:
    """The files among `paths`, and the JSON files in the folders among them, each once."""
    files: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist; give a .json or .json.gz file, or a folder")
        found = _search(path) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no .json or .json.gz file; give a folder of test cases")
        for file in found:
            if file.stat().st_size > MAX_BYTES:
                raise _too_big(file)
            files.setdefault(file.resolve(), file)
    return list(files.values())


def _search(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if path.name.lower().endswith(SUFFIXES)
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def _too_big(path: Path) -> InputError:
    return InputError(f"{path} holds more than {MAX_BYTES >> 20} MB; split it into smaller files")


def load(path: Path) -> list[Case]:
    """The cases in a file, which is gzipped or not whatever its name says."""
    with path.open("rb") as file:
        text = file.read(MAX_BYTES + 1)
    if text.startswith(GZIP_MAGIC) and len(text) <= MAX_BYTES:
        try:
            text = gzip.GzipFile(fileobj=io.BytesIO(text)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{path} is a damaged gzip file ({error}); copy it again") from None
    if len(text) > MAX_BYTES:
        raise _too_big(path)
    try:
        return parse(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse(text: bytes) -> list[Case]:
    cure = "give a JSON array of 6502 vectors or pin traces"
    if not text.strip():
        raise InputError(f"the file is empty; {cure}")
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"not valid JSON at {place} ({error.msg}); {cure}") from None
    except (ValueError, RecursionError):
        raise InputError(f"not JSON text; {cure}") from None
    if not isinstance(document, list) or not document:
        raise InputError(f"no test cases in it; {cure}")

    cases = []
    for number, entry in enumerate(document, 1):
        try:
            cases.append(_case(entry, number))
        except InputError as error:
            raise InputError(f"case {number}: {error}; correct or remove that case") from None
    return cases


def _case(entry: object, number: int) -> Case:
    rows = _list(entry, "cycles")
    if not rows:
        raise InputError('"cycles" is empty')
    assert isinstance(entry, dict)
    name = entry["name"] if isinstance(entry.get("name"), str) else f"case {number}"
    if "initial" not in entry and "final" not in entry:
        return PinTrace(name, _ram(entry), [_pin_cycle(row) for row in rows])
    initial, final = _field(entry, "initial"), _field(entry, "final")
    cycles = [_bus_cycle(row, sync=int(n == 0)) for n, row in enumerate(rows)]
    return Vector(name, _ram(initial), cycles, _registers(initial), _registers(final), _ram(final))


def _field(entry: object, key: str) -> object:
    if not isinstance(entry, dict) or key not in entry:
        raise _unexpected(entry, f'an object with "{key}"')
    return entry[key]


def _list(entry: object, key: str) -> list[object]:
    rows = _field(entry, key)
    if not isinstance(rows, list):
        raise _unexpected(rows, f'an array for "{key}"')
    return rows


def _number(value: object, limit: int, what: str) -> int:
    if type(value) is not int or not 0 <= value <= limit:
        raise _unexpected(value, f"{what} from 0 to {limit}")
    return value


def _registers(state: object) -> Registers:
    return Registers._make(
        _number(_field(state, name), 0xFFFF if name == "pc" else 0xFF, name)
        for name in Registers._fields
    )


def _ram(entry: object) -> dict[int, int]:
    ram = {}
    for row in _list(entry, "ram"):
        if not isinstance(row, list) or len(row) != 2:
            raise _unexpected(row, '[address, value] in "ram"')
        ram[_number(row[0], 0xFFFF, "an address")] = _number(row[1], 0xFF, "a byte")
    return ram


def _bus_cycle(row: object, sync: int) -> Cycle:
    if not isinstance(row, list) or len(row) != 3 or row[2] not in ("read", "write"):
        raise _unexpected(row, '[address, value, "read" or "write"] in "cycles"')
    address, data = _number(row[0], 0xFFFF, "an address"), _number(row[1], 0xFF, "a byte")
    return Cycle(1, 1, 1, address, data, RW[row[2]], sync)


def _pin_cycle(row: object) -> Cycle:
    if not isinstance(row, list) or len(row) != len(Cycle._fields):
        raise _unexpected(row, f'[{", ".join(Cycle._fields)}] in "cycles"')
    limits = (1, 1, 1, 0xFFFF, 0xFF, 1, 1)
    return Cycle._make(map(_number, row, limits, Cycle._fields))


def _unexpected(value: object, expected: str) -> InputError:
    if isinstance(value, dict):
        found = "an object with " + (", ".join(map(json.dumps, value)) or "no keys")
    else:
        found = reprlib.repr(value) if isinstance(value, list) else json.dumps(value)
    if len(found) > 60:
        found = found[:57] + "..."
    return InputError(f"expected {expected}, found {found}")
