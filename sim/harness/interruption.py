"""Ctrl-C, `kill` and a closed terminal all end a job in one way, which lets it save its work."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def endings_as_ctrl_c() -> AbstractContextManager[None]:
    """Inside the `with`, SIGTERM and SIGHUP raise `KeyboardInterrupt`, unless `nohup` forbids."""
    heeded = [number for number in _ENDINGS if signal.getsignal(number) is signal.SIG_DFL]

    def interrupt(number: int, frame: FrameType | None) -> None:
        for each in heeded:  # a terminal that closes sends several
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt

    return _handled(heeded, interrupt)


def uninterrupted() -> AbstractContextManager[None]:
    """For saving work, which no Ctrl-C may cut short."""
    return _handled([signal.SIGINT, *_ENDINGS], signal.SIG_IGN)


@contextmanager
def _handled(
    numbers: Iterable[int], handler: Callable[[int, FrameType | None], None] | signal.Handlers
) -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()  # no other gets signals
    before = {number: signal.signal(number, handler) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)
