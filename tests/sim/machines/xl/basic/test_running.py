"""Listings through the command line, and the choice of a BASIC for them."""

import re
from pathlib import Path

import pytest

from colorclock.sim import InputError, boot
from colorclock.sim.loading import assembled


@pytest.fixture
def file(tmp_path):
    def file(text, name="p.bas"):
        (path := tmp_path / name).write_text(text)
        return path

    return file


def test_a_listing_is_known_by_its_content_and_starts_within_four_seconds(colorclock, file):
    path = file('10 print "Answer:";6*7', "ANSWER.TXT")
    assert colorclock("run", path, "--frames", 60, "--no-vcd").status == 0
    assert "Answer:42" in Path("vcd/ANSWER/screen_60.txt").read_text()


def test_the_prompt_answers(colorclock):
    arguments = "--type", r"30:PRINT 6*7\n", "--frames", 130, "--no-vcd", "--out", "."
    assert colorclock("run", "basic", *arguments).status == 0
    assert "42" in Path("screen_130.txt").read_text().split()


@pytest.mark.parametrize(
    "text, is_turbo",
    [
        ('10 ? "WHILE DPEEK(1)":REM EXEC', False),
        ("10 DIM RAND(1),HEX$(1):TIME=1:INPUT ERR:? RAND(0);HEX$;TIME;ERR", False),
        ("10 A=DPEEK(88)", True),
        ("10 ? TIME", True),
        ("10 DO:LOOP", True),
    ],
)
def test_a_program_that_needs_turbo_gets_it(file, text, is_turbo):
    cartridge = boot(file(text)).memory("cart.rom")[:16384].astype("uint8").tobytes()
    assert (cartridge == assembled.image("turbo-basic").data[16:]) == is_turbo


def test_a_syntax_error_names_the_files_line(colorclock, file):
    path = file('\n100 ? "A"\n\n110 A=1+*2:? A\n120 GOTO\n')
    status, _, err = colorclock("run", path, "--frames", 1)
    assert status == 2
    assert f"{path}: line 4: syntax error at '*2:? A' of '110 A=1+*2:? A'" in err


@pytest.mark.parametrize(
    "text, options, message",
    [
        ("10 REPEAT\n20 UNTIL", {}, "line 2: syntax error at the end"),
        ("10 ?\n20 REPEAT", {"basic": "atari"}, "line 2: syntax error.*it is Turbo-BASIC"),
        ("10 ? " + "1;" * 40, {}, "line 1: .* is too long"),
        ("10 ? " + "(" * 50, {}, "line 1: .* is nested too deeply"),
        ("10 ?", {"basic": "off"}, "needs a BASIC"),
        ("PRINT 1", {}, "line 1: .* has no line number"),
    ],
    ids=range(6),
)
def test_refusals(file, text, options, message):
    with pytest.raises(InputError, match=message):
        boot(file(text), **options)


def test_a_program_too_large_for_memory_is_refused(file):
    path = file("".join(f"{number} REM {'X' * 240}\n" for number in range(60)))
    with pytest.raises(InputError, match="too large for memory.*--ram") as refusal:
        boot(path, ram=16)
    # 16K leaves 13,342 bytes, and a line takes 246.
    assert re.search(r"line (\d+)", str(refusal.value))[1] == "55"


def test_another_basic_is_given_the_listing_unchecked(file, tmp_path):
    (rom := tmp_path / "other.rom").write_bytes(assembled.image("basic").data)
    machine = boot(file("10 ? 5:END\n20 OTHER WORDS"), basic=rom)
    machine.run(frames=40)
    assert machine.frame.text.split()[-2:] == ["5", "READY"]


@pytest.mark.slow
@pytest.mark.parametrize("lines", [0, 60])
def test_a_run_with_no_length_gives_the_program_300_frames(colorclock, file, lines):
    filler = [
        f'{n} IF X>{n} THEN Y=Y+X*{n}:POSITION 2,3:PRINT "SCORE ";Y' for n in range(9, 9 + lines)
    ]
    path = file("\n".join(["1 PRINT PEEK(19)*256+PEEK(20):END", *filler]))
    assert colorclock("run", path, "--no-vcd").status == 0
    (screen,) = Path("vcd/p").glob("screen_*.txt")
    last = int(screen.stem.removeprefix("screen_"))
    started = next(int(word) for word in screen.read_text().split() if word.isdigit())
    assert last - started == pytest.approx(300, abs=20) if lines else last == 300
