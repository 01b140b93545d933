import json
from pathlib import Path

import pytest

from colorclock.cli import main
from colorclock.sim.cpu.program import run_image
from tests.needs import folder
from tests.sim.cpu.examples import pin_trace, vector


@pytest.fixture
def verify(capsys):
    def verify(*arguments):
        status = main(["verify-cpu", *map(str, arguments)])
        captured = capsys.readouterr()
        return status, captured.out.splitlines(), captured.err

    return verify


@pytest.fixture
def image(tmp_path):
    """From reset it counts down and loops at $0405. At $0500 it jams."""
    memory = bytearray(0x10000)
    memory[0x400:0x408] = bytes.fromhex("a203 ca d0fd 4c0504")
    memory[0x500] = 0x02
    memory[0xFFFD] = 0x04
    path = tmp_path / "test.bin"
    path.write_bytes(memory)
    return path


def test_the_pin_traces_pass(verify):
    assert verify(Path(__file__).parents[1] / "hdl/cpu/pins")[:2] == (0, ["2120 passed, 0 failed"])


@pytest.mark.slow
def test_the_vectors_pass(verify):
    status, lines, _ = verify(folder("COLORCLOCK_VECTORS"))
    assert status == 0 and int(lines[-1].removesuffix(" passed, 0 failed")) >= 256_000


def test_failures_are_listed_up_to_a_limit_and_all_counted(verify, tmp_path):
    wrong = vector()
    wrong["cycles"][4][1] = 0
    path = tmp_path / "[bold].json"
    path.write_text(json.dumps([pin_trace(), *[wrong] * 25]))
    status, lines, _ = verify(path)
    assert status == 1
    assert lines[0].startswith(f'FAIL {path}: "inc": cycle 4: ')
    assert lines[20:] == [f"FAIL {path}: and 5 more", "1 passed, 25 failed"]


def test_an_image_passes_only_at_its_success_address(verify, image):
    ending = f"{image}: stopped at $0405 (JMP $0405) after 20 cycles"
    assert verify(image, "--success", "$405")[:2] == (0, [ending, "1 passed, 0 failed"])
    assert verify(image, "--success", "0x406")[:2] == (1, [f"FAIL {ending}", "0 passed, 1 failed"])


def test_an_image_can_start_elsewhere_and_jam(verify, image):
    status, lines, _ = verify(image, "--start", "500", "--success", "405")
    assert status == 1
    assert "stopped at $0500 (JAM)" in lines[0]


def test_an_image_that_never_stops_is_cut_off(image):
    assert str(run_image(image.read_bytes(), limit=4)) == (
        "still running at $0402 (DEX) after 4 cycles"
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.json"], "does not exist"),
        (["empty"], "holds no .json"),
        (["notes.txt"], "not valid JSON"),
        (["test.bin"], "needs --success"),
        (["test.bin", "--success", "10000"], "not a hexadecimal address"),
        (["notes.txt", "--success", "0"], "has 5 bytes"),
        (["empty", "--success", "0"], "is not a file"),
    ],
)
def test_bad_input(verify, image, monkeypatch, arguments, message):
    monkeypatch.chdir(image.parent)
    (image.parent / "empty").mkdir()
    (image.parent / "notes.txt").write_text("hello")
    status, lines, error = verify(*arguments)
    assert (status, lines) == (2, [])
    assert message in error and error.count("\n") == 1
