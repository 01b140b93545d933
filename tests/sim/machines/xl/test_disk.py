import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorclock.sim.errors import InputError
from colorclock.sim.machines.xl import disk
from tests.sim.machines.xl.probe import atr, sectors

DENSITIES = pytest.mark.parametrize(("count", "size"), [(720, 128), (1040, 128), (720, 256)])
SINGLE = b"".join(sectors(720))


def contents(image, suffix=""):
    parsed = disk.parse(image, suffix)
    return [parsed.read(number) for number in range(1, parsed.sectors + 1)]


def test_sectors_of_512_bytes_are_all_whole():
    whole = [bytes([number]) * 512 for number in range(1, 65)]
    image = atr(b"".join(whole), 512)
    assert contents(image) == whole and disk.parse(image).to_file() == image


@DENSITIES
def test_atr_and_xfd_come_back_as_they_went_in(count, size):
    body = b"".join(sectors(count, size))
    for image in atr(body, size), body:
        assert disk.is_disk(image)
        assert contents(image) == sectors(count, size)
        assert disk.parse(image).to_file() == image


@pytest.mark.parametrize(
    "boot",
    [
        lambda three: b"".join(sector + bytes(128) for sector in three),
        lambda three: b"".join(sector * 2 for sector in three),
        lambda three: b"".join(three) + bytes(384),
    ],
    ids=["each padded", "each twice", "padded together"],
)
def test_padded_boot_sectors(boot):
    expected = sectors(720, 256)
    body = boot(expected[:3]) + b"".join(expected[3:])
    for image in atr(body, 256), atr(body, 256, declared=len(body) - 384), body:
        assert contents(image) == expected


@DENSITIES
@pytest.mark.parametrize("error", [-92160, -128, -16, 16, 384, 1 << 20])
@pytest.mark.parametrize("padding", [b"", b"\x1a" * 112])
def test_a_wrong_size_field_and_trailing_padding_change_nothing(count, size, error, padding):
    body = b"".join(sectors(count, size))
    assert contents(atr(body, size, len(body) + error) + padding) == sectors(count, size)


@pytest.mark.parametrize(("count", "size"), [(1, 128), (27, 128), (2, 256), (5, 256), (9000, 256)])
def test_disks_of_other_sizes(count, size):
    body = b"".join(sectors(count, size))
    for image in atr(body, size), atr(body, size, declared=0), atr(body, size) + b"\x1a" * 112:
        assert contents(image) == sectors(count, size)


@DENSITIES
@pytest.mark.parametrize("keep", [2, 15, 16, 100, 16 + 128 * 300, 50001, -128, -1])
def test_a_cut_off_atr(count, size, keep):
    with pytest.raises(InputError, match="cut off"):
        disk.parse(atr(b"".join(sectors(count, size)), size)[:keep], ".atr")


def test_a_short_disk_that_stops_between_sectors_gets_a_warning(caplog):
    image = atr(b"".join(sectors(27)))
    assert contents(image) == sectors(27) and not caplog.text
    assert contents(image[:-128]) == sectors(26) and "may be cut off" in caplog.text


@pytest.mark.parametrize(
    ("image", "suffix", "message"),
    [
        (SINGLE[:-128], ".xfd", "cut off or damaged: it has 92,032 bytes"),
        (atr(SINGLE, 1024), ".atr", "sectors of 1024 bytes"),
        (atr(SINGLE, 512)[:-128], "", "cut off"),
        (atr(SINGLE, 7), ".atr", "sectors of 7 bytes"),
        (b"hello", ".atr", "not a disk image"),
        (atr(bytes(128 << 16)), "", "65,536 sectors; the limit is 65,535"),
    ],
    ids=len,
)
def test_refusals(image, suffix, message):
    with pytest.raises(InputError, match=message):
        disk.parse(image, suffix)


def test_a_write_leaves_the_disk_that_it_was_made_from():
    before = disk.parse(atr(SINGLE))
    after = before.with_sector(720, b"x" * 128)
    assert (before.to_file(), after.to_file()) == (atr(SINGLE), atr(SINGLE[:-128] + b"x" * 128))


def test_an_xfd_formatted_to_a_shape_that_its_size_cannot_tell_becomes_an_atr():
    assert disk.parse(SINGLE).formatted(1040, 128).to_file() == bytes(1040 * 128)
    assert disk.parse(SINGLE).formatted(1440, 128).to_file() == atr(bytes(1440 * 128))


@given(st.integers(0, 3000), st.integers(0, 3000), st.sampled_from([128, 256]), st.binary())
def test_any_atr_is_refused_or_survives_being_saved(length, declared, size, pattern):
    body = ((pattern or b"\0") * length)[:length]
    with contextlib.suppress(InputError):
        first = contents(atr(body, size, declared))
        assert first and all(len(sector) in (128, size) for sector in first)
        assert contents(disk.parse(atr(body, size, declared)).to_file()) == first
