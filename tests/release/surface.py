"""Describes the public surface as a flat mapping, which a release stores as `surface.json`:

python tests/release/surface.py > tests/release/VERSION/surface.json
"""

import enum
import gc
import inspect
import json
import warnings
from pkgutil import resolve_name

import click
from amaranth.hdl import Shape, UnusedElaboratable
from amaranth.lib import data

from colorclock import roms, sim
from colorclock.cli.group import colorclock
from colorclock.hdl.bus import Bus

COMPONENTS = (
    *("cpu:Cpu6502", "tia:Tia", "riot:Riot", "antic:Antic", "gtia:Gtia", "pokey:Pokey", "pia:Pia"),
    *("vcs:Atari2600", "xl:Atari800XL"),
)
CALLABLES = (*COMPONENTS, "bus:Bus", "bus:attach", "xl:Fitting")
ENUMS = (
    *("vcs:Scheme", "xl:Scheme", "riot:Register"),
    *("tia:Register", "tia:ReadRegister", "tia:Layer", "tia:ColorRegister"),
)
# The simulator's own inputs, which the manual does not name.
STRAPS = ("pal", "ram_blocks", "basic_off", "scheme", "block_mask", "romdisk_size")


def arguments(name, function):
    yield name, "callable"
    for position, argument in enumerate(inspect.signature(function).parameters.values()):
        key = f"{name}({argument.name})"
        yield key, "by keyword" if argument.kind is argument.KEYWORD_ONLY else f"at {position}"
        if argument.default is not argument.empty:
            default = argument.default
            yield (
                f"{key} default",
                default.name if isinstance(default, enum.Enum) else repr(default),
            )


def members(name, cls):
    for member in dir(cls):
        if not member.startswith("_"):
            if inspect.isfunction(value := getattr(cls, member)):
                yield from arguments(f"{name}.{member}", value)
            else:
                yield f"{name}.{member}", "attribute"


def fields(name, shape, flow):
    layout = shape.as_shape() if isinstance(shape, type) and issubclass(shape, data.View) else shape
    if isinstance(layout, data.Layout):
        for field_name, field in layout:
            yield from fields(f"{name}.{field_name}", field.shape, f"{flow} at {field.offset}")
    elif isinstance(shape, enum.EnumMeta):  # which may gain members, and so bits
        yield name, f"{flow}, {shape.__name__}"
    else:
        yield name, f"{flow}, {Shape.cast(shape).width} bits"


def ports(name, signature, but=()):
    for path, member in signature.members.flatten():
        if member.is_port and path[0] not in but:
            key = ".".join((name, *path))
            yield from fields(key, member.shape, member.flow.name)
            if member.init is not None:
                yield f"{key} init", repr(member.init)


def commands():
    context = click.Context(colorclock)
    for name in colorclock.list_commands(context):
        yield f"colorclock {name}", "command"
        for parameter in colorclock.get_command(context, name).params:
            if isinstance(parameter, click.Argument):
                continue
            for flag in (*parameter.opts, *parameter.secondary_opts):
                key = f"colorclock {name} {flag}"
                yield key, "flag" if parameter.is_flag else "value"
                if not parameter.required:
                    yield f"{key} optional", "yes"
                if parameter.multiple:
                    yield f"{key} repeats", "yes"
                for choice in getattr(parameter.type, "choices", ()):
                    yield f"{key} {choice}", "choice"


def gateware():
    def find(name):
        return resolve_name(f"colorclock.hdl.{name}")

    for name in CALLABLES:
        yield from arguments(name, find(name))
    for name in ENUMS:
        yield from ((f"{name}.{key}", str(m.value)) for key, m in find(name).__members__.items())
    yield from ports("bus:Bus", Bus(16))
    with warnings.catch_warnings(action="ignore", category=UnusedElaboratable):
        for name in COMPONENTS:
            yield from ports(name, find(name)().signature, STRAPS if name[:2] == "xl" else ())
        gc.collect()  # which is when Amaranth warns


def describe():
    return {
        **{name: "exported" for name in sim.__all__ if hasattr(sim, name)},
        **dict(arguments("sim.boot", sim.boot)),
        **dict(members("sim.Machine", sim.Machine)),
        **dict(members("sim.Frame", sim.Frame)),
        **dict(arguments("roms.image", roms.image)),
        **dict(gateware()),
        **dict(commands()),
    }


if __name__ == "__main__":
    print(json.dumps(describe(), indent=0))
