"""A user's board file, with stand-ins for the tools. `test_bitstreams.py` builds the same one."""

import re
from pathlib import Path

import pytest

from tests.sim.fpga.test_build import refused

PAGE = Path(__file__).parents[3] / "docs/boards/your-own.md"


def example():
    return re.search(r"```python\n(# icepi_zero.py\n.*?)```", PAGE.read_text("utf-8"), re.S)[1]


@pytest.mark.slow
def test_a_board_file_gives_its_name_and_its_pins(colorclock, stand_ins):
    Path("my boards").mkdir()
    Path("my boards/icepi_zero.py").write_text(example(), "utf-8-sig", newline="\r\n")
    assert colorclock("build", "threes", "--board", "my boards/icepi_zero.py").status == 0
    constraints = Path("build/threes-icepi_zero/threes-icepi_zero.lpf").read_text()
    assert 'LOCATE COMP "start_0__io" SITE "C4"' in constraints
    assert "--25k" in stand_ins.calls[1]


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("class ", "clas ", "board.py: SyntaxError: invalid syntax (board.py, line 10)"),
        ("import Ecp5Board", "import Ecp6Board", "board.py, line 5: ImportError"),
        ("(Ecp5Board, ", "(", "it defines 0 boards"),
        (", IcepiZero1_3Platform)", ")", "IcepiZero does not give its connectors, device"),
        ("    wiring =", '    device = "LFE3-17"\n    wiring =', "its FPGA is a LFE3-17"),
        ("    wiring =", '    default_clk = "clk"\n    wiring =', "clk#0 does not exist"),
        ("    loader =", "    unused =", "gives no `loader`"),
    ],
)
def test_a_mistake_in_it_is_named(colorclock, stand_ins, old, new, words):
    assert old in example()
    Path("board.py").write_text(example().replace(old, new))
    assert refused(colorclock("flash", "threes", "--board", "board.py"), words)
    assert stand_ins.ran == []


def test_a_missing_one_is_refused(colorclock):
    assert refused(colorclock("build", "threes", "--board", "no.py"), "no.py does not exist")
