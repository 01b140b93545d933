"""Playing a board's disk drives, and its terminal meanwhile."""

import logging
import queue
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from colorclock.hdl.link.protocol import Device, SioByte, size_of, unpack
from colorclock.sim import files
from colorclock.sim.errors import InputError
from colorclock.sim.harness.interruption import uninterrupted
from colorclock.sim.loading import programs
from colorclock.sim.loading.programs import Options
from colorclock.sim.machines.registry import MACHINES
from colorclock.sim.machines.room import SIO

from . import loading
from .connection import Connection

log = logging.getLogger("colorclock")

_LOOK_SECONDS = 0.02
_REST_SECONDS = 0.5


class Server:
    """The drives that hold `options.disks`. A changed disk is copied to `out`."""

    def __init__(self, board: Connection, options: Options, out: Path) -> None:
        identity = board.identity
        spec = MACHINES[identity.machine]
        if spec.serial_drives is None:
            raise InputError(f"the board has the {spec.name}, which has no disk drive")
        if not identity.room[SIO]:
            raise InputError(
                f"this bitstream for the {identity.board} had no block RAM left for the drives; "
                "build it with a smaller program, or less --ram"
            )
        self._board, self._options, self._out = board, options, out
        self._program = programs.find(spec.default_program)
        self._drives = spec.serial_drives(spec.load(self._program, options))
        self._saved: dict[str, bytes] = {}
        self._copies: dict[str, Path] = {}

    @contextmanager
    def plugged_in(self, *, boot: bool) -> Iterator[None]:
        """However the `with` ends, the changed disks are saved."""
        board = self._board
        if boot:
            loaded = loading.prepare(
                board.identity, self._program, replace(self._options, disks=())
            )
            with board.switched_off():
                loading.load(board, loaded.hardware)
                board.set(Device.SIO, 1)
        else:
            board.set(Device.SIO, 1)
        try:
            yield
        finally:
            with uninterrupted():
                self._save()
        board.set(Device.SIO, 0)

    def serve(self, keys: queue.Queue[bytes]) -> None:
        """Until an exception. Changed disks are saved whenever the bus rests."""
        board, last_heard = self._board, time.monotonic()
        while True:
            if notice := board.notice(Device.SIO, _LOOK_SECONDS):
                self._answer(notice)
                last_heard = time.monotonic()
            elif not keys.empty() and not board.is_paused:
                board.type(keys.get())
            elif time.monotonic() > last_heard + _REST_SECONDS:
                self._save()
                board.ping()
                last_heard = time.monotonic()

    def _answer(self, notice: bytes) -> None:
        for at in range(0, len(notice), size_of(SioByte)):
            sent = unpack(SioByte, notice[at : at + size_of(SioByte)])
            # A request apart, the parts have the pauses that the bus asks for.
            for part in self._drives.answer(sent.byte, bool(sent.is_first)):
                self._board.write(Device.SIO, part)

    def _save(self) -> None:
        """No file is replaced but a copy that this server made."""
        for name, content in self._drives.written_media().items():
            if content != self._saved.get(name):
                self._write(name, content)
                self._saved[name] = content

    def _write(self, name: str, content: bytes) -> None:
        if name in self._copies:
            with suppress(OSError):
                return files.write_atomically(self._copies[name], content)
        theirs = set(self._out.glob("*"))
        copy = files.rescue(self._out / name, content)
        log.info(f"changed disk in {copy}")
        if copy not in theirs:
            self._copies[name] = copy
