import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from colorclock.sim import InputError, boot
from colorclock.sim.loading.programs import Options, Program
from colorclock.sim.machines.vcs.detection import detect
from colorclock.sim.machines.vcs.loading import prepare
from tests.hdl.vcs.probes import PROBES, K


def load(data, **options):
    return prepare(Program("game", "game.bin", data), Options(**options))


def image(size, *code, end=b""):
    """Filler that is no scheme's evidence, with some code in it."""
    filler = bytes(range(1, 200)) * (size // 199 + 1)
    body = filler[:300] + b"".join(bytes.fromhex(part) for part in code) + filler
    return body[: size - len(end)] + end


def banks(*codes):
    """A 4K bank for each piece of code, with a reset vector that leads to it."""
    return b"".join(image(4 * K, code, end=bytes.fromhex("2cf1 2cf1")) for code in codes)


@pytest.mark.parametrize(
    ("size", "scheme"),
    [(128, "4K"), (4 * K, "4K"), (8 * K, "F8"), (12 * K, "FA"), (16 * K, "F6"), (32 * K, "F4")]
    + [(64 * K, "EF"), (10 * K, "DPC"), (10 * K + 255, "DPC")],
)
def test_with_no_evidence_the_size_decides(size, scheme):
    assert detect(image(size)) == scheme


def test_a_stray_instruction_does_not_outvote_the_real_hot_spots():
    assert detect(image(8 * K, "adf8ff adf9ff", "ade0ff", "853f 853f", "ad2002")) == "F8"
    assert detect(image(8 * K, "8de0ff 8de9ff 8df2ff", "adf8ff", "853f" * 4)) == "E0"


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (image(32 * K, b"DPC+".hex() * 2), r"DPC\+ \(ARM\)"),
        (image(32 * K, b"CDFJ".hex() * 3), r"CDF \(ARM\)"),
        (image(64 * K, b"PLUSCDFJ".hex()), r"CDFJ\+ \(ARM\)"),
        (image(32 * K, b"BUS".hex() * 2), r"BUS \(ARM\)"),
        (image(8448), "Supercharger"),
        (image(6 * K), "Supercharger"),
        (image(2 * K, "9dfff3"), "CommaVid"),
        (image(8 * K, "ad0008 ad4008"), "0840"),
        (image(28 * K), "FA2"),
        (image(64 * K, "8df01f"), "F0"),
        (image(64 * K, b"TJ3E".hex()), r"3E\+"),
        (image(128 * K, end=b"DFSC\x00\xf0\x00\xf0"), "DFSC"),
        (image(128 * K, "ad0008" * 2), "SB"),
        (image(8 * K, "2ca00f 2cc00f"), "0FA0"),
        (image(8 * K, "0de003 0dd103 0db203"), "03E0"),
        (image(8 * K, "a5394c00d0 a53a4c00d0 a53b4c00d0"), "WD"),
        (image(16 * K, "a902 8df81f a900 8df91f adfc1f"), "Amiga"),
        (banks(*(f"a90{n} 8d8002" for n in range(4))), "CompuMate"),
        (banks("ada002", "adc002"), "UASW"),
        (banks("ade1ff ade2ff", *["cdecff f006 8df0ff"] * 15), "F0"),
        (banks("ade1ff ade2ff", *(f"cdecff f006 0c{n:x}d08" for n in range(15))), "X07"),
        (banks("78 853f 853f", *["78", "d8"] * 15, "78"), "multicart"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_schemes_are_refused_by_name(data, name):
    with pytest.raises(InputError, match=f"type .*{name}.*, which colorclock lacks"):
        load(data)


@pytest.mark.parametrize(
    ("data", "scheme"),
    [
        (image(8 * K, "850c a00f" * 2), "F8"),  # STA REFP1, LDY #15 holds a NOP $0FA0
        (image(8 * K, "a53c4c00f0 a53c4c00f0 a53d4c00f0"), "F8"),  # the fire buttons
        (image(16 * K, "8df81f 4c00f0 8df91f 4c00f0 adfc1f"), "F6"),
        (banks(*["8d8002 adf6ff"] * 4), "F6"),  # a keypad
        (banks("adc002", "ada002"), "UA"),
        (banks("ad2002 bd1f02", "ad4002"), "UA"),
        (banks(*(f"adf0ff 0ce{n:x}ff" for n in range(16))), "EF"),
        (banks(*["adf0ff bddfff ade0ff ade1ff"] * 16), "EF"),
        (banks(*["78"] * 32)[:-100] + image(100, end=bytes.fromhex("853f 853f 00f8 00f8")), "3F"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_likeness_to_another_scheme_is_not_refused(data, scheme):
    assert detect(data) == scheme


def test_a_named_scheme_overrides_detection_in_any_case():
    assert load(PROBES["E0"].image, scheme="f8sc").scheme == "F8SC"
    assert load(image(32 * K, b"DPC+".hex() * 2), scheme="F4").scheme == "F4"


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (image(64, end=bytes(4)), {}, "64 bytes, which is not the size"),
        (image(3000, end=bytes(4)), {}, "3000 bytes, which is not the size"),
        (image(7000), {}, "7000 bytes, which is not the size"),
        (image(1024 * K), {}, "not the size"),
        (b"hello, world\r\n" * 64 + b" " * 128, {}, "is a text file"),
        ("héllo\n".encode("utf-16"), {}, "is a text file"),
        (image(8 * K), {"scheme": "F6"}, "8192 bytes, but the scheme F6 takes 16384"),
        (image(8 * K), {"scheme": "CDFJ"}, "lacks the scheme 'CDFJ'; it has 2K 4K"),
        (image(4 * K), {"ram": 48}, "--ram is for the 800XL"),
        (image(4 * K), {"basic": "off"}, "--basic is for the 800XL"),
        (image(4 * K), {"disks": ("a.atr",)}, "no disk drive"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, options, message):
    with pytest.raises(InputError, match=message):
        load(data, **options)


FLAT, BANKED = banks(""), banks("adf9ff", "adf8ff")
UPPER = image(1000, end=bytes.fromhex("18fc 18fc"))  # from $FC18


@pytest.mark.parametrize(
    ("data", "rom"),
    [
        (FLAT[:-2], FLAT[:-2] + bytes(2)),
        (FLAT[2 * K : -1], FLAT[2 * K : -1] + bytes(1)),
        (BANKED[:-2], BANKED[:-2] + bytes(2)),
        (FLAT + b"junk", FLAT),
        (BANKED + b"\x1a" * 128, BANKED),
        (b"\x00\xf0" + FLAT, FLAT),
        (UPPER, bytes(24) + UPPER),
        (FLAT[-32:], FLAT[-32:] * 4),
    ],
    ids=["4094", "2047", "8190", "4100", "padded", "dasm -f1", "no start", "32"],
)
def test_an_image_of_an_odd_size_is_mended(data, rom, caplog):
    assert load(data) == load(rom)
    assert ("no cartridge's size" in caplog.text) is (len(data) != 32)


def test_a_dump_that_read_the_cartridge_several_times_is_that_cartridge():
    once = image(4 * K, "ade0ff ade1ff")
    assert load(once * 4) == load(once)


@pytest.mark.parametrize("name", ["game.bin", "GAME.A26", "Game (PAL) [!].Rom"])
@pytest.mark.parametrize("zipped", [False, True])
def test_file_names(tmp_path, name, zipped):
    probe, path = PROBES["F6SC"], tmp_path / name
    path.write_bytes(probe.image)
    if zipped:
        with zipfile.ZipFile(path := tmp_path / "game.ZIP", "w") as archive:
            archive.writestr(name, probe.image)
    vcs = boot(path)
    vcs.run(cycles=500)
    assert vcs.peek(0x80, len(probe.expected)) == probe.expected


@settings(max_examples=150)
@given(
    size=st.sampled_from([1, 128, 2 * K, 4 * K, 6 * K, 8 * K, 10 * K, 12 * K, 14 * K, 64 * K]),
    code=st.lists(st.sampled_from(["853f", "853e", "ade5ff", "8d4002", "2000d0", "adf8ff"])),
    end=st.binary(max_size=8),
    scheme=st.sampled_from([None, None, None, "4K", "E7", "3E", "DPC"]),
)
def test_any_image_is_loaded_whole_or_refused(size, code, end, scheme):
    data = image(size, *code, end=end[:size])
    try:
        cartridge = load(data, scheme=scheme)
    except InputError as error:
        assert "game.bin" in str(error)
    else:
        assert cartridge.rom.startswith(data[: 2 * K]) and cartridge.rom.endswith(data[-2 * K :])
