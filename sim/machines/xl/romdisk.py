"""Images for the ROM disk (hdl/xl/romdisk.py): the firmware, then the one file that it serves."""

from colorclock.sim.errors import InputError
from colorclock.sim.loading import assembled

from . import xex

FILE_LIMIT = (1 << 19) - 512


def for_binary(data: bytes, under_dos: bool = False) -> bytes:
    """An image that runs a binary file, alone or once it has booted the DOS in drive 1."""
    _check_size(data)
    file = xex.build(xex.with_run_address(xex.parse(data)))
    return _image("dos.oph" if under_dos else "binary.oph", file)


def for_basic(typed: bytes, file: bytes = b"") -> bytes:
    """An image that types ATASCII lines, unseen, into whichever BASIC starts.

    The last line may open `M:`, as in `RUN "M:"`, to read `file`.
    """
    if not typed:
        raise ValueError("the typed text must not be empty")
    return _image("typist.oph", typed + file)


def _image(firmware: str, file: bytes) -> bytes:
    _check_size(file)
    return assembled.firmware(f"loader/{firmware}").data + file


def _check_size(file: bytes) -> None:
    if len(file) > FILE_LIMIT:
        raise InputError(
            f"the program has {len(file):,} bytes, and the ROM disk holds {FILE_LIMIT:,}; "
            "put it on a disk image instead"
        )
