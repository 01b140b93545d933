"""Checks on the types of what a testbench passes, so that a mistake names its argument."""

import operator
import reprlib
from collections.abc import Iterable
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from colorclock.sim.errors import InputError

T = TypeVar("T")


def wrong(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{name} is {reprlib.repr(value)}, a {type(value).__name__}; give {wanted}")


def instance(name: str, value: object, kind: type[T], wanted: str) -> T:
    if not isinstance(value, kind):
        raise wrong(name, value, wanted)
    return value


def _is_integer(value: object) -> bool:
    """NumPy's count too."""
    return isinstance(value, Integral)


def integer(name: str, value: Any, least: int | None = None) -> int:
    if isinstance(value, float) and value.is_integer():  # as `seconds * 60` is
        value = int(value)
    if not _is_integer(value):
        raise wrong(name, value, "a whole number")
    if least is not None and value < least:
        raise InputError(f"{name} is {value}; give {least} or more")
    return operator.index(value)


def flag(name: str, value: object) -> bool:
    return bool(instance(name, value, int, "True or False"))


def text(name: str, value: object) -> str:
    return instance(name, value, str, "a string")


def several(name: str, values: object, wanted: str) -> list[Any]:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise wrong(name, values, wanted)
    return list(values)


def pair(name: str, values: object, wanted: str) -> tuple[int, int]:
    if len(both := several(name, values, wanted)) != 2:
        raise wrong(name, values, wanted)
    return integer(name, both[0]), integer(name, both[1])


def patterns(name: str, values: object) -> list[str] | None:
    """One string stands for a list of it."""
    if values is None:
        return None
    listed = [values] if isinstance(values, str) else several(name, values, "a list of patterns")
    return [text(name, value) for value in listed]


def path(name: str, value: object) -> Path:
    if not isinstance(value, str | PathLike):
        raise wrong(name, value, "a path")
    return Path(value)


def paths(name: str, values: object) -> tuple[Path, ...]:
    return tuple(path(name, value) for value in several(name, values, "a list of paths"))


def place(name: str, value: object) -> str | int:
    if not (isinstance(value, str) or _is_integer(value)):
        raise wrong(name, value, "a label or an address")
    return value if isinstance(value, str) else integer(name, value)


def byte_values(name: str, value: Any) -> bytes:
    """One number, bytes, or a list or array of numbers."""
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)
    values = [value] if _is_integer(value) else several(name, value, "0 to 255, or bytes")
    numbers = [integer(name, each) for each in values]
    if (stray := next((n for n in numbers if not 0 <= n <= 255), None)) is not None:
        raise InputError(f"{name}: {stray} is not a byte; give 0 to 255, or bytes")
    return bytes(numbers)
