"""The 2600 as gateware for a board, and what a serial terminal's keys do on it."""

from dataclasses import dataclass

from colorclock.hdl.terminal.bindings import STICK, key_map
from colorclock.hdl.terminal.strokes import Action, KeyMap
from colorclock.hdl.vcs import Atari2600, Scheme
from colorclock.hdl.vcs.wrapper import VcsWrapper
from colorclock.hdl.video.modes import MODES
from colorclock.sim.harness.television import Standard

from .loading import Cartridge


@dataclass(frozen=True)
class VcsHardware:
    cartridge: Cartridge
    tv: Standard
    spare_ram = 0

    @property
    def memories(self) -> list[int]:
        return [len(self.cartridge.rom)]

    def machine(self) -> Atari2600:
        return Atari2600(self.cartridge.rom, Scheme[self.cartridge.scheme])

    def wrapper(self) -> VcsWrapper:
        return VcsWrapper(self.machine(), MODES[self.tv.name], terminal_keys())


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
