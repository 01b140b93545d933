"""The 800XL's board: its memory map, and what each control and chip is wired to."""

import pytest

from colorclock.sim.errors import InputError
from tests.sim.machines.xl.probe import (
    AUDCTL,
    AUDF1,
    BASIC,
    CONSOL,
    IRQEN,
    IRQST,
    KBCODE,
    OS,
    PACTL,
    PORTA,
    PORTB,
    POT0,
    POTGO,
    SELF_TEST,
    SKCTL,
    SKSTAT,
    STIMER,
    TRIG0,
    TRIG3,
    Probe,
)

RAM = 0
REGIONS = [(0x5000, 0x57FF), (0xA000, 0xBFFF), (0xC000, 0xCFFF), (0xD800, 0xFFF0)]


@pytest.fixture
def bus(tmp_path):
    return Probe(tmp_path)


@pytest.mark.parametrize(
    ("portb", "contents"),
    [
        (0xFF, [RAM, RAM, OS, OS]),
        (0xFE, [RAM, RAM, RAM, RAM]),
        (0xFD, [RAM, BASIC, OS, OS]),
        (0xFC, [RAM, BASIC, RAM, RAM]),
        (0x7F, [SELF_TEST, RAM, OS, OS]),
        (0x7E, [RAM, RAM, RAM, RAM]),
        (0x01, [SELF_TEST, BASIC, OS, OS]),
    ],
)
def test_port_b_banks_the_roms_and_a_write_to_one_reaches_nothing(bus, portb, contents):
    bus.set_portb(portb)
    for region, content in zip(REGIONS, contents, strict=True):
        for address in region:
            assert bus[address] == content
            assert bus.is_ram(address) == (content == RAM)
            assert bus.machine.peek(address)[0] == (0xCC if content == RAM else 0)
    assert all(bus.is_ram(address) for address in (0x4FFF, 0x5800, 0x9FFF))


def test_reset_makes_port_b_an_input_which_brings_the_os_back(bus):
    bus.set_portb(0x7C)
    bus.machine.hold("reset")
    bus.machine.run(cycles=20)
    bus.machine.hold()
    bus.machine.run_until(label=bus.code.labels["reset"], limit=1)
    assert [bus[address] for address in (0x5000, 0xA000, 0xC000)] == [RAM, RAM, OS]


@pytest.mark.parametrize("kb", [16, 32, 48, 64])
def test_ram_ends_where_it_is_told_to(tmp_path, kb):
    bus = Probe(tmp_path, ram=kb)
    bus.set_portb(0xFE)
    top = kb * 1024
    assert bus.is_ram(top - 1) and len(bus.machine.ram) == top
    for address in range(top, 0x10000, 0x4000):
        assert not bus.is_ram(address) and bus[address] == bus.machine.peek(address)[0] == 0xFF
        with pytest.raises(InputError, match="not all RAM"):
            bus.machine.poke(address, 0)


@pytest.mark.parametrize("address", [0xD100, 0xD1FF, 0xD500, 0xD600, 0xD7FF])
def test_an_empty_page_among_the_chips_reads_ff_even_without_the_os(bus, address):
    bus.set_portb(0xFE)
    bus[address] = 0
    assert bus[address] == 0xFF


def test_pokey_and_the_pia_repeat_through_their_pages(bus):
    for mirror in range(0, 0x100, 0x10):
        bus[IRQEN + mirror] = mirror
        assert bus.machine.signal("pokey.irqen") == mirror
        assert bus[IRQST + mirror] == 0xF7
    for mirror in range(0, 0x100, 4):
        bus[PORTA + mirror] = mirror
        assert bus[PORTA + 0xFC - mirror] == mirror


def test_inc_irqen_acknowledges_by_its_first_write_and_enables_by_its_second(bus):
    bus[AUDF1], bus[AUDCTL], bus[IRQEN], bus[STIMER] = 0xFF, 0x01, 0x01, 0
    bus[SKCTL] = 3
    bus.machine.run(frames=1)
    assert bus[IRQST] == 0xF6
    assert bus.call("increment_irqen") == 0xF7
    bus.machine.run(frames=2)
    assert not bus[IRQST] & 0x01


@pytest.mark.parametrize(("audf", "sequence_starts"), [(7, 19), (8, 19), (9, 21)])
def test_the_cpu_takes_a_timer_interrupt_three_cycles_after_irqst(bus, audf, sequence_starts):
    """IRQST changes AUDF + 8 cycles after STIMER, and the NOPs begin in odd cycles."""
    bus[AUDF1], bus[STIMER] = 0xFF, 0
    bus[AUDF1], bus[IRQEN] = audf, 0x01
    bus.start("await_timer", value=0x40)
    bus.machine.run_until(write=STIMER, limit=1)
    written = bus.machine.cycle
    bus.machine.run_until(label=bus.code.labels["interrupt"], limit=1)
    assert bus.machine.cycle - written == sequence_starts + 7


def test_pokey_and_the_pia_share_the_irq_line(bus):
    assert bus.machine.signal("cpu.irq_n") == 1
    bus[IRQEN] = 0x08
    assert bus.machine.signal("cpu.irq_n") == 0
    bus[IRQEN] = 0
    for port in PORTA, PORTB:
        for mode in 0x34, 0x3C, 0x1C:
            assert bus.machine.signal("cpu.irq_n") == 1
            bus[port + 2] = mode
        assert bus.machine.signal("cpu.irq_n") == 0
        bus.call("load", port)


@pytest.mark.parametrize(
    ("controls", "porta", "triggers"),
    [
        ((), 0xFF, [1, 1]),
        (("up", "right", "fire"), 0xF6, [0, 1]),
        (("p1down", "p1left", "p1fire"), 0x9F, [1, 0]),
        (("paddle0fire", "paddle3fire"), 0x7B, [1, 1]),
    ],
)
def test_joysticks(bus, controls, porta, triggers):
    bus[PACTL] = 0x3C
    bus.machine.hold(*controls)
    assert (bus[PORTA], [bus[TRIG0], bus[TRIG0 + 1]]) == (porta, triggers)
    assert (bus[TRIG0 + 2], bus[TRIG3]) == (1, 0)


def test_port_a_as_an_output_reads_what_it_and_the_joystick_pull_low(bus):
    bus[PORTA], bus[PACTL], bus[PORTA] = 0xFF, 0x3C, 0x5F
    bus.machine.hold("up")
    assert bus[PORTA] == 0x5E


@pytest.mark.parametrize(("key", "consol"), [("start", 6), ("select", 5), ("option", 3)])
def test_console_keys(bus, key, consol):
    bus[CONSOL] = 8
    bus.machine.hold(key)
    assert bus[CONSOL] == consol


def test_basic_off_holds_option_until_the_first_interrupt(tmp_path):
    bus = Probe(tmp_path, basic="off")
    bus[CONSOL] = 8
    bus.machine.run(frames=3)
    assert bus[CONSOL] == 3
    bus[0xD40E] = 0x40
    bus.machine.run(frames=1)
    assert bus[CONSOL] == 7


@pytest.mark.parametrize(
    ("keys", "kbcode", "irqst", "skstat"),
    [
        (("key_a",), 0x3F, 0xB7, 0xFB),
        (("key_l", "shift"), 0x40, 0xB7, 0xF3),
        (("key_return", "shift", "control"), 0xCC, 0xB7, 0xF3),
        (("key_v", "shift", "control"), 0xFF, 0xF7, 0xF7),  # a phantom L spoils it
        (("key_a", "key_s"), 0xFF, 0xF7, 0xFF),
        (("break",), 0xFF, 0x77, 0xFF),
    ],
)
def test_keyboard(bus, keys, kbcode, irqst, skstat):
    bus[SKCTL], bus[IRQEN] = 3, 0xC0
    bus.machine.hold(*keys)
    bus.machine.run(frames=1)
    assert (bus[KBCODE], bus[IRQST], bus[SKSTAT]) == (kbcode, irqst, skstat)


def test_paddles_read_their_positions_whatever_the_phase_of_the_scan(bus):
    bus[SKCTL] = 3
    bus.machine.hold("paddle0=1", "paddle1=100", "paddle2=227")
    bus.machine.hold()
    line_start = bus.machine.snapshot()
    for phase in range(114):
        bus.machine.restore(line_start)
        bus.machine.run(cycles=phase)
        bus[POTGO] = 0
        bus.machine.run(cycles=230 * 114)
        assert [bus[POT0 + n] for n in range(5)] == [1, 100, 227, 228, 228]


def test_the_speaker_and_pokey_are_mixed(bus):
    bus[CONSOL], bus[0xD201] = 8, 0x17
    assert bus.machine.signal("audio") == 7
    bus[CONSOL] = 0
    assert bus.machine.signal("audio") == 7 + 15


@pytest.mark.parametrize(("tv", "lines"), [("ntsc", 262), ("pal", 312)])
def test_a_frame_is_a_whole_number_of_lines_from_cycle_0(tmp_path, tv, lines):
    bus = Probe(tmp_path, tv=tv)
    bus[0xD01A] = 0x94
    for number in 1, 2:
        bus.machine.run(frames=1)
        frame = bus.machine.frame
        assert (frame.cycle, frame.lines) == (number * lines * 114, lines)
        assert frame.pixels.shape == (240, 384)
        assert (frame.pixels[:, 4:380] == 0x94).all()
