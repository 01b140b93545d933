"""The cache of built models, and the search for a compiler."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from colorclock.sim import cache
from colorclock.sim.engines import Design, Factory, available, start
from colorclock.sim.errors import InputError
from tests.needs import package, program
from tests.sim.engines.example import EXAMPLE

ROOT = Path(__file__).parents[3]

# Counts to 5, and tells whether it had to build the model, or import Amaranth.
USER = """
import logging, sys
from colorclock.sim.engines import Design, Factory, start

logging.basicConfig(level="INFO", stream=sys.stdout, format="%(message).8s")
engine = start(Design("example", Factory("tests.sim.engines.example:Fixture"), "chip"))
engine.run(5)
print(engine.get("sample"), "amaranth" in sys.modules)
"""


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("COLORCLOCK_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("CC", raising=False)
    return tmp_path / "cache" / "models"


def launch(**variables):
    command, environment = [sys.executable, "-uc", USER], {**os.environ, **variables}
    return subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True)


def finish(process):
    return process.communicate(timeout=300)[0].split()


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


def test_two_runs_at_once_build_once_and_a_warm_start_needs_no_amaranth():
    runs = launch(), launch()
    assert sorted(map(finish, runs)) == [["5", "False"], ["Building", "5", "False"]]
    assert finish(launch()) == ["5", "False"]


def test_a_killed_build_leaves_nothing_in_the_way(tmp_path):
    once = tmp_path / "once"
    lines = f"[ -e {once} ] || {{ touch {once} model.so; kill -9 $PPID; exit; }}"
    compiler = script(tmp_path / "cc", f'{lines}\nexec {program("cc")} "$@"')
    killed = launch(CC=compiler)
    assert (finish(killed), killed.returncode) == (["Building"], -9)
    assert finish(launch(CC=compiler)) == ["Building", "5", "False"]


def test_a_damaged_entry_is_made_again():
    def build(folder):
        (folder / "model").write_text("whole")

    file = cache.entry("key", build) / "model"
    for damage in file.unlink, lambda: file.write_text("who"):
        damage()
        assert (cache.entry("key", build) / "model").read_text() == "whole"


CONSTANT = """
from amaranth import Module
from amaranth.lib import wiring

class Constant(wiring.Component):
    level: wiring.Out(16)

    def elaborate(self, platform):
        from deep_part import LEVEL
        m = Module()
        m.d.comb += self.level.eq(LEVEL)
        return m
"""


def test_a_model_follows_every_module_that_its_design_imports(tmp_path, monkeypatch, caplog):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # which is dated only to the second
    caplog.set_level("INFO", "colorclock")
    (tmp_path / "constant.py").write_text(CONSTANT)
    design = Design("constant", Factory("constant:Constant"))
    for file, text, level, builds in [
        ("deep_part", "LEVEL = 1", 1, 1),
        ("deeper_part", "LEVEL = 2", 1, 1),  # which nothing imports yet
        ("deep_part", "from deeper_part import LEVEL", 2, 2),
        ("deeper_part", "LEVEL = 3", 3, 3),
        ("deep_part", "LEVEL = 1", 1, 3),
    ]:
        (tmp_path / f"{file}.py").write_text(text)
        assert (start(design).get("level"), len(caplog.records)) == (level, builds)


def test_a_design_that_fails_is_reported_with_its_line(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "faulty.py").write_text("def chip():\n    return 1 / 0")
    with pytest.raises(InputError, match=r'(?s)faulty.py", line 2.*ZeroDivisionError'):
        start(Design("faulty", Factory("faulty:chip")))


def test_the_cache_follows_the_compiler(tmp_path, monkeypatch):
    log = tmp_path / "log"
    for version, count in ("1", 2), ("2.0", 3):  # The first training run needs the interpreter.
        text = f'echo {version} >> {log}; exec {program("cc")} "$@"'
        monkeypatch.setenv("CC", script(tmp_path / "cc", text))
        start(EXAMPLE)
        start(EXAMPLE)
        assert len(log.read_text().split()) == count


def test_the_least_recently_used_entries_go_first(models, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 3500)

    def use(key):
        return cache.entry(key, lambda folder: (folder / "model").write_bytes(bytes(1000)))

    for age, key in enumerate("cba"):
        os.utime(use(key), (0, time.time() - 10_000 - age))
    use("a")
    use("d")
    assert sorted(path.name for path in models.iterdir() if path.is_dir()) == ["a", "c", "d"]


def test_pruning_spares_a_build_that_has_run_for_an_hour(models, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 0)

    def build_slowly(draft):
        (draft / "netlist").write_text("contents")
        os.utime(draft, (0, time.time() - 3600))
        cache.value("other", lambda: b"model")

    assert (cache.entry(f"slow-{'0' * 24}", build_slowly) / "netlist").exists()


def test_pruning_spares_what_is_not_ours(models, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 0)
    dead_build = f"c-{'0' * 24}.123.part"
    for name in "mine/notes", "listed/manifest", "listed/weights", f"{dead_build}/model":
        (models / name).parent.mkdir(parents=True, exist_ok=True)
        (models / name).write_text("contents")
        os.utime((models / name).parent, (0, 0))
    cache.value("new", lambda: b"model")
    assert {path.name for path in models.iterdir() if path.is_dir()} == {"mine", "listed", "new"}


@pytest.mark.parametrize("damage", [b"", b"[]", b"\xff\xfe"])
@pytest.mark.parametrize("part", ["manifest", "value", ""])
def test_any_part_of_an_entry_may_be_overwritten(models, part, damage):
    cache.value("key", lambda: b"first")
    if not part:
        shutil.rmtree(models / "key")
    (models / "key" / part).write_bytes(damage)
    assert cache.value("key", lambda: b"second") == b"second"


@pytest.mark.slow
def test_without_cc_the_ziglang_package_compiles(tmp_path, monkeypatch):
    package("ziglang")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert available() == ["native", "amaranth"]
    engine = start(EXAMPLE)
    engine.start_trace(tmp_path / "t.vcd", ["fsm_state"], 2)
    engine.run(5)
    engine.stop_trace()
    assert engine.get("count") == -5
    assert "sBUSY" in (tmp_path / "t.vcd").read_text()


def test_no_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "ziglang", None)
    assert available() == ["amaranth"]
    with pytest.raises(InputError, match=r"no C compiler found; .*\.\[cc\]"):
        start(EXAMPLE, "native")
    with pytest.raises(InputError, match="no verilator on PATH"):
        start(EXAMPLE, "verilator")


@pytest.mark.parametrize(
    "text, message",
    [
        ("echo note >&2; echo 'fatal error: stdint.h' >&2; exit 1", "failed: fatal error: stdint"),
        ("exit 3", "failed: exit status 3"),
        ("exit 0", "made no library"),
    ],
)
def test_a_compiler_that_fails_is_named_and_leaves_no_entry(
    text, message, tmp_path, models, monkeypatch
):
    monkeypatch.setenv("CC", script(tmp_path / "broken", text))
    with pytest.raises(InputError, match=f"broken {message}.*\nset CC"):
        start(EXAMPLE)
    assert not [path for path in models.glob("c-*") if path.is_dir()]


@pytest.mark.parametrize("value", ["no-such-compiler -O2", "'unclosed"])
def test_cc_that_is_no_program(value, monkeypatch):
    monkeypatch.setenv("CC", value)
    with pytest.raises(InputError, match="no C compiler: CC is"):
        start(EXAMPLE)
