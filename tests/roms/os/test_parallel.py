"""Parallel-bus devices. The OS runs from a copy in RAM, so that a device's ROM can lie at $D800."""

import pytest

from colorclock.sim.loading import assembled
from tests.roms.os.rig import CODE, GET, Rig, fragment
from tests.sim.machines.xl.probe import atr

# It shows in every slot, but serves only as slot 2. $80 collects the slots that were asked.
DEVICE = """
        .byte 0, 0, 0, $80, 0 / jmp sio / jmp irq / .byte $91, 0
        .word serve-1, serve-1, get-1, serve-1, serve-1, serve-1
        jmp ask
irq:    lda SHPDVS / sta $81 / lda #0 / sta PDIMSK / rts
sio:    inc DUNIT / ldy #77 / jmp ask
get:    jsr serve / lda #$44 / rts
serve:  ldy #1
ask:    lda SHPDVS / ora $80 / sta $80 / lda SHPDVS / eor #$04^$FF / cmp #$FF / rts
"""


@pytest.fixture
def rig(tmp_path):
    """With a game's disk in drive 1, the RAM disk is not on the bus."""
    (tmp_path / "game.atr").write_bytes(atr(b"\1" * 720 * 128))
    rig = Rig(disks=[tmp_path / "game.atr"])
    rom = assembled.image("os").data
    rig[0xC000], rig[0xD800] = rom[:0x1000], rom[0x1800:]
    rig[0xD800] = fragment(DEVICE, 0xD800).data
    rig.install("lda #$FE / sta PORTB / rts / trap: brk / .byte 0 / rts")
    rig.call(CODE)
    return rig


def test_every_slot_is_initialised(rig):
    rig.call("GPDVV+12")
    assert (rig[0x80], rig["SHPDVS"]) == (0xFF, 0)


def test_sio_asks_each_device_in_turn_until_one_serves(rig):
    rig["PDVMSK"], rig["DUNIT"] = 0x25, 1
    assert rig.call("SIOV").y == rig["DSTATS"] == 77
    assert (rig[0x80], rig["SHPDVS"], rig["DUNIT"]) == (0x05, 0, 1)


@pytest.mark.parametrize("present, status", [(0x06, 1), (0x82, 130)])
def test_the_generic_handler_does_the_same_for_cio(rig, present, status):
    rig["PDVMSK"] = present
    rig.call("PHENTV", x=ord("V"), a=0xE4, y=0x8F)
    assert rig.open(1, b"V:") == status
    assert (rig[0x80], rig["SHPDVS"]) == (present, 0)
    assert (rig.cio(1, GET) == (1, b"D")) == (status == 1)


def test_an_interrupt_goes_to_the_lowest_device_that_may_ask(rig):
    rig["PDIMSK"] = 0x28  # PDVI reads $FF
    assert rig.call(CODE + 6, a=1, x=2, y=3)[:3] == (1, 2, 3)
    assert (rig[0x81], rig["SHPDVS"]) == (0x08, 0)
