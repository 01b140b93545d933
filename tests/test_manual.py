"""The manual's examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.needs import program
from tests.waves import read_as_surfer

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.fixture
def examples(tmp_path):
    """A folder with each example that begins with a file's name."""
    page = "".join((ROOT / f"docs/{n}.md").read_text("utf-8") for n in ("testbenches", "simulator"))
    for name, text in re.findall(r"```\w+\n[#;] (\w+\.\w+)\n(.*?)```", page, re.DOTALL):
        (tmp_path / name).write_text(text)
    return tmp_path


def passes(folder, name):
    command = [sys.executable, "-m", "pytest", "-q", name]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    return int(re.search(r"(\d+) passed", done.stdout)[1])


def test_the_cartridge_example(examples):
    command = [program("dasm"), "flash.asm", "-f3", "-oflash.bin", "-sflash.sym"]
    subprocess.run(command, cwd=examples, check=True)
    assert passes(examples, "test_flash.py") == 6


def test_the_chip_example(examples):
    assert passes(examples, "test_beeper.py") == 1


def test_the_simulator_example(examples):
    assert passes(examples, "test_organ.py") == 2
    edges = list(read_as_surfer(examples / "organ.vcd")["bench.top.speaker"])
    assert round((edges[-1] - edges[-2]) * 1e-15 * 3_579_545) == 40
    assert "bench.top.speaker" in (examples / "organ.gtkw").read_text()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_has_its_target():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken
