"""The boards: ours by name, and a user's own by the path of its file."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from colorclock.hdl.boards import icebreaker, tang_nano_9k, tang_nano_20k, ulx3s
from colorclock.hdl.boards.board import Board
from colorclock.sim import files
from colorclock.sim.errors import InputError

from .parts import PARTS, Family, Part

LARGEST_FILE = 1 << 20


@dataclass(frozen=True)
class BoardInfo:
    """What can be told of a board without elaborating it.

    Attributes:
        file: Of a user's own board.
    """

    name: str
    gateware: type[Board]
    file: Path | None = None

    @property
    def part(self) -> Part:
        return PARTS[self.gateware.part_name()]

    @property
    def family(self) -> Family:
        return self.part.family

    @property
    def blocks(self) -> int:
        return self.part.blocks

    @property
    def machines(self) -> tuple[str, ...]:
        return self.gateware.machines

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """A board refuses an option by `ValueError`. A user's file may go wrong in any way."""
        with _blamed(self.name, self.file):
            yield


@contextmanager
def _blamed(name: str, file: Path | None) -> Iterator[None]:
    expected = Exception if file else ValueError
    try:
        yield
    except InputError:
        raise
    except expected as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        place = f"{file}, line {lines[-1]}" if lines else file or f"the {name}"
        cause = error if type(error) is ValueError else f"{type(error).__name__}: {error}"
        raise InputError(f"{place}: {cause}") from None


BOARDS = {
    board.name: board
    for board in (
        BoardInfo("ulx3s-12f", ulx3s.Ulx3s12F),
        BoardInfo("ulx3s-25f", ulx3s.Ulx3s25F),
        BoardInfo("ulx3s-45f", ulx3s.Ulx3s45F),
        BoardInfo("ulx3s-85f", ulx3s.Ulx3s85F),
        BoardInfo("icebreaker", icebreaker.IceBreaker),
        BoardInfo("tang-nano-9k", tang_nano_9k.TangNano9K),
        BoardInfo("tang-nano-20k", tang_nano_20k.TangNano20K),
    )
}


def find(name: str) -> BoardInfo:
    if name.lower().endswith(".py"):
        return _from_file(Path(name))
    if name.lower() not in BOARDS:
        raise InputError(
            f"there is no board {name[:40]!r}; use {', '.join(BOARDS)}, or a board file's path"
        )
    return BOARDS[name.lower()]


def _from_file(file: Path) -> BoardInfo:
    source = files.read(file, LARGEST_FILE, "a board file")
    module: dict[str, object] = {"__name__": "board_file", "__file__": str(file)}
    with _blamed(file.stem, file):
        exec(compile(files.decode(source), str(file), "exec"), module)
        defined = {
            value
            for value in module.values()
            if isinstance(value, type) and issubclass(value, Board)
            if value.__module__ == module["__name__"]
        }
        boards = [board for board in defined if not board.__subclasses__()]
        if len(boards) != 1:
            raise ValueError(
                f"it defines {len(boards)} boards; define one class that is derived from "
                "Ecp5Board, Ice40Board or GowinBoard"
            )
        if missing := sorted(boards[0].__abstractmethods__):
            raise ValueError(f"{boards[0].__name__} does not give its {', '.join(missing)}")
        if (part := boards[0].part_name()) not in PARTS:
            raise ValueError(f"its FPGA is a {part}, which is not one of {', '.join(PARTS)}")
    return BoardInfo(file.stem, boards[0], file)
