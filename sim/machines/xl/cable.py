"""The disk drives at the end of a real serial cable, which brings them a byte at a time."""

from collections.abc import Mapping

from .drive import COMMAND_FRAME_SIZE, Chain
from .loading import Setup


class Cable:
    def __init__(self, setup: Setup) -> None:
        self._chain = Chain(setup.disks)
        self._frame: list[int] = []
        self._wanted = 0
        self._is_command = False

    def answer(self, byte: int, is_first: bool) -> list[bytes]:
        if is_first:
            self._frame, self._wanted, self._is_command = [], COMMAND_FRAME_SIZE, True
        if not self._wanted:  # it is for another device
            return []
        self._frame.append(byte)
        if len(self._frame) < self._wanted:
            return []
        reply = self._chain.answer(self._frame, self._is_command)
        self._frame, self._wanted, self._is_command = [], reply.frame_size, False
        return [part for _, part in reply.parts]

    def written_media(self) -> Mapping[str, bytes]:
        return self._chain.written_media()
