"""Corners of the grammar and of reading numbers.

The expected values were read from Turbo-BASIC XL 1.5 and Altirra BASIC, run as black boxes.
"""

import pytest


@pytest.mark.parametrize(
    "number, listed",
    [("20.4", 20), ("20.5", 21), ("1E2", 100), (".6", 1), ("10.", 10), ("+5", 5), ("007", 7)],
)
def test_a_line_number_is_any_number_rounded(basic, number, listed):
    assert basic.enter(f"{number} ? 1\nLIST") == f"{listed} ? 1"


def test_e_without_a_digit_is_no_exponent(basic):
    assert basic.enter("10E=1\nLIST") == "10 E=1"


@pytest.mark.parametrize(
    "item, read",
    [(" 5", "5"), ("+5", "5"), ("5.", "5"), ("1E2", "100"), ("5,", "5")]
    + [(item, "E8") for item in ("5 ,6", "5X", "- 5", "1 2", "1E", "1e2", ".", ",", "1E99")],
)
def test_read_takes_a_number_and_nothing_after_it(basic, item, read):
    listing = f'10 TRAP 30:READ A:? A:END\n20 DATA {item}\n30 ? "E";PEEK(195)'
    assert basic.run(listing) == read


@pytest.mark.parametrize("line, read", [(b" 5,", "5"), (b"5 ,", "E8")])
def test_input_reads_as_read_does(basic, line, read):
    listing = '10 TRAP 20:OPEN #1,4,0,"D:A":INPUT #1,A:? A:END\n20 ? "E";PEEK(195)'
    assert basic.run(listing, line + b"\x9b") == read


def test_an_error_closes_the_file_that_basic_opened(basic):
    assert basic.run('10 TRAP 20:LOAD "D:A"\n20 ? PEEK(195);" ";PEEK(944)', b"\0") == "136 255"


TURBO_FORMS = {
    'OPEN #1,4,0,"D:A":GET #1;A,B:? A;B': "6566",
    'OPEN #1,4,0,"K:":STATUS #1;A:? A': "1",
    "PUT #0;65,66": "AB",
    "READ A:? 1E0;2E+00;A:DATA 3E-0": "123",
    'OPEN #1,8,0,"D:A":%PUT #1;7,8:CLOSE #1:OPEN #1,4,0,"D:A":%GET #1;A,B:? A;B': "78",
    "10 IF 1 THEN $1E\n20 ? 20\n30 ? 30": "30",
    "10 DO:EXIT #A\n20 LOOP\n30 ? 30\n40 # A": "30",
}


@pytest.mark.parametrize("listing, screen", TURBO_FORMS.items())
def test_forms_that_only_turbo_basic_takes(turbo, atari, listing, screen):
    assert turbo.run(listing, b"AB") == screen
    assert "ERROR-" in atari.run(listing, b"AB")


@pytest.mark.parametrize("statement", ["BPUT #1;1,2", "NOTE #1;A,B", "GET #1,A;B", "PUT 1;2"])
def test_a_semicolon_is_no_comma_elsewhere(turbo, statement):
    assert turbo.enter(f"10 {statement}").startswith("10 ERROR-")
