"""Ports that have no board on them, and the packets on those that have."""

import os
import random
import select
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from importlib import metadata

import pytest
import serial
from hypothesis import given
from hypothesis import strategies as st

from colorclock.hdl.link.protocol import START, VERSION, Device, Operation
from colorclock.sim.errors import InputError
from colorclock.sim.fpga.link import connection, packets
from colorclock.sim.fpga.link.identity import Identity
from colorclock.sim.fpga.link.simulation import pseudo_terminal
from tests.sim.fpga.link.desk import in_the_background

IDENTITY = Identity("desk", "2600", "ntsc", "threes", Counter({"cart.rom": 4096, "FLAT": 1}))


def reply(tag, data=b"", version=VERSION):
    body = bytes([version, tag, len(data)]) + data
    return START + body + packets.crc(body).to_bytes(2, "big")


def answering(respond):
    """Something on a port that gives `respond` of whatever it hears."""

    def step(end):
        if select.select([end], [], [], 0.01)[0]:
            os.write(end, respond(os.read(end, 4096)))

    return in_the_background(step)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(connection, "TRY_SECONDS", 0.1)


@pytest.mark.parametrize(
    "respond",
    [
        lambda _: b"",
        bytes,
        lambda _: random.Random(1).randbytes(999),
        lambda _: START + b"\1\2\xff",
    ],
    ids=["silence", "echo", "noise", "a packet that never ends"],
)
def test_another_bitstream_is_no_board(colorclock, impatient, respond):
    with answering(respond) as port:
        status, _, err = colorclock("board", "load", "threes", "--port", port)
    assert status == 2 and f"no colorclock board answers on {port}" in err


def test_another_version_of_the_link_is_named(colorclock):
    with answering(lambda request: reply(request[3], version=VERSION + 1)) as port:
        status, _, err = colorclock("board", "check", "threes", "--port", port)
    assert status == 2 and f"has version {VERSION + 1} of the link" in err


def test_what_is_no_port_is_refused_and_left_alone(colorclock, cartridge, stripes):
    for port, cause in ("missing", "there is no such port"), (cartridge, "no serial port"):
        status, _, err = colorclock("board", "load", "threes", "--port", port)
        assert status == 2 and cause in err
    assert cartridge.read_bytes() == stripes.data


def test_a_port_that_is_in_use_is_refused(colorclock):
    with pseudo_terminal() as (_, port), serial.Serial(port, exclusive=True):
        assert "another program has it" in colorclock("board", "load", "2048", "--port", port).err


def test_a_pulled_cable_and_a_board_that_stops_are_told_apart(monkeypatch):
    answers = [IDENTITY.encode()]
    with ExitStack() as cable:
        port = cable.enter_context(
            answering(lambda request: reply(request[3], answers.pop()) if answers else b"")
        )
        with connection.connect(port) as board:
            monkeypatch.setattr(connection, "TRY_SECONDS", 0.1)
            with pytest.raises(InputError, match="has stopped answering"):
                board.ping()
            cable.close()
            with pytest.raises(InputError, match="has gone"):
                board.ping()


def test_the_crc_is_ccitts():
    assert packets.crc(b"123456789") == 0x29B1
    header = packets.request(5, Operation.SET, Device.POWER, 0x010203)[:-2]
    assert header == b"\xfe\xc0\x01\x05\x81\x03\x02\x01\x00"


_PARTS = st.text("abc\x11\x13", max_size=5) | st.tuples(st.integers(0, 255), st.binary(max_size=40))


@given(st.lists(_PARTS), st.integers(1, 20))
def test_replies_and_text_are_parted_however_they_arrive(parts, size):
    line, expected = b"", []
    for part in parts:
        is_text = isinstance(part, str)
        line += part.encode() if is_text else reply(*part)
        expected += part.encode() if is_text else [packets.Reply(VERSION, *part)]
    splitter = packets.Splitter()
    chunks = (line[at : at + size] for at in range(0, len(line), size))
    assert [found for chunk in chunks for found in splitter.feed(chunk)] == expected


@given(st.binary(max_size=30), st.integers(0, 1000))
def test_no_reply_with_a_wrong_bit_is_taken_and_the_next_is(data, bit):
    damaged = bytearray(reply(1, data))
    damaged[bit // 8 % len(damaged)] ^= 1 << bit % 8
    splitter = packets.Splitter()
    found = splitter.feed(bytes(damaged) + reply(2)) + splitter.give_up()
    assert [each for each in found if isinstance(each, packets.Reply)] == [packets.Reply(1, 2, b"")]


@given(st.text(), st.text(), st.binary())
def test_any_names_make_one_plain_line_that_reads_back(board, program, beyond):
    encoded = Identity(board, "2600", "pal", program, IDENTITY.room).encode()
    assert encoded.splitlines()[0].decode("ascii").isprintable()
    assert Identity.decode(encoded + beyond).room == IDENTITY.room
    assert Identity.decode(beyond) is None


@pytest.mark.slow
def test_simulate_prints_its_port_and_the_board_greets_whoever_listens(colorclock):
    command = [sys.executable, "-m", "colorclock.cli", "board", "simulate", "threes"]
    with subprocess.Popen([*command, "--board", "icebreaker"], stdout=subprocess.PIPE) as board:
        try:
            port = board.stdout.readline().decode().rstrip()
            with os.fdopen(os.open(port, os.O_RDONLY | os.O_NOCTTY), "rb") as terminal:
                assert terminal.readline().decode() == (
                    f"colorclock {metadata.version('colorclock')} "
                    "board=icebreaker machine=2600 tv=ntsc program=threes\r\n"
                )
            assert colorclock("board", "load", "2048", "--port", port).status == 0
            assert colorclock("board", "check", "2048", "--port", port, "--frames", 5).status == 0
        finally:
            board.terminate()
        assert board.wait() == 0
