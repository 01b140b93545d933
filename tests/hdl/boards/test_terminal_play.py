"""The bundled programs, played from a serial terminal alone. There is no monitor, for speed."""

import itertools

import numpy as np
import pytest

from colorclock.sim.engines import Design, Factory, start
from colorclock.sim.games import maxtermind
from colorclock.sim.games.maxtermind_screen import PEGS, Screen
from colorclock.sim.loading import assembled
from tests.hdl.boards.rig import serial_levels

pytestmark = pytest.mark.slow

FRAME = 262 * 228
CLOCKS_PER_BIT = 3_580_580 / 115_200
ARROWS = {"up": b"\x1b[A", "down": b"\x1b[B", "right": b"\x1b[C", "left": b"\x1b[D"}
F1, F2, F3, F4, F5, F6 = b"\x1bOP", b"\x1bOQ", b"\x1bOR", b"\x1bOS", b"\x1b[15~", b"\x1b[17~"


class Session:
    def __init__(self, program):
        build = Factory("tests.hdl.boards.rig:wrapper", (program,))
        self.engine = start(Design(f"wrapper_{program.replace('-', '_')}", build))
        self.engine.run(1)

    def wait(self, frames):
        self.engine.run(frames * FRAME)

    def send(self, text, then_wait=0):
        began = self.engine.clock
        for number, level in enumerate(serial_levels(text), 1):
            self.engine.set("rx", level)
            self.engine.run(began + round(number * CLOCKS_PER_BIT) - self.engine.clock)
        self.wait(then_wait)

    def record(self, frames, *names):
        self.engine.start_recording(names)
        self.wait(frames)
        return self.engine.stop_recording().values()

    @property
    def pixels(self):
        color, x, line = self.record(1, "machine.video__color", "machine.video__x", "machine.line")
        frame = np.zeros((262, 228), "<u2")
        frame[line, x] = color
        return frame[8:248, 32:224].copy().view(np.uint8)

    @property
    def text(self):
        """What is in the OS's screen memory, if it is ASCII's."""
        ram = self.engine.read("machine.ram")
        at = int(ram[0x58]) | int(ram[0x59]) << 8
        return bytes(((ram[at : at + 960] & 0x3F) + 32).tolist()).decode()

    def until(self, text, frames=600):
        for _ in range(frames // 5):
            if text in self.text:
                return
            self.wait(5)
        pytest.fail(f"{text!r} is not in {' '.join(self.text.split())!r}")


@pytest.mark.parametrize("game", ["threes", "2048"])
def test_a_tile_game_is_played_to_its_end(game):
    labels, vcs = assembled.image(game).labels, Session("threes")
    vcs.engine.write("machine.cart.rom", 0, assembled.image(game).data)

    def peek(label, count=1):
        return list(vcs.engine.read("machine.riot.ram", labels[label] - 0x80, count))

    vcs.wait(5)
    vcs.send(F2, 10)
    assert peek("phase") != [labels["over"]]
    for arrow in itertools.islice(itertools.cycle(ARROWS.values()), 600):
        vcs.send(arrow, 9)
        if peek("phase") == [labels["over"]]:
            break
    assert peek("phase") == [labels["over"]]
    assert any(peek("score", 3)) and len(set(peek("board", 16))) > 3


def test_the_2600s_keys_are_held_for_a_moment_and_its_switches_stay():
    vcs = Session("threes")
    for keys, port, level in [
        (b" ", "joy0", 16),
        (b"\x1b[5~`", "joy0", 16 | 8 | 1),
        (b"\x1bOF", "joy0", 4 | 2),
        (F1, "console", 2),
        (b"r", "console", 1),
        (b"\x1b[[B", "console", 1),
    ]:
        vcs.send(keys, 4)
        assert vcs.engine.get(f"machine.{port}") == level, keys
        vcs.wait(4)
        assert vcs.engine.get(f"machine.{port}") == 0
    for keys, level in (F3, 4), (F5, 12), (F6, 28), (F3, 24):
        vcs.send(keys, 9)
        assert vcs.engine.get("machine.console") == level


def test_a_key_that_repeats_twelve_times_a_second_stays_down():
    vcs = Session("threes")
    vcs.send(ARROWS["left"], 1)
    for _ in range(12):
        vcs.send(ARROWS["left"])
        assert set(*map(np.unique, vcs.record(5, "machine.joy0"))) == {4}


class MaxterMindPlayer(maxtermind.Player):
    """The testbench's own strategy, with a terminal for hands."""

    def __init__(self, xl):
        self.xl = xl

    @property
    def screen(self):
        return Screen(self.xl.pixels)

    def press(self, control):
        self.xl.send({**ARROWS, "fire": b"`"}[control], 8)

    def key(self, name):
        self.xl.send({"return": b"\r"}[name], 10)


def test_maxter_mind_is_played_to_its_end():
    xl = Session("maxtermind")
    player = MaxterMindPlayer(xl)
    xl.wait(60)
    guesses = player.solve()
    assert player.screen.answer == player.screen.rows[guesses - 1].series
    xl.send(F4, 10)
    assert player.screen.answer == (None,) * PEGS
    xl.send(F2, 10)
    assert None not in player.screen.answer


def test_a_long_paste_is_paused_and_break_drops_the_rest():
    xl = Session("maxtermind")

    def answer(text):
        xl.engine.start_recording(["tx"])
        xl.send(text, 1)
        levels = xl.engine.stop_recording()["tx"]
        if levels.all():
            return None
        middles = levels.argmin() + (np.arange(10) + 0.5) * CLOCKS_PER_BIT
        return list(levels[middles.astype(int)])

    xl.wait(1)  # for the start-up line
    assert answer(b"1" * 1000) is None
    assert answer(b"1" * 50) == serial_levels(b"\x13")
    assert answer(b"\x03") == serial_levels(b"\x11")
    xl.wait(9)
    assert set(*map(np.unique, xl.record(10, "machine.key"))) == {0}


@pytest.mark.parametrize("program", ["codebreaker", "codebreaker-turbo"])
def test_code_breaker_is_played_to_its_end(program):
    xl = Session(program)
    xl.until("-----")
    for figure in b"12345":
        xl.send(bytes([figure]) * 5)
        xl.until(chr(figure) * 5)
        xl.wait(40)
    xl.until("PRESS START")
    xl.send(F4, 40)
    xl.until("-----")
    assert "11111" not in xl.text


def test_a_listing_pasted_into_basic_loses_nothing():
    xl = Session("codebreaker-turbo")
    xl.until("-----")
    xl.send(F5, 1)
    xl.until("READY")
    xl.send(b'new\r\n10 for i=1 to 33\x7f:? i*111;"!";\r\n20 next i\nRUN\r')
    xl.until("111!222!333!")
