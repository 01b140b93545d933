import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorclock.sim import InputError, boot
from colorclock.sim.loading import symbol_files
from colorclock.sim.loading.blocks import Block, Location, Statement, tie
from colorclock.sim.machines.xl import xex

LISTING = Path(__file__).parent / "mads/banks.lst"

LOOP = [
    ("JSR Bank1", "Main", "banks.asm:26", ""),
    ("LDA #$E3", "Bank1", "banks.asm:7", "parts.asm:2"),
    ("STA PORTB", "Bank1+2", "banks.asm:7", "parts.asm:3"),
    ("RTS", "Bank1+5", "banks.asm:8", ""),
    ("JSR First", "Main+3", "banks.asm:27", ""),
    ("INC calls", "First", "banks.asm:14", ""),
    ("RTS", "First+2", "banks.asm:15", ""),
    ("LDA #$E7", "Main+6", "banks.asm:28", "parts.asm:2"),
    ("STA PORTB", "Main+8", "banks.asm:28", "parts.asm:3"),
    ("JSR Second", "Main+11", "banks.asm:28", "parts.asm:7"),
    ("INC calls+1", "Second", "banks.asm:19", ""),
    ("RTS", "Second+2", "banks.asm:20", ""),
    ("NOP", "Main+14", "tail.asm:2", ""),
    ("NOP", "Main+15", "tail.asm:2", ""),
    ("JSR Second", "Main+16", "tail.asm:4", ""),
    ("INC calls+1", "Second", "banks.asm:19", ""),
    ("RTS", "Second+2", "banks.asm:20", ""),
    ("JMP loop", "Main+19", "banks.asm:30", ""),
]


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    """The listing has every byte of this program, so the file is made from it."""
    blocks = symbol_files.read(LISTING).blocks
    path = tmp_path_factory.mktemp("mads") / "banks.xex"
    path.write_bytes(xex.build(xex.Segment(b.start, bytes(b.known.values())) for b in blocks))
    xl = boot(path, symbols=LISTING, ram=128)
    xl.run_until(label="Main.loop")
    return xl, xl.snapshot()


@pytest.fixture
def xl(started):
    started[0].restore(started[1])
    return started[0]


def test_each_instruction_has_its_line_and_the_label_of_its_ram_bank(xl):
    xl.run(frames=2)
    run = [(each.text, each.label, each.source, each.macro) for each in xl.instructions()]
    assert any(run[start : start + len(LOOP)] == LOOP for start in range(100))


@pytest.mark.parametrize(
    ("trigger", "calls"),
    [
        ("pc:First", [2, 4]),
        ("pc:Second", [2, 2]),
        ("pc:banks.asm:15", [3, 4]),
        ("read:First", [2, 4]),
    ],
)
def test_a_trigger_counts_only_its_own_ram_bank(xl, trigger, calls):
    xl.run_until(trigger, nth=3)
    assert list(xl.peek("calls", 2)) == calls


def test_code_that_is_loaded_elsewhere_has_the_address_that_it_runs_at(tmp_path):
    (tmp_path / "a.lst").write_text(
        "mads 2.1.8\nSource: a.asm\n"
        "     1 \t\t\t\t org $60,$3000\n"
        "     2 FFFF> 3000-3002> A9 04\tzp lda #4\n"
        "     3 0062 60\t\t\t rts\n"
    )
    symbols = symbol_files.read(tmp_path / "a.lst")
    assert symbols.labels["zp"].address == 0x60
    assert [block.known for block in symbols.blocks] == [{0x60: 0xA9, 0x61: 4, 0x62: 0x60}]


def test_the_source_tells_where_an_include_ends_if_the_numbers_do_not(tmp_path):
    (tmp_path / "b.asm").write_text(" nop\n")
    (tmp_path / "a.lst").write_text(
        'Source: a.asm\n     1 \t\t\t\t icl "b.asm"\n'
        "Source: b.asm\n     1 2000 EA\t\t\t nop\n     2 2001 60\t\t\t rts\n"
    )
    (block,) = symbol_files.read(tmp_path / "a.lst").blocks
    assert [statement.source for statement in block.statements] == ["b.asm:1", "a.asm:2"]


def test_blocks_with_no_offset_are_found_in_a_rom_in_order():
    blocks = [Block(0xA010, 0xA010) for _ in range(3)]
    rom = bytearray(0x8000)
    for block, bank, code in zip(
        blocks, (1, 2, 3), (b"\x01\x02", b"\x03", b"\x01\x02"), strict=True
    ):
        block.add(Statement(0xA010, ""), code)
        rom[bank * 0x2000 + 0x10 : bank * 0x2000 + 0x10 + len(code)] = code
    tie(blocks, {"os": bytes(0x4000), "cart.rom": bytes(rom)}, None)
    assert [b.location for b in blocks] == [
        Location("cart.rom", n) for n in (0x2010, 0x4010, 0x6010)
    ]


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return shutil.copytree(LISTING.parent, tmp_path_factory.mktemp("copy") / "a") / LISTING.name


@pytest.mark.parametrize(
    "save", [str.expandtabs, str.rstrip, lambda text: "\ufeff" + text.replace("\n", " \r\n\r\n")]
)
def test_a_listing_is_read_however_it_is_saved(copy, save):
    copy.write_bytes(save(LISTING.read_text()).encode())
    ours, theirs = (symbol_files.read(path).blocks for path in (copy, LISTING))
    assert list(map(vars, ours)) == list(map(vars, theirs))


@given(st.lists(st.sampled_from(LISTING.read_bytes().splitlines()) | st.binary(max_size=9)))
def test_a_damaged_listing_is_read_or_refused(copy, lines):
    copy.write_bytes(b"\n".join([b"Source: a.asm", *lines]))
    try:
        assert all(0 <= each.address <= 0xFFFF for each in symbol_files.read(copy).labels.values())
    except InputError as error:
        assert LISTING.name in str(error)
