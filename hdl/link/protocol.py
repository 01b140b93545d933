"""What the host and the board agree on. Numbers are little-endian, and CRCs big-endian.

    request   START  version  tag  operation, device  argument (3)  count  CRC  [data  CRC]
    reply     START  version  tag  count  data  CRC

A CRC covers all of its packet between START and itself. The board answers each sound request with
the same tag, and a damaged one not at all. A notice is a reply that nothing asked for.

Every version must keep this framing, so that each side can tell the other's version.
"""

from typing import Any

from amaranth.lib import data, enum
from amaranth.lib.crc.catalog import CRC16_IBM_3740

VERSION = 1
START = b"\xfe\xc0"  # Neither is ASCII, nor occurs in UTF-8.
CRC = CRC16_IBM_3740
CRC_BYTES = 2
MAX_COUNT = 255
NOTICE = 0x80  # A notice's tag is this and its device. A request's is below it.
STRAP_BYTES = 4
SAMPLE_BYTES = 8


class Operation(enum.Enum, shape=2):
    READ = 0  # `count` bytes, from the address `argument`
    WRITE = 1  # the same. They take effect as they arrive, so a damaged one must be sent again.
    SET = 2  # give the device the `argument`


class Device(enum.IntEnum, shape=6):
    IDENTITY = 0  # READ: the start-up line, and what the bitstream has room for
    POWER = 1  # SET: 0 is off and 1 is on
    STRAPS = 2  # WRITE: `STRAP_BYTES` for each
    CHECKSUMS = 3  # SET: how many notices of `Checksums` to send
    TRIGGER = 4  # WRITE: a `Trigger`. SET: the cycles to take from it on, or 0. READ: `Capture`
    SAMPLES = 5  # READ: `SAMPLE_BYTES` for each `Sample`
    SIO = 6  # SET: 1 asks for notices of each `SioByte`. WRITE: bytes for the computer
    ROM = 16  # WRITE. The machine's other ROMs follow.


class Request(data.Struct):
    version: 8
    tag: 8
    device: 6
    operation: Operation
    argument: 24
    count: 8


class Checksums(data.Struct):
    """CRCs of 16-bit words, one a colour clock, from the first opcode fetch to a frame's end."""

    frame: 16
    picture: 16
    sound: 16


class Sample(data.Struct):
    """The CPU's pins and the beam. `data` is what was read or written."""

    addr: 16
    data: 8
    rw: 1
    sync: 1
    rdy: 1
    halt_n: 1
    clock: 8
    line: 10
    phi2: 1


class Trigger(data.Struct):
    """The clocks whose `Sample`, under `mask`, equals `value`."""

    mask: Sample
    value: Sample


class Capture(data.Struct):
    """The analyser's state. `row` follows the last sample's, and `is_full` says that all are used.

    `is_done` is read first, since the others hold still only after it.
    """

    is_done: 8
    row: 16
    is_full: 8


class SioByte(data.Struct):
    """`is_first` marks the first since the command line fell."""

    byte: 8
    is_first: 8


def size_of(struct: Any) -> int:
    """In whole bytes."""
    return -(-int(struct.as_shape().size) // 8)


def pack(struct: Any, **fields: object) -> bytes:
    return int(struct.const(fields).as_bits()).to_bytes(size_of(struct), "little")


def unpack(struct: Any, packed: bytes) -> Any:
    return struct.from_bits(int.from_bytes(packed, "little"))
