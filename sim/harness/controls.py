"""A machine's controls by name: its joysticks, switches, paddles and keys."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from colorclock.sim.errors import InputError

Controls = frozenset[str]
"""Those that are down, and `paddle0=N` for each paddle that is being turned to N."""
Strokes = tuple[Controls, ...]
"""The keys that are down in each frame, while a text is typed."""

STICK = ("up", "down", "left", "right", "fire")
STICKS = (*STICK, *(f"p1{switch}" for switch in STICK))
PADDLES = tuple(f"paddle{n}" for n in range(4))
PADDLE_BUTTONS = tuple(f"{paddle}fire" for paddle in PADDLES)
HIGHEST_POSITION = 255

_KNOB = re.compile(r"(paddle[0-3])=(.*)", re.DOTALL)


@dataclass(frozen=True)
class ControlSet:
    """
    Attributes:
        machine: Its name, for messages.
        names: Of all its switches.
        typing: Gives the strokes that type a text, if there is a keyboard.
    """

    machine: str
    names: tuple[str, ...]
    typing: Callable[[str], Strokes] | None = None

    def parse(self, controls: Iterable[str]) -> Controls:
        """Controls as a user gave them, checked and spelt one way."""
        switches, knobs = set(), {}
        for control in (control.strip().lower() for control in controls):
            if knob := _KNOB.fullmatch(control):
                knobs[knob[1]] = f"{knob[1]}={_position(knob[1], knob[2])}"
            else:
                switches.add(control)
        if unknown := sorted(switches - set(self.names)):
            known = " ".join(name for name in self.names if not name.startswith("key_"))
            raise InputError(
                f"the {self.machine} has no control {unknown[0][:40]!r}; it has {known}"
            )
        return frozenset({*switches, *knobs.values()})

    def strokes(self, text: str) -> Strokes:
        if self.typing is None:
            raise InputError(f"the {self.machine} has no keyboard to type on; hold its controls")
        return self.typing(text)


def bits(down: Controls, switches: Iterable[str]) -> int:
    """A word with a 1 for each of these switches that is down, the first in bit 0."""
    return sum(1 << bit for bit, switch in enumerate(switches) if switch in down)


def turned(down: Controls) -> dict[str, int]:
    """The position of each paddle that these controls turn."""
    return {knob[1]: int(knob[2]) for knob in map(_KNOB.fullmatch, down) if knob}


def _position(paddle: str, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,3}", text) or int(text) > HIGHEST_POSITION:
        raise InputError(f"{paddle} has no position {text[:40]!r}; give 0 to {HIGHEST_POSITION}")
    return int(text)
