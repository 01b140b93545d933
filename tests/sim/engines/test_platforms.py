"""What macOS and Windows need of the compilers, as far as it can be checked elsewhere."""

import ctypes
import sys
from pathlib import Path

import pytest

from colorclock.sim.engines.compiler import load_library, split_command
from colorclock.sim.engines.verilator.build import link_flags


@pytest.mark.parametrize(
    "platform, text, words",
    [
        ("win32", r"C:\mingw\bin\gcc.exe -m64", [r"C:\mingw\bin\gcc.exe", "-m64"]),
        ("win32", r'"C:\Program Files\clang" -O0', [r"C:\Program Files\clang", "-O0"]),
        ("linux", r"/opt/my\ tools/cc '-DA=#1' -DB=#2", ["/opt/my tools/cc", "-DA=#1", "-DB=#2"]),
    ],
)
def test_the_words_of_cc(platform, text, words, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    monkeypatch.setattr(sys, "platform", platform)
    assert split_command(text) == words


def test_cc_may_be_a_bare_path_with_spaces(tmp_path):
    program = tmp_path / "my cc"
    program.touch(0o755)
    assert split_command(str(program)) == [str(program)]


def test_a_library_is_loaded_only_where_it_stays(tmp_path, monkeypatch):
    monkeypatch.setenv("COLORCLOCK_CACHE", str(tmp_path))
    loaded, load = [], ctypes.CDLL
    monkeypatch.setattr(ctypes, "CDLL", lambda path: loaded.append(path) or load(path))
    assert load_library("int answer(void) { return 42; }", []).answer() == 42
    assert [Path(path).exists() for path in loaded] == [True]


@pytest.mark.parametrize("platform, is_told", [("darwin", True), ("linux", False)])
def test_only_macos_is_told_of_verilators_weak_symbols(platform, is_told, monkeypatch):
    monkeypatch.setattr(sys, "platform", platform)
    assert any("-U,__Z13sc_time_stampv" in flag for flag in link_flags()) == is_told
