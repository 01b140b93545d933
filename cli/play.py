"""`colorclock play`"""

import importlib.util
import os
from pathlib import Path
from typing import Any

import click

from colorclock.sim import files
from colorclock.sim.errors import InputError
from colorclock.sim.harness import script
from colorclock.sim.harness.interruption import uninterrupted
from colorclock.sim.play.session import Session

from . import options


@click.command("play")
@click.argument("program")
@click.option("--record", type=options.PATH, metavar="FILE", help="For `run --inputs FILE`.")
@click.option(
    "--out", type=options.PATH, metavar="DIR", help="For screenshots. [default: vcd/PROGRAM/play]"
)
@click.option("--phosphor", is_flag=True, help="Blend each frame with the last, against flicker.")
@options.simulation
def command(
    program: str, record: Path | None, out: Path | None, phosphor: bool, **given: Any
) -> None:
    """Play a program in a window.

    \b
    Joystick  the arrows, and left Alt or right Ctrl; or a gamepad
    Paddle    the mouse; its right button takes the next paddle
    2600      space fires too; F1 select, F2 reset, F3 colour, F5 F6 difficulty
    800XL     the keyboard; F2 option, F3 select, F4 start, F5 reset, F7 break
    Tools     F9 pause, F10 step, F11 trace, F12 screenshot; click a paused pixel
    """
    if not importlib.util.find_spec("pygame"):
        raise InputError("play needs pygame-ce; install colorclock's `play` extra")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    from colorclock.sim.play.loop import Loop

    if record:
        _check_replaceable(record)
    target, folder = options.boot(program, given, out)
    session = Session(target, out or folder / "play")
    loop = Loop(session, phosphor)
    try:
        loop.run()
    except KeyboardInterrupt:
        pass
    finally:
        _save(session, record)


def _save(session: Session, record: Path | None) -> None:
    """All is written before anything is printed, as the terminal may have closed."""
    with uninterrupted():
        disks = session.save_disks()
        if record:
            recording = session.recording().encode(errors="replace")
            try:
                files.write_atomically(record, recording)
            except OSError:
                record = files.rescue(record, recording)
    if record:
        print(f"{session.target.harness.frames} frames recorded in {record}")
    for disk in disks:
        print(f"changed disk in {disk}")
    for advice in session.target.harness.driver.advice():
        print(advice)


def _check_replaceable(record: Path) -> None:
    if not (record.parent.is_dir() and os.access(record.parent, os.W_OK)):
        raise InputError(f"cannot write in {record.parent}; choose another --record")
    if record.exists() and (record.is_dir() or record.stat().st_size):
        try:
            script.read(record)
        except InputError:
            raise InputError(f"{record} is not a recording; choose another --record") from None
