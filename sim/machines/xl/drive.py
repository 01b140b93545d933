"""Disk drives on the serial bus. Altirra Hardware Reference Manual, 9.1, 10.2 and 10.3.

    computer   command frame          data frame (writes)
    drive                      ACK                        ACK    COMPLETE   data frame (reads)

A frame ends in a checksum. The drives answer at 19,200 baud without waiting for the disk to turn.
A high-speed drive follows the US Doubler: it answers at whichever rate the command came.
"""

import enum
import struct
from collections.abc import Sequence
from dataclasses import dataclass, replace

from colorclock.sim.engines import Engine

from .disk import MAX_SECTORS, SECTOR_SIZES, Disk

DRIVES = 4
FIRST_DEVICE = 0x31
COMMAND_FRAME_SIZE = 5
CLOCKS_PER_BIT = 186
FAST_DIVISOR = 6  # for POKEY, which makes it 68,800 baud
FAST_CLOCKS_PER_BIT = 4 * (FAST_DIVISOR + 7)

ACK, NAK, COMPLETE, ERROR = b"ANCE"

# Pauses, in bit times of 52 microseconds: before the answer to a command frame, the answer to a
# data frame (which must be 850 microseconds or more), the result, and the data.
_TO_ACKNOWLEDGE, _TO_CHECK_DATA, _TO_WORK, _TO_DATA = 10, 24, 60, 4
_TO_FAST_DATA = 12  # the first byte of it leaves the computer less time to get ready

_FORMAT_TIMEOUT = 0xE0
_PROTECT_ERROR = 0x40  # in the disk controller's status, which is sent inverted
# Tracks, step rate, sectors a track, sides less one, MFM, sector size, present.
_PERCOM = struct.Struct(">BBHBBHB3x")
_MFM = 4


class Command(enum.IntEnum):
    FORMAT = 0x21
    FORMAT_ENHANCED = 0x22
    GET_DIVISOR = 0x3F
    GET_GEOMETRY = 0x4E
    SET_GEOMETRY = 0x4F
    PUT = 0x50
    READ = 0x52
    STATUS = 0x53
    WRITE = 0x57


class Status(enum.IntFlag):
    """The first byte of the answer to STATUS."""

    BAD_COMMAND = 0x01
    BAD_DATA = 0x02
    FAILED = 0x04
    WRITE_PROTECTED = 0x08
    MOTOR_ON = 0x10
    DOUBLE_DENSITY = 0x20
    ENHANCED_DENSITY = 0x80


_NO_FAULT = Status(0)


@dataclass(frozen=True)
class Reply:
    """Pairs of a pause and the bytes after it, and how much data the drive then waits for."""

    parts: Sequence[tuple[int, bytes]]
    expects: int = 0

    @property
    def frame_size(self) -> int:
        """Of that data with its checksum."""
        return self.expects and self.expects + 1


@dataclass
class Drive:
    """
    Attributes:
        high_speed: It has a second, faster rate.
        geometry: The number and size of the sectors that FORMAT will make, if they have been set.
        fault: What went wrong with the last command.
        awaiting: The command, with its sector, whose data frame is due.
    """

    disk: Disk
    high_speed: bool = False
    geometry: tuple[int, int] | None = None
    fault: Status = _NO_FAULT
    awaiting: tuple[int, int] = (0, 0)

    def command(self, code: int, sector: int) -> Reply:
        fault, self.fault = self.fault, _NO_FAULT
        self.awaiting = (code, sector)
        accepted = (_TO_ACKNOWLEDGE, bytes([ACK]))
        exists = 1 <= sector <= self.disk.sectors
        match code:
            case Command.STATUS:
                data = self._status(fault)
            case Command.READ if exists:
                data = self.disk.read(sector)
            case Command.PUT | Command.WRITE if exists:
                return Reply([accepted], self.disk.size_of(sector))
            case Command.FORMAT:
                data = self._format(*(self.geometry or self._plain_geometry()))
            case Command.FORMAT_ENHANCED:
                data = self._format(1040, 128)
            case Command.GET_DIVISOR if self.high_speed:
                data = bytes([FAST_DIVISOR])
            case Command.GET_GEOMETRY:
                data = _percom(*(self.geometry or (self.disk.sectors, self.disk.sector_size)))
            case Command.SET_GEOMETRY:
                return Reply([accepted], _PERCOM.size)
            case _:
                self.fault = Status.BAD_COMMAND
                return Reply([(_TO_ACKNOWLEDGE, bytes([NAK]))])
        pause = _TO_FAST_DATA if self.high_speed else _TO_DATA
        return Reply([accepted, self._result(), (pause, data + bytes([checksum(data)]))])

    def data(self, data: bytes | None) -> Reply:
        """Take the data frame that a command asked for, or None if it came damaged."""
        code, sector = self.awaiting
        if data is None:
            self.fault = Status.BAD_DATA
            return Reply([(_TO_CHECK_DATA, bytes([NAK]))])
        if code == Command.SET_GEOMETRY:
            tracks, _, per_track, last_side, _, size, _ = _PERCOM.unpack(data)
            sectors = tracks * per_track * (last_side + 1)
            if size in SECTOR_SIZES and 3 <= sectors <= MAX_SECTORS:
                self.geometry = (sectors, size)
            else:
                self.fault = Status.FAILED
        elif self.disk.write_protected:
            self.fault = Status.FAILED | Status.WRITE_PROTECTED
        else:
            self.disk = self.disk.with_sector(sector, data)
        return Reply([(_TO_CHECK_DATA, bytes([ACK])), self._result()])

    def _result(self) -> tuple[int, bytes]:
        return _TO_WORK, bytes([ERROR if self.fault else COMPLETE])

    def _status(self, fault: Status) -> bytes:
        flags = fault | Status.MOTOR_ON
        if self.disk.write_protected:
            flags |= Status.WRITE_PROTECTED
        if self.disk.sector_size > 128:
            flags |= Status.DOUBLE_DENSITY
        elif self.disk.sectors == 1040:
            flags |= Status.ENHANCED_DENSITY
        controller = _PROTECT_ERROR if Status.WRITE_PROTECTED in fault else 0
        return bytes([flags, controller ^ 0xFF, _FORMAT_TIMEOUT, 0])

    def _plain_geometry(self) -> tuple[int, int]:
        """As on a 1050, FORMAT turns an enhanced-density disk into a single-density one."""
        sectors, size = max(self.disk.sectors, 720), self.disk.sector_size
        return (720, 128) if (sectors, size) == (1040, 128) else (sectors, size)

    def _format(self, sectors: int, size: int) -> bytes:
        """Returns the list of bad sectors, which is empty."""
        if self.disk.write_protected:
            self.fault = Status.FAILED | Status.WRITE_PROTECTED
        else:
            self.disk, self.geometry = self.disk.formatted(sectors, size), None
        return b"\xff" * size


class Chain:
    """The drives on one cable, from D1: on. Each disk comes with the stem of its file's name."""

    def __init__(self, disks: Sequence[tuple[str, Disk]], high_speed: bool = False) -> None:
        self._inserted = disks
        self.drives = [Drive(disk, high_speed) for _, disk in disks]
        self.addressed = 0

    def answer(self, heard: Sequence[int], is_command: bool) -> Reply:
        """`heard` is a frame with its checksum. A value above 255 lacked its stop bit."""
        is_sound = max(heard) < 0x100 and checksum(heard[:-1]) == heard[-1]
        frame = bytes(heard[:-1]) if is_sound else None
        if not is_command:
            return self.drives[self.addressed].data(frame)
        if not frame or not 0 <= frame[0] - FIRST_DEVICE < len(self.drives):
            return Reply([])
        self.addressed = frame[0] - FIRST_DEVICE
        return self.drives[self.addressed].command(frame[1], frame[2] | frame[3] << 8)

    def written_media(self) -> dict[str, bytes]:
        """The disks that have changed, by the name for a copy of each."""
        media: dict[str, bytes] = {}
        pairs = zip(self._inserted, self.drives, strict=True)
        for number, ((stem, before), drive) in enumerate(pairs, 1):
            if (now := drive.disk) is not before:
                suffix = ".atr" if now.is_atr else ".xfd"
                name = f"{stem}{suffix}"
                media[f"{stem}-d{number}{suffix}" if name in media else name] = now.to_file()
        return media


class Drives(Chain):
    """A chain on a simulated machine's cable. `uart` is the name of the `Uart` in its engine."""

    def __init__(
        self, engine: Engine, uart: str, disks: Sequence[tuple[str, Disk]], high_speed: bool = False
    ) -> None:
        super().__init__(disks, high_speed)
        self._engine, self._uart = engine, uart
        engine.set(f"{uart}.high_speed", high_speed)

    def serve(self) -> None:
        """Answer the frame that has arrived, if one has."""
        engine, uart = self._engine, self._uart
        if not engine.get(f"{uart}.arrived"):
            return
        heard = engine.read(f"{uart}.inbox", 0, engine.get(f"{uart}.received")).tolist()
        reply = self.answer(heard, bool(engine.get(f"{uart}.is_command")))

        outbox = [
            byte | (pause << 8 if index == 0 else 0)
            for pause, data in reply.parts
            for index, byte in enumerate(data)
        ]
        if outbox:
            engine.write(f"{uart}.outbox", 0, outbox)
        registers = {"arrived": 0, "is_command": 0, "received": 0, "sent": 0, "queued": len(outbox)}
        registers["wanted"] = reply.frame_size
        for name, value in registers.items():
            engine.set(f"{uart}.{name}", value)

    def save(self) -> tuple[list[Drive], int]:
        """The state that is not the engine's."""
        return [replace(drive) for drive in self.drives], self.addressed

    def restore(self, saved: tuple[list[Drive], int]) -> None:
        drives, self.addressed = saved
        self.drives = [replace(drive) for drive in drives]


def checksum(data: Sequence[int]) -> int:
    """The sum of the bytes, with each carry added back in."""
    total = sum(data)
    return (total - 1) % 255 + 1 if total else 0


def _percom(sectors: int, size: int) -> bytes:
    """A geometry as drives report it. One that no floppy disk has is a single long track."""
    floppies = {720: (40, 18, 1), 1040: (40, 26, 1), 1440: (40, 18, 2), 2880: (80, 18, 2)}
    tracks, per_track, sides = floppies.get(sectors, (1, sectors, 1))
    mfm = _MFM if size > 128 or sectors == 1040 else 0
    return _PERCOM.pack(tracks, 1, per_track, sides - 1, mfm, size, 0xFF)
