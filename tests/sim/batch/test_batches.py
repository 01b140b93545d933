"""The pytest plugin, run as a user runs it."""

import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from colorclock.sim import InputError, boot
from colorclock.sim.batch.check import Check, Refused

PLUGIN = "colorclock.cli.pytest_plugin"


@pytest.fixture
def roms(tmp_path, stripes, monkeypatch):
    """Three cartridges, of which one jams and one loses its sync, and a file that is none."""
    monkeypatch.chdir(tmp_path)
    Path("roms/more").mkdir(parents=True)
    for name, control in ("plain", ""), ("more/jams", "fire"), ("hangs", "select"):
        Path(f"roms/{name}.bin").write_bytes(stripes.data)
        if control:
            Path(f"roms/{name}.inputs").write_text(f"colorclock-inputs 1\ninput 2:{control}\n")
    Path("roms/notes.txt").write_text("Nothing to run here.\n")
    return Path("roms")


def patch(rom, old, new):
    assert rom.read_bytes().count(old) == 1
    rom.write_bytes(rom.read_bytes().replace(old, new))


def run_pytest(*arguments, folder="roms"):
    command = [sys.executable, "-m", "pytest", "-q", "-rfs", "-p", PLUGIN, folder, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300).stdout


def test_only_the_program_that_changed_fails_and_it_has_a_picture(roms):
    assert "3 passed, 1 skipped" in run_pytest("--colorclock-record=old", "--colorclock-frames=4")
    vcs = boot("roms/plain.bin")
    vcs.run(frames=2)
    assert np.array_equal(np.load("old/plain.bin.npz")["frame_2"], vcs.frame.pixels)

    patch(roms / "more/jams.bin", b"\x86\x49", b"\x86\x48")  # STX COLUBK becomes COLUPF
    said = run_pytest("--colorclock-compare=old")
    assert "1 failed, 2 passed, 1 skipped" in said and "notes.txt is a text file" in said
    assert "frame 2 differs in" in said
    assert (np.asarray(Image.open("old/more/jams.bin.diff.png")) == (255, 0, 0)).all(axis=2).any()


def test_a_change_of_sound_alone_is_found(roms):
    check = Check(roms / "plain.bin", Path("old/plain.bin"))
    check.record(3)
    assert check.compare() is None
    patch(check.program, b"\xa9\x04\x85\x15", b"\xa9\x01\x85\x15")  # another AUDC0
    assert "the sound differs from frame" in check.compare()


def test_what_cannot_be_compared(roms):
    check = Check(roms / "plain.bin", Path("old/plain.bin"))
    with pytest.raises(InputError, match="record it with --colorclock-record"):
        check.compare()
    check.record(1)
    check.baseline.write_bytes(check.baseline.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        check.compare()
    check.program.write_bytes(b"")
    with pytest.raises(InputError, match="empty") as raised:
        check.compare()
    assert not isinstance(raised.value, Refused)


@pytest.mark.slow
def test_workers_here_and_behind_a_socket_share_the_programs(roms):
    assert "3 passed" in run_pytest("--colorclock-record=old", "--colorclock-frames=4", "-n2")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = [sys.executable, "-um", "execnet.script.socketserver", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("Entering Accept loop" in line for line in server.stdout)
            patch(roms / "plain.bin", b"\x86\x49", b"\x86\x48")
            worker = f"socket={address}//chdir={Path.cwd()}"
            said = run_pytest(
                "--colorclock-compare=old", "-d", "--tx", worker, folder="-otestpaths=roms"
            )
        finally:
            server.kill()
    assert "1 failed, 2 passed, 1 skipped" in said and Path("old/plain.bin.diff.png").exists()
