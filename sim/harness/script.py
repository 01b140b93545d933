"""Inputs planned ahead: `--input`, `--type`, and the file that `play --record` writes.

colorclock-inputs 1
# A comment
tv pal
input 30:reset
input 35:
type 200:RUN\\n
frames 600
"""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass, field
from pathlib import Path

from colorclock.hdl.xl.fitting import RAM_SIZES
from colorclock.sim import files
from colorclock.sim.errors import InputError, about

from . import power_on
from .controls import ControlSet
from .history import Schedule
from .inputs import Action
from .when import When, parse_when

FORMAT = 1
MAX_BYTES = 16 << 20  # about a million changes of the controls
MAX_TYPED = 250_000  # characters, which take over nine hours
SETTINGS = ("tv", "machine", "scheme", "ram", "basic")
POWER_ON = "power_on"
SWITCHES = ("stereo", "fast_sio")  # each is a line by itself, if it is on
_MAGIC = "colorclock-inputs"
_ESCAPES = {"n": "\n", "t": "\t", "b": "\b", "e": "\x1b", "\\": "\\"}


@dataclass(frozen=True, slots=True)
class Hold:
    when: When
    controls: tuple[str, ...]
    origin: str = field(default="", compare=False)

    def __str__(self) -> str:
        return f"input {self.when}:{'+'.join(self.controls)}"


@dataclass(frozen=True)
class Typing:
    when: When
    text: str
    origin: str = field(default="", compare=False)


@dataclass
class Script:
    """`settings` and `frames` are what a recording was made with; options override them."""

    steps: list[Hold | Typing] = field(default_factory=list)
    settings: dict[str, str | bool] = field(default_factory=dict)
    frames: int | None = None

    def schedule(self, controls: ControlSet) -> Schedule:
        """The stimulus that has a machine with these controls carry the steps out as it runs."""
        if (typed := sum(len(s.text) for s in self.steps if isinstance(s, Typing))) > MAX_TYPED:
            raise InputError(
                f"that is {typed:,} characters to type, and the limit is {MAX_TYPED:,}; type fewer"
            )
        plans: list[tuple[When, Action]] = []
        parse = functools.cache(controls.parse)  # so that a long recording shares its few sets
        for step in self.steps:
            with about(step.origin):
                if isinstance(step, Hold):
                    plans.append((step.when, parse(step.controls)))
                else:
                    plans.append((step.when, controls.strokes(step.text)))
        return Schedule(tuple(plans))


def parse_hold(text: str, origin: str = "--input") -> Hold:
    when, controls = _split(text, "30:up+fire")
    names = tuple(name.strip().lower() for name in controls.split("+") if name.strip())
    return Hold(when, names, origin)


def parse_typing(text: str, origin: str = "--type") -> Typing:
    when, typed = _split(text, r"200:RUN\n")
    return Typing(when, unescape(typed), origin)


def unescape(text: str) -> str:
    r"""Turn `\n`, `\t`, `\b`, `\e` and `\\` into their characters. Other backslashes stay."""
    return re.sub(r"\\([ntbe\\])", lambda match: _ESCAPES[match[1]], text)


def _split(text: str, example: str) -> tuple[When, str]:
    when, colon, rest = text.partition(":")
    if not colon:
        raise InputError(f"{text[:40]!r} has no colon; write it like {example}")
    return parse_when(when), rest


def read(path: Path) -> Script:
    content = files.text(files.read(path, MAX_BYTES, "a file from `colorclock play --record`"))
    lines = [(number, line.strip()) for number, line in enumerate(content.split("\n"), 1)]
    lines = [(number, line) for number, line in lines if line and not line.startswith("#")]
    magic, version = _words(lines[0][1]) if lines else ("", "")
    if magic != _MAGIC:
        raise InputError(f"{path} is not a recording; its first line must be '{_MAGIC} {FORMAT}'")
    if version != str(FORMAT):
        raise InputError(f"{path} has format {version[:20]!r}, not {FORMAT}; upgrade colorclock")
    script = Script()
    for number, line in lines[1:]:
        origin = f"{path}, line {number}"
        with about(origin):
            _add(script, *_words(line), origin)
    return script


def _words(line: str) -> tuple[str, str]:
    keyword, *rest = line.split(maxsplit=1)
    return keyword.lower(), "".join(rest)


def _add(script: Script, keyword: str, rest: str, origin: str) -> None:
    if keyword == "input":
        script.steps.append(parse_hold(rest, origin))
    elif keyword == "type":
        script.steps.append(parse_typing(rest, origin))
    elif keyword == "frames":
        if (when := parse_when(rest)).is_cycle or not when.number:
            raise InputError(f"{rest!r} is no count of frames; write it like 600")
        script.frames = when.number
    elif keyword in SETTINGS and rest and (keyword != "ram" or rest in map(str, RAM_SIZES)):
        script.settings[keyword] = rest
    elif keyword == POWER_ON:
        script.settings[keyword] = power_on.spelt(power_on.parse_seed(rest))
    elif keyword in SWITCHES and not rest:
        script.settings[keyword] = True
    else:
        known = ", ".join(("input", "type", "frames", *SETTINGS, POWER_ON, *SWITCHES))
        raise InputError(f"cannot read {f'{keyword} {rest}'[:40]!r}; a line gives one of {known}")


def text_of(holds: list[Hold], settings: dict[str, str], frames: int, comment: str) -> str:
    lines = [
        f"{_MAGIC} {FORMAT}",
        f"# {''.join(c if c.isprintable() else ' ' for c in comment).strip()}",
        *(f"{name} {value}".rstrip() for name, value in settings.items()),
        *map(str, holds),
        f"frames {frames}",
    ]
    return "\n".join(lines) + "\n"
