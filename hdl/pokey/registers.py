"""POKEY's register map. Altirra Hardware Reference Manual, 14.4.

The 16 addresses repeat through $D200 to $D2FF. A layout lists its fields from bit 0.
"""

from amaranth.lib import data, enum

UNMAPPED = 0xFF  # what an address reads that is not a `ReadRegister`


class WriteRegister(enum.Enum, shape=4):
    AUDF1 = 0x0  # a timer's reload value
    AUDC1 = 0x1  # `Audc`
    AUDF2 = 0x2
    AUDC2 = 0x3
    AUDF3 = 0x4
    AUDC3 = 0x5
    AUDF4 = 0x6
    AUDC4 = 0x7
    AUDCTL = 0x8  # `Audctl`
    STIMER = 0x9  # strobe: restart the timers
    SKRES = 0xA  # strobe: clear SKSTAT's three error bits
    POTGO = 0xB  # strobe: start a paddle scan
    SEROUT = 0xD  # the next byte to send
    IRQEN = 0xE  # `Interrupts`: a 1 enables, and a 0 also clears
    SKCTL = 0xF  # `Skctl`


class ReadRegister(enum.Enum, shape=4):
    POT0 = 0x0  # the count at which a paddle input rose, up to 228
    POT1 = 0x1
    POT2 = 0x2
    POT3 = 0x3
    POT4 = 0x4
    POT5 = 0x5
    POT6 = 0x6
    POT7 = 0x7
    ALLPOT = 0x8  # a 1 for each input that is still being timed
    KBCODE = 0x9  # the last key's scan code, with SHIFT in bit 6 and CONTROL in bit 7
    RANDOM = 0xA  # the newest eight bits of the 17-bit or 9-bit counter
    SERIN = 0xD  # the last byte received
    IRQST = 0xE  # `Interrupts`, inverted: a 0 is pending
    SKSTAT = 0xF  # `Skstat`, inverted


class Audc(data.Struct):
    volume: 4  # 3-0
    volume_only: 1  # 4
    square: 1  # 5: toggle the output, rather than sample noise
    poly4: 1  # 6: the noise is the 4-bit counter's, rather than the long one's
    no_poly5: 1  # 7: pass every timer pulse, rather than those that the 5-bit counter allows


class Audctl(data.Struct):
    clock_15k: 1  # 0: rather than 64 kHz
    high_pass_2: 1  # 1: channel 2, clocked by timer 4
    high_pass_1: 1  # 2: channel 1, clocked by timer 3
    link_34: 1  # 3: one timer of 16 bits
    link_12: 1  # 4
    fast_3: 1  # 5: timer 3 counts CPU cycles
    fast_1: 1  # 6
    poly9: 1  # 7: rather than 17 bits


class Skctl(data.Struct):
    """With `debounce` and `scan` both clear, the chip is in its initialisation mode."""

    debounce: 1  # 0
    scan: 1  # 1: the keyboard
    fast_pots: 1  # 2: a count each CPU cycle
    two_tone: 1  # 3
    serial_mode: 3  # 6-4: see `SerialClocks`
    force_break: 1  # 7


class Skstat(data.Struct):
    unused: 1  # 0
    receiving: 1  # 1
    key_down: 1  # 2
    shift_down: 1  # 3
    input_low: 1  # 4: the serial input itself
    input_overrun: 1  # 5
    key_overrun: 1  # 6
    framing_error: 1  # 7


class Interrupts(data.Struct):
    timer_1: 1  # 0
    timer_2: 1  # 1
    timer_4: 1  # 2
    output_complete: 1  # 3: a level, not a latch, and it shows even while it is disabled
    output_ready: 1  # 4: SEROUT is empty
    input_ready: 1  # 5: SERIN is full
    key: 1  # 6
    brk: 1  # 7: the BREAK key
