"""Cartridge files, and the gateware that they are loaded into. After atari800's DOC/cart.txt."""

import contextlib
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorclock.hdl.xl.fitting import Scheme
from colorclock.sim.errors import InputError
from colorclock.sim.machines.xl import cartridges
from tests.sim.machines.xl.probe import BASIC, TRIG3, K, Probe, car

RAM, FF = "RAM", "FF"
GONE = [RAM] * 4
XEGS = dict(zip((12, 13, 14, 23, 24, 25), (32, 64, 128, 256, 512, 1024), strict=True))
SWITCHABLE = dict(zip(range(33, 39), XEGS.values(), strict=True))


def rom(kb):
    """Each 4K block begins with its number, and ends with a mark that RAM lacks."""
    return b"".join(bytes([block]) * (4 * K - 1) + b"\x5a" for block in range(kb // 4))


def blocks(bus):
    """What is at $8000, $9000, $A000 and $B000."""
    kinds = {0x00: RAM, 0xFF: FF}
    seen = [kinds.get(bus[base + 0xFFF], bus[base]) for base in range(0x8000, 0xC000, 0x1000)]
    assert bus[TRIG3] == (seen[3] != RAM)
    return seen


def bank(number):
    return [2 * number, 2 * number + 1]


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        (rom(8), [RAM, RAM, 0, 1]),
        (rom(16), [0, 1, 2, 3]),
        (rom(4), [RAM, RAM, FF, 0]),
        (car(1, rom(8)), [RAM, RAM, 0, 1]),
        (car(2, rom(16)), [0, 1, 2, 3]),
        (car(58, rom(4)), [RAM, RAM, FF, 0]),
        (car(57, rom(4)[2 * K :]), [RAM, RAM, FF, 0xFF]),
    ],
    ids=len,
)
def test_standard_cartridges_ignore_writes_and_the_control_page(tmp_path, image, expected):
    bus = Probe(tmp_path, image)
    bus[0xD5FF] = bus[0xBFFF] = 0x81
    assert blocks(bus) == expected
    assert bus.machine.ram[0xBFFF] == 0


@pytest.mark.parametrize(("number", "kb"), (XEGS | SWITCHABLE).items())
def test_xegs_takes_its_bank_from_the_data_written(tmp_path, number, kb):
    bus, last = Probe(tmp_path, car(number, rom(kb))), kb // 8 - 1
    assert blocks(bus) == bank(0) + bank(last)
    for value in 1, 0x7E:
        bus[0xD5C3] = value
        bus.call("load", 0xD500)
        assert blocks(bus) == bank(value & last) + bank(last)
    bus[0xD500] = 0x82
    assert blocks(bus) == (GONE if number in SWITCHABLE else bank(2) + bank(last))


def test_the_xegs_with_banks_8_to_15(tmp_path):
    bus = Probe(tmp_path, car(67, rom(64)))
    assert blocks(bus) == [FF, FF, *bank(7)]
    bus[0xD500] = 10
    assert blocks(bus) == bank(2) + bank(7)


@pytest.mark.parametrize("access", ["load", "store"])
@pytest.mark.parametrize(
    ("number", "kb", "first", "steps"),
    [
        (8, 64, bank(0), {0x07: bank(7), 0x13: bank(7), 0x08: None, 0x02: bank(2)}),
        (22, 32, bank(0), {0x03: bank(3), 0x0F: None}),
        (76, 16, bank(0), {0x01: bank(1), 0x09: None}),
        (41, 128, bank(0), {0x0F: bank(15), 0x21: bank(15), 0x10: None, 0x08: bank(8)}),
        (42, 1024, bank(127), {0x00: bank(0), 0x80: None, 0x45: bank(0x45)}),
        (75, 1024, bank(0), {0x7F: bank(127), 0xFF: None}),
        (15, 16, [1, 0], {0x01: [3, 0], 0x08: None, 0x09: [2, 0], 0xF6: [1, 0]}),
        (44, 8, [1, 0], {0x09: [0, 0], 0x08: None, 0x01: [1, 0]}),
        (45, 16, [0, 3], {0x03: [2, 3], 0x04: [1, 3], 0x07: [2, 3], 0x02: [FF, 3], 0x0B: None}),
        (3, 16, [0, 3], {0x03: [1, 3], 0x04: [2, 3], 0x06: [FF, 3], 0x08: None, 0x10: [0, 3]}),
    ],
)
def test_the_others_take_it_from_the_address(tmp_path, access, number, kb, first, steps):
    bus = Probe(tmp_path, car(number, rom(kb)))
    assert blocks(bus) == [RAM, RAM, *first]
    for offset, expected in steps.items():
        bus.call(access, 0xD500 + offset, 0xAA)
        assert blocks(bus) == ([RAM, RAM, *expected] if expected else GONE)


def test_a_cartridge_hides_basic_and_outlasts_reset(tmp_path):
    bus = Probe(tmp_path, car(8, rom(64)))
    bus[0xD503] = 0
    bus.machine.press("reset", frames=1)
    bus.set_portb(0xFD)
    assert bus[0xA000] == 6
    bus[0xD508] = 0
    assert bus[0xA000] == BASIC


@pytest.mark.parametrize(
    ("image", "message"),
    [
        (car(11, rom(64)), r"type 11 \(SpartaDOS X\) is not supported"),
        (car(4, rom(32)), r"type 4 \(Atari 5200\)"),
        (car(999, rom(8)), r"type 999 \(unknown\)"),
        (car(12, rom(32))[:-1], "cut off: type 12 has 32,768 bytes of ROM, and it has 32,767"),
        (car(1, rom(16)), "too long"),
        (b"CART\0\0", "cut off in its header"),
        (rom(32), "give a CAR file"),
    ],
    ids=len,
)
def test_refusals(image, message):
    with pytest.raises(InputError, match=message):
        cartridges.parse(image)


def test_padding_is_dropped_and_a_wrong_checksum_is_only_a_warning(caplog):
    clean = car(1, rom(8))
    assert cartridges.parse(clean + b"\x1a" * 112) == cartridges.parse(clean)
    assert not caplog.text
    assert cartridges.parse(clean[:-1] + b"\0")[1] == rom(8)[:-1] + b"\0"
    assert "checksum" in caplog.text


@given(st.integers(0, 170), st.sampled_from([0, 2, 4, 8, 16, 32, 64, 128]), st.integers(-2, 2))
def test_any_car_file_is_refused_or_gives_a_rom_that_the_slot_takes(number, kb, error):
    with contextlib.suppress(InputError):
        _, image = cartridges.parse(car(number, bytes(max(kb * K + error, 0))))
        assert len(image) >= max(8, kb) * K and len(image).bit_count() == 1


XL_CODE, VCS_CODE = b"\x8d\x0a\xd4\x8d\xc6\x02", b"\x85\x02\x85\x02\x8d\x96\x02"


@pytest.mark.parametrize(
    ("kb", "code", "tail", "is_xl"),
    [
        (8, b"", (0xA000, 0x0400, 0xA100), True),
        (16, b"", (0x8000, 0x0500, 0xE4C0), True),
        (16, b"", (0x0000, 0x8000, 0x8123), True),  # a diagnostic cartridge
        (32, b"", (0xA000, 0x0400, 0xA100), True),
        (8, XL_CODE, (0xA000, 0xFF00, 0xB000), True),
        (8, VCS_CODE, (0xB000, 0xB000, 0xB000), False),
        (16, VCS_CODE, (0xF000, 0xF000, 0xF000), False),
        (8, b"", (0x8000, 0x0400, 0x8000), False),
        (8, b"", (0xA000, 0x0401, 0xA000), False),
    ],
)
def test_a_raw_image_is_told_by_its_content(kb, code, tail, is_xl):
    assert cartridges.looks_raw(code.ljust(kb * K - 6, b"\0") + struct.pack("<3H", *tail)) == is_xl


def oss_dump(order):
    header = struct.pack("<3H", 0xB000, 0x0500, 0xB100)
    ends = (header if mark == "M" else bytes([int(mark)]) for mark in order)
    return b"".join(end.rjust(4 * K, bytes([0x40 + n])) for n, end in enumerate(ends))


@pytest.mark.parametrize("order", ["034M", "043M", "M091"])
def test_a_raw_oss_image_is_known_by_the_numbers_that_end_its_banks(tmp_path, order):
    assert cartridges.looks_raw(oss_dump(order))
    bus = Probe(tmp_path, oss_dump(order))
    for number in map(int, order.replace("M", "")):
        bus[0xD500 + number] = 0
        assert (bus[0xAFFF], bus[0xBFFF]) == (number, 0xB1)
    assert bus.is_ram(0x8000)


@pytest.mark.parametrize("order", ["000M", "033M", "M09M", "0340"])
def test_other_raw_images_of_16k_are_standard(order):
    assert cartridges.parse(oss_dump(order))[0] is Scheme.STANDARD_16K
