import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorclock.sim import InputError, boot
from colorclock.sim.loading import symbol_files
from tests.needs import program

FILES = {
    "dasm": "--- Symbol List (sorted by symbol)\n"
    "ADD                      0080              (R )\n"
    "Face                     f002                  \n"
    'MSG                      6869      str          "hi"\n'
    "Missing                  0000 ????         (R )\n"
    "--- End of Symbol List.\n",
    "ld65": "al 000080 .ADD\nal 00F002 .Face\n",
    "mads": "mads 2.1.8\ngame.asm -t:game.lab \nLabel table:\n00\t0080\tADD\n00\tF002\tFace\n",
}


def values(symbols):
    return {name: place.address for name, place in symbols.labels.items()}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("symbols") / "game.sym"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return symbol_files.read(path)

    return read


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize(
    "save",
    [
        str,
        str.rstrip,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: "\n" + text.replace("\n", "  \n\n "),
    ],
)
def test_each_kind_is_read_however_it_is_saved(read, kind, save):
    symbols = read(save(FILES[kind]))
    assert values(symbols) == {"add": 0x80, "face": 0xF002}
    assert symbols.names == {0x80: "ADD", 0xF002: "Face"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FILES["ld65"] + "al 00F0\n", "line 3: cannot read 'al 00F0'"),
        (FILES["mads"] + "00\tZZZZ\tX\n", "line 6"),
        ("Dear sir,\n", "line 1.*dasm"),
        ("--- Symbol List\n", "has no symbols"),
        ('version\tmajor=2,minor=0\nsym\tid=0,name="a",val=x,type=lab\n', "line 2"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


names = st.from_regex(r"[a-z_][a-z0-9_]{0,30}", fullmatch=True)


@given(st.dictionaries(names, st.integers(0, 0xFFFF), min_size=1), st.integers(0, 2))
def test_any_labels_read_back(read, labels, kind):
    line = ("{0:24} {1:04x}      (R )", "al {1:06X} .{0}", "00\t{1:04X}\t{0}")[kind]
    assert values(read("\n".join(line.format(*label) for label in labels.items()))) == labels


@given(st.sampled_from([*FILES.values(), "version\tmajor=2\nline\t"]), st.binary(max_size=30))
def test_any_further_bytes_are_read_or_refused_by_line(read, start, tail):
    try:
        assert all(0 <= value <= 0xFFFF for value in values(read(start.encode() + tail)).values())
    except InputError as error:
        assert ", line " in str(error) or "has no symbols" in str(error)


DASM = """\
        processor 6502
count = $80
        org $f000
Start   ldx #0
Loop    stx $09
        inc count
        jmp Loop
        org $fffc
        .word Start, Start
"""
CA65 = """\
.zeropage
count:  .res 1
.code
Start:  ldx #0
Loop:   stx $09
        inc count
        jmp Loop
.segment "VECTORS"
        .word Start, Start
"""
LAYOUT = """\
MEMORY { RAM: start = $80, size = $80; ROM: start = $F000, size = $1000, fill = yes; }
SEGMENTS { ZEROPAGE: load = RAM, type = zp; CODE: load = ROM; VECTORS: load = ROM, start = $FFFC; }
"""
LINK = "ld65 -C a.cfg a.o -o a.bin"


@pytest.mark.parametrize(
    ("source", "commands", "line"),
    [
        (DASM, ["dasm a.s -f3 -oa.bin -sa.sym"], ""),
        (CA65, ["ca65 -g a.s", f"{LINK} -Ln a.sym"], ""),
        (CA65, ["ca65 -g a.s", f"{LINK} --dbgfile a.sym"], "a.s:6"),
    ],
    ids=["dasm", "ld65 labels", "ld65 debug file"],
)
def test_the_real_assemblers_files_label_their_programs(tmp_path, source, commands, line):
    (tmp_path / "a.s").write_text(source)
    (tmp_path / "a.cfg").write_text(LAYOUT)
    for name, *arguments in map(str.split, commands):
        subprocess.run([program(name), *arguments], cwd=tmp_path, check=True)
    vcs = boot(tmp_path / "a.bin", symbols=tmp_path / "a.sym")
    vcs.run_until(label="loop")
    vcs.run(frames=1)
    _, store, count, jump = vcs.instructions()[:4]
    assert (store.text, count.text, jump.text) == ("STX COLUBK", "INC count", "JMP Loop")
    assert (count.label, count.source) == ("Loop+2", line)


XEGS = """\
.segment "CAR"
        .byte "CART", 0, 0, 0, 12, 0, 0, 0, 0, 0, 0, 0, 0
.segment "BANK0"
Zero:   inc $80
        rts
.segment "BANK1"
One:    inc $81
        rts
.segment "FIXED"
Start:  ldx #0
        stx $D500
        jsr Zero
        inx
        stx $D500
        jsr One
        jmp Start
Init:   rts
.segment "HEADER"
        .word Start, $0400, Init
"""
XEGS_LAYOUT = """\
MEMORY { H: start = 0, size = 16; B0: start = $8000, size = $2000, fill = yes;
    B1: start = $8000, size = $4000, fill = yes; F: start = $A000, size = $2000, fill = yes; }
SEGMENTS { CAR: load = H; BANK0: load = B0; BANK1: load = B1; FIXED: load = F;
    HEADER: load = F, start = $BFFA; }
"""


def test_ld65s_labels_keep_to_their_banks_in_an_800xl_cartridge(tmp_path):
    (tmp_path / "a.s").write_text(XEGS)
    (tmp_path / "a.cfg").write_text(XEGS_LAYOUT)
    for name, *arguments in map(str.split, ["ca65 -g a.s", f"{LINK} --dbgfile a.dbg"]):
        subprocess.run([program(name), *arguments], cwd=tmp_path, check=True)
    xl = boot(tmp_path / "a.bin", symbols=tmp_path / "a.dbg")
    xl.run_until("pc:One", nth=3)
    assert xl.peek(0x80, 2) == bytes([3, 2])
    xl.run(frames=2)
    counters = {(i.text, i.label, i.source) for i in xl.instructions() if i.address == 0x8000}
    assert counters == {("INC $80", "Zero", "a.s:4"), ("INC $81", "One", "a.s:7")}
