import pytest

from colorclock import roms
from colorclock.sim import InputError, boot
from colorclock.sim.loading import assembled


def state(machine):
    return [machine.signal(name) for name in machine.signals], machine.ram.tobytes()


@pytest.mark.parametrize("clocks", range(3))
def test_a_hot_spot_and_the_timer_are_read_with_no_effect(game, dot, clocks):
    game.run_until("write:TIM64T")
    game.step(30 + clocks)
    before = state(game)
    assert game.peek("$1000", 4096) == dot()[0].read_bytes()[4096:]
    assert game.peek("INTIM") == bytes([43]) and game.peek("$180") == game.peek("frame")
    assert state(game) == before


def test_the_bank_that_is_in_is_the_one_read(game, dot):
    game.run_until(label="Kernel")
    assert game.peek("$F000", 4096) == dot()[0].read_bytes()[:4096]


def test_registers_give_what_the_cpu_would_get(game):
    game.hold("fire", "left")
    game.run(cycles=2)
    assert (game.peek("SWCHA"), game.peek("INPT4")[0] & 0x80) == (b"\xbf", 0)


def test_a_register_that_cannot_be_read_back_says_so(game, ready):
    with pytest.raises(InputError, match=r"COLUBK can only be written.*'tia.colubk'"):
        game.peek("colubk")
    with pytest.raises(InputError, match="WSYNC can only be written"):
        ready.peek("WSYNC")


def test_a_superchips_ram_is_read_at_both_its_ports(tmp_path):
    (tmp_path / "a.oph").write_text(
        ".org $f000\n.advance $f100\nstart: lda #7\nsta $f005\nend: jmp end\n"
        ".advance $fffc\n.word start, start\n"
    )
    vcs = boot(roms.assemble(tmp_path / "a.oph"), scheme="4ksc")
    vcs.run_until(label="end")
    assert vcs.peek(0xF004, 3) == vcs.peek(0xF084, 3) == b"\0\7\0"


def test_the_800xl_is_read_as_its_cpu_sees_it(ready):
    ready.run_until(beam=(100, 50))
    before = state(ready)
    assert ready.peek(0xA000, 0x2000, rom=True) == assembled.image("basic").data
    assert ready.peek(0xFFFA, 6, rom=True) == assembled.image("os").data[-6:]
    assert ready.peek(0x9C00, 0x400) == ready.ram[0x9C00:0xA000].tobytes()
    assert (ready.peek("VCOUNT"), ready.peek("PORTB")) == (bytes([50]), b"\xfd")
    assert state(ready) == before


def test_an_address_under_a_rom_is_the_ram_and_a_roms_label_is_the_rom(ready):
    prompt, moment = ready.address("prompt"), ready.snapshot()
    ready.poke(prompt, b"\1\2\3")
    assert ready.peek(prompt, 3) == b"\1\2\3"
    assert ready.peek("prompt", 3) == assembled.image("basic").data[prompt - 0xA000 :][:3]
    ready.restore(moment)
