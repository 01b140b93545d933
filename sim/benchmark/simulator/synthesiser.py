"""A design such as a user might build from our chips: a 6502 and a POKEY, and a second clock."""

from amaranth import Module, Mux, Signal
from amaranth.lib import memory, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import Out

from colorclock.hdl.bus import attach
from colorclock.hdl.cpu import Cpu6502
from colorclock.hdl.pokey import Pokey

PERIODS = {"sync": 1 / 3_579_545, "dac": 1 / 3_072_000}

# fmt: off
_PROGRAM = [
    0xA9, 0x03, 0x85, 0x8F,  # LDA #3, STA SKCTL: let the polynomial counters run
    0xA9, 0x40, 0x85, 0x88,  # LDA #$40, STA AUDCTL: timer 1 counts CPU cycles
    0xA9, 0xAF, 0x85, 0x81,  # LDA #$AF, STA AUDC1: a pure tone
    0xA9, 0x86, 0x85, 0x83,  # LDA #$86, STA AUDC2: noise
    0xA5, 0x8A, 0x65, 0x00,  # note: LDA RANDOM, ADC $00
    0x85, 0x00, 0x85, 0x80,  # STA $00, STA AUDF1
    0xAA, 0xCA, 0xD0, 0xFD,  # TAX, wait: DEX, BNE wait
    0x4C, 0x10, 0xFF,        # JMP note
]
# fmt: on
_ROM = [*_PROGRAM, *[0] * (0xFC - len(_PROGRAM)), 0x00, 0xFF]


class Synthesiser(wiring.Component):
    """Plays random notes. RAM is at $00, POKEY at $80 and the ROM at $FF00.

    Members:
        clocks: How many `sync` has had.
        speaker: The sound, from a sigma-delta modulator in the domain `dac`.
        digest: Of all that the speaker has played.
    """

    clocks: Out(32)
    speaker: Out(1)
    digest: Out(32)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.cpu = cpu = Cpu6502()
        m.submodules.pokey = pokey = Pokey()
        rom: memory.Memory = memory.Memory(shape=8, depth=256, init=_ROM)
        ram: memory.Memory = memory.Memory(shape=8, depth=128, init=[])
        m.submodules.rom, m.submodules.ram = rom, ram
        code, load, store, bus = rom.read_port(), ram.read_port(), ram.write_port(), cpu.bus

        in_rom, in_pokey = bus.addr[15], bus.addr[7] & ~bus.addr[15]
        m.d.sync += self.clocks.eq(self.clocks + 1)
        m.d.comb += [
            cpu.phi0.eq(self.clocks[0]),
            *(port.addr.eq(bus.addr) for port in (code, load, store)),
            store.data.eq(bus.w_data),
            store.en.eq(bus.phi2 & ~bus.rw & ~in_rom & ~in_pokey),
            *attach(bus, pokey.bus),
            pokey.cs.eq(in_pokey),
            bus.r_data.eq(Mux(in_rom, code.data, Mux(in_pokey, pokey.bus.r_data, load.data))),
        ]

        level = Signal(6)
        error = Signal(7)
        m.submodules.crossing = FFSynchronizer(pokey.audio, level, o_domain="dac")
        m.d.dac += [
            error.eq(error[:6] + level),
            self.digest.eq(self.digest * 33 + self.speaker),
        ]
        m.d.comb += self.speaker.eq(error[6])
        return m
