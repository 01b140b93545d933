import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorclock.hdl.xl.romdisk import CAPACITY, FIRMWARE_SIZE
from colorclock.sim import InputError
from colorclock.sim.machines.xl import romdisk
from colorclock.sim.machines.xl.xex import INITAD, RUNAD, Segment, build, parse, with_run_address

segments = st.lists(
    st.builds(
        Segment,
        st.integers(0x80, 0xFF00).filter(lambda start: start % 257),
        st.binary(min_size=1, max_size=20),
    ),
    min_size=1,
    max_size=5,
)
filling = st.builds(
    bytes.__mul__, st.sampled_from([b"\0", b"\x1a", b"\xff", b"\x9b", b" "]), st.integers(0, 130)
)
padding = st.builds(bytes.__add__, st.sampled_from([b"", b"\n", b"\r\n\x1a"]), filling)


@given(segments, padding)
def test_segments_come_back_whatever_pads_the_file(segments, padding):
    assert parse(build(segments) + padding) == segments


@given(segments, segments)
def test_files_joined_end_to_end_are_one_file(first, second):
    assert parse(build(first) + build(second)) == first + second


@given(st.binary(max_size=40))
def test_any_file_is_refused_or_gives_whole_segments(data):
    try:
        segments = parse(b"\xff\xff" + data)
    except InputError as error:
        assert "offset" in str(error)
    else:
        assert parse(build(segments)) == segments


GOOD = build([Segment(0x2000, b"abcd")])


@pytest.mark.parametrize(
    "data, message",
    [
        (b"ab", r"does not begin with \$FF \$FF"),
        (b"\xff\xff", "at offset 2, before its first segment"),
        (GOOD[:-1], r"segment 1, at offset 2, is cut off: \$2000-\$2003 needs 4 bytes and has 3"),
        (GOOD + b"\x01\x30\x05", "segment 2, at offset 10, is cut off in its header"),
        (GOOD + b"\x00\x30", "segment 2, at offset 10, is cut off in its header"),
        (GOOD + b"\x00\x20\x20\x20\0\0", "segment 2, at offset 10, is cut off"),
        (GOOD + b"\xff\xff\x00\x30\xff\x2f!", r"offset 12, runs backward, from \$3000 to \$2FFF"),
    ],
)
def test_a_damaged_file_is_refused_with_the_place(data, message):
    with pytest.raises(InputError, match=message):
        parse(data)


@pytest.mark.parametrize(
    "tail, rest", [(b"\x00\x30\x0f\x30ab", [Segment(0x3000, b"ab")]), (b"\x01\x30\x05", [])]
)
def test_a_file_may_stop_short_once_it_has_given_its_start(tail, rest):
    whole = [Segment(0x2000, b"abcd"), Segment(RUNAD, b"\x00\x20")]
    assert parse(build(whole) + tail) == whole + rest


CODE = Segment(0x2000, b"\x60")


@pytest.mark.parametrize(
    "segments, start",
    [
        ([CODE, Segment(0x3000, b"data")], 0x2000),
        ([Segment(0x80, b"\x60")], 0x80),
        ([Segment(0x22F, b"\0"), Segment(0xD400, b"\0"), CODE], 0x2000),
        ([CODE, Segment(0x3000, b"\x60"), Segment(INITAD, b"\x00\x30")], 0x2000),
        ([CODE, Segment(INITAD, b"\x00\x20")], None),
        ([CODE, Segment(RUNAD + 1, b"\x20")], None),
        ([Segment(0x2C8, b"\0")], None),
    ],
)
def test_the_start_of_a_file_that_names_none(segments, start):
    added = [Segment(RUNAD, start.to_bytes(2, "little"))] if start else []
    assert with_run_address(segments) == added + segments


def test_the_rom_disk_takes_a_file_up_to_its_size():
    assert romdisk.FILE_LIMIT == CAPACITY - FIRMWARE_SIZE
    assert len(romdisk.for_basic(b"A", bytes(romdisk.FILE_LIMIT - 1))) == CAPACITY
    with pytest.raises(InputError, match="the ROM disk holds 523,776"):
        romdisk.for_binary(build([Segment(0x1000, b"x" * 0x8000)] * 16))
