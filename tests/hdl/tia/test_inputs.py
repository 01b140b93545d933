"""INPT0 to INPT5, on the chip's own pins."""

from colorclock.hdl.tia import ReadRegister, Register, Tia
from tests.hdl.chip_bench import on

INPT4, INPT5 = ReadRegister.INPT4, ReadRegister.INPT5


async def tap(host, pins):
    host["trigger_n"] = pins
    await host.wait()
    host["trigger_n"] = 0b11
    await host.wait()


@on(Tia)
async def test_unlatched_triggers_follow_their_pins(host):
    host["trigger_n"] = 0b01
    assert [await host.read(INPT4), await host.read(INPT5)] == [0x80, 0]
    await tap(host, 0b00)
    assert [await host.read(INPT4), await host.read(INPT5)] == [0x80, 0x80]


@on(Tia)
async def test_a_latch_keeps_a_press_until_it_is_turned_off(host):
    await host.write(Register.VBLANK, 0x40)
    await host.wait()
    await tap(host, 0b10)
    assert [await host.read(INPT4), await host.read(INPT5)] == [0, 0x80]
    await host.write(Register.VBLANK, 0x42)
    assert await host.read(INPT4) == 0
    await host.write(Register.VBLANK, 0)
    await host.write(Register.VBLANK, 0x40)
    assert await host.read(INPT4) == 0x80


@on(Tia)
async def test_a_button_that_was_already_down_is_latched_too(host):
    host["trigger_n"] = 0b01
    await host.write(Register.VBLANK, 0x40)
    await tap(host, 0b01)
    assert [await host.read(INPT4), await host.read(INPT5)] == [0x80, 0]


@on(Tia)
async def test_dumping_grounds_the_paddle_pins(host):
    paddles = [ReadRegister(ReadRegister.INPT0 + n) for n in range(4)]
    host["pot"] = 0b0110
    assert [host.peek(register) for register in paddles] == [0, 0x80, 0x80, 0]
    await host.write(Register.VBLANK, 0x80)
    assert host["dump"] == 1
    assert [host.peek(register) for register in paddles] == [0] * 4
