"""The link's packets as bytes."""

import binascii
from dataclasses import dataclass

from colorclock.hdl.link.protocol import CRC, CRC_BYTES, START, VERSION, Operation, Request, pack

_HEAD = len(START) + 3  # of a reply, up to its data


@dataclass(frozen=True)
class Reply:
    version: int
    tag: int
    data: bytes


def crc(data: bytes | bytearray, so_far: int = CRC.initial_crc) -> int:
    return binascii.crc_hqx(data, so_far)


def request(
    tag: int, operation: Operation, device: int, argument: int, count: int = 0, data: bytes = b""
) -> bytes:
    fields = {"tag": tag, "operation": operation, "device": device, "argument": argument}
    packet = _sealed(pack(Request, version=VERSION, count=count or len(data), **fields))
    return START + (_sealed(packet + data) if data else packet)


def _sealed(packet: bytes) -> bytes:
    return packet + crc(packet).to_bytes(CRC_BYTES, "big")


class Splitter:
    """Parts what a board sends into its sound replies, and the text between them."""

    def __init__(self) -> None:
        self._unread = bytearray()

    def feed(self, arrived: bytes) -> list[Reply | int]:
        """The replies and the bytes of text that are now complete."""
        unread = self._unread
        unread += arrived
        found: list[Reply | int] = []
        while unread:
            if not START.startswith(unread[: len(START)]):
                found.append(unread.pop(0))
            elif len(unread) < _HEAD or len(unread) < (end := self._length()):
                break
            elif crc(unread[len(START) : end]) == 0:
                version, tag = unread[len(START) : _HEAD - 1]
                found.append(Reply(version, tag, bytes(unread[_HEAD : end - CRC_BYTES])))
                del unread[:end]
            else:
                del unread[0]
        return found

    def give_up(self) -> list[Reply | int]:
        """Stop waiting for the rest of a reply, whose count may have been damaged."""
        del self._unread[:1]
        return self.feed(b"")

    def _length(self) -> int:
        return _HEAD + self._unread[_HEAD - 1] + CRC_BYTES
