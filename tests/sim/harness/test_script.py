import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorclock.sim import InputError
from colorclock.sim.harness import script
from colorclock.sim.harness.script import Hold, Script, Typing
from colorclock.sim.harness.when import When

# A recording of format 1, which every later release must go on reading.
FORMAT_1 = """\
colorclock-inputs 1
# Recorded with basic.
tv pal
input 30:up+fire
input 1200c:
type 200:RUN\\n
frames 600
"""
MEANING = Script(
    [Hold(When(30), ("up", "fire")), Hold(When(1200, True), ()), Typing(When(200), "RUN\n")],
    {"tv": "pal"},
    600,
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("script") / "inputs.txt"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return script.read(path)

    return read


@pytest.mark.parametrize(
    "saved",
    [
        FORMAT_1,
        FORMAT_1.rstrip(),
        FORMAT_1.replace("\n", "\r\n").encode("utf-8-sig"),
        FORMAT_1.replace("\n", "\r"),
        FORMAT_1.encode("utf-16"),
        "\n" + FORMAT_1.replace("\n", " \t\n\n  "),
        FORMAT_1.replace("input 30:up+fire", "INPUT\t30 : Up + FIRE"),
    ],
)
def test_a_recording_means_the_same_however_it_is_saved(read, saved):
    assert read(saved) == MEANING


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("input 3:up\n", "first line must be 'colorclock-inputs 1'"),
        ("colorclock-inputs 2\n", "format '2'.*upgrade"),
        (FORMAT_1 + "input 5\n", "line 8: '5' has no colon"),
        (FORMAT_1 + "jump 5\n", "line 8: cannot read 'jump 5'"),
        (FORMAT_1 + "ram lots\n", "line 8: cannot read 'ram lots'"),
        (FORMAT_1 + "frames 5c\n", "line 8: '5c' is no count"),
    ],
)
def test_a_malformed_recording_is_refused_with_its_line(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


controls = st.lists(st.sampled_from(["up", "fire", "key_a", "shift"]), unique=True).map(tuple)


@given(st.lists(st.builds(Hold, st.builds(When, st.integers(0, 9999)), controls)), st.text())
def test_what_is_recorded_reads_back(read, holds, comment):
    assert read(script.text_of(holds, {"ram": "32"}, 7, comment)) == Script(holds, {"ram": "32"}, 7)


@given(st.binary(max_size=40))
def test_any_further_bytes_are_read_or_refused_by_line(read, tail):
    try:
        assert read(FORMAT_1.encode() + tail).steps[:3] == MEANING.steps
    except InputError as error:
        assert ", line " in str(error)
