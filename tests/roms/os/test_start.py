"""Cold and warm start, cartridges and booting."""

import struct

import pytest

from colorclock.sim import boot
from tests.roms.os.rig import CODE, Rig, fragment
from tests.sim.machines.xl.probe import atr

COLD_VALUES = {
    0x08: [0], 0x10: [0xC0], 0x41: [3, 0], 0x52: [2, 39], 0x57: [0, 0x40, 0xBC], 0x6A: [0xC0],
    0x22F: [0x22, 0x20, 0xBC, 3], 0x244: [0], 0x2BE: [0x40, 24], 0x2C4: [0x28, 0xCA, 0x94, 0x46, 0],
    0x2D5: [128, 0], 0x2E4: [0xC0, 0x1F, 0xBC, 0x00, 0x07], 0x2F3: [2, 0xE0], 0x2FC: [0xFF],
    0x278: [15] * 4 + [1] * 12, 0x270: [228] * 8, 0x340: [6, 1], 0x350: [0xFF], 0x3B0: [0xFF],
    0x31A: b"P\x30\xe4C\x40\xe4E\x00\xe4S\x10\xe4K\x20\xe4D\xa8\xd1\x00",
}  # fmt: skip


def test_variables_after_a_cold_start(rig):
    for address, values in COLD_VALUES.items():
        assert rig.xl.peek(address, len(values)) == bytes(values), hex(address)


@pytest.mark.parametrize("kb, pages", [(16, 0x40), (32, 0x80), (48, 0xC0)])
def test_memory_is_sized(kb, pages):
    rig = Rig(ram=kb)
    assert rig["RAMSIZ"] == rig["RAMTOP"] == pages
    assert rig.word("SAVMSC") == 256 * pages - 960


@pytest.mark.parametrize("tv, values", [("ntsc", (0, 48, 6)), ("pal", (1, 40, 5))])
def test_the_television_standard_is_noted(tv, values):
    rig = Rig(tv=tv)
    assert (rig["PALNTS"], rig["KRPDEL"], rig["KEYREP"]) == values


def test_basic_takes_the_top_8k_unless_option_is_held():
    for held, pages in ((), 0xA0), (("option",), 0xC0):
        xl = boot("basic")
        xl.hold(*held)
        xl.run(frames=5)
        xl.hold()
        xl.run(frames=35)
        xl.press("reset")
        xl.run(frames=10)
        assert xl.peek("RAMTOP")[0] == pages
        assert ("READY" if pages == 0xA0 else "memo pad") in xl.frame.text


def test_basic_starts_within_half_a_second_with_no_drive_and_in_silence():
    xl = boot("basic")
    for _ in range(30):
        xl.run(frames=1)
        assert xl.frames == 1 or len(set(xl.frame.sound)) == 1
    assert "READY" in xl.frame.text


def test_the_memo_pad_echoes(rig):
    rig.begin("BLKBDV")
    rig.xl.run(frames=3)
    rig.xl.type("hi")
    assert rig.shown() == ["  colorclock XL memo pad", "  HI"]


RESIDENT = """
cassette: inc $80 / rts
disk:     lda $80 / sta $81 / rts
resume:   jmp resume
"""


def make_resident(rig):
    labels = rig.install(RESIDENT)
    for vector, label in ("CASINI", "cassette"), ("DOSINI", "disk"), ("DOSVEC", "resume"):
        rig.set_word(vector, labels[label])
    rig["BOOTQ"] = 3
    return labels["resume"]


@pytest.mark.parametrize("how", ["key", "WARMSV", 0xC290])
def test_a_warm_start_keeps_the_program_and_calls_it_back(rig, how):
    resume = make_resident(rig)
    rig["COLOR2"], rig["LMARGN"], rig["VVBLKD"] = 0, 9, b"\x62\xe4"
    if how == "key":
        rig.xl.press("reset")
    else:
        rig.begin(how)
    rig.xl.run_until(label=resume, limit=10)
    assert rig.xl.peek(0x80, 2) == b"\x01\x01"
    assert (rig["WARMST"], rig["COLOR2"], rig["LMARGN"]) == (0xFF, 0x94, 2)
    assert rig.word("VVBLKD") == 0xC28A


@pytest.mark.parametrize("spoilt", ["COLDST", "PUPBT2", "GINTLK"])
def test_reset_can_be_made_a_cold_start_which_clears_memory(rig, spoilt):
    make_resident(rig)
    rig[spoilt] = 1
    marked = [0x80, 0xFF, 0x100, 0x180, 0x500, 0x7FF, CODE, 0xBC1F]
    for address in marked:
        rig[address] = 0x55
    rig.xl.press("reset")
    rig.xl.run_until(label="rig", limit=30)
    assert [rig[address] for address in marked] == [0] * len(marked)
    assert rig["WARMST"] == 0


def cartridge(tmp_path, flags):
    code = fragment("init: inc $600 / lda $340 / sta $601 / rts / start: jmp start", 0xA000)
    trailer = struct.pack("<HBBH", code.labels["start"], 0, flags, code.labels["init"])
    path = tmp_path / "cartridge.rom"
    path.write_bytes(code.data.ljust(8186, b"\xff") + trailer)
    return path, code.labels["start"]


def boot_disk(tmp_path, code="inc $602 / clc / rts", sectors=3):
    """Its sectors after the first are filled with their numbers."""
    first = fragment(f".byte 0, {sectors} / .word $0780, init / {code} / {BOOT_INIT}", 0x780).data
    rest = b"".join(bytes([number & 0xFF]) * 128 for number in range(2, 721))
    path = tmp_path / "boot.atr"
    path.write_bytes(atr(first.ljust(128, b"\0") + rest))
    return path


BOOT_INIT = """
init: inc $603 / lda #<run / sta DOSVEC / lda #>run / sta DOSVEC+1 / rts
      .advance $07C0
run:  jmp run
"""


@pytest.mark.parametrize("flags, boots, starts", [(4, 0, True), (5, 1, True), (1, 1, False)])
def test_a_cartridge_is_initialised_and_its_flags_obeyed(tmp_path, flags, boots, starts):
    path, start = cartridge(tmp_path, flags)
    xl = boot(path, machine="800xl", disks=[boot_disk(tmp_path)])
    xl.run_until(label=start if starts else 0x7C0, limit=80)
    assert xl.peek(0x600, 4) == bytes([1, 0xFF, boots, boots])  # initialised before E: opens
    assert xl.peek("RAMTOP")[0] == 0xA0


def test_a_diagnostic_cartridge_runs_before_the_os(tmp_path):
    xl = boot(cartridge(tmp_path, 0x80)[0], machine="800xl")
    xl.run_until(label=0xA000, limit=1)
    assert xl.cycle < 200


def test_a_disk_boots_and_is_initialised_again_at_reset(tmp_path):
    xl = boot(boot_disk(tmp_path), basic="off")
    xl.run_until(label=0x7C0, limit=80)
    assert xl.peek(0x800, 257) == b"\x02" * 128 + b"\x03" * 128 + b"\0"
    assert xl.peek("DAUX1", 2) + xl.peek("BOOTQ") + xl.peek("COLDST") == b"\x03\x00\x01\x00"
    xl.press("reset")
    xl.run_until(label=0x7C0, limit=10)
    assert xl.peek(0x602, 2) == b"\x01\x02"


def test_a_boot_that_fails_says_so_and_is_tried_again(tmp_path):
    xl = boot(boot_disk(tmp_path, "inc $602 / lda #1 / cmp $602 / rts", 1), basic="off")
    xl.run_until(label=0x7C0, limit=80)
    xl.run(frames=2)
    assert xl.frame.text.split() == ["BOOT", "ERROR"]
    assert xl.peek(0x602, 2) == b"\x02\x01"


@pytest.mark.parametrize("filler", [0x00, 0xE5, 0xFF])
def test_a_blank_disk_is_a_boot_error(tmp_path, filler):
    (tmp_path / "blank.atr").write_bytes(atr(bytes([filler]) * 720 * 128))
    xl = boot(tmp_path / "blank.atr", basic="off")
    xl.run(frames=45)
    assert xl.frame.text.split()[:2] == ["BOOT", "ERROR"]


def test_with_basic_a_blank_disk_leads_to_its_prompt(tmp_path):
    (tmp_path / "blank.atr").write_bytes(atr(bytes(720 * 128)))
    xl = boot(tmp_path / "blank.atr")
    xl.run(frames=45)
    assert xl.frame.text.split() == ["READY"]
