"""The floating-point package, against Python's decimal arithmetic."""

import math
import operator
import random
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal, localcontext

import pytest

from tests.roms.os.bcd import decode, encode, last_place
from tests.roms.os.rig import BUFFER


@pytest.fixture(autouse=True)
def enough_digits():
    with localcontext(prec=250):
        yield


def numbers(seed, count, powers=range(-8, 9)):
    """Numbers of 1 to 10 digits, rich in the zeros and nines that make carries run."""
    chance = random.Random(seed)
    for _ in range(count):
        digits = chance.choices(
            chance.choice(["0123456789", "09", "0001"]), k=chance.randint(1, 10)
        )
        text = f"{chance.choice('+-')}{chance.randint(1, 9)}.{''.join(digits[1:])}"
        yield decode(encode(Decimal(text).scaleb(chance.choice(powers))))


def compute(rig, routine, first, second=0, **registers):
    """FR0's bytes afterwards, or None if the routine fails."""
    rig["FR0"], rig["FR1"] = encode(first), encode(second)
    result = rig.call(routine, **registers)
    assert not result.decimal
    return None if result.carry else rig.xl.peek("FR0", 6)


def aligned_sum(first, second):
    """The sum once the smaller has lost what lies beyond the larger's last digit."""
    if not (first and second):
        return first + second
    place = max(last_place(first), last_place(second))
    return first.quantize(place, ROUND_DOWN) + second.quantize(place, ROUND_DOWN)


OPERATIONS = {
    "FADD": aligned_sum,
    "FSUB": lambda first, second: aligned_sum(first, -second),
    "FMUL": operator.mul,
    "FDIV": operator.truediv,
}
EDGES = [
    Decimal(text) for text in "0 1 -1 1E-98 9.999999999E97 -9.999999999E97 99.99999999".split()
]


@pytest.mark.parametrize("routine", OPERATIONS)
def test_arithmetic_is_exact_to_the_last_digit(rig, routine):
    near = zip(numbers(1, 500, range(-3, 4)), numbers(2, 500, range(-3, 4)), strict=True)
    far = zip(numbers(3, 300, range(-98, 98)), numbers(4, 300, range(-98, 98)), strict=True)
    wide = zip(numbers(5, 200), numbers(6, 200), strict=True)
    for first, second in [*near, *far, *wide, *((a, b) for a in EDGES for b in EDGES)]:
        fails = routine == "FDIV" and not second
        expected = None if fails else encode(OPERATIONS[routine](first, second))
        assert compute(rig, routine, first, second) == expected, (first, second)


def test_every_entry_of_the_table_of_squares(rig):
    for n in range(1, 100):
        for first, second in ((n, 99), (99, n), (n, n), (n, min(n + 1, 99))):
            assert compute(rig, "FMUL", first, second) == encode(first * second)


@pytest.mark.parametrize("routine", OPERATIONS)
def test_arithmetic_keeps_what_basics_leave_in_page_zero(rig, routine):
    kept = [*range(0x80, 0xD4), *range(0xEF, 0xF5), *range(0xFB, 0x100)]
    for address in kept:
        rig[address] = address
    compute(rig, routine, Decimal("12.3456789"), Decimal("-0.987654321"))
    assert [rig[address] for address in kept] == kept


def test_integers_go_there_and_back(rig):
    for n in [*range(300), *range(0, 65536, 251), 9999, 10000, 65535]:
        rig["FR0"] = n.to_bytes(2, "little") + b"junk"
        assert not rig.call("IFP").decimal
        assert rig.xl.peek("FR0", 6) == encode(n)
        assert not rig.call("FPI").carry
        assert rig.word("FR0") == n


@pytest.mark.parametrize(
    "number, integer",
    [("0.004", 0), ("0.4999", 0), ("0.5", 1), ("99.5", 100), ("255.5", 256), ("9999.5", 10000)]
    + [("65535.49", 65535), ("65535.5", None), ("70000", None), ("1E6", None), ("-1", None)],
)
def test_fpi_rounds_and_checks_its_range(rig, number, integer):
    result = compute(rig, "FPI", number)
    assert (result and int.from_bytes(result[:2], "little")) == integer


def as_text(rig, number):
    before = compute(rig, "FASC", number)
    assert before == encode(number)
    text = rig.xl.peek(rig.word("INBUFF"), 20)
    end = next(index for index, byte in enumerate(text) if byte & 0x80)
    return text[:end].decode() + chr(text[end] & 0x7F)


def from_text(rig, text):
    """The number's bytes or None, and the text left over."""
    rig[BUFFER] = b"#" + text.encode() + b"\x9b"
    rig.set_word("INBUFF", BUFFER)
    rig["CIX"] = 1
    return compute(rig, "AFP", 77), text[rig["CIX"] - 1 :]


@pytest.mark.parametrize(
    "text",
    "0 1 -5.5 10 100 0.5 0.01 0.0123456789 0.3333333333 1000000000 9999999999 12345.6789 "
    "1E+10 1.5E+10 1.0E+11 1.234567891E+11 1.0E-03 1E-04 -9.87E-05 1E-98 9.999999999E+97".split(),
)
def test_numbers_print_as_on_an_atari(rig, text):
    assert as_text(rig, text) == text


def test_printed_numbers_read_back(rig):
    for number in [*numbers(7, 200), *numbers(8, 200, range(-98, 98))]:
        text = as_text(rig, number)
        assert Decimal(text) == number
        assert from_text(rig, text) == (encode(number), "")


@pytest.mark.parametrize(
    "text, number, rest",
    [
        ("  +007.50,", "7.5", ","),
        (".5", "0.5", ""),
        ("5.", "5", ""),
        ("1.2.3", "1.2", ".3"),
        ("-0", "0", ""),
        ("0E99", "0", ""),
        ("12E", "12", "E"),
        ("12E+X", "12", "E+X"),
        ("1E-3THEN", "0.001", "THEN"),
        ("123456789987654", "123456789000000", ""),
        ("0." + "0" * 94 + "5E99", "50000", ""),
        ("1" + "0" * 100 + "E-99", "10", ""),
        ("1E-99", "0", ""),
        ("1E-99999", "0", "999"),
    ],
)
def test_text_is_read_as_far_as_it_is_a_number(rig, text, number, rest):
    assert from_text(rig, text) == (encode(number), rest)


@pytest.mark.parametrize("text", ["", "X", "-", ".", "E5", "1E98", "1E99999", "9" * 200 + "E200"])
def test_text_that_is_no_number_or_too_large_fails(rig, text):
    assert from_text(rig, text)[0] is None


def test_powers_of_ten_and_their_logarithms_are_exact(rig):
    for power in range(-98, 98):
        assert compute(rig, "EXP10", power) == encode(f"1E{power}")
        assert compute(rig, "LOG10", f"1E{power}") == encode(power)


def within(result, exact, error):
    return abs(decode(result) - exact) <= last_place(exact) / 2 + error


def test_exp10_is_rounded_from_eleven_good_digits(rig):
    for power in numbers(9, 250, range(-13, 2)):
        if abs(power) < 98:
            exact = 10**power
            assert within(compute(rig, "EXP10", power), exact, exact * Decimal("1E-10")), power


def test_log10_is_rounded_from_ten_good_places(rig):
    for number in map(abs, numbers(10, 250, range(-30, 30))):
        assert within(compute(rig, "LOG10", number), number.log10(), Decimal("1E-10")), number


def test_the_natural_functions(rig):
    assert compute(rig, "EXP", 1) == encode(Decimal(1).exp(), ROUND_HALF_UP)
    assert compute(rig, "EXP", 0) == encode(1)
    assert compute(rig, "LOG", 1) == encode(0)
    for x in numbers(11, 60, range(-3, 2)):
        assert decode(compute(rig, "EXP", x)) == pytest.approx(x.exp(), rel=Decimal("1E-8"))
        logarithm = pytest.approx(abs(x).ln(), rel=Decimal("2E-8"), abs=Decimal("3E-10"))
        assert decode(compute(rig, "LOG", abs(x))) == logarithm


@pytest.mark.parametrize(
    "routine, number, result",
    [("LOG", 0, None), ("LOG10", -1, None), ("EXP10", 98, None), ("EXP10", 100, None)]
    + [
        ("EXP", 226, None),
        ("EXP", "9E97", None),
        ("EXP10", -99, bytes(6)),
        ("EXP", -999, bytes(6)),
    ],
)
def test_functions_out_of_range(rig, routine, number, result):
    assert compute(rig, routine, number) == result


def pointing_at(address):
    return {"x": address & 0xFF, "y": address >> 8}


def test_a_polynomial_across_a_page_boundary(rig):
    rig[BUFFER - 8] = encode(2) + encode(-3) + encode(0) + encode(5)
    assert compute(rig, "PLYEVL", 4, a=4, **pointing_at(BUFFER - 8)) == encode(128 - 48 + 5)
    assert compute(rig, "PLYEVL", "1E40", a=4, **pointing_at(BUFFER - 8)) is None


def test_the_helpers_with_which_a_basic_finds_an_arctangent(rig):
    for x in ("0", "0.1", "0.5", "0.8", "1"):
        square = Decimal(x) ** 2
        ratio = decode(compute(rig, "PLYEVL", square, a=11, **pointing_at(0xDFAE)))
        assert float(ratio * Decimal(x)) == pytest.approx(math.atan(float(x)), abs=2e-9)
    assert compute(rig, 0xDE95, 2, **pointing_at(0xDF6C)) == encode("0.6")
    rig.call("FLD0R", **pointing_at(0xDFF0))
    assert float(decode(rig.xl.peek("FR0", 6))) == pytest.approx(math.pi / 4, abs=5e-11)


def test_the_moves(rig):
    rig[BUFFER] = b"abcdefghijkl"
    rig.call(0xDD89, **pointing_at(BUFFER))
    rig.call(0xDD98, **pointing_at(BUFFER + 6))
    assert rig.xl.peek("FR0", 6) + rig.xl.peek("FR1", 6) == b"abcdefghijkl"
    rig.call(0xDDB6)
    assert rig.xl.peek("FR1", 6) == b"abcdef"
    rig.call(0xDD8D)
    rig.call(0xDDA7, **pointing_at(BUFFER + 12))
    assert rig.xl.peek(BUFFER + 12, 6) == b"ghijkl"
    rig.call(0xDA44)
    rig.call(0xDDAB)
    rig.call(0xDD9C)
    assert rig.xl.peek("FR1", 6) == bytes(6)


def test_the_text_and_normalising_helpers(rig):
    rig.call(0xDA51)
    rig["LBUFF"], rig["CIX"] = b"A  7:", 1
    assert rig.call(0xDBA1).y == rig["CIX"] == 3
    assert rig.call(0xDBAF)[:4:3] == (7, False)
    rig["CIX"] = 4
    assert rig.call(0xDBAF).carry
    rig["FR0"] = bytes.fromhex("c2000012340099")
    rig.call(0xDC00)
    assert rig.xl.peek("FR0", 6) == encode("-12.34")
