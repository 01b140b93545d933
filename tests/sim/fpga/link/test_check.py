"""`colorclock board check`"""

from pathlib import Path

import pytest

from colorclock.roms import assemble
from tests.sim.fpga.link.desk import plugged_in

MACHINE = "system.wrapper.machine"


def check(colorclock, desk, program, frames, *options):
    return colorclock("board", "check", program, "--port", desk.port, "--frames", frames, *options)


@pytest.mark.slow
def test_a_board_agrees_with_its_own_program_and_with_no_other(colorclock, vcs):
    vcs.wait(3)
    agreement = "The ulx3s-12f and the simulator agree on 4 frames of threes\n"
    assert check(colorclock, vcs, "threes", 4) == (0, agreement, "")
    status, out, _ = check(colorclock, vcs, "2048", 4)
    assert status == 1 and out.startswith("frame 2 differs: its picture\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    "label, offset, bit, what", [("start", 1, 4, "sound"), ("stripe", 3, 1, "picture")]
)
def test_one_wrong_bit_in_the_rom_is_found(
    colorclock, vcs, stripes, cartridge, label, offset, bit, what
):
    """In the tone's waveform, or in the register that gets the stripes. Frame 1 is too short."""
    assert colorclock("board", "load", cartridge, "--port", vcs.port).status == 0
    assert check(colorclock, vcs, cartridge, 3).status == 0
    at = stripes.labels[label] + offset & 0xFFF
    with vcs.paused:
        vcs.rig.engine.write(f"{MACHINE}.cart.rom", at, [stripes.data[at] ^ bit])
    status, out, _ = check(colorclock, vcs, cartridge, 3)
    assert (status, out.splitlines()[0]) == (1, f"frame 2 differs: its {what}")


@pytest.mark.slow
def test_buttons_and_switches_are_left_out_of_it_and_work_again_afterwards(colorclock, vcs):
    with vcs.paused:
        vcs.rig.run(0.1)
        vcs.rig.set("T1", 1)
        vcs.rig.send(b"\x1bOR")
        vcs.rig.run(2)
        assert vcs.rig.get("console") == 1 | 4
    assert check(colorclock, vcs, "threes", 8).status == 0
    with vcs.paused:
        vcs.rig.run(2)
        assert vcs.rig.get("console") == 1


@pytest.mark.slow
def test_frames_that_are_shorter_than_a_notice_are_covered(colorclock, vcs):
    Path("flicker.oph").write_text(""".org $f000
        start:  lda #2
                sta $00
                inx
                stx $09
                lda #0
                sta $00
                beq start
        .advance $fffc
        .word start, start""")
    image = assemble(Path("flicker.oph")).data
    Path("flicker.bin").write_bytes(image)
    Path("other.bin").write_bytes(image.replace(b"\xe8", b"\xca"))
    assert colorclock("board", "load", "flicker.bin", "--port", vcs.port).status == 0
    for frames in 5, 500:
        assert check(colorclock, vcs, "flicker.bin", frames).status == 0
    assert check(colorclock, vcs, "other.bin", 500).status == 1


@pytest.mark.slow
def test_an_800xl_that_has_been_running_restarts_as_from_power_on(colorclock, xl):
    with xl.paused:
        xl.rig.run(5)
        xl.rig.engine.write(f"{MACHINE}.ram", 0, b"\xa5" * 65536)
    assert check(colorclock, xl, "maxtermind", 30).status == 0
    assert xl.read("ram", 0xC000, 0x4000) == bytes(0x4000)
    assert colorclock("board", "load", "basic", "--port", xl.port).status == 0
    assert check(colorclock, xl, "basic", 30).status == 0
    assert check(colorclock, xl, "maxtermind", 30).status == 1


@pytest.mark.slow
def test_a_pal_board_needs_no_option_to_say_so(colorclock):
    with plugged_in("tang-nano-9k", "threes", "pal") as desk:
        assert check(colorclock, desk, "threes", 4).status == 0
