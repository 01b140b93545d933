"""What colorclock raises when the fault is in what it was given."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """A file, option or name that cannot be used, or a tool that is missing.

    The message is one or two lines that give the cause and the cure. The command line prints it
    and exits with status 2.
    """


class TimeLimitError(AssertionError):
    """What a testbench waited for did not happen within its limit."""


@contextmanager
def about(origin: str) -> Iterator[None]:
    """Put the name of a file, a line or an option before what a parser has to say about it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
