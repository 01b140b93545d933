"""Turbo-BASIC in RAM. Its memory map is that of Turbo-BASIC XL 1.5, but for a lower MEMLO."""

import pytest

from colorclock import roms
from colorclock.sim import boot
from colorclock.sim.machines.xl import xex
from tests.roms.basic.rig import booted
from tests.roms.os.rig import fragment
from tests.sim.machines.xl.probe import atr

PAGE_6 = 0x690  # above the rig's device


@pytest.fixture
def turbo():
    return booted("turbo-basic")


def poking(source):
    """Statements that put the code at PAGE_6."""
    code = fragment(source, PAGE_6).data
    return ":".join(f"POKE {PAGE_6 + at},{byte}" for at, byte in enumerate(code))


def at_prompt(xl, text=""):
    xl.type(text)
    xl.run(frames=30)
    return xl.frame.text.split()


def test_programs_have_the_ram_up_to_the_os(turbo):
    screen = turbo.run('POKE $A400,7:? PEEK(106);" ";PEEK($A400);" ";DPEEK(88);" ";FRE(0)>37902')
    assert screen == "192 7 48192 1"


def test_peek_poke_and_move_meet_the_os_rom_and_not_the_interpreter(turbo):
    wipe = "POKE $E400,0:DPOKE $C000,0:MOVE $A000,$C000,$C00:-MOVE $A000,$E400,$1000"
    screen = turbo.run(f'{wipe}:MOVE $E450,$A000,1:? PEEK($A000);" ";PEEK($E450);" ";DPEEK($FFFC)')
    assert screen == f"76 76 {roms.image('os').labels['reset']}"


def test_the_character_sets_are_copied_under_the_rom(turbo):
    for base in 0xCC00, 0xE000:
        assert turbo.machine.peek(base, 1024) == roms.image("os").data[base - 0xC000 :][:1024]


def test_usr_can_call_the_os(turbo):
    assert turbo.run(f"{poking('pla / jmp ZFR0')}:? USR({PAGE_6})") == "0"


def test_a_program_may_write_portb(turbo):
    assert turbo.run("POKE 54017,254:A=PEEK(54017):POKE 54017,255:? A") == "255"


def test_interrupts_reach_their_handlers_while_basic_runs(turbo):
    deferred, dli = PAGE_6, PAGE_6 + 5
    screen = turbo.run(f"""
        10 {poking("inc $CF / jmp XITVBV / inc $D0 / rti")}
        20 POKE DPEEK(560)+7,130:POKE 559,34:PAUSE 0:DPOKE 512,{dli}:PAUSE 0
        30 DPOKE 548,{deferred}:POKE 54286,192:PAUSE 0:DPOKE $CF,0:PAUSE 4:? PEEK($CF);PEEK($D0)
    """)
    assert screen == "55"


def test_a_display_list_interrupt_without_a_handler_does_no_harm(turbo):
    assert turbo.run("POKE DPEEK(560)+7,130:POKE 559,34:POKE 54286,192:PAUSE 3:? 1") == "1"


@pytest.mark.slow
@pytest.mark.parametrize(
    "leave",
    ["", *(pytest.param(f"{command}\n", marks=pytest.mark.slow) for command in ("BYE", "DOS"))],
)
def test_reset_brings_back_basic_and_its_program(leave):
    xl = boot("turbo-basic")
    xl.run_until(label="prompt", limit=36)
    screen = at_prompt(xl, f"1?PEEK(106)\n{leave}")
    assert ("memo" in screen) == bool(leave)
    xl.press("reset")
    xl.run(frames=25)
    assert at_prompt(xl, "RUN\n") == ["READY", "RUN", "192", "READY"]


@pytest.mark.slow
def test_memory_that_the_cartridge_hid_is_cleared():
    xl = boot("turbo-basic", power_on="random:1")
    xl.run_until(label="prompt", limit=36)
    assert xl.peek(0x9C00, 0x2000) == bytes(0x2000)


def dos(tmp_path, memlo):
    """A disk that boots a program which takes memory, and counts its initialisations."""
    code = fragment(
        f".byte 0, 1 / .word $700, init / clc / rts / init: inc $600 / lda #>{memlo} / "
        "sta MEMLO+1 / rts",
        0x700,
    )
    (tmp_path / "dos.atr").write_bytes(atr(code.data.ljust(720 * 128, b"\0")))
    return [tmp_path / "dos.atr"]


@pytest.mark.slow
def test_a_dos_is_initialised_at_every_reset(tmp_path):
    xl = boot("turbo-basic", disks=dos(tmp_path, 0x2000))
    xl.run_until(label="prompt", limit=60)
    xl.press("reset")
    xl.run(frames=10)
    assert xl.peek(0x600) + xl.peek("MEMLO", 2) == b"\x02\x80\x26"


@pytest.mark.slow
def test_the_cartridge_says_when_it_has_no_room(tmp_path):
    (tmp_path / "turbo.car").write_bytes(roms.image("turbo-basic").data)
    for options in {"ram": 48}, {"disks": dos(tmp_path, 0x2100)}:
        xl = boot(tmp_path / "turbo.car", **options)
        xl.run(frames=45)
        assert "TURBO-BASIC NEEDS 64K" in xl.frame.text


@pytest.mark.slow
@pytest.mark.parametrize("ram, ramtop", [(16, 0x40), (48, 0xA0), (128, 0xC0)])
def test_with_less_than_64k_it_stays_in_its_cartridge(ram, ramtop):
    xl = boot("turbo-basic", ram=ram)
    xl.run_until(label="prompt", limit=36)
    assert xl.peek("RAMTOP")[0] == ramtop


@pytest.mark.slow
def test_spartados_keeps_the_ram_under_the_os(tmp_path):
    first = bytearray(
        fragment(".byte 0, 1 / .word $3000, $3081 / jmp $3080").data.ljust(128, b"\0")
    )
    first[1], first[0x28] = 2, 1
    (tmp_path / "sparta.atr").write_bytes(atr((first + b"\x18\x60").ljust(720 * 128, b"\0")))
    xl = boot("turbo-basic", disks=[tmp_path / "sparta.atr"])
    xl.run_until(label="prompt", limit=60)
    assert xl.peek("RAMTOP")[0] == 0xA0


def test_brun_calls_a_program_with_the_os_on(turbo):
    code = fragment("lda CIOV / sta $CF / rts", PAGE_6).data
    file = xex.build([xex.Segment(PAGE_6, code), xex.Segment(0x2E0, PAGE_6.to_bytes(2, "little"))])
    assert turbo.run('BRUN "D:A":? PEEK($CF)', file) == "76"
