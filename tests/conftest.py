import functools
import os
import re
import shutil
import subprocess
from collections import namedtuple
from pathlib import Path

import pytest
from hypothesis import settings

from colorclock.cli import main
from colorclock.roms import assemble
from tests.needs import program

Outcome = namedtuple("Outcome", "status out err")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def _forbid_skips_in_ci():
    """In CI everything is installed, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return (yield from _forbid_skips_in_ci())


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return (yield from _forbid_skips_in_ci())


@pytest.fixture(scope="session")
def stripes():
    """A small 2600 cartridge, with its labels."""
    return assemble(Path(__file__).parent / "sim/stripes.oph")


@pytest.fixture
def cartridge(stripes, tmp_path):
    """The same as a file."""
    path = tmp_path / "stripes.bin"
    path.write_bytes(stripes.data)
    return path


@pytest.fixture
def colorclock(capsys, tmp_path, monkeypatch):
    """Runs the command line in a scratch folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)

    def colorclock(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        # Whichever test comes first to an empty cache is told that a model is being built.
        return Outcome(status, out, re.sub(r"(?m)^Building the \w+ model.*\n", "", err))

    return colorclock


@pytest.fixture(scope="session")
def dot(tmp_path_factory):
    """Assembles the banked game with a planted bug, and gives its cartridge and its listing."""

    @functools.cache
    def dot(bug=0):
        folder = tmp_path_factory.mktemp("dot")
        shutil.copy(Path(__file__).parent / "sim/game.asm", folder)
        options = f"game.asm -f3 -DBUG={bug} -ogame.bin -sgame.sym -lgame.lst".split()
        subprocess.run([program("dasm"), *options], cwd=folder, check=True, capture_output=True)
        return folder / "game.bin", folder / "game.lst"

    return dot
