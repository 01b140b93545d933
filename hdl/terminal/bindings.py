"""A terminal's keys by name, from which each machine's key map is made."""

from .strokes import Action, KeyMap, letter, linux, numbered

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8

# xterm, PuTTY, rxvt, screen and the Linux console each spell some of these in their own way.
_STROKES = {
    "Up": [letter("A")],
    "Down": [letter("B")],
    "Right": [letter("C")],
    "Left": [letter("D")],
    "Home": [letter("H"), numbered(1), numbered(7)],
    "End": [letter("F"), numbered(4), numbered(8)],
    "PageUp": [numbered(5)],
    "PageDown": [numbered(6)],
    "Insert": [numbered(2)],
    "Delete": [numbered(3)],
    **{f"F{n + 1}": [letter("PQRS"[n]), numbered(11 + n), linux("ABCD"[n])] for n in range(4)},
    "F5": [numbered(15), linux("E")],
    **{f"F{n}": [numbered(11 + n)] for n in range(6, 10)},
}

Bindings = dict[str, tuple[Action, int]]
STICK: Bindings = {
    "Up": (Action.PUSH, _UP),
    "Down": (Action.PUSH, _DOWN),
    "Left": (Action.PUSH, _LEFT),
    "Right": (Action.PUSH, _RIGHT),
    "Home": (Action.PUSH, _UP | _LEFT),
    "PageUp": (Action.PUSH, _UP | _RIGHT),
    "End": (Action.PUSH, _DOWN | _LEFT),
    "PageDown": (Action.PUSH, _DOWN | _RIGHT),
    "`": (Action.FIRE, 0),
}


def key_map(bindings: Bindings) -> KeyMap:
    """A name is one of `_STROKES`, or a character."""
    return {
        stroke: binding
        for name, binding in bindings.items()
        for stroke in _STROKES.get(name) or [ord(name)]
    }
