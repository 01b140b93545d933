"""A simulated board behind a pseudo-terminal, with a cable that can damage bytes or be pulled."""

import os
import threading
from contextlib import contextmanager, suppress

from colorclock.sim.fpga.link.simulation import SimulatedBoard, pseudo_terminal
from tests.hdl.boards.rig import Rig


class Desk:
    """`to_board` and `from_board` change the bytes on their way. `heard` has all that it sent."""

    def __init__(self, rig, port):
        self.rig, self.port, self.heard = rig, port, b""
        self.to_board = self.from_board = bytes
        self.paused = threading.Lock()
        self._board = SimulatedBoard(rig.engine, 27_000_000)

    def step(self, end):
        outgoing = b""
        with suppress(BlockingIOError):
            outgoing = os.read(end, self._board.free_bytes)
        with self.paused:
            arrived = self._board.exchange(self.to_board(outgoing))
            self.heard += arrived
        with suppress(BlockingIOError):
            os.write(end, self.from_board(arrived))

    def read(self, memory, start=0, count=None):
        with self.paused:
            return self.rig.engine.read(f"system.wrapper.machine.{memory}", start, count).tobytes()

    def wait(self, frames):
        with self.paused:
            self.rig.run(frames)


@contextmanager
def in_the_background(step):
    """A pseudo-terminal's path. `step` is called over and over with its other end."""
    stop = threading.Event()

    def run():
        while not stop.is_set():
            step(end)

    with pseudo_terminal() as (end, path):
        thread = threading.Thread(target=run)
        thread.start()
        try:
            yield path
        finally:
            stop.set()
            thread.join()


@contextmanager
def plugged_in(board, program, tv="ntsc"):
    desk = Desk(Rig(board, program, tv), None)
    with in_the_background(desk.step) as desk.port:
        yield desk


def flip(*places):
    """Damage the bytes at these places in a stream."""
    passed = 0

    def damage(data):
        nonlocal passed
        first, passed = passed, passed + len(data)
        return bytes(byte ^ 0x10 * (at in places) for at, byte in enumerate(data, first))

    return damage
