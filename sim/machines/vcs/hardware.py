"""The 2600 as gateware for a board, and what a serial terminal's keys do on it."""

from collections.abc import Sequence
from dataclasses import dataclass

from colorclock.hdl.link.devices import LinkConfig
from colorclock.hdl.terminal.bindings import STICK, key_map
from colorclock.hdl.terminal.strokes import Action, KeyMap
from colorclock.hdl.vcs import Atari2600, Scheme
from colorclock.hdl.vcs.cartridge import MAPPERS
from colorclock.hdl.vcs.wrapper import VcsWrapper
from colorclock.hdl.video.modes import Mode
from colorclock.sim.harness.television import Standard

from ..room import K, Room, room, trace_room
from .loading import Cartridge

_ROM = "cart.rom"
_LUTS_FOR_ALL = 6000  # a smaller part holds either the DPC or the extras


def _cartridges(size: int, *schemes: str) -> Room:
    ram = max((MAPPERS[Scheme[name]]().ram_bytes for name in schemes), default=0)
    return room(*schemes, cart__rom=size, cart__ram=ram)


_EXTRAS = (
    _cartridges(4 * K, "FLAT"),
    _cartridges(8 * K, "F8", "E0", "FE", "UA", "TV3F"),
    _cartridges(8 * K, "FLATSC", "F8SC"),
    trace_room(512),
    _cartridges(12 * K, "FA"),
    _cartridges(12 * K, "DPC"),
    _cartridges(16 * K, "F6"),
    _cartridges(16 * K, "F6SC", "E7"),
    _cartridges(32 * K, "F4", "F4SC"),
    _cartridges(64 * K, "EF", "EFSC"),
    trace_room(2048),
    _cartridges(32 * K, "TV3E"),
    _cartridges(128 * K),
    _cartridges(256 * K),
)


@dataclass(frozen=True)
class VcsHardware:
    setup: Cartridge
    tv: Standard
    spare_ram = 0

    @property
    def roms(self) -> dict[str, bytes]:
        return {_ROM: self.setup.rom}

    @property
    def straps(self) -> dict[str, int]:
        return {"scheme": Scheme[self.setup.scheme].value}

    @property
    def needs(self) -> Room:
        return _cartridges(len(self.setup.rom), self.setup.scheme)

    @property
    def picture_words(self) -> int:
        return 32 * self.tv.visible_lines

    def extras(self, luts: int) -> Sequence[Room]:
        if luts >= _LUTS_FOR_ALL:
            return _EXTRAS
        return [extra for extra in _EXTRAS if not (extra | self.needs)["DPC"]]

    def machine(self) -> Atari2600:
        return Atari2600(self.setup.rom, Scheme[self.setup.scheme])

    def wrapper(self, mode: Mode, room: Room, config: LinkConfig) -> VcsWrapper:
        schemes = {scheme for scheme in Scheme if room[scheme.name]}
        machine = Atari2600(self.setup.rom.ljust(room[_ROM], b"\0"), schemes)
        return VcsWrapper(machine, mode, terminal_keys(), config)


def terminal_keys() -> KeyMap:
    """The console's bits are those of `hdl.vcs.Console`."""
    reset, select = (Action.PRESS, 1), (Action.PRESS, 2)
    return key_map(
        {
            **STICK,
            " ": (Action.FIRE, 0),
            **dict.fromkeys(("F1", "s", "S"), select),
            **dict.fromkeys(("F2", "r", "R"), reset),
            "F3": (Action.FLIP, 4),
            "F5": (Action.FLIP, 8),
            "F6": (Action.FLIP, 16),
        }
    )
