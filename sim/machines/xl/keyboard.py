"""The 800XL's keyboard: its keys as named controls, and the keys that type a text."""

import functools
from itertools import chain

from colorclock.sim.errors import InputError
from colorclock.sim.harness.controls import Controls, Strokes

# The keys by scan code, from the Altirra Hardware Reference Manual's table of key codes.
_MATRIX = """
    l      j      semicolon  .    .       k      plus     asterisk
    o      .      p          u    return  i      minus    equals
    v      help   c          .    .       b      x        z
    4      .      3          6    escape  5      2        1
    comma  space  period     n    .       m      slash    inverse
    r      .      e          y    tab     t      w        q
    9      .      0          7    delete  8      less     greater
    f      h      d          .    caps    g      s        a
"""
KEY_CODES = {f"key_{name}": code for code, name in enumerate(_MATRIX.split()) if name != "."}
MODIFIERS = ("shift", "control")

_PLAIN = {
    ";": "semicolon", "+": "plus", "*": "asterisk", "-": "minus", "=": "equals", ",": "comma",
    " ": "space", ".": "period", "/": "slash", "<": "less", ">": "greater",
    "\n": "return", "\t": "tab", "\b": "delete", "\x1b": "escape",
}  # fmt: skip
_SHIFTED = dict(zip(":\\^_|[]?!\"#$%&'@()", ";+*-=,./1234567890", strict=True))

# POKEY needs two scans of 4 ms to see a key go down or up. The OS ignores the same key again for
# three frames, and a program needs a moment to take in a line.
_FRAMES_DOWN = 3
_FRAMES_UP = 5
_FRAMES_UP_AFTER_RETURN = 7


def keys_for(character: str) -> Controls:
    """The controls that type a character. A letter is its key alone, whatever its case."""
    unshifted = _SHIFTED.get(character, character)
    key = f"key_{_PLAIN.get(unshifted, unshifted.lower())}"
    if key not in KEY_CODES or not character.isascii():
        raise InputError(f"the 800XL's keyboard has no key for {character!r}; leave it out")
    return frozenset({key, "shift"} if character in _SHIFTED else {key})


def strokes(text: str) -> Strokes:
    return tuple(chain.from_iterable(map(_stroke, text.replace("\r\n", "\n"))))


@functools.cache
def _stroke(character: str) -> Strokes:
    up = _FRAMES_UP_AFTER_RETURN if character == "\n" else _FRAMES_UP
    return (keys_for(character),) * _FRAMES_DOWN + (frozenset(),) * up
