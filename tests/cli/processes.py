"""The command line in a process of its own, for tests that send it signals or limit it."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager


def wait_for(condition):
    """Generous, because it guards against a hang and measures nothing."""
    deadline = time.monotonic() + 300
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


@contextmanager
def started(*arguments, limits=None, **popen):
    """`limits` are by the names in `resource`."""

    def prepare():
        import resource

        for number in signal.SIGINT, signal.SIGHUP:  # a background job may have them ignored
            signal.signal(number, signal.SIG_DFL)
        for name, limit in (limits or {}).items():
            resource.setrlimit(getattr(resource, name), (limit, limit))

    command = [sys.executable, "-m", "colorclock.cli", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **popen}
    with subprocess.Popen(command, preexec_fn=prepare, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()
