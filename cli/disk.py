"""`colorclock disk`"""

import fnmatch
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import click

from colorclock.sim.errors import InputError, about
from colorclock.sim.files import write_atomically
from colorclock.sim.loading import programs
from colorclock.sim.machines.xl import disk, host_files
from colorclock.sim.machines.xl.filesystem import Density, Entry, FileSystem

from . import options

_image = click.argument("image", type=options.PATH)
_text = click.option("--text", is_flag=True, help="Convert line ends, for plain text.")


@click.group("disk")
def command() -> None:
    """Make, list, fill and unpack DOS 2.0S and 2.5 disk images."""


@command.command()
@_image
@click.argument("files", nargs=-1, type=options.PATH)
@click.option("--enhanced", is_flag=True, help="DOS 2.5's 1,010 sectors, instead of 707.")
@_text
def new(image: Path, files: Sequence[Path], enhanced: bool, text: bool) -> None:
    """Make an image, with these files on it."""
    if image.exists():
        raise InputError(f"{image} exists already; choose another name, or use `disk put`")
    system = FileSystem.blank(Density.ENHANCED if enhanced else Density.SINGLE)
    system.disk = replace(system.disk, is_atr=image.suffix.lower() != ".xfd")
    _add(system, image, host_files.dos_names(files), text)


@command.command("list")
@_image
def list_files(image: Path) -> None:
    """List an image's files. A star marks those that are locked."""
    system = _open(image)
    for entry in system.files:
        try:
            size = f"{len(system.read(entry)):7,} bytes"
        except InputError:
            size = "damaged"
        lock = "*" if entry.locked else " "
        print(f"{lock} {_host_name(entry):12} {entry.sectors:4} sectors {size}")
    print(f"{system.free_sectors} free sectors")


@command.command()
@_image
@click.argument("files", nargs=-1, required=True, type=options.PATH)
@click.option("--as", "name", metavar="NAME", help="The name on the disk, for one file.")
@_text
def put(image: Path, files: Sequence[Path], name: str | None, text: bool) -> None:
    """Copy files to an image, in place of any with the same names."""
    if name and len(files) > 1:
        raise InputError("--as names one file; put the others by themselves")
    system = _open(image)
    if image.suffix.lower() == ".zip" or system.disk.write_protected:
        raise InputError(f"{image} is write-protected or in an archive; give a plain copy")
    _add(system, image, {name.upper(): files[0]} if name else host_files.dos_names(files), text)


@command.command()
@_image
@click.argument("names", nargs=-1)
@click.option("--out", type=options.PATH, metavar="DIR", default=".", help="[default: here]")
@click.option("--force", is_flag=True, help="Replace files that are there already.")
@_text
def get(image: Path, names: Sequence[str], out: Path, force: bool, text: bool) -> None:
    """Copy files from an image: those that match NAMES, such as '*.BAS', or all."""
    system = _open(image)
    wanted: dict[Path, Entry] = {}
    for pattern in names or ["*"]:
        found = [entry for entry in system.files if _matches(entry, pattern)]
        if names and not found:
            raise InputError(f"{image} has no file {pattern[:40]!r}; see `colorclock disk list`")
        for entry in found:
            path = out / _host_name(entry)
            if wanted.setdefault(path, entry) != entry:  # DOS 2 lets a rename make two of a name
                wanted[path.with_name(f"{path.name}.{entry.number}")] = entry
    for path in wanted:
        if path.exists() and not force:
            raise InputError(f"{path} exists already; give --force, or another --out")
    with about(str(image)):
        contents = {path: system.read(entry) for path, entry in wanted.items()}
    out.mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        write_atomically(path, host_files.from_atascii(content) if text else content)
        print(f"{len(content):,} bytes in {path}")


def _open(image: Path) -> FileSystem:
    found = programs.find(image)
    with about(found.origin):
        return FileSystem(disk.parse(found.data, found.suffix))


def _add(system: FileSystem, image: Path, files: Mapping[str, Path], text: bool) -> None:
    """The image is written only if every file goes in."""
    for name, path in files.items():
        content = host_files.read(path)
        converted = host_files.to_atascii(content) if text else content
        if converted is None:
            raise InputError(f"{path} is not plain ASCII text; leave out --text")
        with about(str(image)):
            system.write(name, converted)
    image.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(image.resolve(), system.disk.to_file())
    print(f"{len(system.files)} files and {system.free_sectors} free sectors in {image}")


def _matches(entry: Entry, pattern: str) -> bool:
    name = _host_name(entry).upper()
    return any(fnmatch.fnmatchcase(form, pattern.upper()) for form in (name, f"{name}."))


def _host_name(entry: Entry) -> str:
    """A directory can hold any bytes, and none of them may reach a path or a terminal."""
    return re.sub(r"[^\w@.-]|^\.|^$", "_", entry.name, flags=re.ASCII)
