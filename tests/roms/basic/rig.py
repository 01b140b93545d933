"""Runs many listings on one boot of a BASIC, from a snapshot taken as ENTER begins."""

import functools
from dataclasses import replace
from pathlib import Path

import numpy as np

from colorclock.roms import assemble
from colorclock.sim import Machine
from colorclock.sim.loading import programs
from colorclock.sim.loading.programs import Options
from colorclock.sim.machines.xl import loading, romdisk
from colorclock.sim.machines.xl.spec import XL
from colorclock.sim.testbench.boot import power_on

EOL = b"\x9b"
BOTH = ("basic", "turbo-basic")

_ENTER = b'ENTER "M:"' + EOL


def atascii(text):
    lines = [line.strip() for line in text.strip().splitlines()]
    return b"".join(line.encode("latin-1") + EOL for line in lines)


class Basic:
    def __init__(self, name, ram=64):
        self.is_turbo = name == "turbo-basic"
        program = programs.find(name)
        setup = loading.prepare(program, Options(ram=ram))
        fitting = replace(setup.fitting, romdisk=romdisk.for_basic(_ENTER, b"\0"))
        spec = replace(XL, load=lambda *_: replace(setup, fitting=fitting))
        self.machine = Machine(power_on(spec, program, Options()))
        self._fitting = fitting
        self._device = assemble(Path(__file__).with_name("file_device.oph"))
        self.machine.run_until(label="do_enter")
        self.machine.poke("SDMCTL", 0)  # no picture, for speed
        self.machine.poke("LMARGN", 0)
        self.machine.poke("COLCRS", 0)
        self.machine.poke("OLDCHR", 0)
        self.machine.poke(self.word("SAVMSC"), bytes(960))
        self.machine.poke("ROWCRS", 0)
        self.machine.poke(0x600, self._device.data)
        hatabs = self.machine.peek("HATABS", 33)
        for letter in b"DPC":
            entries = hatabs[::3]
            place = 3 * entries.index(letter if letter in entries else 0)
            self.machine.poke(f"HATABS+{place}", bytes([letter, 0, 6]))
        self._start = self.machine.snapshot()

    def start(self, text, file=b""):
        """Begin to ENTER the lines, which may be commands. `file` is what D: holds."""
        self.machine.restore(self._start)
        image = self._fitting.romdisk[:-1] + atascii(text)
        self.machine._harness.engine.write("romdisk.rom", 0, image)
        for strap, value in replace(self._fitting, romdisk=image).straps.items():
            self.machine._harness.engine.set(strap, value)
        self.machine.poke(self._device.labels["file_data"], file or b"\0")
        end = self._device.labels["file_data"] + len(file)
        self.machine.poke(self._device.labels["file_end"], end.to_bytes(2, "little"))
        self.machine.run_until(label="prompt")

    def enter(self, text, file=b""):
        """ENTER the lines, and return the screen once they are done with."""
        self.start(text, file)
        return self.finish()

    def run(self, listing, file=b""):
        """Run a listing, or one line without a number, and return the screen."""
        text = listing.strip()
        return self.enter(f"{text if text[0].isdigit() else '10 ' + text}\nRUN", file)

    def finish(self):
        while self.machine.peek("enter_channel")[0] or not self._at_prompt():
            self.machine.run_until(label="prompt")
        return self.screen

    def type(self, text):
        self.machine.type(text)
        self.machine.run(frames=2)
        return self.screen

    @property
    def screen(self):
        """The text on the screen, without its blank lines and its prompts."""
        codes = np.frombuffer(self.machine.peek(self.word("SAVMSC"), 960), np.uint8) & 0x7F
        text = "".join(chr(c + 32 if c < 64 else c - 64 if c < 96 else c) for c in codes.tolist())
        rows = [text[at : at + 40].rstrip() for at in range(0, 960, 40)]
        return "\n".join(row for row in rows if row not in ("", "READY"))

    @property
    def file(self):
        start = self._device.labels["file_data"]
        return self.machine.peek(start, self.word(self._device.labels["file_end"]) - start)

    @property
    def request(self):
        """The device's last command, ICAX1, ICAX2 and file name."""
        *numbers, name = *self.machine.peek(self._device.labels["last_command"], 3), self._name()
        return (*numbers, name)

    def word(self, place):
        return int.from_bytes(self.machine.peek(place, 2), "little")

    def _name(self):
        return self.machine.peek(self._device.labels["last_name"], 16).split(EOL)[0].decode()

    def _at_prompt(self):
        return self.machine.signal("instruction") == self.machine.address("prompt")


@functools.cache
def booted(name, ram=64):
    return Basic(name, ram)
