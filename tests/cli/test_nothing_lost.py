"""What a user made outlasts other runs, signals, odd names and a full disk."""

import json
import os
import signal
import sys
from pathlib import Path

import pytest

from colorclock.roms import assemble
from tests.cli.processes import started, wait_for
from tests.needs import package
from tests.sim.machines.xl.probe import atr

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and names")

OUT = Path("out")
QUIET = "--no-vcd", "--out", OUT
WRITTEN = 60  # a frame by which the sector has been


@pytest.fixture(scope="module")
def writer():
    return assemble(Path(__file__).with_name("write_sector.oph")).data


@pytest.fixture
def disk(writer, colorclock):
    """Puts the disk in work.atr, and gives it as it is with one more sector written."""

    def with_sector(number):
        return atr(b"".join(writer if n in (1, number) else bytes(128) for n in range(1, 721)))

    Path("work.atr").write_bytes(with_sector(1))
    return with_sector


def saved(folder=OUT):
    return {path.name: path.read_bytes() for path in folder.rglob("*.atr")}


def hidden():
    return [path.name for path in OUT.rglob(".*")]


def test_each_run_keeps_its_own_disk_and_says_where(colorclock, disk):
    def summary(*options):
        return colorclock("run", "work.atr", "--frames", WRITTEN, *QUIET, *options).out

    assert "work.atr" in summary()
    assert "work-2.atr" in summary("--input", "0:up")
    assert "work.atr" in summary()  # the same disk again needs no third copy
    assert saved() == {"work.atr": disk(700), "work-2.atr": disk(701)}


@pytest.mark.parametrize(
    "stem", ["_work", "ram_1", "é" * 125, os.fsdecode(b"caf\xe9"), "two\nlines"], ids=range(5)
)
def test_a_disk_of_any_name_is_saved(colorclock, disk, stem):
    name = Path("work.atr").rename(f"{stem}.atr")
    status, out, _ = colorclock("run", name, "--frames", WRITTEN, *QUIET)
    ((copy, content),) = saved().items()
    assert (status, content, hidden()) == (0, disk(700), [])
    assert "1 dumped" in out and copy.encode(errors="backslashreplace").decode() in out
    assert copy in json.loads((OUT / "run.json").read_bytes())["files"]


def test_a_second_run_is_kept_out_and_a_hangup_saves_the_first(colorclock, disk, cartridge):
    with started("run", "work.atr", "--frames", 9999999, "--dump", WRITTEN, *QUIET) as first:
        wait_for((OUT / f"ram_{WRITTEN}.npy").exists)
        for command in ["run"], ["explain", "--frame", 2, "--pixel", "1,1"]:
            status, _, err = colorclock(*command, cartridge, "--out", OUT)
            assert status == 2 and "in use by another run" in err
        first.send_signal(signal.SIGHUP)
        first.send_signal(signal.SIGTERM)
        first.wait(90)
    assert (saved(), hidden()) == ({"work.atr": disk(700)}, [])
    assert json.loads((OUT / "run.json").read_bytes())["machine"] == "800xl"


@pytest.mark.slow
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_saves_the_recording_and_the_disk_of_a_play(disk, how):
    package("pygame")
    unseen = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": "heard"}
    options = "--record", "game.txt", "--out", OUT
    with started("play", "work.atr", *options, env=os.environ | unseen) as process:
        wait_for(lambda: Path("heard").exists() and Path("heard").stat().st_size > 10 * 96_000)
        process.send_signal(getattr(signal, how))
        assert process.wait(90) == 0
    assert saved() == {"work.atr": disk(700)}
    assert Path("game.txt").read_text().startswith("colorclock-inputs 1\n")


@pytest.mark.slow
@pytest.mark.parametrize("options", [["--no-vcd"], ["--vcd", WRITTEN]], ids=["sound", "trace"])
def test_a_run_that_runs_out_of_room_saves_its_disk(colorclock, disk, options):
    colorclock("run", "work.atr", "--vcd", "0c")  # so that no model is built under the limit
    arguments = "run", "work.atr", "--frames", 200, "--out", OUT, *options
    with started(*arguments, limits={"RLIMIT_FSIZE": 150_000}) as process:
        _, err = process.communicate()
    assert process.returncode == 2 and "File too large" in err and "Traceback" not in err
    assert "changed disk in out/work.atr" in err
    assert (saved(), hidden()) == ({"work.atr": disk(700)}, [])


@pytest.mark.parametrize("name", [".journal", "run.json"])
def test_a_list_of_files_that_is_not_ours_deletes_nothing(colorclock, cartridge, name):
    theirs = ["notes.txt", "frame_9.png"]
    lists = {
        ".journal": "\n".join(theirs),
        "run.json": json.dumps({"format": 1, "frames": [], "files": theirs}),
    }
    OUT.mkdir()
    for file in name, *theirs:
        (OUT / file).write_text(lists[name])
    status = colorclock("run", cartridge, "--frames", 2, *QUIET).status
    assert status == (2 if name == "run.json" else 0)
    assert all((OUT / file).read_text() == lists[name] for file in (name, *theirs))


def test_explain_replaces_the_trace_that_the_first_release_left(colorclock, cartridge):
    OUT.mkdir()
    (OUT / ".journal").write_text("explain.vcd\nexplain.gtkw\nexplain.sucl\n")
    (OUT / "explain.vcd").write_text("old")
    assert colorclock("explain", cartridge, "--frame", 2, "--pixel", "1,1", "--out", OUT)[0] == 0
    assert "$enddefinitions" in (OUT / "explain.vcd").read_text()


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_is_written_through(colorclock, link):
    Path("real").write_text("old")
    Path("real").chmod(0o640)
    link("real", "link")
    assert colorclock("rom", "threes", "--out", "link").status == 0
    assert Path("link").samefile("real") and Path("real").stat().st_size == 4096
    assert Path("real").stat().st_mode & 0o777 == 0o640


def test_a_pipe_is_written_through(colorclock):
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert colorclock("rom", "threes", "--out", "pipe")[:2] == (0, "")
        assert len(pipe.read()) == 4096 and Path("pipe").is_fifo()


@pytest.mark.parametrize("arguments", [["--help"], ["rom", "threes", "--out", "image"]])
def test_a_closed_pipe_is_no_failed_check(colorclock, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    with started(*arguments, stdout=writing) as process:
        assert (process.stderr.read(), process.wait()) == ("", 141)
    os.close(writing)


def test_ctrl_c_during_start_up(colorclock):
    Path("click.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)\n")
    with started("list") as process:  # `python -m` finds that module first
        assert (process.stderr.read(), process.wait()) == ("", 130)
