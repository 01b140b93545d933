"""The drives as a board reaches them, a byte at a time."""

from hypothesis import given
from hypothesis import strategies as st

from colorclock.sim.machines.xl import disk
from colorclock.sim.machines.xl.cable import Cable
from colorclock.sim.machines.xl.drive import checksum
from colorclock.sim.machines.xl.loading import Setup
from tests.sim.machines.xl.probe import atr, sectors

IMAGE = atr(b"".join(sectors(720)))


def cable():
    return Cable(Setup(None, (("game", disk.parse(IMAGE)),), ()))


def send(drives, frame, is_command=True):
    sealed = enumerate([*frame, checksum(frame)])
    return b"".join(
        part for n, byte in sealed for part in drives.answer(byte, is_command and not n)
    )


def test_a_new_command_ends_a_write_that_was_cut_short():
    drives = cable()
    assert send(drives, b"1W\5\0") == b"A"
    assert send(drives, bytes(100), is_command=False) == b""
    assert send(drives, b"1R\5\0")[:-1] == b"AC" + sectors(5)[4]
    assert drives.written_media() == {}


def test_another_devices_data_is_not_taken_for_a_command():
    drives = cable()
    assert send(drives, b"@W\0\0") == b""
    assert send(drives, b"1R\5\0", is_command=False) == b""


@given(st.lists(st.tuples(st.integers(0, 255), st.booleans())))
def test_a_command_is_answered_after_any_noise(noise):
    drives = cable()
    for byte, is_first in noise:
        drives.answer(byte, is_first)
    assert send(drives, b"1R\1\0")[:-1] == b"AC" + sectors(1)[0]
