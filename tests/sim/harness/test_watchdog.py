from types import SimpleNamespace

import pytest

from colorclock.sim.harness import sample, television
from colorclock.sim.harness.watchdog import Watchdog

FRAMES = {".": (262, 0), "P": (312, 0), "L": (512, sample.UNSYNCED)}


@pytest.mark.parametrize(
    "frames, tv, warnings",
    [
        ("LLLLLLL.....", "ntsc", []),
        (".L.....", "ntsc", []),
        ("L" * 30, "ntsc", ["frames 1 to 8 had no VSYNC"]),
        ("LL..." + "L" * 30, "ntsc", ["frame 6 had no VSYNC"]),
        ("..L..L.." + "L" * 30, "ntsc", ["frame 3 had no VSYNC", "frames 9 to 16 had no VSYNC"]),
        ("L" * 9 + "..LLL", "ntsc", ["frames 1 to 8 had no VSYNC", "frame 12 had no VSYNC"]),
        (".PPPP.PPP", "ntsc", ["give --tv pal"]),
        (".PPPP", "pal60", ["give --tv pal"]),
        (".PP.P.", "ntsc", []),
        (".PPPP", "pal", []),
    ],
)
def test_warnings(frames, tv, warnings, caplog):
    watchdog = Watchdog({"instruction": 0xF000})
    for number, (lines, flags) in enumerate(map(FRAMES.get, frames), 1):
        standard = television.standard(tv)
        watchdog(SimpleNamespace(number=number, lines=lines, samples=[flags], tv=standard))
    assert all(part in line for part, line in zip(warnings, caplog.messages, strict=True))
