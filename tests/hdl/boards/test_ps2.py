import pytest

from colorclock.hdl.boards.ps2 import Ps2Keyboard
from colorclock.sim.engines import Design, Factory, start
from colorclock.sim.machines.xl.hardware import terminal_keys
from tests.hdl.boards import ps2_keyboard

SHIFT, CONTROL = 0x40, 0x80


def build():
    return Ps2Keyboard(terminal_keys())


class Keyboard:
    def __init__(self, hz=12_500):
        self.engine = start(Design("ps2_keyboard", Factory(f"{__name__}:build", ())))
        self._quarter = round(3_579_545 / hz / 4)

    def drive(self, levels):
        for clk, dat in levels:
            self.engine.set("lines", (1 - clk) | (1 - dat) << 1)
            self.engine.run(self._quarter)

    def send(self, codes):
        self.drive(ps2_keyboard.levels(bytes.fromhex(codes)))
        ports = "stick", "console", "brk", "key", "down"
        return {port: self.engine.get(port) for port in ports if self.engine.get(port)}


# Scan code set 2, against POKEY's key codes.
@pytest.mark.parametrize(
    "codes, key",
    [
        ("1C", 0x3F),  # A
        ("1A", 0x17),  # Z
        ("59 15", 0x2F | SHIFT),  # Shift and Q
        ("E0 14 21", 0x12 | CONTROL),  # Control and C
        ("45", 0x32),  # 0
        ("12 1E", 0x35 | SHIFT),  # @, which is above the Atari's 8
        ("12 3E", 0x07),  # *, which has a key of its own
        ("12 52", 0x1E | SHIFT),  # "
        ("52", 0x33 | SHIFT),  # '
        ("12 55", 0x06),  # +
        ("5A", 0x0C),  # Return
        ("66", 0x34),  # Backspace
        ("12 66", 0x34 | SHIFT),  # which then deletes a line
        ("76", 0x1C),  # Escape
        ("58", 0x3C),  # Caps Lock
        ("0B", 0x11),  # F6 is HELP
        ("12 E0 75", 0x0E | CONTROL),  # Shift and Up move the cursor
        ("E0 71", 0x34 | CONTROL),  # Delete
    ],
)
def test_a_key_is_down_until_it_is_let_go(codes, key):
    keyboard = Keyboard()
    assert keyboard.send(codes) == {"key": key, "down": 1}
    *prefix, last = codes.split()
    assert "down" not in keyboard.send(f"{'E0' * (prefix[-1:] == ['E0'])} F0 {last}")


@pytest.mark.parametrize("hz", [10_000, 16_700])
def test_the_joystick_and_console_keys_are_held_together(hz):
    keyboard = Keyboard(hz)
    assert keyboard.send("AA E0 75 E0 6B 0E 06 83") == {"stick": 0b10101, "console": 4, "brk": 1}
    assert keyboard.send("12 E0 F0 75 F0 0E") == {"stick": 4, "console": 4, "brk": 1, "key": SHIFT}
    assert keyboard.send("F0 12 E0 F0 6B F0 06 F0 83") == {}


def test_a_key_outlasts_the_one_before_it():
    keyboard = Keyboard()
    assert keyboard.send("1C 1B F0 1C") == {"key": 0x3E, "down": 1}


def test_a_damaged_or_broken_off_frame_is_dropped_and_the_next_is_read():
    keyboard, frame = Keyboard(), ps2_keyboard.frame(0x1C)
    for wrong in 0, 9, 10:
        keyboard.drive(ps2_keyboard.clocked([bit ^ (n == wrong) for n, bit in enumerate(frame)]))
        assert keyboard.send("") == {}
    keyboard.drive(ps2_keyboard.clocked(frame[:5]) + [(1, 1)] * 20)
    assert keyboard.send("1B") == {"key": 0x3E, "down": 1}
