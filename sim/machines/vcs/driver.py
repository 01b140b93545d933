"""The host's side of a 2600: its cartridge, its controls and its RAM."""

import numpy as np
from numpy.typing import NDArray

from colorclock.sim.engines import Design, Engine, Factory
from colorclock.sim.errors import InputError
from colorclock.sim.harness.controls import PADDLES, STICKS, Controls, bits, turned
from colorclock.sim.harness.driver import Driver
from colorclock.sim.harness.raster import Raster
from colorclock.sim.harness.television import CLOCKS_PER_LINE, Standard

from .loading import Cartridge
from .raster import VcsRaster
from .timing import LONGEST_FRAME

CONSOLE = ("reset", "select", "bw", "p0hard", "p1hard")
ADDRESS_LINES = 0x1FFF

_BUTTON, _CONNECTED = 1 << 8, 1 << 9  # the fields of a paddle's port
_A12, _A9, _A7 = 1 << 12, 1 << 9, 1 << 7
_RAM, _RAM_BYTES = "riot.ram", 128


class VcsDriver(Driver):
    design = Design(
        "atari2600",
        Factory(f"{__package__}.fixture:VcsFixture"),
        "machine",
        Factory(f"{__package__}.training:runs"),
    )
    clocks_per_cycle = 3
    longest_frame = LONGEST_FRAME * CLOCKS_PER_LINE + 1

    def __init__(self, engine: Engine, tv: Standard, cartridge: Cartridge) -> None:
        super().__init__(engine, tv)
        schemes = {name: value for value, name in engine.signals["scheme"].states.items()}
        engine.set("scheme", schemes[cartridge.scheme])
        engine.write("cart.rom", 0, cartridge.mirrored())
        self.roms = {"cart.rom": cartridge.rom}

    def drive(self, down: Controls) -> None:
        """A paddle is plugged in when it is first turned, and then stays where it is."""
        engine, positions = self.engine, turned(down)
        for port, switches in ("joy0", STICKS[:5]), ("joy1", STICKS[5:]), ("console", CONSOLE):
            engine.set(port, bits(down, switches))
        for paddle in PADDLES:
            knob = positions[paddle] | _CONNECTED if paddle in positions else engine.get(paddle)
            engine.set(paddle, knob & ~_BUTTON | _BUTTON * (f"{paddle}fire" in down))

    def raster(
        self, number: int, cycle: int, samples: NDArray[np.uint32], previous: Raster | None
    ) -> VcsRaster:
        assert isinstance(previous, VcsRaster | None)
        return VcsRaster(number, cycle, samples, self.tv, previous)

    @property
    def ram(self) -> NDArray[np.uint8]:
        return self.engine.read(_RAM)

    def locate(self, address: int, count: int) -> tuple[str, int]:
        offset = address % _RAM_BYTES
        if address & (_A12 | _A9 | _A7) != _A7 or not 0 <= count <= _RAM_BYTES - offset:
            raise InputError(
                f"{count} bytes at ${address:04X} are not all in RAM; the 2600's is $80 to $FF"
            )
        return _RAM, offset


def decoded_read_lines(address: int) -> int:
    if not address & (_A12 | _A7):
        return _A12 | _A7 | 0x0F  # the TIA
    is_timer = address & (_A12 | _A9 | 0x04) == _A9 | 0x04
    return _A12 | _A9 | _A7 | 0x05 if is_timer else decoded_lines(address)


def decoded_lines(address: int) -> int:
    if address & _A12:
        return ADDRESS_LINES
    if not address & _A7:
        return _A12 | _A7 | 0x3F  # the TIA
    if not address & _A9:
        return _A12 | _A9 | _A7 | 0x7F  # RAM
    return _A12 | _A9 | _A7 | (0x17 if address & 0x04 else 0x07)  # the timer, or the ports
