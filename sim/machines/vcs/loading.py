"""From a file's bytes to a cartridge: what goes in the ROM, and which scheme switches it."""

from dataclasses import dataclass

from colorclock.sim import files
from colorclock.sim.errors import InputError
from colorclock.sim.loading.programs import Options, Program

from ..spec import Match
from . import detection, sizes
from .detection import K

_BANK = 2 * K  # of E7, 3F and 3E
_FLAT_SIZES = tuple(128 << n for n in range(6))
_TIGERVISION_SIZES = range(4 * K, 512 * K + 1, _BANK)

# Each scheme's name for users, its name in the gateware, and the sizes of image that it takes.
_SCHEMES: dict[str, tuple[str, tuple[int, ...] | range]] = {
    "4K": ("FLAT", _FLAT_SIZES),
    "4KSC": ("FLATSC", (4 * K,)),
    **{name: (name, (8 * K,)) for name in ("F8", "F8SC")},
    **{name: (name, (16 * K,)) for name in ("F6", "F6SC")},
    **{name: (name, (32 * K,)) for name in ("F4", "F4SC")},
    **{name: (name, (64 * K,)) for name in ("EF", "EFSC")},
    "FA": ("FA", (12 * K,)),
    "E0": ("E0", (8 * K,)),
    "E7": ("E7", (8 * K, 12 * K, 16 * K)),
    "FE": ("FE", (8 * K,)),
    "3F": ("TV3F", _TIGERVISION_SIZES),
    "3E": ("TV3E", _TIGERVISION_SIZES),
    "UA": ("UA", (8 * K,)),
    "DPC": ("DPC", detection.DPC_SIZES),
}
_ALIASES = {"2K": "4K"}

# The smaller E7 boards leave address lines out, so that these banks answer the eight hot spots.
_E7_BANKS = {8 * K: (0, 1, 2, 3, 0, 1, 2, 3), 12 * K: (0, 1, 0, 1, 2, 3, 4, 5)}


@dataclass(frozen=True)
class Cartridge:
    """The arguments of `Atari2600`: `scheme` is the name of a member of `Scheme`."""

    scheme: str
    rom: bytes

    def mirrored(self) -> bytes:
        """The ROM repeated over all that the scheme can address, for a memory larger than it."""
        reach = 512 * K if self.scheme in ("TV3F", "TV3E") else 4 * K
        return self.rom * max(reach // len(self.rom), 1)


def recognise(program: Program, options: Options) -> Match:
    """A cartridge's image has no header, so any file of the right size could be one."""
    if options.scheme or program.suffix == ".a26":
        return Match.NAMED
    return Match.SIZE if detection.detect(program.data) else Match.NONE


def prepare(program: Program, options: Options) -> Cartridge:
    """Check that a program and its options are for a 2600, and make its cartridge."""
    theirs = {"ram": options.ram, "os": options.os, "basic": options.basic}
    theirs |= {"stereo": options.stereo or None, "fast-sio": options.fast_sio or None}
    for option, value in theirs.items():
        if value is not None:
            raise InputError(f"--{option} is for the 800XL, not the 2600; leave it out")
    if options.disks:
        raise InputError("the 2600 has no disk drive; leave out --disk")
    if _is_text(program.data):
        raise InputError(f"{program.origin} is a text file; give a cartridge image")

    image = program.data
    if not detection.detect(image):
        image = sizes.mended(image, program.origin)
    if options.scheme is None:
        image = detection.without_repeats(image)
        name = _detected(image, program.origin)
    else:
        name = _chosen(options.scheme)
    scheme, fitting = _SCHEMES[name]
    if len(image) not in fitting:
        raise InputError(
            f"{program.origin} has {len(image)} bytes, but the scheme {name} takes "
            f"{_spelt(fitting)}; give another --scheme, or none"
        )
    return Cartridge(scheme, _as_wired(name, image))


def _detected(image: bytes, origin: str) -> str:
    name = detection.detect(image)
    if name is None:
        raise InputError(
            f"{origin} has {len(image)} bytes, which is not the size of a 2600 "
            "cartridge, or it has no reset vector; give a whole image, with no header"
        )
    if name not in _SCHEMES:
        raise InputError(
            f"{origin} is a cartridge of type {name}, which colorclock lacks; "
            "if it is not, name its type with --scheme"
        )
    return name


def _chosen(scheme: str) -> str:
    name = scheme.strip().upper()
    name = _ALIASES.get(name, name)
    if name not in _SCHEMES:
        known = " ".join([*_ALIASES, *_SCHEMES])
        raise InputError(f"colorclock lacks the scheme {scheme[:40]!r}; it has {known}")
    return name


def _as_wired(name: str, image: bytes) -> bytes:
    """The image as the scheme's address lines see it."""
    if name == "DPC":
        return image[: 10 * K]  # some dumps add the random numbers
    if name == "E7" and len(image) in _E7_BANKS:
        return b"".join(image[n * _BANK : (n + 1) * _BANK] for n in _E7_BANKS[len(image)])
    if name in ("3F", "3E"):
        whole = 1 << (len(image) - 1).bit_length()
        return (image * 2)[: whole - _BANK] + image[-_BANK:]
    return image


def _is_text(data: bytes) -> bool:
    text = files.decode(data) if files.is_text(data) else ""
    is_mostly_ascii = 2 * len(text.encode("ascii", "ignore")) > len(text)
    return is_mostly_ascii and "".join(text.split()).isprintable()


def _spelt(sizes: tuple[int, ...] | range) -> str:
    if isinstance(sizes, range):
        steps = f" in steps of {sizes.step}" if sizes.step > 1 else ""
        return f"{sizes[0]} to {sizes[-1]}{steps}"
    return " or ".join(map(str, sizes))
