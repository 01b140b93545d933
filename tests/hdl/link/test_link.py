"""The link alone, with one small register for a device, from its serial pins."""

import pytest
from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from colorclock.hdl.link.link import Link
from colorclock.hdl.link.port import Port, byte_of, write_bytes
from colorclock.hdl.link.protocol import START, VERSION, Operation
from colorclock.hdl.terminal.uart import CLOCKS_PER_BIT, Receiver
from colorclock.sim.engines import Design, Factory, start
from colorclock.sim.fpga.link import packets
from colorclock.sim.fpga.link.packets import Reply
from tests.hdl.boards.rig import serial_levels

REGISTER = 9
WATCHED = "link.byte", "link.is_text", "host.byte", "host.valid"


class Linked(wiring.Component):
    rx: In(1, init=1)
    tick: In(1)
    value: Out(24)

    def elaborate(self, platform):
        m, port = Module(), Port().create()
        m.submodules.link = link = Link(b"hello\nmore", {REGISTER: port})
        m.submodules.host = host = Receiver()
        register = Signal(24)
        write_bytes(m, register, port.write, port.argument, port.w_data)
        with m.If(port.set):
            m.d.sync += register.eq(port.argument)
        m.d.comb += [
            link.rx.eq(self.rx),
            link.tick.eq(self.tick),
            host.rx.eq(link.tx),
            port.r_data.eq(byte_of(register, port.r_addr)),
            self.value.eq(register),
        ]
        return m


class Line:
    def __init__(self):
        self.engine = start(Design("linked", Factory(f"{__name__}:Linked")))
        self.greeting, _ = self.send(b"")

    def send(self, data):
        """What comes back, and what the terminal is given that it does not drop."""
        self.engine.start_recording(WATCHED)
        for level in serial_levels(data):
            self.engine.set("rx", level)
            self.engine.run(CLOCKS_PER_BIT)
        self.engine.run(20 * 10 * CLOCKS_PER_BIT)
        typed, is_typed, heard, is_heard = self.engine.stop_recording().values()
        answer = packets.Splitter().feed(bytes(heard[is_heard == 1].tolist()))
        return answer, bytes(typed[(is_typed == 1) & (typed < 0x80)].tolist())

    def rest(self):
        for level in 1, 0, 1, 0:
            self.engine.set("tick", level)
            self.engine.run(1)


@pytest.fixture
def line():
    return Line()


def test_only_the_first_line_is_the_greeting(line):
    assert bytes(line.greeting) == b"hello\n"
    assert line.send(packets.request(3, Operation.READ, 0, 6, 4))[0] == [Reply(VERSION, 3, b"more")]


def test_text_goes_to_the_terminal_round_a_request_that_holds_anything(line):
    request = packets.request(1, Operation.WRITE, REGISTER, 0, data=b"x" + START)
    assert line.send("aþ€".encode() + b"\xfeb" + request + b"c") == (
        [Reply(VERSION, 1, b"")],
        b"abc",
    )
    read = packets.request(2, Operation.READ, REGISTER, 1, 2)
    assert line.send(read)[0] == [Reply(VERSION, 2, START)]


def test_a_request_with_any_byte_damaged_is_neither_obeyed_nor_typed(line):
    request = packets.request(1, Operation.SET, REGISTER, 0x414243)
    for at in range(len(START), len(request)):
        damaged = request[:at] + bytes([request[at] ^ 0x40]) + request[at + 1 :]
        assert line.send(damaged + b"its data") == ([], b"")
        line.rest()
    assert line.engine.get("value") == 0
    assert line.send(request)[0] == [Reply(VERSION, 1, b"")]
    assert line.engine.get("value") == 0x414243


def test_a_request_that_is_cut_short_anywhere_gives_the_line_back(line):
    request = packets.request(1, Operation.WRITE, REGISTER, 0, data=b"abc")
    for end in range(len(request)):
        assert line.send(request[:end]) == ([], b"")
        line.rest()
        assert line.send(b"key") == ([], b"key")


@pytest.mark.parametrize("operation, data", [(Operation.SET, b""), (Operation.WRITE, b"\xff")])
def test_another_version_is_answered_and_not_obeyed(line, monkeypatch, operation, data):
    monkeypatch.setattr(packets, "VERSION", VERSION + 1)
    assert line.send(packets.request(7, operation, REGISTER, 1, data=data))[0] == [
        Reply(VERSION, 7, b"")
    ]
    assert line.engine.get("value") == 0
