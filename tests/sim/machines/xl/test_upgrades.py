"""Extended memory and the second POKEY. Altirra Hardware Reference Manual, 2.7 and 5.1."""

import wave
from pathlib import Path

import numpy as np
import pytest

from colorclock.roms import assemble
from colorclock.sim import boot
from colorclock.sim.debug.report.write_log import WriteLog
from colorclock.sim.errors import InputError
from colorclock.sim.harness.speaker import Speakers
from colorclock.sim.play.session import Session
from tests.needs import package
from tests.roms.os.rig import fragment
from tests.sim.machines.xl.probe import AUDF1, BASIC, PORTB, SELF_TEST, SKCTL, Probe

AUDC1, RANDOM, RIGHT = AUDF1 + 1, 0xD20A, 0x10
DMACTL, DLISTL = 0xD400, 0xD402
# Every value of PORTB that has the OS on and the CPU's window open.
OPEN = [value for value in range(256) if value & 0x11 == 0x01]


def program(source):
    code = fragment(source + " / stay: jmp stay").data
    return b"\xff\xff\x00\x30" + (0x2FFF + len(code)).to_bytes(2, "little") + code


@pytest.fixture
def xex(tmp_path):
    def write(source):
        (tmp_path / "test.xex").write_bytes(program(source))
        return tmp_path / "test.xex"

    return write


@pytest.mark.parametrize(
    ("ram", "bank_bits"), [(64, None), (128, 0x0C), (320, 0x6C), (576, 0x6E), (1088, 0xEE)]
)
def test_the_bits_of_port_b_that_choose_a_bank(tmp_path, ram, bank_bits):
    bus, expected = Probe(tmp_path, ram=ram), {}
    bus.set_portb(0xFF)
    bus[0x4000] = bus[0x3FFF] = 0xAA
    for portb in OPEN:
        bus[PORTB] = portb
        bus[0x4000] = bus[0x7FFF] = expected[portb & (bank_bits or 0)] = portb
    for portb in OPEN:
        bus[PORTB] = portb
        assert bus[0x4000] == bus[0x7FFF] == expected[portb & (bank_bits or 0)]
    assert (bus[0x3FFF], bus[0x8000]) == (0xAA, 0)
    bus[PORTB] = 0xFF
    assert bus[0x4000] == (0xAA if bank_bits else OPEN[-1])
    assert len(bus.machine.ram) == ram * 1024


@pytest.mark.parametrize(
    ("ram", "seen"),
    [(128, [(0, SELF_TEST), (BASIC, SELF_TEST)]), (1088, [(BASIC, 0), (BASIC, 0)])],
)
def test_the_roms_hold_while_their_bits_choose_a_bank(tmp_path, ram, seen):
    bus = Probe(tmp_path, ram=ram)
    bus.set_portb(0xFD)
    for portb, expected in zip((0x63, 0x61), seen, strict=True):
        bus[PORTB] = portb
        assert (bus[0xA000], bus[0x5000]) == expected


@pytest.mark.parametrize(
    ("ram", "portb", "cpu", "antic"),
    [
        (128, 0xF7, "A", "A"),
        (128, 0xE7, "B", "A"),
        (128, 0xD7, "A", "B"),
        (128, 0xC7, "B", "B"),
        (320, 0xD7, "A", "A"),
        (320, 0x87, "B", "B"),
    ],
)
def test_a_130xe_banks_antic_apart_from_the_cpu(tmp_path, ram, portb, cpu, antic):
    bus = Probe(tmp_path, ram=ram)
    bus.machine.poke(0x1000, bytes([0x70, 0x42, 0x00, 0x40, 0x41, 0x00, 0x10]))
    bus.machine.poke(0x4000, ord("A") - 32)
    bus.set_portb(0x87)
    bus[0x4000] = ord("B") - 32
    bus[DLISTL], bus[DLISTL + 1], bus[DMACTL] = 0x00, 0x10, 0x22
    bus.set_portb(portb)
    bus.machine.run(frames=2)
    assert (chr(bus[0x4000] + 32), bus.machine.frame.text.strip()) == (cpu, antic)


def test_peek_poke_and_snapshots_know_the_banks(tmp_path):
    bus = Probe(tmp_path, ram=128)
    xl = bus.machine
    xl.poke(0x3FFF, b"am")
    bus.set_portb(0xEB)
    before = xl.snapshot()
    xl.poke(0x4000, b"b")
    xl.poke(0x8000, b"z")
    bus[0x7FFF] = ord("y")
    assert (bus[0x4000], xl.peek(0x3FFF, 2), xl.peek(0x7FFF, 2)) == (ord("b"), b"ab", b"yz")
    assert xl.ram[[0x4000, 0x10000 + 2 * 0x4000]].tobytes() == b"mb"
    with pytest.raises(InputError, match="partly in a bank"):
        xl.poke(0x3FFF, b"ab")
    xl.restore(before)
    assert xl.peek(0x4000) == b"\0"


@pytest.mark.parametrize("stereo", [False, True])
def test_a4_chooses_the_second_pokey(tmp_path, stereo):
    bus = Probe(tmp_path, stereo=stereo)
    bus[SKCTL + 3 * RIGHT] = 3
    assert (len({bus[RANDOM] for _ in range(4)}) > 1) != stereo
    assert len({bus[RANDOM + RIGHT] for _ in range(4)}) > 1
    bus[AUDC1], bus[AUDC1 + RIGHT] = 0x15, 0x19
    bus.machine.run(frames=2)
    levels = np.unique(bus.machine.frame.sound, axis=0) - 15  # less the speaker's
    assert levels.tolist() == ([[5, 9]] if stereo else [9])


def test_the_wav_file_has_a_channel_for_each(colorclock, xex):
    tones = "lda #3 / sta $D21F / lda #$A8 / sta $D201 / sta $D211 / "
    path = xex(tones + "lda #31 / sta $D200 / lda #79 / sta $D210")
    assert (
        colorclock("run", path, "--stereo", "--frames", 40, "--no-vcd", "--out", "out").status == 0
    )
    with wave.open(str(Path("out/audio.wav"))) as file:
        assert file.getnchannels() == 2
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(-1, 2)
    hertz = np.abs(np.fft.rfft(samples[-4800:], axis=0))[1:].argmax(axis=0) * 10 + 10
    assert hertz.tolist() == [1000, 400]  # 63,921 / 2 / (AUDF + 1)


def fill(*values):
    loop = "lda #{0} / sta PORTB / f{0}: sta $4000,x / inx / bne f{0}"
    return "ldx #0 / " + " / ".join(map(loop.format, values))


PROBE = "lda #$E3 / sta PORTB / sta $4000 / lda #$E7 / sta PORTB / sta $4000"
TUNE = "ldx #20 / note: lda #$A8 / sta $D213 / dex / bne note"
BOTH = "ldx #$AF / note: stx {} / stx {} / dex / bmi note"


@pytest.mark.parametrize(
    ("source", "options", "advice"),
    [
        (fill(0xE3), {}, "uses 1 bank of extended memory; try --ram 128"),
        (fill(0xE3, 0xE7), {"ram": 128}, None),
        (fill(0xE3, 0xA3), {"ram": 128}, "uses 2 banks of extended memory; try --ram 320"),
        (fill(0xE3, 0x63), {}, "try --ram 1088"),
        (fill(0xFF, 0x83), {}, None),
        (PROBE, {}, "looked for extended memory"),
        (PROBE, {"ram": 128}, None),
        (TUNE, {}, "try --stereo"),
        (TUNE, {"stereo": True}, None),
        (BOTH.format(0xD203, 0xD213), {}, None),
        (BOTH.format(0xD213, 0xD203), {}, None),
        (TUNE.replace("A8", "A0"), {}, None),
    ],
)
def test_advice(xex, source, options, advice):
    xl = boot(xex(source), **options)
    xl.run_until(label=0x3000)
    xl.run(frames=1)
    given = xl._harness.driver.advice()
    assert [advice in line for line in given] == [True] if advice else given == []


def test_the_summary_gives_the_advice(colorclock, xex):
    outcome = colorclock("run", xex(TUNE), "--frames", 25, "--no-vcd")
    assert outcome.out.splitlines()[-1].endswith("try --stereo")


def test_a_recording_keeps_the_options(colorclock, xex):
    path = xex(TUNE)
    target = boot(path, ram=320, stereo=True, fast_sio=True)._target
    Path("played.txt").write_text(Session(target, Path()).recording())
    outcome = colorclock("run", path, "--inputs", "played.txt", "--no-vcd", "--out", "out")
    assert {"ram 320", "stereo", "fast_sio"} <= set(Path("played.txt").read_text().split("\n"))
    assert outcome.status == 0 and len(np.load("out/ram_1.npy")) == 320 * 1024
    with wave.open("out/audio.wav") as file:
        assert file.getnchannels() == 2


def test_play_gives_the_sound_device_both_channels(xex, monkeypatch):
    pygame = package("pygame")
    from colorclock.sim.play.screen import Sound

    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    xl = boot(xex("lda #3 / sta $D21F / lda #$A8 / sta $D211 / sta $D210"), stereo=True)
    xl.run_until(label=0x3000)
    sound = Sound(Speakers(3_579_545, xl._target.spec.sound_curve, channels=2))
    try:
        while not (playing := pygame.mixer.Channel(0).get_sound()):
            xl.run(frames=1)
            sound.play(xl._harness.frame)
        left, right = np.frombuffer(playing.get_raw(), np.int16).reshape(-1, 2).T
    finally:
        pygame.mixer.quit()
    assert not left.any() and right.any()


def test_explain_and_the_page_follow_the_bank_that_antic_read(xex):
    source = """
        lda #$E7 / sta PORTB / lda #$FF / sta $4000
        lda #$EB / sta PORTB / lda #$55 / sta $4000
        lda #$D7 / sta PORTB / lda #$AA / sta $4000
        lda #<list / sta SDLSTL / lda #>list / sta SDLSTH / bne stay
        list: .byte $70, $4E, $00, $40, $41 / .word list"""
    xl = boot(xex(source), ram=128)
    xl.run_until(label=0x3000)
    xl.run(frames=3)
    write = xl.explain(32, 8).writes["$4000 in bank 1"]
    assert (write.value, write.instruction.address) == (0xFF, 0x3007)

    log = WriteLog(xl._target)
    for window in (0, xl._harness.engine.clock), xl._harness.frame_clocks:
        log.move_to(*window)
        clocks = [log.last(0x4000, window[1], bank) for bank in (2, 3, 0)]
        assert xl._harness.cycle_at(clocks[0]) == write.cycle and clocks == sorted(set(clocks))


BANKED_CODE = """
        .word $FFFF, $D301, $D301
        .byte $E3
        .word $4000, $4005
.org $4000
first:  inc $80
        inc $81
        inx
        rts
        .word $D301, $D301
        .byte $E7
        .word $4000, $4005
.org $4000
second: dec $90
        dec $91
        dey
        rts
        .word $3000, $3000+stop-start-1
.org $3000
start:  lda #$E3
        sta $D301
        jsr $4000
        lda #$E7
        sta $D301
        jsr $4000
        jmp start
stop:   .word $2E0, $2E1, start
"""


def test_labels_at_one_address_follow_their_banks(tmp_path):
    (tmp_path / "banks.oph").write_text(BANKED_CODE)
    xl = boot(assemble(tmp_path / "banks.oph"), ram=128)
    xl.run_until(label="second")
    assert (xl.signal("instruction"), xl.signal("banking.bank")) == (0x4000, 1)
    xl.run_until(label="first")
    assert xl.signal("banking.bank") == 0
