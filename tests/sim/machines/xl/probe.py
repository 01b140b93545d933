"""An 800XL whose CPU reads and writes for the test, with ROMs whose bytes say where they are."""

import struct
from pathlib import Path

from colorclock.roms import assemble
from colorclock.sim import boot

K = 1024
OS, SELF_TEST, BASIC = 0x05, 0x57, 0xBA

CONSOL, TRIG0, TRIG3 = 0xD01F, 0xD010, 0xD013
AUDF1, AUDCTL, KBCODE, STIMER, POTGO, IRQEN, SKCTL = (
    0xD200 + offset for offset in (0x0, 0x8, 0x9, 0x9, 0xB, 0xE, 0xF)
)
POT0, IRQST, SKSTAT = AUDF1, IRQEN, SKCTL
PORTA, PORTB, PACTL, PBCTL = range(0xD300, 0xD304)


def car(number, rom):
    return b"CART" + struct.pack(">III", number, sum(rom), 0) + rom


def atr(body, sector_size=128, declared=None, flags=0):
    paragraphs = (len(body) if declared is None else declared) // 16
    size = struct.pack("<HHB", paragraphs & 0xFFFF, sector_size, paragraphs >> 16)
    return b"\x96\x02" + size + bytes(8) + bytes([flags]) + body


def sectors(count, size=128):
    """A disk's sectors, no two alike, with the boot sectors short."""
    return [
        (struct.pack("<H", number) + b"\xe5\xff") * ((128 if number <= 3 else size) // 4)
        for number in range(1, count + 1)
    ]


class Probe:
    def __init__(self, folder, program=None, **options):
        self.code = assemble(Path(__file__).with_name("probe.oph"))
        labels = self.code.labels
        os = bytearray([OS] * 16 * K)
        os[4 * K : 6 * K] = [SELF_TEST] * 2 * K
        os[-6:] = struct.pack("<3H", labels["interrupt"], labels["reset"], labels["interrupt"])
        files = {
            "os": os,
            "basic": bytes([BASIC] * 8 * K),
            "program": program or atr(bytes(720 * 128)),
        }
        for name, data in files.items():
            (folder / name).write_bytes(data)
        options = {"os": folder / "os", "basic": folder / "basic", **options}
        self.machine = boot(folder / "program", machine="800xl", **options)
        self.machine.poke(labels["reset"], self.code.data)

    def start(self, routine, address=0, value=0):
        machine, labels = self.machine, self.code.labels
        machine.poke(labels["job"], struct.pack("<HHB", labels[routine], address, value))
        machine.poke(labels["busy"], 1)

    def call(self, routine, address=0, value=0):
        self.start(routine, address, value)
        self.machine.run_until(write=self.code.labels["busy"], limit=2)
        return self.machine.peek(self.code.labels["value"])[0]

    def __getitem__(self, address):
        return self.call("load", address)

    def __setitem__(self, address, value):
        self.call("store", address, value)

    def is_ram(self, address):
        for value in 0x33, 0xCC:
            self[address] = value
            if self[address] != value:
                return False
        return True

    def set_portb(self, value):
        self[PBCTL], self[PORTB] = 0x3C, value
        self[PBCTL], self[PORTB], self[PBCTL] = 0x38, 0xFF, 0x3C
