import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorclock.sim import InputError, boot
from colorclock.sim.machines.xl.basic import dialects, tokenised

ONE = "0e 40 01 00 00 00 00"
COMMAND = bytes([0, 0x80, 6, 6, 0x15, 0x16])


def program(*statements, command=COMMAND, vntp=256):
    """A file with the one variable A, and a line for each statement, given in hexadecimal."""
    lines = b""
    for number, statement in enumerate(map(bytes.fromhex, statements), 1):
        lines += struct.pack("<HBB", number, *[4 + len(statement)] * 2) + statement
    stmcur = vntp + 10 + len(lines)
    header = struct.pack(
        "<7H", 0, vntp, vntp + 1, vntp + 2, vntp + 10, stmcur, stmcur + len(command)
    )
    return header + b"\xc1\0" + bytes(8) + lines + command


PRINT = f"28 80 25 {ONE} 16"  # ? A+1


@pytest.mark.parametrize(
    "data, printed",
    [
        (program(PRINT) + b"\x1a" * 50, "1"),
        (program(PRINT, command=b"", vntp=256 + 32), "1"),
        (program("28 68 24 69 16"), "6"),  # ? %2*%3
    ],
)
def test_a_saved_program_runs_whatever_its_name(tmp_path, data, printed):
    (path := tmp_path / "PROGRAM").write_bytes(data)
    machine = boot(path)
    machine.run(frames=40)
    assert machine.frame.text.split() == ["READY", printed, "READY"]


@pytest.mark.parametrize(
    "statement, is_turbo",
    [
        (PRINT, False),
        ("28 0f 02 60 0d 16", False),
        ("00 60 0d 9b", False),
        (f"07 80 1b {ONE} 16", False),
        (f"29 1c {ONE} 12 80 16", False),
        ("3c 16", True),
        ("28 60 16", True),
        ("28 0d 40 01 00 00 00 00 16", True),
        ("07 80 16", True),
        ("29 80 16", True),
        ("11 16", True),
        ("32 16", True),
        ("02 0f 00 12 80 16", True),
        ("0d 1c 80 16", True),
        (f"04 {ONE} 12 16", True),
    ],
)
def test_turbo_is_known_by_its_tokens(statement, is_turbo):
    assert dialects.has_turbo_tokens(tokenised.parse(program(statement))) == is_turbo


@pytest.mark.parametrize(
    "data, options, message",
    [
        (program(PRINT)[:-8], {}, "cut off, 8 bytes short"),
        (program(PRINT, "28 81 16"), {}, "damaged at line 2"),
        (program("70 16"), {}, "damaged at line 1"),
        (program("28 0f 09 16"), {}, "damaged at line 1"),
        (program("3c 16"), {"basic": "atari"}, "saved by Turbo-BASIC"),
        (program(*["00" + "41" * 240 + "9b"] * 56), {"ram": 16}, "too large for memory.*--ram"),
    ],
    ids=range(6),
)
def test_refusals(tmp_path, data, options, message):
    (path := tmp_path / "p.bas").write_bytes(data)
    with pytest.raises(InputError, match=f"p.bas: .*{message}"):
        boot(path, **options)


def test_the_largest_program_that_is_accepted_loads(tmp_path):
    def file(spare):
        lines = ["00" + "41" * 240 + "9b"] * 54 + ["00" + "41" * spare + "9b"]
        (path := tmp_path / "p.bas").write_bytes(program(f"1f {ONE} 12 {ONE} 16", *lines))
        return path

    with pytest.raises(InputError, match="too large"):
        boot(file(19), ram=16)
    machine = boot(file(18), ram=16)
    machine.run_until(label="do_poke")
    assert machine.peek("ERRSAV") == b"\0"


@given(st.lists(st.tuples(st.integers(0, 59), st.integers(0, 255)), max_size=4))
def test_any_damage_is_harmless_or_an_input_error(changes):
    data = bytearray(program(PRINT, PRINT))
    for place, value in changes:
        data[place] = value
    if tokenised.is_tokenised(data):
        try:
            saved = tokenised.parse(bytes(data))
        except InputError:
            return
        assert tokenised.parse(saved.file) == saved
