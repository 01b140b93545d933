"""Run a 2600 ROM in Stella 6.7, headless and repeatably; capture picture and RAM.

    python -m tests.sim.machines.vcs.stella_oracle ROM 10,60-63 OUT [--input 30:reset --input 35:]

Frame N ends at the Nth end of VSYNC after power-on (or at Stella's own time-out when a
ROM gives none), so frame 1 is only the start-up code. For each captured frame OUT gets

    frame_N.npy  uint8[286, 160]: COLUxx values (even; blanking reads 0). Row 0 is the line on
                 which the previous VSYNC ended, as in the project's own dumps. 255 = not
                 captured: rows 0-11, the last row, and every line from the next VSYNC on.
    ram_N.npy    uint8[128], as the frame ends
    meta.json    CPU cycles since power-on and CPU registers, as the frame ends

"--input N:a+b" holds exactly those controls from the end of frame N (0 = power-on) until
the next --input. Power-on is as in docs/2600.md: the script sets the I flag, and writes
--timer to T1024T (Stella randomises the timer whatever its settings say).

Needs Debian's stella 6.7 (it reads that version's state files), numpy and Pillow.
"""

import argparse
import json
import os
import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

NOT_CAPTURED = 255
HIDDEN_ROWS = 12  # Stella's window cannot be moved higher than this
STICK = {
    f"{prefix}{d}": f"joy{port}{d.title()}"
    for port, prefix in enumerate(("", "p1"))
    for d in ("up", "down", "left", "right", "fire")
}
SWITCH = {"reset": 0x01, "select": 0x02, "bw": 0x08, "p0hard": 0x40, "p1hard": 0x80}
SWCHB_IDLE = 0x3F
STATE_HEADER = b"\x0d\0\0\0" + b"06070000state"
I_FLAG = len(STATE_HEADER) + 20  # its place in a state file, where true is $FE
SLOTS = 9  # state slots 1-9 hold captures; slot 0 carries the machine between processes

# Our palette codes hue in red and luminance in green. It has no grey, which is how the
# debugger shows what the beam has not reached.
PALETTE = np.array([(40 + 14 * (i >> 3), 40 + 28 * (i & 7), 0) for i in range(128)], np.uint8)
SHOWN = (PALETTE / 255) ** 1.1333 * 256  # after Stella's default gamma

SETTINGS = {
    "video": "software",
    "audio.enabled": 0,
    "palette": "user",
    "tv.filter": 0,
    "dev.settings": 0,
    "plr.ramrandom": 0,
    "plr.cpurandom": "-",
    "plr.bankrandom": 0,
    "plr.tiarandom": 0,
    "plr.tv.jitter": 0,
    "plr.colorloss": 0,
    "plr.timemachine": 0,
    "format": "PAL",
    "vcenter": 20,  # only for the tallest window: fits 262 and 312 lines
    "bc": "JOYSTICK",
    "sp": "NO",
    "ld": "B",
    "rd": "B",
    "tv": "COLOR",
    "maxres": "1920x1200",
    "exitlauncher": 0,
}


def decode_picture(png):
    rgb = np.asarray(Image.open(png).convert("RGB"))[:, ::2].astype(int)
    colours, where = np.unique(rgb @ (65536, 256, 1), return_inverse=True)
    table = []
    for colour in colours:
        r, g, b = int(colour).to_bytes(3, "big")
        error = np.abs(SHOWN - (r, g, b)).max(axis=1)
        if r != g or g != b:
            if error.min() > 3:
                raise RuntimeError(f"colour {r, g, b} is not in the oracle's palette")
            table.append(2 * error.argmin())
        else:
            table.append(NOT_CAPTURED)
    picture = np.array(table, np.uint8)[where].reshape(rgb.shape[:2])
    picture[(picture == NOT_CAPTURED).any(axis=1)] = NOT_CAPTURED
    return np.pad(picture, ((HIDDEN_ROWS, 0), (0, 0)), constant_values=NOT_CAPTURED)


def decode_state(data):
    if not data.startswith(STATE_HEADER):
        raise RuntimeError("not a Stella 6.7 state file")
    cycles, a, x, y, sp, pc, ram = struct.unpack_from("<QxBBBBxH46x128s", data, len(STATE_HEADER))
    return np.frombuffer(ram, np.uint8), {
        "cycles": cycles,
        "a": a,
        "x": x,
        "y": y,
        "sp": sp,
        "pc": pc,
    }


def run_stella(work, script, settings):
    (work / "autoexec.script").write_text("\n".join([*script, "saveState 0", "exitRom", ""]))
    options = [str(word) for k, v in settings.items() for word in (f"-{k}", v)]
    env = dict(os.environ, HOME=str(work), SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    subprocess.run(
        [
            "stella",
            "-basedir",
            f"{work}/",
            "-userdir",
            f"{work}/",
            "-snapsavedir",
            f"{work}/",
            *options,
            "-debug",
            str(work / "rom.bin"),
        ],
        env=env,
        check=True,
        capture_output=True,
        timeout=300,
    )


def capture(rom, frames, inputs=None, timer=0xFF, scheme=None):
    """Return {frame: (picture, ram, meta)}; inputs is {frame: names of the held controls}."""
    frames, inputs = set(frames), inputs or {}
    if not frames or min(frames) < 1:
        raise ValueError("frames are numbered from 1")
    if unknown := {c for held in inputs.values() for c in held} - {*STICK, *SWITCH}:
        raise ValueError(f"unknown controls {sorted(unknown)}; known: {[*STICK, *SWITCH]}")
    if b"\x8d\xf0\x1f" in rom:
        raise ValueError("this may be a PlusROM, for which Stella would contact a web host")
    settings = dict(SETTINGS, **({"bs": scheme} if scheme else {}))
    results = {}
    with tempfile.TemporaryDirectory(prefix="stella_oracle") as tmp:
        work = Path(tmp)
        (work / "rom.bin").write_bytes(rom)
        (work / "stella.pal").write_bytes(PALETTE.tobytes() * 2 + bytes(24))
        (work / "snap.script").write_text("saveSnap\n")
        script, pending, now, swchb = [f"ram $297 #{timer}"], [], 0, SWCHB_IDLE

        def flush():
            run_stella(work, script, settings)
            for slot, n in enumerate(pending, 1):
                (png,), (state,) = work.glob(f"*_dbg_f{n}_*.png"), work.glob(f"state/*.st{slot}")
                results[n] = (decode_picture(png), *decode_state(state.read_bytes()))
            script[:], pending[:] = ["loadState 0"], []

        def patch_state(offset, value):
            """For what no debugger command can set."""
            flush()
            (state,) = work.glob("state/*.st0")
            data = bytearray(state.read_bytes())
            data[offset] = value
            state.write_bytes(data)

        patch_state(I_FLAG, 0xFE)
        for n in sorted(frames | {n for n in inputs if n < max(frames)}):
            script += [f"frame #{min(n - k, 60000)}" for k in range(now, n, 60000)]
            now = n
            if n in frames:
                if len(pending) == SLOTS:
                    advance = script.pop()  # the frame must be drawn by the next process
                    flush()
                    script.append(advance)
                pending.append(n)
                script += [f"exec snap.script f{n}", f"saveState {len(pending)}"]
            if n in inputs:
                script += [f"{cmd} {int(name not in inputs[n])}" for name, cmd in STICK.items()]
                wanted = SWCHB_IDLE ^ sum(SWITCH.get(c, 0) for c in set(inputs[n]))
                if wanted != swchb:
                    patch_state(-1, swchb := wanted)
        flush()
    return results


def main():
    p = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    p.add_argument("rom", type=Path)
    p.add_argument("frames", help="for example 10,60-63")
    p.add_argument("out", type=Path)
    p.add_argument(
        "--input",
        action="append",
        default=[],
        metavar="N:CONTROL+...",
        help=" ".join([*STICK, *SWITCH]),
    )
    p.add_argument("--timer", type=int, default=0xFF)
    p.add_argument("--scheme", help="Stella's name for the bank-switch scheme (default: detect)")
    args = p.parse_args()
    try:
        spans = [[int(n) for n in part.split("-")] for part in args.frames.split(",")]
        inputs = {
            int(n): [c for c in held.split("+") if c]
            for n, held in (event.split(":") for event in args.input)
        }
        results = capture(
            args.rom.read_bytes(),
            (n for s in spans for n in range(s[0], s[-1] + 1)),
            inputs,
            args.timer,
            args.scheme,
        )
    except (ValueError, OSError) as error:
        p.error(str(error))
    args.out.mkdir(parents=True, exist_ok=True)
    for n, (picture, ram, _) in results.items():
        np.save(args.out / f"frame_{n}.npy", picture)
        np.save(args.out / f"ram_{n}.npy", ram)
    (args.out / "meta.json").write_text(json.dumps({n: r[2] for n, r in results.items()}, indent=1))


if __name__ == "__main__":
    main()
