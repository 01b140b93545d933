"""Programming a board with openFPGALoader."""

import logging
from pathlib import Path

from colorclock.sim import tools
from colorclock.sim.errors import InputError

from . import toolchain
from .catalog import BoardInfo

log = logging.getLogger("colorclock")

TARGETS = {"sram": "--write-sram", "flash": "--write-flash"}


class Programmer:
    """The programmer and the board are looked for on construction, which is before any build.

    Args:
        target: One of `TARGETS`. With None it is SRAM, on a board that allows that.
    """

    def __init__(self, board: BoardInfo, target: str | None) -> None:
        if target == "sram" and not board.loads_sram:
            raise InputError(
                f"openFPGALoader can program the {board.name} only through its flash; "
                "leave out --to"
            )
        self._board = board
        self.target = target or ("sram" if board.loads_sram else "flash")
        cure = "install it (Debian, Homebrew and conda-forge call it openfpgaloader)"
        self._command = [toolchain.find("openFPGALoader", cure), "-b", board.loader]

        done = tools.run([*self._command, "--detect"])
        if done.returncode:
            raise InputError(
                f"no {board.name} answers: {tools.complaint(done)}\n"
                "Connect it by USB, and see that openFPGALoader's udev rules are installed"
            )
        if target is None and not board.loads_sram:
            log.warning("the %s has no way to its SRAM, so its flash will be written", board.name)

    def send(self, bitstream: Path) -> None:
        log.info("Programming the %s", self._board.name)
        done = tools.run([*self._command, TARGETS[self.target], str(bitstream.absolute())])
        if done.returncode:
            raise InputError(
                f"openFPGALoader failed: {tools.complaint(done)}\nCheck the cable, and try again"
            )
