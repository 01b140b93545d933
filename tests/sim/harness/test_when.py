import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorclock.sim import InputError
from colorclock.sim.harness.when import MAX_FRAMES, Span, When, parse_span, parse_when

whens = st.builds(When, st.integers(1, MAX_FRAMES), st.booleans())


@given(whens)
def test_a_moment_reads_back_from_its_text(when):
    assert parse_when(str(when)) == when
    assert parse_when(f" {when} ".upper()) == when


@given(st.text("0123456789c-, .e²", max_size=12))
def test_any_text_is_a_span_that_reads_back_or_an_error(text):
    try:
        span = parse_span(text)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert parse_span(str(span)) == span


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0", "numbered from 1"),
        ("9-3", "write 3-9"),
        ("-3", "no range"),
        ("1-2-3", "no range"),
        ("1.5", "no frame or cycle"),
        ("99999999999", "past the limit"),
    ],
)
def test_a_bad_span_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_span(text)


@pytest.mark.parametrize(
    ("text", "met"),
    [("4", False), ("5", True), ("99c", False), ("100c", True), ("199c", True), ("200c", False)]
    + [("3-150c", True), ("150c-9", True), ("3-99c", False)],
)
def test_a_span_meets_the_frames_that_hold_it(text, met):
    assert isinstance(span := parse_span(text), Span)
    assert span.meets(frame=5, first_cycle=100, end_cycle=200) is met
