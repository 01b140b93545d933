"""From a program and options to an 800XL that will run it."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

from colorclock.hdl.xl.fitting import CHIPS, OS_SIZE, RAM_SIZES, Fitting, K, Scheme
from colorclock.roms.assembler import Image
from colorclock.sim import files
from colorclock.sim.errors import InputError, about
from colorclock.sim.harness import television
from colorclock.sim.loading import assembled, programs
from colorclock.sim.loading.programs import Options, Program

from ..spec import Match
from . import basic as basic_programs
from . import cartridges, disk, dos, host_files, ramdisk, romdisk, xex
from .disk import Disk
from .drive import DRIVES, FAST_DIVISOR

log = logging.getLogger("colorclock")

_BASICS = {"atari": "basic", "turbo": "turbo-basic"}
_BASICS_IN_ROM = _BASICS | {"turbo": "turbo-basic-rom"}
_OFF = "off"


@dataclass(frozen=True)
class Setup:
    """
    Attributes:
        disks: What is in the drives, from D1:, each with the stem of its file's name.
        firmware: Those of the ROMs that were assembled here, for their labels.
        untried: A listing whose BASIC is only a guess, until `trial` has chosen one.
        fast_sio: The drives have a high speed too.
    """

    fitting: Fitting
    disks: tuple[tuple[str, Disk], ...]
    firmware: tuple[Image, ...]
    untried: basic_programs.Untried | None = None
    fast_sio: bool = False


@dataclass(frozen=True)
class _Media:
    """What a program amounts to, and the BASIC that it gets unless another is asked for."""

    basic: str = _OFF
    cartridge: tuple[Scheme, bytes] | None = None
    romdisk: bytes = b""
    disk: Disk | None = None
    untried: basic_programs.Untried | None = None


def recognise(program: Program, options: Options) -> Match:
    data = program.data
    if (
        _is_whole_binary_file(program)
        or basic_programs.is_program(program)
        or cartridges.is_car(data)
        or disk.is_disk(data, program.suffix)
        or cartridges.looks_raw(data)
    ):
        return Match.CONTENT
    return Match.DAMAGED if _is_binary_file(program) else Match.NONE


def prepare(program: Program, options: Options) -> Setup:
    if options.scheme:
        raise InputError("--scheme is for 2600 cartridges; give the 800XL a CAR file")
    ram_kb = 64 if options.ram is None else options.ram
    if ram_kb not in RAM_SIZES:
        sizes = ", ".join(map(str, RAM_SIZES))
        raise InputError(f"the 800XL cannot have {ram_kb}K of RAM; use one of {sizes}")
    if (tv := television.standard(options.tv)) is television.PAL60:
        raise InputError("pal60 is for the 2600, as ANTIC counts the lines itself; use ntsc or pal")
    pal = tv is television.PAL

    disks = _disks(options.disks)
    with about(program.origin):
        media = _media(program, options, ram_kb, has_dos=bool(disks) and dos.is_on(disks[0][1]))
    if _is_binary_file(program):
        _check_segments(program, ram_kb)
    if media.disk:
        disks = ((program.name, media.disk), *disks)
        _check_drives(len(disks))
    os = _os(options.os, options.fast_sio)
    # SpartaDOS lives under the OS too.
    room_under_os = ram_kb >= 64 and not (disks and dos.is_sparta(disks[0][1]))
    basic = _basic(options.basic or media.basic, room_under_os)

    socket, slot = b"", media.cartridge
    if basic:
        with about(str(options.basic)):
            scheme, rom = cartridges.parse(basic.data)
        if scheme is Scheme.STANDARD_8K:
            socket = rom
        elif slot:
            raise InputError(
                f"{program.origin} and that BASIC both need the cartridge slot; leave out --basic"
            )
        else:
            slot = scheme, rom

    scheme, rom = slot or (Scheme.NONE, b"")
    fitting = Fitting(
        os.data, socket, scheme, rom, media.romdisk, ram_kb, pal, not socket, options.stereo
    )
    if not (disks and dos.takes_over(disks[0][1])):
        fitting = replace(fitting, dos=ramdisk.blank(drive_number=8 if disks else 1))
    return Setup(fitting, disks, (basic, os) if basic else (os,), media.untried, options.fast_sio)


def _media(program: Program, options: Options, ram_kb: int, has_dos: bool) -> _Media:
    data, bundled = program.data, program.bundled
    if bundled and bundled.basic and bundled.is_basic:
        return _Media(bundled.basic)
    if _is_binary_file(program):
        return _Media(romdisk=romdisk.for_binary(data, under_dos=has_dos))
    if not cartridges.is_car(data) and disk.is_disk(data, program.suffix):
        return _Media("atari", disk=disk.parse(data, program.suffix))
    if not cartridges.is_car(data) and basic_programs.is_program(program):
        prepared = basic_programs.prepare(program, options, ram_kb)
        return _Media(prepared.dialect, romdisk=prepared.romdisk, untried=prepared.untried)
    return _Media(cartridge=cartridges.parse(data))


def _is_binary_file(program: Program) -> bool:
    """Unless it passes for an image, a damaged XEX is to be reported as one."""
    data = program.data
    return _is_whole_binary_file(program) or (
        _begins_as_binary_file(data)
        and not cartridges.has_raw_size(data)
        and not disk.is_disk(data)
    )


def _is_whole_binary_file(program: Program) -> bool:
    """By its name, or else by its content."""
    if program.suffix in (".xex", ".com", ".obj", ".exe"):
        return xex.is_xex(program.data)
    try:
        return _begins_as_binary_file(program.data) and not xex.read(program.data)[1]
    except InputError:
        return False


def _begins_as_binary_file(data: bytes) -> bool:
    """A cartridge or a disk whose first bytes are unused begins with $FF $FF too."""
    return xex.is_xex(data) and not data.startswith(xex.MAGIC * 4)


def _check_segments(program: Program, ram_kb: int) -> None:
    """Only warnings, since a program may do without its last bytes, or without some memory."""
    segments, cut = xex.read(program.data)
    if cut:
        log.warning(f"{program.origin}: {cut}; it is run as far as it goes")
    for segment in segments:
        missing = range(max(segment.start, ram_kb * K), segment.start + len(segment.data))
        if missing and not (missing[0] in CHIPS and missing[-1] in CHIPS):
            log.warning(f"{program.origin} loads at ${missing[0]:04X}, beyond {ram_kb}K of RAM")
            return


def _check_drives(count: int) -> None:
    if count > DRIVES:
        raise InputError(f"that is {count} disks, and there are {DRIVES} drives; leave some out")


def _disks(paths: tuple[Path, ...]) -> tuple[tuple[str, Disk], ...]:
    _check_drives(len(paths))
    disks = []
    for path in paths:
        if path.is_dir():
            disks.append((path.resolve().name or "disk", host_files.folder_as_disk(path)))
            continue
        image = programs.find(path)
        with about(image.origin):
            disks.append((image.name, disk.parse(image.data, image.suffix)))
    return tuple(disks)


def _os(path: Path | None, fast_sio: bool) -> Image:
    if path is None:
        ours = assembled.image("os")
        patched = bytearray(ours.data)
        patched[ours.labels["disk_divisor"] % OS_SIZE] = FAST_DIVISOR if fast_sio else 0
        return replace(ours, data=bytes(patched))
    data = files.read(path, programs.MAX_BYTES, "the image of an XL OS ROM")
    if len(data) != OS_SIZE:
        raise InputError(
            f"{path} has {len(data):,} bytes; give the image of an XL OS ROM, which has {OS_SIZE:,}"
        )
    return Image(data)


def _basic(choice: str | Path, room_under_os: bool) -> Image | None:
    if isinstance(choice, str):
        if choice.lower() == _OFF:
            return None
        if name := (_BASICS if room_under_os else _BASICS_IN_ROM).get(choice.lower()):
            return assembled.image(name)
    what = "--basic atari, turbo, off, or the image of a BASIC cartridge"
    return Image(files.read(Path(choice), programs.MAX_BYTES, what))
