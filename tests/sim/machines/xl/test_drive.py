"""The drives, from the computer's end of the cable. Altirra Hardware Reference Manual, 9.1."""

import functools

import numpy as np
import pytest
from amaranth import Module
from amaranth.lib import wiring

from colorclock.sim import engines
from colorclock.sim.machines.xl import disk, drive, uart
from tests.sim.machines.xl.probe import atr, sectors

BIT = 188  # clocks, as POKEY makes them
MICROSECOND = 3.58


def framed(data):
    checksum = functools.reduce(lambda total, byte: sum(divmod(total + byte, 256)), data, 0)
    return bytes([*data, checksum])


def build():

    class Socket(wiring.Component):
        data_out: wiring.In(1, init=1)
        command_n: wiring.In(1, init=1)
        sample: wiring.Out(1)
        stop: wiring.Out(1)

        def elaborate(self, platform):
            m = Module()
            m.submodules.uart = port = uart.Uart()
            m.d.comb += [port.data_out.eq(self.data_out), port.command_n.eq(self.command_n)]
            m.d.comb += [self.sample.eq(port.data_in), self.stop.eq(port.arrived)]
            return m

    return Socket()


class Cable:
    def __init__(self, *images):
        self.engine = engines.start(
            engines.Design("sio", engines.Factory(f"{__name__}:build")), "native"
        )
        self.drives = drive.Drives(
            self.engine, "uart", [("disk", disk.parse(image)) for image in images]
        )
        self.line = []

    def wait(self, clocks):
        while clocks:
            samples = np.empty(clocks, np.uint32)
            done = self.engine.run(clocks, samples)
            self.line.append(samples[:done])
            self.drives.serve()
            clocks -= done

    def send(self, data, bit=BIT, stop=1):
        for byte in data:
            for level in 0, *(byte >> n & 1 for n in range(8)), stop:
                self.engine.set("data_out", level)
                self.wait(bit)
        self.engine.set("data_out", 1)
        self.line = []

    def listen(self, bits=3000):
        """The bytes that come, and in `starts` the clock at which each began."""
        self.wait(bits * BIT)
        line, self.line = np.concatenate(self.line), []
        data, self.starts = [], []
        for edge in np.flatnonzero(line[:-1] > line[1:]) + 1:
            if not self.starts or edge > self.starts[-1] + 9.5 * BIT:
                levels = line[edge + BIT // 2 :: BIT][:10]
                assert (levels[0], levels[9]) == (0, 1)
                data.append(sum(int(level) << n for n, level in enumerate(levels[1:9])))
                self.starts.append(edge)
        return bytes(data)

    def begin(self, frame, **faults):
        self.engine.set("command_n", 0)
        self.wait(3000)
        self.send(frame, **faults)
        assert self.listen(20) == b""
        self.engine.set("command_n", 1)

    def command(self, code, sector=0, unit=1):
        self.begin(framed([0x30 + unit, ord(code), sector & 0xFF, sector >> 8]))
        return self.listen()

    def write(self, code, sector, frame):
        assert self.command(code, sector) == b"A"
        self.send(frame)
        return self.listen()


def image(count=720, size=128, flags=0):
    return atr(b"".join(sectors(count, size)), size, flags=flags)


@pytest.mark.parametrize(
    ("count", "size", "status", "geometry"),
    [
        (720, 128, 0x10, "2801 0012 0000 0080"),
        (1040, 128, 0x90, "2801 001a 0004 0080"),
        (720, 256, 0x30, "2801 0012 0004 0100"),
    ],
)
def test_status_read_and_write_in_each_density(count, size, status, geometry):
    cable, expected = Cable(image(count, size)), sectors(count, size)
    assert cable.command("S") == b"AC" + framed([status, 0xFF, 0xE0, 0])
    assert cable.command("N") == b"AC" + framed(bytes.fromhex(f"{geometry} ff000000"))
    for code, sector in ("P", 3), ("W", 4), ("W", count):
        assert cable.command("R", sector) == b"AC" + framed(expected[sector - 1])
        data = bytes(range(255, -1, -1))[: len(expected[sector - 1])]
        assert cable.write(code, sector, framed(data)) == b"AC"
        assert cable.command("R", sector) == b"AC" + framed(data)
        expected[sector - 1] = data
    assert cable.drives.drives[0].disk.to_file() == atr(b"".join(expected), size)


def test_answers_keep_to_the_protocols_times():
    cable = Cable(image())
    cable.command("R", 1)
    ack, complete = cable.starts[:2]
    assert ack < 16000 * MICROSECOND and complete - (ack + 10 * BIT) > 250 * MICROSECOND
    cable.write("W", 1, framed(bytes(128)))
    assert 850 * MICROSECOND < cable.starts[0] < 16000 * MICROSECOND


def test_each_drive_answers_only_to_its_own_number():
    cable = Cable(image(), image(1040))
    assert [cable.command("S", unit=unit)[2:3] for unit in (0, 1, 2, 3, 0x1F)] == [
        *(b"", b"\x10", b"\x90", b"", b"")
    ]


@pytest.mark.parametrize(("code", "sector"), [("R", 0), ("R", 721), ("W", 0), ("?", 0), ("\0", 0)])
def test_a_bad_command_gets_a_nak_and_shows_in_the_next_status(code, sector):
    cable = Cable(image())
    assert cable.command(code, sector) == b"N"
    assert [cable.command("S")[2] for _ in range(2)] == [0x11, 0x10]


@pytest.mark.parametrize(
    ("frame", "faults"),
    [
        (b"1S\0\0\x85", {}),
        (b"1S\0\0", {}),
        (b"1S\0\0\x84", {"bit": 68}),
        (b"1S\0\0\x84", {"stop": 0}),
    ],
)
def test_a_damaged_command_frame_gets_no_answer(frame, faults):
    cable = Cable(image())
    cable.begin(frame, **faults)
    assert cable.listen() == b""
    assert cable.command("S").startswith(b"AC")


def test_a_damaged_or_abandoned_data_frame_writes_nothing():
    cable = Cable(image())
    assert cable.write("W", 5, bytes(128) + b"\1") == b"N"
    assert cable.command("S")[2] == 0x12
    assert cable.write("W", 5, bytes(100)) == b""
    assert cable.command("R", 5) == b"AC" + framed(sectors(5)[4])


def test_a_new_command_cuts_an_answer_short():
    cable = Cable(image())
    cable.begin(framed(b"1R\5\0"))
    cable.wait(300 * BIT)
    assert cable.command("S") == b"AC" + framed([0x10, 0xFF, 0xE0, 0])


@pytest.mark.parametrize(
    ("before", "code", "geometry", "after"),
    [
        ((720, 128), "!", None, (720, 128)),
        ((1040, 128), "!", None, (720, 128)),
        ((720, 256), "!", None, (720, 256)),
        ((3, 128), "!", None, (720, 128)),
        ((720, 128), '"', None, (1040, 128)),
        ((720, 128), "!", "2801 0012 0004 0100 ff000000", (720, 256)),
    ],
)
def test_format(before, code, geometry, after):
    cable, (count, size) = Cable(image(*before)), after
    if geometry:
        assert cable.write("O", 0, framed(bytes.fromhex(geometry))) == b"AC"
    assert cable.command(code) == b"AC" + framed(b"\xff" * size)
    assert cable.drives.drives[0].disk.to_file() == atr(bytes(384 + (count - 3) * size), size)


def test_a_geometry_that_cannot_be_is_an_error():
    geometry = bytes.fromhex("ff01 ffff 0104 0100 ff000000")
    assert Cable(image()).write("O", 0, framed(geometry)) == b"AE"


def test_a_write_protected_image_stays_as_it_is():
    cable = Cable(image(flags=1))
    assert cable.write("W", 5, framed(bytes(128))) == b"AE"
    assert cable.command("S")[2:4] == bytes([0x1C, 0xBF])
    assert cable.command("!").startswith(b"AE")
    assert cable.drives.drives[0].disk.to_file() == image(flags=1)
