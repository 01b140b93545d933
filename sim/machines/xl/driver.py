"""The host's side of an 800XL: its ROMs, its controls, its RAM and its disk drives."""

from collections.abc import Mapping
from typing import cast

import numpy as np
from numpy.typing import NDArray

from colorclock.hdl.xl.fitting import BANK_SIZE, BASIC_SIZE, CHIPS, RAM_DISK_SIZE, WINDOW
from colorclock.sim.engines import Design, Engine, Factory
from colorclock.sim.errors import InputError
from colorclock.sim.harness.controls import PADDLE_BUTTONS, PADDLES, STICKS, Controls, bits, turned
from colorclock.sim.harness.driver import Driver
from colorclock.sim.harness.raster import Raster
from colorclock.sim.harness.television import CLOCKS_PER_LINE, PAL, Standard

from . import ramdisk, screen, stray_jumps, upgrades
from .drive import Drive, Drives
from .keyboard import KEY_CODES
from .loading import Setup
from .raster import XlRaster

CONSOLE = ("start", "select", "option", "reset")
ADDRESS_LINES = 0xFFFF

_PADDLE_SWITCHES = ("joy0.left", "joy0.right", "joy1.left", "joy1.right")
_KEY_PRESSED = 1 << 6
# The address lines that reach each chip, by page.
_CHIP_LINES = {0xD0: 0xFF1F, 0xD2: 0xFF0F, 0xD3: 0xFF03, 0xD4: 0xFF0F}


class XlDriver(Driver):
    design = Design(
        "atari800xl",
        Factory(f"{__package__}.fixture:XlFixture"),
        "machine",
        Factory(f"{__package__}.training:runs"),
    )
    clocks_per_cycle = 2
    longest_frame = (PAL.lines + 1) * CLOCKS_PER_LINE

    def __init__(self, engine: Engine, tv: Standard, setup: Setup) -> None:
        super().__init__(engine, tv)
        fitting = setup.fitting
        images = {
            "os": fitting.os,
            "basic": fitting.basic or b"\xff" * BASIC_SIZE,
            "cart.rom": fitting.cartridge,
            "romdisk.rom": fitting.romdisk,
        }
        if fitting.dos:
            images |= {"ramdisk.rom": fitting.dos.firmware, "ramdisk.sectors": fitting.dos.sectors}
        for memory, image in images.items():
            if image:
                engine.write(memory, 0, image)
        self.roms = {name: images[name] for name in ("cart.rom", "basic", "os") if images[name]}
        for strap, value in fitting.straps.items():
            engine.set(strap, value)
        stray_jumps.watch(engine, setup.firmware[-1])
        self._fitting = fitting
        self._ram_size = fitting.main_ram_size
        self.channels = 2 if fitting.stereo else 1
        self._drives = Drives(engine, "fixture.uart", setup.disks, setup.fast_sio)

    def drive(self, down: Controls) -> None:
        engine = self.engine
        for port, switches in ("joy0", STICKS[:5]), ("joy1", STICKS[5:]), ("console", CONSOLE):
            engine.set(port, bits(down, switches))
        if knobs := turned(down):
            before = engine.get("paddles").to_bytes(len(PADDLES), "little")
            engine.set("paddles", int.from_bytes(bytes(map(knobs.get, PADDLES, before)), "little"))
        for button, switch in zip(PADDLE_BUTTONS, _PADDLE_SWITCHES, strict=True):
            if button in down:
                engine.set(switch, 1)

        # Of several keys, POKEY would accept none.
        codes = [KEY_CODES[control] for control in down if control in KEY_CODES]
        key = codes[0] | _KEY_PRESSED if len(codes) == 1 else 0
        engine.set("key", key | bits(down, ("shift", "control", "break")) << 7)

    def raster(
        self, number: int, cycle: int, samples: NDArray[np.uint32], previous: Raster | None
    ) -> XlRaster:
        return XlRaster(number, cycle, samples, self.tv, screen.capture(self.engine))

    @property
    def ram(self) -> NDArray[np.uint8]:
        extended = self.engine.read("xram", 0, self._fitting.banks * BANK_SIZE)
        return np.concatenate((self.engine.read("ram", 0, self._ram_size), extended))

    def locate(self, address: int, count: int) -> tuple[str, int]:
        if count < 0 or address + count > self._ram_size:
            raise InputError(
                f"{count} bytes from ${address:04X} are not all RAM, "
                f"which ends at ${self._ram_size - 1:04X}"
            )
        if address in CHIPS:
            raise InputError(
                f"${address:04X} is in the chips' pages, not RAM; read it with signal()"
            )
        meets_window = address < WINDOW.stop and address + count > WINDOW.start
        if not (self._fitting.banks and meets_window and self.engine.get("banking.cpu_window")):
            return "ram", address
        if address < WINDOW.start or address + count > WINDOW.stop:
            raise InputError(
                f"{count} bytes from ${address:04X} are partly in a bank of extended memory; "
                "give the part within $4000-$7FFF by itself"
            )
        return "xram", self.engine.get("banking.bank") * BANK_SIZE + address - WINDOW.start

    @property
    def unloaded(self) -> int:
        return max(len(self._fitting.romdisk) - self.engine.get("romdisk.position"), 0)

    def advice(self) -> list[str]:
        return [*stray_jumps.advice(self.engine), *upgrades.advice(self.engine, self._fitting)]

    def serve(self) -> None:
        self._drives.serve()

    def save(self) -> object:
        return self._drives.save()

    def restore(self, saved: object) -> None:
        self._drives.restore(cast(tuple[list[Drive], int], saved))

    def written_media(self) -> Mapping[str, bytes]:
        media = self._drives.written_media()
        if dos := self._fitting.dos:
            sectors = self.engine.read("ramdisk.sectors", 0, RAM_DISK_SIZE).tobytes()
            if sectors != dos.sectors:
                name = f"d{dos.drive_number}.atr"
                media[f"ram-{name}" if name in media else name] = ramdisk.as_disk(sectors).to_file()
        return media


def decoded_lines(address: int) -> int:
    return _CHIP_LINES.get(address >> 8, ADDRESS_LINES)
