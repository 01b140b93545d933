import pytest

from colorclock.roms.assembler import AssemblyError, assemble

MAIN = """\
.require "parts/values.oph"
.org $f000
Start:  lda #answer
_again: lax $80
        bne _again
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/values.oph").write_text(".alias answer 42\n")
    (tmp_path / "main.oph").write_text(MAIN)
    return tmp_path / "main.oph"


def test_an_image_has_its_bytes_labels_and_lines(source):
    image = assemble(source)
    assert image.data == bytes.fromhex("a92a a780 d0fc")
    assert image.labels == {"start": 0xF000, "answer": 42}
    folder = source.parent.name
    assert list(map(tuple, image.listing)) == [
        (0xF000, 0, "", "start", "", ""),
        (0xF000, 0, "a92a", "", f"{folder}/main.oph:3", "answer"),
        (0xF002, 2, "a780", "", f"{folder}/main.oph:4", ""),
        (0xF004, 4, "d0fc", "", f"{folder}/main.oph:5", "_again"),
    ]


def test_an_image_follows_its_included_files(source):
    assemble(source)
    (source.parent / "parts/values.oph").write_text(".alias answer 43\n")
    assert assemble(source).data[1] == 43


def test_an_error_names_its_line(source):
    source.write_text(MAIN + "jmp nowhere\n")
    with pytest.raises(AssemblyError, match="main.oph:6: Unknown label 'nowhere'"):
        assemble(source)
