"""The options that several commands share: which machine to set up, and what to do to it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from colorclock.hdl.xl.fitting import RAM_SIZES
from colorclock.sim.debug import viewer
from colorclock.sim.errors import InputError
from colorclock.sim.harness import script
from colorclock.sim.harness.television import STANDARDS
from colorclock.sim.harness.when import Span, parse_span
from colorclock.sim.loading import programs
from colorclock.sim.machines.registry import MACHINES, spec_for
from colorclock.sim.machines.target import Target
from colorclock.sim.output import folder
from colorclock.sim.testbench.boot import options_from, power_on

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


class Parsed(click.ParamType):
    """A value that one of our own parsers reads."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name, self._parse = name, parse

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value)
        except InputError as error:
            raise InputError(f"{param.opts[0]}: {error}" if param else error) from None


def _spans(text: str) -> list[Span]:
    return [parse_span(part) for part in text.rstrip(", ").split(",")]


SPANS = Parsed("WHEN,WHEN-WHEN,...", _spans)


def patterns(groups: tuple[str, ...]) -> tuple[str, ...] | None:
    """From each `--signals`."""
    listed = (pattern.strip() for group in groups for pattern in group.split(","))
    return tuple(filter(None, listed)) if groups else None


def choice(*names: str) -> click.Choice:
    return click.Choice(names, case_sensitive=False)


def group(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


hardware = group(
    click.option("--tv", type=choice(*STANDARDS), help="The standard. [default: ntsc]"),
    click.option("--machine", type=choice(*MACHINES), help="Instead of the one detected."),
    click.option("--scheme", metavar="NAME", help="2600: the cartridge's bank switching."),
    click.option("--ram", type=choice(*map(str, RAM_SIZES)), help="800XL: memory in KB."),
    click.option("--stereo", is_flag=True, default=None, help="800XL: a second POKEY."),
    click.option("--os", type=PATH, metavar="FILE", help="800XL: another OS image."),
    click.option("--basic", metavar="atari|turbo|off|FILE", help="800XL: the BASIC."),
)

simulation = group(
    hardware,
    click.option(
        "--disk",
        "disks",
        type=PATH,
        metavar="FILE|FOLDER",
        multiple=True,
        help="800XL: the next drive.",
    ),
    click.option("--fast-sio", is_flag=True, default=None, help="800XL: high-speed drives."),
    click.option(
        "--symbols",
        type=PATH,
        metavar="FILE",
        multiple=True,
        help="A listing or symbols, from dasm, ld65 or MADS.",
    ),
    click.option(
        "--power-on", metavar="fixed|random[:SEED]", help="Of what hardware leaves undefined."
    ),
    click.option(
        "--engine",
        type=choice("native", "verilator", "amaranth"),
        help="The simulator. [default: native]",
    ),
)

inputs = group(
    click.option(
        "--input",
        "holds",
        type=Parsed("WHEN:CONTROL+...", script.parse_hold),
        multiple=True,
        help="Hold exactly these controls from then on.",
    ),
    click.option(
        "--type",
        "typings",
        type=Parsed("WHEN:TEXT", script.parse_typing),
        multiple=True,
        help=r"800XL: type a text, with \n for RETURN.",
    ),
    click.option("--inputs", "recording", type=PATH, metavar="FILE", help="Replay a recording."),
)


def _check_viewer(context: click.Context, option: click.Parameter, wanted: bool) -> bool:
    if wanted:
        viewer.find()
    return wanted


view = click.option(
    "--view", is_flag=True, callback=_check_viewer, help="Open the trace in GTKWave or Surfer."
)


def take_script(given: dict[str, Any]) -> script.Script:
    """Remove the `inputs` options, and fill in from a recording the settings not given."""
    recording = given.pop("recording")
    planned = script.read(recording) if recording else script.Script()
    planned.steps += [*given.pop("holds"), *given.pop("typings")]
    given.update({name: value for name, value in planned.settings.items() if given[name] is None})
    return planned


def boot(
    program: str,
    given: dict[str, Any],
    out: Path | None,
    planned: script.Script | None = None,
    quietly: bool = False,
) -> tuple[Target, Path]:
    """The machine and its output folder. Mistakes are refused before a model is built."""
    found, chosen = programs.find(program), options_from(given)
    spec = spec_for(found, chosen)
    if planned:
        planned.schedule(spec.controls)
    out = out or Path("vcd", found.name)
    folder.check_can_be_made(out)
    if chosen.seed is not None and not quietly:
        print(f"power-on: random:{chosen.seed}")
    return power_on(spec, found, chosen), out
