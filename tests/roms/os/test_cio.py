"""CIO, through a device that the test brings."""

import pytest

from tests.roms.os.rig import (
    BUFFER,
    CLOSE,
    EOL,
    GET,
    GET_RECORD,
    OPEN,
    PUT,
    PUT_RECORD,
    STATUS,
)

T_ENTRY = 6 * 3  # in HATABS, after the OS's five devices and D:

# T: reads from $4000 up to a zero and writes to $4100. The rest log X, the unit and the command.
DEVICE = """
table: .word log_call-1, log_call-1, get-1, put-1, log_call-1, log_call-1
log_call:
       stx $82 / lda ICDNOZ / sta $83 / lda ICCOMZ / sta $84 / ldy #1 / rts
get:   ldx $80 / inc $80 / ldy #136 / lda $4000,x / beq done / ldy #1
done:  rts
put:   ldx $81 / inc $81 / sta $4100,x / ldy #1 / rts
"""


@pytest.fixture
def device(rig):
    table = rig.install(DEVICE)["table"]
    assert not rig.call("PHENTV", x=ord("T"), a=table >> 8, y=table & 0xFF).carry
    assert rig.open(1, b"T3:") == 1
    rig[0x4000] = b"one" + EOL + b"three" + EOL + b"z"
    return rig


def written(rig):
    return rig.xl.peek(0x4100, rig[0x81])


def test_open_tells_the_handler_and_fills_the_channel_in(device):
    assert device.xl.peek(0x82, 3) == bytes([0x10, 3, OPEN])
    assert device.xl.peek(0x350, 2) == bytes([T_ENTRY, 3])
    device.call(device.word(0x356) + 1, a=7)
    assert written(device) == b"\x07"


def test_records_and_bytes_are_read(device):
    assert device.cio(1, GET_RECORD, length=4) == (1, b"one" + EOL)
    assert device.cio(1, GET) == (1, b"t")
    assert device.cio(1, GET, length=2) == (1, b"hr")
    assert device.cio(1, GET, length=300) == (136, b"ee" + EOL + b"z")
    assert device.word(0x354) == BUFFER


def test_the_rest_of_a_long_record_is_dropped(device):
    assert device.cio(1, GET_RECORD, length=3) == (137, b"on" + EOL)
    assert device.cio(1, GET_RECORD, length=9) == (1, b"three" + EOL)


@pytest.mark.parametrize(
    "command, data, output, counted",
    [
        (PUT, b"a" + EOL + b"b", b"a" + EOL + b"b", 3),
        (PUT_RECORD, b"a" + EOL + b"b", b"a" + EOL, 2),
        (PUT_RECORD, b"ab", b"ab" + EOL, 2),
        (PUT, b"", b"A", 0),
    ],
)
def test_records_and_bytes_are_written(device, command, data, output, counted):
    assert device.cio(1, command, data, a=ord("A")).status == 1
    assert (written(device), device.word(0x358)) == (output, counted)


def test_a_transfer_of_several_pages(device):
    data = bytes(range(256)) + bytes(range(255, -1, -1)) + b"end"
    assert device.cio(1, PUT, data) == (1, data)
    assert device.xl.peek(0x4100, 256) == b"end" + data[259:512]


def test_registers_come_back_as_documented(device):
    device.begin_cio(1, GET)
    result = device.finish()
    assert (result.a, result.x, result.y, result.negative) == (ord("o"), 0x10, 1, False)
    device.begin_cio(2, GET)
    result = device.finish()
    assert (result.x, result.y, result.negative, device[0x363]) == (0x20, 133, True, 133)


@pytest.mark.parametrize("command", [STATUS, 14, 254])
def test_status_and_special_commands_need_no_open(device, command):
    assert device.cio(2, command, b"T:").status == 1
    assert device.xl.peek(0x82, 3) == bytes([0x20, 1, command])
    assert device[0x360] == 0xFF


def test_close_frees_the_channel_and_its_put_vector(device):
    assert device.cio(1, CLOSE).status == device.cio(1, CLOSE).status == 1
    assert (device[0x84], device[0x350]) == (CLOSE, 0xFF)
    assert device.call(device.word(0x356) + 1).y == 133


def test_errors(device):
    assert device.cio(1, OPEN, b"T:").status == 129
    assert device.open(2, b"Q:") == device.open(2, b"\0:") == 130
    assert device.open(2, b"T:", 8) == 1 and device.cio(2, GET).status == 131
    assert device.cio(2, 2).status == 132
    assert device.call("CIOV", x=0x11).y == device.call("CIOV", x=0x80).y == 134
    assert device.open(2, b"T:", 4) == 1 and device.cio(2, PUT).status == 135
    assert device.open(2, b"K:") == 1 and device.cio(2, PUT).status == 146
    assert device.open(2, b"C:") == device.open(3, b"P:") == 138


def test_a_later_entry_overrides_an_earlier_one(device):
    device[0x31A + T_ENTRY] = b"E"
    device.open(2, b"E:")
    device.print(b"x", 2)
    assert written(device) == b"x"


def test_phentv_reports_a_known_letter_and_a_full_table(rig):
    known = rig.call("PHENTV", x=ord("E"), a=0x12, y=0x34)
    assert (known.carry, known.negative, known.x, known.a, known.y) == (True, False, 7, 0x12, 0x34)
    results = [rig.call("PHENTV", x=letter) for letter in b"012345"]
    assert [result.carry for result in results] == [False] * 5 + [True]
    assert results[-1].negative
    assert rig.xl.peek("PUPBT1", 3) == b"\x5c\x93\x25"
