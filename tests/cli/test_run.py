import json
import signal
import sys
import wave
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.cli.processes import started, wait_for

FRAME = 262 * 76
FIRST = 4 * 76 + 3  # the cycle at which the cartridge's first frame ends
OUT = Path("vcd/stripes")
CLOCK_PS = 279_365


def names():
    return {path.name for path in OUT.iterdir()}


def dumped():
    return sorted(int(path.stem[4:]) for path in OUT.glob("ram_*"))


def record():
    return json.loads((OUT / "run.json").read_text())


def traced_cycles():
    """The first cycle of the trace, and how many it has. Reset takes the six before cycle 0."""
    lines = (OUT / "trace.vcd").read_text().splitlines()
    times = [int(line[1:]) for line in lines if line.startswith("#")]
    return round(times[0] / CLOCK_PS / 3) - 6, round((times[-1] - times[0]) / CLOCK_PS / 3)


def test_a_run_dumps_and_traces_its_last_frame(colorclock, cartridge):
    assert colorclock("run", cartridge, "--frames", 61)[::2] == (0, "")
    assert {"frame_61.png", "trace.gtkw", "audio.wav"} < names() and dumped() == [61]
    assert record()["format"] == 1
    assert record()["frames"][1:] == [
        {"number": number, "cycle": FIRST + (number - 1) * FRAME, "lines": 262}
        for number in range(2, 62)
    ]
    assert traced_cycles() == (FIRST + 59 * FRAME, FRAME)
    pixels, ram = np.load(OUT / "frame_61.npy"), np.load(OUT / "ram_61.npy")
    assert (pixels.shape, pixels.dtype, ram.shape, ram[0]) == ((262, 160), np.uint8, (128,), 60)
    assert Image.open(OUT / "frame_61.png").size == (960, 720)
    with wave.open(str(OUT / "audio.wav")) as audio:
        sound = np.frombuffer(audio.readframes(10**6), np.int16)
        assert np.abs(np.fft.rfft(sound, audio.getframerate())).argmax() == 981


@pytest.mark.parametrize(
    ("dump", "frames"),
    [
        ("2,4-5", [2, 4, 5]),
        ("0c", [1]),
        (f"{FIRST + FRAME - 1}c", [2]),
        (f"{FIRST + FRAME}c", [3]),
        (f"2,{FIRST + 8 * FRAME}c", [2, 10]),
        (f"9,{FIRST + FRAME}c", [3, 9]),
    ],
)
def test_a_run_ends_with_the_last_frame_to_dump(colorclock, cartridge, dump, frames):
    assert colorclock("run", cartridge, "--dump", dump, "--signals", "cpu.*").status == 0
    assert dumped() == frames
    ends = [0] + [frame["cycle"] for frame in record()["frames"]]
    assert len(ends) - 1 == frames[-1]
    assert traced_cycles() == (ends[-2], ends[-1] - ends[-2])


@pytest.mark.parametrize(
    ("window", "cycles", "last"),
    [("2-3", (FIRST, 2 * FRAME), 3), ("1000c-1099c", (1000, 100), 2), ("5c", (5, 1), 1)],
)
def test_frames_are_traced_whole_and_cycles_exactly(colorclock, cartridge, window, cycles, last):
    assert colorclock("run", cartridge, "--vcd", window, "--signals", "cpu.a,riot.*").status == 0
    assert (traced_cycles(), dumped()) == (cycles, [last])
    assert " tia " not in (OUT / "trace.vcd").read_text()


def test_inputs_are_held_from_a_frame_or_a_cycle_until_the_next(colorclock, cartridge):
    inputs = "0:up", "2:left+reset", f"{FIRST + 3 * FRAME + 500}c:"
    arguments = [word for held in inputs for word in ("--input", held)]
    assert colorclock("run", cartridge, "--dump", "2-5", "--no-vcd", *arguments).status == 0
    noted = [np.load(OUT / f"ram_{number}.npy")[1:3].tobytes().hex() for number in dumped()]
    assert noted == ["ef3f", "bf3e", "bf3e", "ff3f"]
    assert "trace.vcd" not in names()


def test_a_recording_brings_its_inputs_settings_and_length(colorclock, cartridge):
    Path("game.txt").write_text("colorclock-inputs 1\ntv pal\ninput 3:down\nframes 7\n")
    assert colorclock("run", cartridge, "--inputs", "game.txt", "--no-vcd").status == 0
    assert (record()["tv"], dumped(), np.load(OUT / "ram_7.npy")[1]) == ("pal", [7], 0xDF)


@pytest.mark.parametrize(
    ("control", "fault", "label"), [("fire", "jammed", "jam"), ("select", "no VSYNC", "lost")]
)
def test_a_lost_program_gets_one_warning(colorclock, cartridge, stripes, control, fault, label):
    status, _, err = colorclock("run", cartridge, "--frames", 9, "--input", f"2:{control}")
    assert (status, dumped(), err.count("\n")) == (0, [9], 1)
    assert fault in err and f"${stripes.labels[label]:04X}" in err


def test_a_run_replaces_an_earlier_runs_files_and_no_others(colorclock, cartridge):
    colorclock("run", cartridge, "--dump", "2-3")
    for name in "notes.txt", "frame_8.png":
        (OUT / name).write_text("mine")
    assert colorclock("run", cartridge, "--frames", 4, "--no-vcd").status == 0
    after = names()
    assert after == {"notes.txt", "frame_8.png", "run.json", *record()["files"]}
    assert dumped() == [4] and "trace.vcd" not in after

    status, _, err = colorclock("run", cartridge, "--frames", 8)
    assert status == 2 and "frame_8.png is not a run's to replace" in err
    assert names() == after and (OUT / "frame_8.png").read_text() == "mine"


@pytest.mark.parametrize("name", ["STRIPES.A26", "my game (1982) [!].rom", "stripes.zip"])
def test_the_name_and_wrapping_of_an_image_make_no_difference(colorclock, stripes, name):
    Path(name).write_bytes(stripes.data)
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("games/Stripes.BIN", stripes.data)
            archive.writestr("__MACOSX/games/._Stripes.BIN", b"junk")
            archive.writestr("README.txt", "Have fun")
    assert colorclock("run", name, "--frames", 3).status == 0
    assert np.load(Path("vcd", Path(name).stem, "ram_3.npy"))[0] == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.bin", "does not exist"),
        ("trees", "try threes"),
        ("empty.bin", "is empty"),
        ("huge.bin", "over the limit"),
        ("picture.bin", "a PNG picture"),
        ("two.zip", "holds 2 programs"),
        ("cut.zip", "cannot unpack"),
        (".", "is a folder"),
        ("stripes.bin --frames 0", "--frames"),
        ("stripes.bin --frames many", "--frames"),
        ("stripes.bin --frames 5 --dump 6", "past --frames"),
        ("stripes.bin --frames 5 --dump 9999999c", "past --frames"),
        ("stripes.bin --dump 3-", "--dump"),
        ("stripes.bin --vcd 3 --no-vcd", "contradict"),
        ("stripes.bin --input up", "no colon"),
        ("stripes.bin --input 5:jump", "no control 'jump'"),
        ("stripes.bin --input 5:start", "no control 'start'"),
        ("stripes.bin --type 5:RUN", "no keyboard"),
        ("stripes.bin --inputs stripes.bin", "not a recording"),
        ("stripes.bin --signals cpu.*,antic.*", "no signal matches 'antic.*'"),
        ("stripes.bin --engine spice", "--engine"),
        ("stripes.bin --ram 32", "--ram"),
        ("stripes.bin --colour", "--colour"),
        ("stripes.bin --out stripes.bin/out", "cannot write in"),
    ],
)
def test_bad_input_gets_a_short_message_and_leaves_nothing(colorclock, cartridge, arguments, cause):
    Path("empty.bin").touch()
    with Path("huge.bin").open("wb") as file:
        file.truncate(1 << 30)
    Path("picture.bin").write_bytes(b"\x89PNG\r\n\x1a\n".ljust(4096))
    with zipfile.ZipFile("two.zip", "w") as archive:
        archive.write(cartridge, "a.bin")
        archive.writestr("b.bin", cartridge.read_bytes()[::-1])
    Path("cut.zip").write_bytes(Path("two.zip").read_bytes()[:5000])

    status, out, err = colorclock("run", *arguments.split())
    assert (status, out) == (2, "") and cause in err and 1 <= err.count("\n") <= 2
    assert not Path("vcd").exists()


@pytest.mark.parametrize("mistake", ["--input 5:jump", "--type 5:A", "--out stripes.bin/out"])
def test_a_mistake_is_found_before_a_model_is_built(colorclock, cartridge, monkeypatch, mistake):
    monkeypatch.setenv("COLORCLOCK_CACHE", "cache")
    assert colorclock("run", cartridge, *mistake.split()).status == 2
    assert not list(Path().glob("cache/models/*"))


def test_a_trace_that_no_disk_could_hold_is_refused(colorclock, cartridge):
    status, _, err = colorclock("run", cartridge, "--vcd", "1-10000000")
    assert status == 2 and "TB" in err


def test_a_huge_trace_is_announced(colorclock, cartridge, monkeypatch):
    monkeypatch.setattr("colorclock.sim.output.tracer._ANNOUNCED_BYTES", 1 << 20)
    status, _, err = colorclock("run", cartridge, "--vcd", "2-3")
    megabytes = int(err.split("about ")[1].split(" MB")[0])
    assert status == 0 and 1 / 3 < (OUT / "trace.vcd").stat().st_size / (megabytes << 20) < 3


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_run_that_is_cut_short(colorclock, cartridge, how):
    arguments = "--frames 9999999 --dump 3 --vcd 2-500 --signals cpu.a"
    with started("run", cartridge, *arguments.split()) as process:
        wait_for((OUT / "ram_3.npy").exists)
        process.send_signal(getattr(signal, how))
        process.wait(90)
    if how != "SIGKILL":
        assert names() == {"run.json", *record()["files"]}
        assert process.returncode == 130 and not record()["complete"]
        assert traced_cycles()[0] == FIRST
        with wave.open(str(OUT / "audio.wav")) as audio:
            assert audio.getnframes() / 800 == pytest.approx(len(record()["frames"]) - 1, 0.01, 1.5)
    assert colorclock("run", cartridge, "--frames", 4).status == 0
    assert names() == {"run.json", *record()["files"]} and dumped() == [4]


@pytest.mark.parametrize("option", ["--dump 2-5c", "--vcd 3-1000c", f"--dump {3 * FRAME}c-2"])
def test_a_range_of_a_frame_and_a_cycle_must_run_forwards(colorclock, cartridge, option):
    status, _, err = colorclock("run", cartridge, *option.split())
    assert status == 2 and f"{option.split()[1]} runs backwards" in err and not names()


def test_typing_has_a_limit(colorclock):
    Path("game.txt").write_text(f"colorclock-inputs 1\ntype 1:{'A' * 250_001}\n")
    status, _, err = colorclock("run", "basic", "--inputs", "game.txt")
    assert status == 2 and "the limit is 250,000" in err


def test_a_run_that_ends_before_any_vsync_says_so(colorclock):
    Path("idle.bin").write_bytes(b"\x4c\x00\xf0".ljust(4092) + b"\x00\xf0" * 2)
    status, _, err = colorclock("run", "idle.bin", "--frames", 2, "--no-vcd")
    assert (status, err) == (0, "warning: the run ended with no VSYNC yet, and the CPU at $F000\n")
