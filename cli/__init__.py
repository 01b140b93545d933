"""The `colorclock` command. This module imports next to nothing, so that Ctrl-C is heard early."""

import os
import sys

INTERRUPTED = 130
CLOSED_PIPE = 141  # as a shell reports SIGPIPE


def main(arguments: list[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    try:
        from .group import dispatch

        return dispatch(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return CLOSED_PIPE
    finally:
        _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """Else Python tries it again as it exits, and then reports that instead of our status."""
    for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
