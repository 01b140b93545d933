"""Standard input, key by key."""

import os
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_STDIN = 0
_CHUNK_BYTES = 64


@contextmanager
def keys() -> Iterator[queue.Queue[bytes]]:
    """What is typed or piped in, as it comes. Ctrl-C still interrupts."""
    typed: queue.Queue[bytes] = queue.Queue(1)

    def read() -> None:
        with suppress(OSError):
            while chunk := os.read(_STDIN, _CHUNK_BYTES):
                typed.put(chunk)

    reader = threading.Thread(target=read, daemon=True)
    if sys.platform == "win32" or not os.isatty(_STDIN):
        reader.start()
        yield typed
    elif os.tcgetpgrp(_STDIN) != os.getpgrp():  # a job in the background has no keyboard
        yield typed
    else:
        import termios
        import tty

        settings = termios.tcgetattr(_STDIN)
        try:
            tty.setcbreak(_STDIN)
            reader.start()
            yield typed
        finally:
            termios.tcsetattr(_STDIN, termios.TCSADRAIN, settings)
