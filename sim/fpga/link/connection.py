"""A serial port with a board on it. Nothing here waits without a limit."""

import errno
import itertools
import logging
import random
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata

import serial

from colorclock.hdl.link.protocol import MAX_COUNT, NOTICE, VERSION, Device, Operation
from colorclock.hdl.terminal.uart import BAUD, XOFF, XON
from colorclock.sim.errors import InputError

from . import packets
from .identity import Identity
from .packets import Reply

log = logging.getLogger("colorclock")

TRIES = 3
TRY_SECONDS = 2.0  # A board takes 25 ms. A simulated one on a busy computer takes far longer.
_POLL_SECONDS = 0.02
_IDENTITY_BYTES = 2 * MAX_COUNT

_OPEN_FAULTS = {
    errno.ENOENT: "there is no such port; 'python -m serial.tools.list_ports' lists them",
    errno.EACCES: "you may not use it; join the group that owns it, which is often dialout",
    errno.EAGAIN: "another program has it; close that one",
    errno.EBUSY: "another program has it; close that one",
}


class Connection:
    """
    Attributes:
        identity: The bitstream's.
        is_paused: The board has asked for no more keys.
    """

    def __init__(self, line: serial.Serial) -> None:
        self.name, self._line = line.name, line
        self.is_paused = False
        self._splitter = packets.Splitter()
        self._notices: deque[Reply] = deque()
        self._replies: dict[int, bytes] = {}
        # An interrupted command may have left a reply on its way.
        self._tags = itertools.count(random.randrange(NOTICE))
        self._silence = (
            f"no colorclock board answers on {self.name}; try the board's other port if it has "
            "two, and flash it with 'colorclock flash'"
        )
        self.identity = self._identify()
        self._silence = f"the board on {self.name} has stopped answering; check its cable and power"

    def read(self, device: int, address: int, count: int) -> bytes:
        return b"".join(
            self._ask(Operation.READ, device, address + at, min(MAX_COUNT, count - at))
            for at in range(0, count, MAX_COUNT)
        )

    def write(self, device: int, data: bytes) -> None:
        """From address 0 on."""
        for at in range(0, len(data), MAX_COUNT):
            self._ask(Operation.WRITE, device, at, data=data[at : at + MAX_COUNT])

    def set(self, device: int, value: int) -> None:
        self._ask(Operation.SET, device, value)

    def type(self, keys: bytes) -> None:
        """Send bytes to the board's terminal."""
        with self._cable():
            self._line.write(keys)

    def notice(self, device: int, seconds: float) -> bytes | None:
        """The device's next notice, if it comes in time. Those of other devices are dropped."""
        deadline = time.monotonic() + seconds
        while self._notices or time.monotonic() < deadline:
            if not self._notices:
                self._listen()
            elif (notice := self._notices.popleft()).tag == NOTICE | device:
                return notice.data
        return None

    def drop_notices(self) -> None:
        self._notices.clear()

    def ping(self) -> None:
        """Raise `InputError` if the board is gone."""
        self.read(Device.IDENTITY, 0, 1)

    @contextmanager
    def switched_off(self) -> Iterator[None]:
        """Restart the machine. If the `with` fails, it stays off rather than run half a program."""
        self.set(Device.POWER, 0)
        yield
        self.set(Device.POWER, 1)

    def _identify(self) -> Identity:
        for size in range(MAX_COUNT, _IDENTITY_BYTES + 1, MAX_COUNT):
            if identity := Identity.decode(self.read(Device.IDENTITY, 0, size)):
                if identity.version != (ours := metadata.version("colorclock")):
                    log.warning(f"the bitstream is colorclock {identity.version}'s, not {ours}'s")
                return identity
        raise InputError(f"the board on {self.name} does not say what it is; flash it again")

    def _ask(
        self, operation: Operation, device: int, argument: int, count: int = 0, data: bytes = b""
    ) -> bytes:
        """Each request can be repeated without harm, so any try's reply will do."""
        tag = next(self._tags) % NOTICE
        self._replies.clear()
        for _ in range(TRIES):
            with self._cable():
                self._line.write(packets.request(tag, operation, device, argument, count, data))
            deadline = time.monotonic() + TRY_SECONDS
            while tag not in self._replies and time.monotonic() < deadline:
                self._listen()
            if tag not in self._replies:
                self._sort(self._splitter.give_up())
            if tag in self._replies:
                return self._replies[tag]
        raise InputError(self._silence)

    def _listen(self) -> None:
        with self._cable():
            arrived = self._line.read(self._line.in_waiting or 1)
        self._sort(self._splitter.feed(arrived))

    def _sort(self, arrivals: list[Reply | int]) -> None:
        for arrival in arrivals:
            if not isinstance(arrival, Reply):
                self.is_paused = {XOFF: True, XON: False}.get(arrival, self.is_paused)
            elif arrival.version != VERSION:
                raise InputError(
                    f"the board on {self.name} has version {arrival.version} of the link, and this "
                    f"colorclock has version {VERSION}; flash it again"
                )
            elif arrival.tag & NOTICE:
                self._notices.append(arrival)
            else:
                self._replies[arrival.tag] = arrival.data

    @contextmanager
    def _cable(self) -> Iterator[None]:
        try:
            yield
        except serial.SerialTimeoutException:
            raise InputError(self._silence) from None
        except OSError:  # which pyserial's own errors are
            raise InputError(
                f"{self.name} has gone, or another program is reading it; check the cable"
            ) from None


@contextmanager
def connect(port: str) -> Iterator[Connection]:
    try:
        line = serial.Serial(
            port, BAUD, timeout=_POLL_SECONDS, write_timeout=TRY_SECONDS, exclusive=True
        )
    except OSError as error:
        cause = _OPEN_FAULTS.get(error.errno or 0, f"it is no serial port that works ({error})")
        raise InputError(f"cannot open {port}: {cause}") from None
    with line:
        # An FTDI chip otherwise holds bytes for 16 ms, which is all the time that a drive has.
        with suppress(AttributeError, NotImplementedError, ValueError):
            line.set_low_latency_mode(True)
        yield Connection(line)
