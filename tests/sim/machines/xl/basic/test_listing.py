import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorclock.sim import InputError
from colorclock.sim.machines.xl.basic import listing
from colorclock.sim.machines.xl.basic.atascii import EOL

CLEAN = '10 PRINT "A b"\n20 DATA X\n'
LINES = [b'10 PRINT "A b"', b"20 DATA X"]


def texts(data):
    return [line.text for line in listing.parse(data)]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.rstrip().encode(),
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " \t \r\n\r\n").encode(),
        CLEAN.replace("\n", "\x9b").encode("latin-1"),
        CLEAN.replace("\n", "  \x9b\x9b").encode("latin-1") + b"\n",
        CLEAN.replace("\n", "\x9b").encode("latin-1")[:-1],
        CLEAN.encode() + b"\x1a" * 99,
        b'\n  0010\tPRINT\t"A b"\n\t20      DATA X\n',
        "10\xa0PRINT “A b”\n20 DATA X".encode(),
        CLEAN.encode("utf-16-le"),
        CLEAN.rstrip().encode("utf-16-le") + bytes(20),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        "10\xa0PRINT “A b”\r\n20 DATA X".encode("cp1252"),
        b'10 PRINT "A b"\r20 DATA X\n',
        b'REM 5" disk\r10 PRINT "A b"\r\n20 DATA X\r',
        b'10 PRINT "A b"\x9b20 DATA X\r\n',
        b'10 PRINT "A b"\n20 DATA X\x9b',
        b'10 PRINT "A b"\x9b\r\n20 DATA X\x9b\r\n',
        CLEAN.replace("\n", "\ufffd").encode(),
        f"NEW\nREM A title\n{CLEAN}run\n".encode(),
    ],
)
def test_a_listing_reads_the_same_however_it_was_saved(data):
    assert listing.is_listing(data)
    assert texts(data) == LINES


def test_atascii_keeps_every_character_of_a_string():
    codes = bytes(code for code in range(256) if code not in b'"\x9b')
    lines = [b'10 ? "' + codes[:128] + b'"', b'20 ? "' + codes[128:] + b'"']
    assert texts(EOL.join(lines)) == lines


def test_text_may_hold_atascii_as_bytes_or_as_unicode():
    assert texts(b'10 ? "\xc1\x00"\r\n20 END\r\n')[0] == b'10 ? "\xc1\x00"'
    assert texts('10 ? "♥┌♦↰":REM café ⌛'.encode()) == [b'10 ? "\x00\x11\x60\x7d":REM caf? ?']


INVERSE = [b'10 ? "\xc8\xc5\xcc\xcc\xcf \x91\x92\x11"', b"20 END"]


@pytest.mark.parametrize("saved_as", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("read_as", ["cp1252", "latin-1", "mac-roman", "cp437"])
def test_atascii_that_an_editor_has_saved_again(read_as, saved_as):
    data = (b"".join(line + EOL for line in INVERSE).decode(read_as) + "\r\n").encode(saved_as)
    assert listing.is_listing(data) and texts(data) == INVERSE


@pytest.mark.parametrize(
    "string, is_a_guess",
    [(b"\xc8\xe5\xec\xec\xef", True), (b"\xd3TART", True), (b"h\xa9\x00\r\x85`", False)],
)
def test_inverse_video_with_the_line_ends_of_text(string, is_a_guess, caplog):
    lines = [b'10 ? "' + string + b'"', b"20 END"]
    assert texts(b"\n".join(lines)) == lines
    assert ("inverse video" in caplog.text) is is_a_guess


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16-le"])
@pytest.mark.parametrize(
    "string, character", [("café £5", "é"), ("£5", "£"), ("CAFÉ", "É"), ("äöü", "ä"), ("20°", "°")]
)
def test_a_character_that_the_atari_lacks_is_named_but_in_a_remark(string, character, encoding):
    with pytest.raises(InputError, match=f"line 2: the 800XL has no character '{character}'"):
        texts(f'10 END\n20 PRINT "{string}"\n'.encode(encoding))
    assert texts(f"10 END\n20 REM {string}\n".encode(encoding))[1].isascii()


@pytest.mark.parametrize("padding", [b"\0" * 9, b"\x1a" * 9])
def test_padding_does_not_hide_unicode(padding):
    assert texts('10 ? "♥"\r\n\n'.encode() + padding) == [b'10 ? "\0"']


def test_a_remark_ends_at_any_line_end():
    assert texts(b"5 REM MY GAME\r10 END\n") == [b"5 REM MY GAME", b"10 END"]


def test_places_count_blank_lines():
    assert [line.place for line in listing.parse(b"\r\n10 A=1\r\n\r\n20 END")] == [2, 4]


@pytest.mark.parametrize(
    "text, message",
    [
        ("10 END\nPRINT 1", "line 2: 'PRINT 1' has no line number"),
        ("10 END\n\n32768 END", "line 3: .* above 32767"),
        ("9" * 5000 + " END", "line 1: .* above 32767"),
        ('10 ? "é":REM', "line 1: the 800XL has no character 'é'"),
        ("10 REM " + "X" * 248, "line 1 has 255 characters"),
        ("10 END\n" * 40_000, "too large for memory"),
        ("RUN", "no numbered lines"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        listing.parse(text.encode())


@pytest.mark.parametrize(
    "data", [b"", b"Dear reader,\n10 things", b"1,2,3\n4,5,6", bytes(4096), b"1A" + b"\xea" * 4094]
)
def test_other_files_are_not_listings(data):
    assert not listing.is_listing(data)


def test_nor_is_a_cartridge_with_its_own_source_left_in_it():
    assert not listing.is_listing(b"\xd8\x78\xa2\xff" + b"\x9b9550 LDA #0" * 20)


@given(st.binary(max_size=200) | st.text(max_size=200).map(lambda text: f"1 A{text}".encode()))
def test_any_file_gives_lines_that_can_be_entered_or_an_input_error(data):
    listing.is_listing(data)
    try:
        lines = texts(data)
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert all(line[:1].isdigit() and EOL not in line for line in lines)
        assert texts(b"".join(line + EOL for line in lines)) == lines


@pytest.mark.parametrize(
    "row, text",
    [
        (b"20.4 END", b"20 END"),
        (b"20.5END", b"21 END"),
        (b"10.?1", b"10 ?1"),
        (b"1E2 END", b"100 END"),
        (b"10E=1", b"10 E=1"),
        (b"10E12(3)=1", b"10 E12(3)=1"),
        (b"32767.4 END", b"32767 END"),
    ],
)
def test_a_line_number_is_any_number_rounded(row, text):
    assert texts(row) == [text]
