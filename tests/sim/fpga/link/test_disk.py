"""`colorclock board disk`"""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from colorclock.roms import assemble
from tests.sim.machines.xl.probe import atr, sectors

COPIER = Path(__file__).parents[2] / "machines/xl/copy_sector.oph"


@contextmanager
def serving(desk, folder, *arguments):
    command = [sys.executable, "-m", "colorclock.cli", "board", "disk", "--port", desk.port]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, *arguments], cwd=folder, text=True, **pipes) as server:
        try:
            assert server.stdout.readline().startswith("Serving")
            yield server
        finally:
            server.kill()


def until(condition, server):
    deadline = time.monotonic() + 300
    while not condition():
        assert server.poll() is None and time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.slow
def test_a_board_boots_from_a_disk_and_its_writes_go_to_a_copy(xl, tmp_path):
    disk = [assemble(COPIER).data] + [bytes(128)] * 719
    originals = {"boot.atr": atr(b"".join(disk)), "data.xfd": b"".join(sectors(1040))}
    for name, content in originals.items():
        (tmp_path / name).write_bytes(content)
    disk[700 - 1] = sectors(5)[5 - 1]

    with serving(xl, tmp_path, "boot.atr", "data.xfd", "--boot", "--out", ".") as server:
        assert server.stderr.readline() == "changed disk in boot-2.atr\n"
        server.terminate()
        assert server.wait() == 0
    files = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert files == {**originals, "boot-2.atr": atr(b"".join(disk))}
    with xl.paused:
        assert xl.rig.engine.get("system.wrapper.sio.listening") == 0


@pytest.mark.slow
def test_the_terminal_works_while_disks_are_served(xl, tmp_path):
    (tmp_path / "data.xfd").write_bytes(b"".join(sectors(720)))
    with serving(xl, tmp_path, "data.xfd") as server:
        print("\x1bOP7", file=server.stdin, end="", flush=True)

        def key():
            with xl.paused:
                return xl.rig.engine.get("system.wrapper.typist.key")

        until(lambda: key() == 0x33, server)  # POKEY's code for 7
    assert [path.name for path in tmp_path.iterdir()] == ["data.xfd"]


def test_a_2600_has_no_drive(colorclock, vcs):
    status, _, err = colorclock("board", "disk", "any.atr", "--port", vcs.port)
    assert (status, err) == (2, "error: the board has the 2600, which has no disk drive\n")
