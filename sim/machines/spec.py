"""What the rest of `sim` knows of a kind of machine."""

from __future__ import annotations

import enum
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from colorclock.roms.assembler import Image
from colorclock.sim.engines import Engine, start
from colorclock.sim.harness import events, television
from colorclock.sim.harness.controls import Controls, ControlSet
from colorclock.sim.harness.driver import Driver
from colorclock.sim.harness.harness import Harness
from colorclock.sim.harness.power_on import Undefined, randomise
from colorclock.sim.loading.programs import Options, Program

from .room import Room

if TYPE_CHECKING:
    from amaranth.lib import wiring

    from colorclock.hdl.boards.wrapper import Wrapper
    from colorclock.hdl.link.devices import LinkConfig
    from colorclock.hdl.video.modes import Mode

Setup = TypeVar("Setup")
"""A program that a machine has recognised, as all that goes into its memories and slots."""


class Match(enum.IntEnum):
    """How well a file fits a machine. The best fit wins, and of equal ones the first machine."""

    NONE = 0
    DAMAGED = 1  # it begins as one of the machine's formats, but does not parse
    SIZE = 2  # nothing but its size fits
    CONTENT = 3
    NAMED = 4  # the user has said so, by a suffix or an option


class PixelTrace(Protocol):
    """The signals up to the clock of a pixel, and the report that is made from them."""

    clock: int
    addresses: dict[str, int]

    def value(self, name: str, clock: int | None = None) -> int:
        """A signal during a clock, by default the pixel's."""

    def state(self, name: str) -> str:
        """The name of an enum's value during the pixel's clock."""

    def latest(self, before: int, **wanted: int) -> int | None:
        """The last clock before that one in which signals had these values."""

    def tell(self, heading: str, text: str) -> None:
        """Add a paragraph."""

    def who_wrote(
        self, role: str, place: str | int, before: int, bank: int | None = None
    ) -> int | None:
        """Report the last write to a register or an address, and return its clock.

        `bank` is the bank of extended RAM that the address is in, if any.
        """

    def retract(self) -> None:
        """Take back the write that was reported last."""


@dataclass(frozen=True)
class Causes:
    """
    Attributes:
        signals: Those that `investigate` reads.
        investigate: Given a pixel's column, reports what led to it, and returns the object that
            it shows and its colour register.
        names: Of those objects, in words.
    """

    signals: Sequence[str]
    investigate: Callable[[PixelTrace, int], tuple[str, str | None]]
    names: Mapping[str, str]


@dataclass(frozen=True)
class Absences:
    """
    Attributes:
        objects: Those that can be asked about, by their keys in `Causes.names`.
        signals: Those that the functions read, beside the ones of `Causes`.
        why_not: Says in a clause why a pixel does not show an object.
        follow: Reports the writes behind that.
    """

    objects: Sequence[str]
    signals: Sequence[str]
    why_not: Callable[[PixelTrace, str], str]
    follow: Callable[[PixelTrace, str], None]


@dataclass(frozen=True)
class Blanks:
    """The signal of the vertical blank, and the names of its parts before and after the picture."""

    signal: str
    before: str
    after: str


@dataclass(frozen=True)
class Layout:
    """
    Attributes:
        groups: The signals that a waveform viewer opens with, by heading, with spaces between.
        decimal: Those that are counts, and so not shown in hexadecimal.
        report: Those in the waveform of a frame's page.
    """

    groups: Mapping[str, str]
    decimal: frozenset[str]
    report: str


@dataclass(frozen=True)
class HostKeys:
    """What the host's keys and gamepad do in the window, beside the joystick's arrows and fire.

    Keys have pygame's names, without the `K_`.

    Attributes:
        switches, toggles: The control that a key holds, or flips.
        pad_buttons: The control that each of a gamepad's other buttons holds.
        keys: On a machine with a keyboard, the keys that type no character.
        cursor: What the arrows type with Ctrl.
    """

    switches: Mapping[str, str]
    pad_buttons: Mapping[int, str]
    toggles: Mapping[str, str] = field(default_factory=dict)
    keys: Mapping[str, Controls] = field(default_factory=dict)
    cursor: Mapping[str, Controls] = field(default_factory=dict)


class Hardware(Protocol):
    """A machine with a program in it, as gateware for a board or for export."""

    @property
    def setup(self) -> object:
        """For simulating the same machine, without what only the simulator has."""

    @property
    def roms(self) -> Mapping[str, bytes]:
        """What each ROM that the machine can have is to hold, by the memory's name."""

    @property
    def straps(self) -> Mapping[str, int]:
        """The inputs that tell the machine what those are."""

    @property
    def needs(self) -> Room:
        """The least that will run the program."""

    @property
    def picture_words(self) -> int:
        """The depth of its frame buffer, or of its line buffers."""

    @property
    def spare_ram(self) -> int:
        """The bytes that a lower `--ram` could save."""

    def extras(self, luts: int) -> Sequence[Room]:
        """What a part of that size should have too, if its block RAM allows. The best is first."""

    def machine(self) -> wiring.Component: ...

    def wrapper(self, mode: Mode, room: Room, config: LinkConfig) -> Wrapper: ...


class SerialDrives(Protocol):
    """Disk drives for a board's machine."""

    def answer(self, byte: int, is_first: bool) -> Sequence[bytes]:
        """Hear a byte, which may begin a command. Returns what to send, with pauses between."""

    def written_media(self) -> Mapping[str, bytes]:
        """As `Driver`'s."""


@dataclass(frozen=True, kw_only=True)
class MachineSpec(Generic[Setup]):
    """
    Attributes:
        name: As in `Machine.name`. In lower case, it is the value of `--machine`.
        recognise, load: Tell whether a program is for this machine, and check and prepare it.
        try_out: Revises a setup for what only running it can tell. It may power others on.
        firmware: The assembled images in a setup, for their labels.
        driver, connect: Its class, and a function that makes one for a setup.
        address_lines: Those that the CPU has, as a mask.
        decoded_lines: Those that select an address, so that a mirror of it counts too.
        decoded_read_lines: The same for a read.
        plain_ram: Addresses at which nothing but the same RAM ever answers.
        rom_window: The bytes of a cartridge that the CPU can see without switching banks.
        undefined: What has no certain value at power-on.
        largest_frame: In columns and rows.
        has_text: Its frames have characters.
        sound_curve: How far each level of its sound swings a speaker, from 0 to 1.
        stalls: For each cause of a lost CPU cycle, the values of the signals that show it.
        hardware: Loads Amaranth. It refuses a setup that only the simulator can run.
        serial_drives: Makes those that hold a setup's disks.
        default_program: The bundled one that its exported Verilog holds.
    """

    name: str

    recognise: Callable[[Program, Options], Match]
    load: Callable[[Program, Options], Setup]
    try_out: Callable[[Setup, Program, Options, Callable[[Setup, str], Harness]], Setup] | None = (
        None
    )
    firmware: Callable[[Setup], Sequence[Image]] = lambda setup: ()

    driver: type[Driver]
    connect: Callable[[Engine, television.Standard, Setup], Driver]
    controls: ControlSet
    host_keys: HostKeys

    address_lines: int
    decoded_lines: Callable[[int], int]
    decoded_read_lines: Callable[[int], int]
    plain_ram: range
    rom_window: int
    undefined: Callable[[Setup], Undefined]
    has_nmi: bool = False

    largest_frame: tuple[int, int]
    colors: television.Colors
    has_text: bool = False
    sound_curve: Sequence[float]

    causes: Causes
    absences: Absences
    stalls: Mapping[str, Mapping[str, int]]
    blanks: Blanks
    layout: Layout

    hardware: Callable[[Setup, television.Standard, Program], Hardware]
    serial_drives: Callable[[Setup], SerialDrives] | None = None
    default_program: str

    @property
    def key(self) -> str:
        return self.name.lower()

    def power_on(
        self, setup: Setup, engine: str, tv: television.Standard, seed: int | None = None
    ) -> Harness:
        def connect() -> Driver:
            driver = self.connect(start(self.driver.design, engine), tv, setup)
            if seed is not None:
                randomise(driver.engine, self.undefined(setup), seed)
            return driver

        return Harness(connect)

    def write_event(self, address: int, spelt: str = "") -> events.Event:
        return events.write(address, self.decoded_lines(address), f"a write to {spelt}")
