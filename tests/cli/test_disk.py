from pathlib import Path

import pytest

from colorclock.sim.machines.xl import disk


@pytest.fixture
def made(colorclock):
    Path("game.bas").write_bytes(bytes(range(256)))
    Path("notes.txt").write_bytes(b"one\r\ntwo\r\n")
    assert colorclock("disk", "new", "work.atr", "game.bas").status == 0
    return colorclock


def test_files_go_in_are_listed_and_come_out(made):
    assert made("disk", "put", "work.atr", "notes.txt", "--text", "--as", "readme").status == 0
    assert [line.split() for line in made("disk", "list", "work.atr").out.splitlines()] == [
        ["GAME.BAS", "3", "sectors", "256", "bytes"],
        ["README", "1", "sectors", "8", "bytes"],
        ["703", "free", "sectors"],
    ]
    assert made("disk", "get", "work.atr", "*.*", "--out", "all").status == 0
    assert Path("all/GAME.BAS").read_bytes() == bytes(range(256))
    assert Path("all/README").read_bytes() == b"one\x9btwo\x9b"
    assert made("disk", "get", "work.atr", "read*", "--text").status == 0
    assert Path("README").read_bytes() == b"one\ntwo\n"


def test_an_enhanced_xfd(colorclock):
    assert "1010 free" in colorclock("disk", "new", "a.xfd", "--enhanced").out
    assert Path("a.xfd").stat().st_size == 1040 * 128


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("new work.atr", "exists already"),
        ("put work.atr notes.txt missing", "does not exist"),
        ("put work.atr notes.txt work.atr", "no room for WORK.ATR"),
        ("put work.atr game.bas --text", "not plain ASCII text"),
        ("put work.atr notes.txt --as a/b", "no name for DOS 2"),
        ("get work.atr nothing", "has no file 'nothing'"),
        ("get work.atr --out out", "give --force"),
        ("list game.bas", "not a disk image"),
    ],
)
def test_a_refusal_changes_no_file(made, arguments, cause):
    Path("out").mkdir()
    Path("out/GAME.BAS").write_bytes(b"mine")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    outcome = made("disk", *arguments.split())
    assert outcome.status == 2 and cause in outcome.err
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_a_name_on_the_disk_cannot_lead_out_of_the_folder(made):
    image = disk.parse(Path("work.atr").read_bytes())
    entry = image.read(361).replace(b"GAME    ", b"../\x1bUP  ")
    Path("work.atr").write_bytes(image.with_sector(361, entry).to_file())
    assert "\x1b" not in made("disk", "list", "work.atr").out
    assert made("disk", "get", "work.atr", "--out", "out").status == 0
    assert [path.name for path in Path("out").iterdir()] == ["_.__UP.BAS"]
