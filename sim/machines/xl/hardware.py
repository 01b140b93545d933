"""The 800XL as gateware for a board, and what a serial terminal's keys do on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from colorclock.hdl.link.devices import LinkConfig
from colorclock.hdl.link.sio import OUTBOX_BYTES
from colorclock.hdl.terminal.bindings import STICK, key_map
from colorclock.hdl.terminal.strokes import Action, KeyMap, modified
from colorclock.hdl.video.modes import Mode
from colorclock.hdl.xl.fitting import BASIC_SIZE, RAM_SIZES, Fitting, K, Scheme
from colorclock.hdl.xl.machine import Atari800XL
from colorclock.hdl.xl.wrapper import XlWrapper
from colorclock.sim.errors import InputError

from ..room import Room, room, trace_room
from .keyboard import KEY_CODES, keys_for
from .loading import Setup

_SHIFT, _CONTROL = 0x40, 0x80

_EXTRAS = (
    room(sio=OUTBOX_BYTES),
    trace_room(512),
    room(basic=BASIC_SIZE),
    *(room(romdisk__rom=size * K) for size in (2, 4)),
    *(room(**{rom: size * K}) for size in (8, 16) for rom in ("cart.rom", "romdisk.rom")),
    trace_room(2048),
    *(room(**{rom: size * K}) for size in (32, 64, 128) for rom in ("romdisk.rom", "cart.rom")),
)


@dataclass(frozen=True)
class XlHardware:
    setup: Setup
    picture_words = 4 * 128

    @property
    def fitting(self) -> Fitting:
        return self.setup.fitting

    @property
    def roms(self) -> dict[str, bytes]:
        fitting = self.fitting
        return {
            "os": fitting.os,
            "basic": fitting.basic or b"\xff",  # an empty socket
            "cart.rom": fitting.cartridge,
            "romdisk.rom": fitting.romdisk,
        }

    @property
    def straps(self) -> dict[str, int]:
        return self.fitting.straps

    @property
    def needs(self) -> Room:
        fitting = self.fitting
        return room(
            stereo=fitting.stereo,
            ram=fitting.ram_kb * K,
            os=len(fitting.os),
            basic=len(fitting.basic),
            cart__rom=len(fitting.cartridge),
            romdisk__rom=len(fitting.romdisk),
        )

    @property
    def spare_ram(self) -> int:
        return (self.fitting.ram_kb - min(RAM_SIZES)) * K

    def extras(self, luts: int) -> Sequence[Room]:
        return _EXTRAS

    def machine(self) -> Atari800XL:
        return Atari800XL(self.fitting)

    def wrapper(self, mode: Mode, room: Room, config: LinkConfig) -> XlWrapper:
        padded = {
            name: rom.ljust(room[name], b"\xff")[: room[name]] for name, rom in self.roms.items()
        }
        largest = replace(
            self.fitting,
            basic=padded["basic"],
            scheme=Scheme.XEGS if room["cart.rom"] else Scheme.NONE,  # the straps choose
            cartridge=padded["cart.rom"],
            romdisk=padded["romdisk.rom"],
        )
        return XlWrapper(Atari800XL(largest, strapped=True), mode, terminal_keys(), config)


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
