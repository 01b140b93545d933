import json
import sys
from pathlib import Path

import pytest

from colorclock.sim.fpga import toolchain

NAMES = (
    "yosys nextpnr-ecp5 ecppack nextpnr-ice40 icepack nextpnr-himbaechel gowin_pack openFPGALoader"
)


class StandIns:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        script = f"#!{sys.executable} -I\n{Path(__file__).with_name('stand_in.py').read_text()}"
        for name in NAMES.split():
            (folder / name).write_text(script)
            (folder / name).chmod(0o755)
        (folder / "calls").touch()
        self.set_up()

    def set_up(self, **setup):
        (self.folder / "stand_in.json").write_text(json.dumps(setup))

    @property
    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().splitlines()]

    @property
    def ran(self):
        return [call[0] for call in self.calls]


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    """The only programs on PATH, so that no real programmer is ever run."""
    made = StandIns(tmp_path / "tools")
    monkeypatch.setenv("PATH", str(made.folder))
    monkeypatch.setenv("COLORCLOCK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(toolchain, "_from_pip", lambda name: None)
    for name in [*NAMES.split(), "nextpnr-gowin"]:
        monkeypatch.delenv(toolchain.variable(name), raising=False)
    return made
