"""The list of commands, and how their errors and warnings reach the user."""

import errno
import importlib
import io
import logging
import sys
from contextlib import suppress

import click

from colorclock.sim.errors import InputError
from colorclock.sim.harness.interruption import endings_as_ctrl_c

# Each command is the `command` of a module, which is imported only when it is called for.
COMMANDS = {
    "run": "run",
    "play": "play",
    "explain": "explain",
    "diff": "diff",
    "list": "listing",
    "rom": "rom",
    "disk": "disk",
    "verify-cpu": "verify_cpu",
    "bench": "bench",
    "verilog": "verilog",
    "build": "build",
    "flash": "flash",
    "board": "board",
}

BAD_INPUT = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f".{COMMANDS[cmd_name]}", __package__)
        command: click.Command = module.command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="colorclock")
def colorclock() -> None:
    """The Atari 2600 and the Atari 800XL as synthesisable hardware."""


class _Messages(logging.Handler):
    """Shows the package's log on standard error, whatever that is at the moment."""

    def __init__(self) -> None:
        super().__init__()
        self._warnings: set[str] = set()  # a file that is read twice gives each of them twice

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno < logging.WARNING:
            _tell(message)
        elif message not in self._warnings:
            self._warnings.add(message)
            _tell(f"warning: {message}")


def dispatch(arguments: list[str] | None) -> int:
    """Run a command, and return its exit status. Ctrl-C and a closed pipe are raised."""
    log = logging.getLogger("colorclock")
    log.setLevel(logging.INFO)
    log.handlers = [_Messages()]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a file's name can be any bytes
    try:
        with endings_as_ctrl_c():
            status: int = colorclock.main(arguments, "colorclock", standalone_mode=False) or 0
            print(end="", flush=True)
        return status
    except SystemExit as ending:
        raise BrokenPipeError if ending.code == 1 else ending from None  # as click reports one
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        cure = f" See '{context.command_path} --help'." if context else ""
        return _refuse(" ".join(error.format_message().split()) + cure)
    except InputError as error:
        return _refuse(str(error))
    except BrokenPipeError:
        raise
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        cure = "; make room, or write to another disk" if error.errno == errno.ENOSPC else ""
        return _refuse(f"{place}{error.strerror or error}{cure}")


def _refuse(message: str) -> int:
    _tell(f"error: {message}")
    return BAD_INPUT


def _tell(line: str) -> None:
    with suppress(OSError):  # A terminal that has closed must not stop the saving of files.
        print(line, file=sys.stderr)
