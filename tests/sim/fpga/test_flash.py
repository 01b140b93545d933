"""`flash` against a stand-in, which says what openFPGALoader's source would have it say.

The real one is only asked for its manual.
"""

import re
import subprocess
from pathlib import Path

import pytest

from colorclock.sim.errors import InputError
from colorclock.sim.fpga import catalog
from colorclock.sim.fpga.flash import Programmer
from tests.needs import program
from tests.sim.fpga.test_build import refused

BAR = "[=====] 100.00%\nDone"
VERIFIED = f"Writing: {BAR}\nVerifying write (May take time)\nRead flash : {BAR}"
MISMATCH = f"Writing: {BAR}\nVerifying write (May take time)\nFail\nVerification failed at 7"
WINBOND = "Detected: Winbond W25Q128 256 sectors size: 128Mb"
# When all goes well, in version 0.10 and, where that differs, in 1.1.
SUCCESSES = {
    ("ulx3s-25f", "sram"): [f"Loading: {BAR}\nDisable configuration: DONE"],
    ("ulx3s-25f", "flash"): [f"{VERIFIED}\nRefresh: DONE"],
    ("icebreaker", "flash"): [
        f"{VERIFIED}\nWait for CDONE DONE",
        f"{VERIFIED}\nReset and Wait for CDONE:\nDone",
    ],
    ("tang-nano-9k", "sram"): [
        f"Parse FILE: \nDone\nFlash SRAM: {BAR}\nSRAM Flash: Success",
        f"Load SRAM: {BAR}\nDONE\nCRC check: Success",
    ],
    ("tang-nano-9k", "flash"): ["writing verification not supported\nCRC check: Success"],
    ("tang-nano-20k", "sram"): [f"Flash SRAM: {BAR}", f"Load SRAM: {BAR}\nDONE"],
    ("tang-nano-20k", "flash"): [f"after program flash\n\tCRC Error\n\tTimeout\n{VERIFIED}"],
}
IDCODES = {"ulx3s-25f": 0x41111043, "tang-nano-9k": 0x100481B, "tang-nano-20k": 0x81B}
BLANK = "ff" * 1024


def ecp5_flash(control):
    return f"ffffffffbdb3ffffffff3b000000e20000004111104322000000{control}".ljust(2048, "0")


def connect(stand_ins, board, written="", *, idcode=None, flash=BLANK, dumped=WINBOND, **setup):
    detected = f"index 0:\n\tidcode {idcode or IDCODES.get(board, 0):#x}\n\tmanufacturer"
    says = {"--detect": detected, "--dump-flash": dumped, "--write": written}
    stand_ins.set_up(**{"says": says, "flash": flash, **setup})
    return catalog.find(board)


@pytest.fixture(scope="module")
def manual():
    """What each option means, and the boards and cables that it knows."""
    usage, *lists = (
        subprocess.run([program("openFPGALoader"), flag], capture_output=True, text=True).stdout
        for flag in ("--help", "--list-boards", "--list-cables")
    )
    options = dict(re.findall(r"^ +(?:-\w, )?(--[\w-]+)(?: arg)? +(.*)", usage, re.M))
    names = [{line.split()[0] for line in text.splitlines() if line} for text in lists]
    return options, dict(zip(("--board", "--cable"), names, strict=True))


@pytest.mark.parametrize("board, target", SUCCESSES)
def test_a_success_is_taken_for_one_and_the_arguments_are_the_manuals(
    manual, stand_ins, board, target
):
    options, known = manual
    for said in SUCCESSES[board, target]:
        Programmer(connect(stand_ins, board, said), target).send(Path("-failing game.bit"))
    for _, how, name, *rest in stand_ins.calls:
        assert name in known[how]
        assert all(word in options for word in rest if word.startswith("-"))
    _, _, _, write, *rest, file = stand_ins.calls[-1]
    assert f"in {target}" in options[write].lower()
    assert ("--verify" in rest) == (target == "flash")
    assert file == str(Path("-failing game.bit").absolute())


@pytest.mark.parametrize(
    "board, target, said, quoted",
    [
        ("tang-nano-9k", "sram", f"Flash SRAM: {BAR}\nSRAM Flash: FAIL\n1234 0000", "Flash: FAIL"),
        ("tang-nano-9k", "sram", "erase SRAM Done\ntimeout", "timeout"),
        ("tang-nano-9k", "flash", f"write Flash: {BAR}\nCRC check : FAIL", "CRC check : FAIL"),
        ("tang-nano-9k", "flash", "Either GOWIN_VLD or POR should be set, aborting", "aborting"),
        ("tang-nano-9k", "flash", f"write Flash: {BAR}", "without confirming"),
        ("tang-nano-20k", "sram", f"Load SRAM: {BAR}\nFAIL", "FAIL"),
        ("tang-nano-20k", "sram", "Parse file DONE\nErase SRAM DONE", "without confirming"),
        ("icebreaker", "flash", f"{MISMATCH}\nWait for CDONE DONE", "Fail"),
        ("icebreaker", "flash", f"{VERIFIED}\nWait for CDONE FAIL", "CDONE FAIL"),
        ("icebreaker", "flash", f"Writing: {BAR}\nWait for CDONE DONE", "without confirming"),
        ("ulx3s-25f", "flash", "", "without confirming"),
    ],
)
def test_a_failure_that_exits_with_0_is_a_failure(stand_ins, board, target, said, quoted):
    programmer = Programmer(connect(stand_ins, board, said), target)
    with pytest.raises(InputError, match=f"openFPGALoader failed: .*{quoted}"):
        programmer.send(Path("game.bit"))


def test_another_part_is_refused(stand_ins):
    with pytest.raises(InputError, match=r"0x0000081b \(GW2A-18C\).*0x1100481b \(GW1N-9C\)"):
        Programmer(connect(stand_ins, "tang-nano-9k", idcode=0x81B), None)
    with pytest.raises(InputError, match="LFE5U-12F.*LFE5U-25F"):
        Programmer(connect(stand_ins, "ulx3s-25f", idcode=0x21111043), None)
    assert Programmer(connect(stand_ins, "ulx3s-25f", idcode=0x1111043), None).target == "sram"


def test_an_ft2232_alone_is_no_board(stand_ins):
    with pytest.raises(InputError, match="no tang-nano-9k answers: its JTAG chain is empty"):
        Programmer(connect(stand_ins, "tang-nano-9k", says={"--detect": "Jtag frequency"}), None)
    for dumped in "Fail\nRead ID failed", "Detail: \nJedec ID          : 00":
        with pytest.raises(InputError, match="no icebreaker answers: it has no SPI flash"):
            Programmer(connect(stand_ins, "icebreaker", dumped=dumped), None)

    head = "ff0000ff7eaa997e5100010592002062"
    assert Programmer(connect(stand_ins, "icebreaker", flash=head + "02b3"), None).offset == 0
    with pytest.raises(InputError, match="for another iCE40"):
        Programmer(connect(stand_ins, "icebreaker", flash=head + "014b"), None)


@pytest.mark.parametrize(
    "flash, asked, offset",
    [
        (BLANK, None, 0),
        (ecp5_flash("4000003b"), None, 0),
        (ecp5_flash("40100038"), None, 0x200000),  # as the ULX3S's DFU bootloaders begin
        (ecp5_flash("40100038"), 0, 0),
        ("00" * 1024, None, None),
        ("", None, None),
    ],
    ids=["blank", "a design", "a bootloader", "asked for", "unknown", "unread"],
)
def test_a_bootloader_is_never_written_over_unasked(stand_ins, flash, asked, offset):
    board = connect(stand_ins, "ulx3s-25f", SUCCESSES["ulx3s-25f", "flash"][0], flash=flash)
    if offset is None:
        with pytest.raises(InputError, match="may begin with a bootloader\nGive --offset 0"):
            Programmer(board, "flash")
    else:
        Programmer(board, "flash", asked).send(Path("game.bit"))
        assert stand_ins.calls[-1][-3:-1] == ["--offset", str(offset)]


def test_flash_builds_once_and_sends_the_bitstream(colorclock, stand_ins):
    flash = ("flash", "2048", "--board", "icebreaker")
    connect(stand_ins, "icebreaker", SUCCESSES["icebreaker", "flash"][0])
    outcome = colorclock(*flash)
    sent = Path(stand_ins.calls[-1][-1])
    assert outcome.status == 0 and sent.suffix == ".bin" and sent.stat().st_size > 0
    assert "its flash will be written" in outcome.err and "flash, at 0x0" in outcome.out

    connect(stand_ins, "icebreaker", "unable to open ftdi device", status={"--write": 1})
    assert refused(colorclock(*flash), "openFPGALoader failed: unable to open")
    assert stand_ins.ran.count("yosys") == 1


def test_what_cannot_be_flashed_is_found_before_the_build(colorclock, stand_ins):
    flash = ("flash", "threes", "--board", "icebreaker")
    assert refused(colorclock(*flash, "--to", "sram"), "only through its flash")
    assert refused(colorclock(*flash, "--offset", "2M"), "--offset: '2M' is not an address")
    assert refused(colorclock(*flash, "--offset", "0x200"), "a multiple of 0x10000")
    assert refused(colorclock(*flash[:-1], "ulx3s-25f", "--offset", "0"), "for --to flash")
    stand_ins.set_up(fails={"openFPGALoader": "unable to open ftdi device: -3"})
    assert refused(colorclock(*flash), "no icebreaker answers: unable to open", "USB")
    (stand_ins.folder / "openFPGALoader").unlink()
    assert refused(colorclock(*flash), "openFPGALoader was not found", "install")
    assert stand_ins.ran == ["openFPGALoader"]
