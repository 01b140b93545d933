import re
import subprocess
from pathlib import Path

import pytest

from tests.needs import program
from tests.sim.fpga.test_build import refused


@pytest.mark.slow
@pytest.mark.parametrize(
    "part, module, port",
    [
        ("6502", "cpu6502", "nmi_n"),
        ("TIA", "tia", "aud0"),
        ("riot", "riot", "rs_n"),
        ("antic", "antic", "halt_n"),
        ("gtia", "gtia", "trig"),
        ("pokey", "pokey", "kr1_n"),
        ("pia", "pia", "res_n"),
        ("2600", "atari2600", "joy0"),
        ("800xl --program maxtermind --ram 16", "atari800xl", "sio__data_out"),
    ],
)
def test_an_export_passes_verilators_lint(colorclock, part, module, port):
    assert colorclock("verilog", *part.split(), "--out", "new/part.v").status == 0
    text = Path("new/part.v").read_text()
    assert port in re.search(rf"^module {module}\((.*?)\);", text, re.M | re.S)[1]
    assert ".py" not in text
    command = [program("verilator"), "--lint-only", "--top-module", module, "new/part.v"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:2000]


def test_bad_exports_are_refused(colorclock, cartridge):
    image = cartridge.read_bytes()
    for arguments, *words in [
        ("sid --out x.v", "no chip or machine 'sid'", "pokey"),
        ("tia --tv pal --out x.v", "is a chip"),
        ("800xl --program threes --out x.v", "for the 2600"),
        ("pia --out .", "cannot write"),
        ("2600 --program stripes.bin --out stripes.bin", "one of the machine's ROMs"),
    ]:
        assert refused(colorclock("verilog", *arguments.split()), *words)
    assert cartridge.read_bytes() == image and not Path("x.v").exists()
