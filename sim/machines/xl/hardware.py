"""The 800XL as gateware for a board, and what a serial terminal's keys do on it."""

from dataclasses import dataclass

from colorclock.hdl.terminal.bindings import STICK, key_map
from colorclock.hdl.terminal.strokes import Action, KeyMap, modified
from colorclock.hdl.xl.fitting import RAM_SIZES, Fitting, K
from colorclock.hdl.xl.machine import Atari800XL
from colorclock.hdl.xl.wrapper import XlWrapper
from colorclock.sim.errors import InputError

from .keyboard import KEY_CODES, keys_for

_SHIFT, _CONTROL = 0x40, 0x80


@dataclass(frozen=True)
class XlHardware:
    fitting: Fitting

    @property
    def memories(self) -> list[int]:
        fitting = self.fitting
        roms = fitting.os, fitting.basic, fitting.cartridge, fitting.romdisk
        return [fitting.ram_kb * K, *map(len, roms)]

    @property
    def spare_ram(self) -> int:
        return (self.fitting.ram_kb - min(RAM_SIZES)) * K

    def machine(self) -> Atari800XL:
        return Atari800XL(self.fitting)

    def wrapper(self) -> XlWrapper:
        return XlWrapper(self.machine(), terminal_keys())


def terminal_keys() -> KeyMap:
    """The console's bits are those of `hdl.xl.Console`."""

    def typed(key: str, modifier: int = 0) -> tuple[Action, int]:
        return Action.TYPE, KEY_CODES[f"key_{key}"] | modifier

    bindings = {chr(n + 1): typed(chr(ord("a") + n), _CONTROL) for n in range(26)}
    for character in map(chr, range(128)):
        try:
            keys = keys_for(character)
        except InputError:
            continue
        (key,) = keys - {"shift"}
        bindings[character] = Action.TYPE, KEY_CODES[key] | (_SHIFT if "shift" in keys else 0)

    bindings |= {
        **STICK,
        "\r": typed("return"),
        "\x7f": typed("delete"),
        "\x0c": typed("less", _SHIFT),
        "\x03": (Action.BREAK, 0),
        "Delete": typed("delete", _CONTROL),
        "Insert": typed("greater", _CONTROL),
        "F2": (Action.PRESS, 4),
        "F3": (Action.PRESS, 2),
        "F4": (Action.PRESS, 1),
        "F5": (Action.PRESS, 8),
        "F6": typed("help"),
        "F7": (Action.BREAK, 0),
        "F8": typed("caps"),
        "F9": typed("inverse"),
    }
    cursor = {"A": "minus", "B": "equals", "C": "asterisk", "D": "plus"}
    return {
        **key_map(bindings),
        **{modified(arrow): typed(key, _CONTROL) for arrow, key in cursor.items()},
    }
