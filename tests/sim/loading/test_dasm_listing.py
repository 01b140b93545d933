import logging
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorclock.sim import InputError, TimeLimitError, boot
from colorclock.sim.loading import symbol_files
from colorclock.sim.loading.assemblers.dasm_expressions import evaluate
from tests.needs import program

FILES = {
    "a.asm": """\
        processor 6502
        include "lib/macros.h"
BASE = $D000
        seg.u variables
        org $80
count   ds 2
        seg code
        org $10000
        rorg [BASE + 2 * $1000]
Start   lda #0
        OUTER 3
        REPEAT 2
        INNER
        nop
        REPEND
        include "lib/a part.asm"
        IF 0
Never   INNER
        ENDIF
After   sta count+1
.again  INNER
        OUTER 1
        jmp .again
        org $10FFC
        .word Start,Start
""",
    "lib/macros.h": """\
        MAC INNER
        inx
        ENDM
        MAC OUTER
        lda #{1}
        INNER
        iny
        ENDM
""",
    "lib/a part.asm": 'Part    dey\n        include "lib/last.asm"\n        dex\n',
    "lib/last.asm": "        INNER\n",
}
RUN = [
    ("LDA #$00", "Start", "a.asm:10", ""),
    ("LDA #$03", "Start+2", "a.asm:11", "lib/macros.h:5"),
    ("INX", "Start+4", "a.asm:11", "lib/macros.h:2"),
    ("INY", "Start+5", "a.asm:11", "lib/macros.h:7"),
    ("INX", "Start+6", "a.asm:13", "lib/macros.h:2"),
    ("NOP", "Start+7", "a.asm:14", ""),
    ("INX", "Start+8", "a.asm:13", "lib/macros.h:2"),
    ("NOP", "Start+9", "a.asm:14", ""),
    ("DEY", "Part", "lib/a part.asm:1", ""),
    ("INX", "Part+1", "lib/last.asm:1", "lib/macros.h:2"),
    ("DEX", "Part+2", "lib/a part.asm:3", ""),
    ("STA count+1", "After", "a.asm:20", ""),
    ("INX", "After+2", "a.asm:21", "lib/macros.h:2"),
    ("LDA #$01", "After+3", "a.asm:22", "lib/macros.h:5"),
    ("INX", "After+5", "a.asm:22", "lib/macros.h:2"),
    ("INY", "After+6", "a.asm:22", "lib/macros.h:7"),
    ("JMP .again", "After+7", "a.asm:23", ""),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dasm")
    (folder / "lib").mkdir()
    for name, text in FILES.items():
        (folder / name).write_text(text)
    subprocess.run([program("dasm"), "a.asm", "-f3", "-oa.bin", "-la.lst"], cwd=folder, check=True)
    return folder


@pytest.fixture
def vcs(folder):
    return boot(folder / "a.bin", symbols=folder / "a.lst")


def test_each_instruction_has_its_line_through_includes_macros_and_repeats(vcs):
    vcs.run(frames=1)
    run = vcs.instructions()[: len(RUN)]
    assert [(each.text, each.label, each.source, each.macro) for each in run] == RUN
    assert [vcs.address(name) for name in ("start", "After.again", "count", "BASE")] == [
        *(0xF000, 0xF00F, 0x80, 0xD000)
    ]
    with pytest.raises(InputError, match="no label 'never'"):
        vcs.address("Never")


@pytest.mark.parametrize(
    ("line", "nth", "label"),
    [
        ("a.asm:14", 2, "Start+9"),
        ("A.ASM:17", 1, "After"),  # the next line that makes code
        ("a.asm:22", 2, "After+3"),
        ("macros.h:2", 4, "Part+1"),
        ("src\\lib\\a part.asm:3", 1, "Part+2"),
    ],
)
def test_a_line_is_a_trigger(vcs, line, nth, label):
    vcs.run_until(f"pc:{line}", nth=nth)
    assert vcs.signal("cpu.pc") - 1 == vcs.address(label)


@pytest.mark.parametrize(
    ("line", "message"), [("a.asm:26", "no code from line 26"), ("b.asm:1", "did you mean a.asm")]
)
def test_a_line_without_code_is_refused(vcs, line, message):
    with pytest.raises(InputError, match=message):
        vcs.run_until(f"pc:{line}")


def summary(path):
    symbols = symbol_files.read(path)
    labels = {name: place.address for name, place in symbols.labels.items()}
    return labels, [(b.start, b.offset, b.known, b.statements) for b in symbols.blocks]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.expandtabs().encode(),
        lambda text: text.replace("\n", "  \r\n\r\n").encode("utf-8-sig"),
        lambda text: text.rstrip().encode("utf-16"),
        lambda text: (text.replace("f000", "0123") + text).encode(),  # an earlier pass, by -L
    ],
)
def test_a_listing_is_read_however_it_is_saved(folder, save):
    (folder / "b.lst").write_bytes(save((folder / "a.lst").read_text()))
    assert summary(folder / "b.lst") == summary(folder / "a.lst")


@given(st.data())
def test_a_damaged_listing_is_read_or_refused(folder, data):
    lines = (folder / "a.lst").read_bytes().splitlines()
    picked = data.draw(st.lists(st.sampled_from(lines) | st.binary(max_size=9), max_size=20))
    (folder / "c.lst").write_bytes(b"\n".join([lines[0], *picked]))
    try:
        assert all(0 <= address <= 0xFFFF for address in summary(folder / "c.lst")[0].values())
    except InputError as error:
        assert "c.lst" in str(error)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("$F000", 0xF000),
        ("[N << 13] | $1000 + 010", 0x5008),
        (". - $10 / 2", 0xFF8),
        ("* + 1", 0x1001),
        *((text, None) for text in ("M", "1 / 0", "N ** N", "N(1)", "", "1 << -1")),
    ],
)
def test_the_address_of_a_rorg_is_worked_out(text, value):
    assert evaluate(text, {"N": 2, ".": 0x1000}) == value


@pytest.fixture
def banked(dot):
    cartridge, listing = dot()
    return boot(cartridge, symbols=listing)


def test_every_line_of_a_banked_games_log_is_its_own(banked, dot):
    source = dot()[0].with_suffix(".asm").read_text().upper().splitlines()
    banked.run(frames=17)
    run = banked.instructions()
    assert len({each.bank for each in run}) == 2
    for each in run:
        line = source[int((each.macro or each.source).split(":")[1]) - 1]
        assert each.text[:3] in line.replace(".W", "").split(), each
    stubs = [(each.address, each.source) for each in run if each.macro]
    assert stubs == [
        *((0xFFE0, "game.asm:304"), (0xFFE3, "game.asm:170")),
        *((0xFFE6, "game.asm:170"), (0xFFE9, "game.asm:304")),
    ]


def test_a_label_is_met_only_in_its_own_bank(banked):
    assert banked.address("Kernel") == banked.address("Reset")
    banked.run_until(label="Kernel")
    assert (banked.frames, banked.signal("cart.f8_bank")) == (1, 0)
    for trigger in "pc:Reset", "read:Reset+1", "pc:game.asm:179":
        with pytest.raises(TimeLimitError):
            banked.run_until(trigger, limit=2)


def test_a_label_is_peeked_in_its_own_bank(banked):
    assert banked.peek("Kernel", 2) == b"\xa9\x03" != banked.peek("$F000", 2) == b"\xd8\xa2"


def test_symbols_that_may_mislead_get_a_warning(dot, caplog):
    cartridge, listing = dot()
    for symbols, warning in [
        ([listing, cartridge.with_suffix(".sym")], ""),
        (cartridge.with_suffix(".sym"), "does not say which bank"),
        (dot(2)[1], "lists other bytes"),
    ]:
        caplog.clear()
        with caplog.at_level(logging.WARNING):
            boot(cartridge, symbols=symbols)
        assert warning in caplog.text and bool(warning) == bool(caplog.text)
