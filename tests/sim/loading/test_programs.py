"""Programs in zips, and files that are no programs."""

import contextlib
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorclock.sim import InputError
from colorclock.sim.loading import archives, programs

IMAGE = bytes(range(256)) * 16
LISTING = b'10 PRINT "HELLO"\r\n20 END\r\n'
LITTER = {
    "README": "hi",
    "readme.txt": "2600 game\n",
    "notes.txt": "1. Unzip it.\n2. Play it.\n",
    "LICENSE": "MIT",
    "Thumbs.db": bytes(4096),
    "__MACOSX/._game": IMAGE[::-1],
    "docs/": "",
    "docs/box.jpeg": b"\xff\xd8\xff\xe0\x00\x10JFIF\0",
    "stella.exe": b"MZ\x90\x00\x03\x00",
    "game.asm": "    processor 6502\n",
    "source.bas": " rem batari Basic\nmain\n drawscreen\n goto main\n",
    "empty.bin": "",
}


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return file.getvalue()


@pytest.fixture
def find(tmp_path):
    def find(content):
        (tmp_path / "file").write_bytes(content)
        return programs.find(tmp_path / "file")

    return find


@pytest.mark.parametrize(
    "name, content",
    [
        ("Game.A26", IMAGE),
        ("GAME", IMAGE),
        ("game.txt", LISTING),
        ("game.txt", LISTING.decode().encode("utf-16")),
        ("GAME.LST", LISTING.replace(b"\r\n", b"\x9b")),
        ("GAME.BAS", bytes(2) + IMAGE),
    ],
    ids=range(6),
)
def test_the_one_program_is_found_among_litter(find, name, content):
    assert find(zipped({**LITTER, name: content})).data == content


def test_an_image_comes_before_its_listing_its_source_and_its_copy(find):
    others = {"game.lst": "  1  f000 sei\n  2  f001 cld\n", "source.zip": zipped(LITTER)}
    found = find(zipped({**others, "game.bin": IMAGE, "game.a26": IMAGE}))
    assert (found.data, found.suffix) == (IMAGE, ".a26")


def test_a_zip_in_a_zip(find):
    assert find(zipped({"in.zip": zipped({"game.bin": IMAGE}), "README": "hi"})).data == IMAGE


@pytest.mark.parametrize(
    "content, cause",
    [
        (zipped(LITTER), "holds no program"),
        (zipped({"a.xex": IMAGE, "b.bas": LISTING}), "2 programs, such as 'a.xex', 'b.bas'"),
        (zipped({"a": zipped({"b": zipped({"c": zipped({"d": IMAGE})})})}), "a zip in a zip"),
        (zipped({"game.cas": b"FUJI" + IMAGE, "README": "hi"}), "holds a CAS cassette"),
        (b"FUJI".ljust(4096, b"\0"), "is a CAS cassette"),
        (b"AT8X\x01\x00" + IMAGE, "is an ATX image"),
        (b"\xfa\x81\x01\x00\x47" + IMAGE, "is a DCM"),
        (b"SAP\r\nAUTHOR" + IMAGE, "is a SAP music"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(find, content, cause):
    with pytest.raises(InputError, match=cause):
        find(content)


@given(
    st.sampled_from(
        [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
    ),
    st.lists(st.tuples(st.integers(4, 9999), st.integers(1, 255)), min_size=1, max_size=3),
)
def test_a_damaged_zip_gives_its_program_or_an_input_error(compression, damage):
    content = bytearray(zipped({"game.bin": IMAGE[:300], "README": "hi"}, compression))
    for place, bits in damage:
        content[4 + place % (len(content) - 4)] ^= bits
    with contextlib.suppress(InputError):
        assert archives.unpacked(bytes(content), "", "a.zip", 9999)[0] in (IMAGE[:300], b"hi")
