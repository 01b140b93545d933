"""High-speed SIO, between our OS and the drives, on the serial pins."""

import numpy as np
import pytest

from tests.roms.os.rig import BUFFER, CODE, Rig
from tests.roms.os.test_sio import SINGLE, begin, buffer, disk
from tests.sim.machines.xl.probe import atr

FAST_BIT, STANDARD_BIT = 2 * (6 + 7), 93  # cycles: POKEY's divisor 6, and the drive's 19,200 baud


@pytest.fixture(scope="module")
def booted(tmp_path_factory):
    path = tmp_path_factory.mktemp("disks") / "data.atr"
    path.write_bytes(atr(SINGLE))
    rig = Rig(disks=[path], fast_sio=True)
    return rig, rig.xl.snapshot()


@pytest.fixture
def rig(booted):
    rig, start = booted
    rig.xl.restore(start)
    return rig


def bit_time(rig):
    """The shortest pulse from the drive in the data of a read, in cycles."""
    begin(rig, b"R", 9)
    rig.xl.run_until(write=BUFFER + 0xC1)
    levels = []
    for _ in range(1500):
        rig.xl.run(cycles=1)
        levels.append(rig.xl.signal("sio__data_in"))
    return np.diff(np.flatnonzero(np.diff(levels))).min()


def test_sectors_go_both_ways_at_the_first_try(rig):
    assert bit_time(rig) == FAST_BIT
    assert rig.finish().y == 1
    for sector in range(1, 12):  # long enough for the vertical blank to fall anywhere in a frame
        assert disk(rig, b"R", sector) == 1 and (rig["CRETRY"], rig["DRETRY"]) == (14, 2)
        assert buffer(rig) == SINGLE[128 * sector - 128 : 128 * sector]
    assert disk(rig, b"P", 300) == 1 and (rig["CRETRY"], rig["DRETRY"]) == (14, 2)
    rig[BUFFER + 0xC0] = bytes(128)
    assert (disk(rig, b"R", 300), buffer(rig)) == (1, SINGLE[1280:1408])


def test_a_long_interrupt_brings_a_second_try_at_the_standard_rate(rig):
    rig.install(
        "lda #<slow / sta VVBLKI / lda #>slow / sta VVBLKI+1 / rts / "
        "slow: ldx #70 / wait: dex / bne wait / jmp SYSVBV"
    )
    rig.call(CODE)
    assert disk(rig, b"R", 9) == 1 and rig["DRETRY"] == 1
    assert buffer(rig) == SINGLE[1024:1152]


def test_the_drive_gives_its_divisor(rig):
    rig.set_word("DSCTLN", 1)
    assert (disk(rig, b"?"), buffer(rig, 1)) == (1, b"\6")


def test_without_the_option_all_is_at_the_standard_rate(tmp_path):
    (tmp_path / "data.atr").write_bytes(atr(SINGLE))
    rig = Rig(disks=[tmp_path / "data.atr"])
    assert bit_time(rig) == STANDARD_BIT
    rig.finish()
    assert disk(rig, b"?") == 139
