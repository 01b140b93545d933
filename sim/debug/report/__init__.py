"""A frame as one HTML file, which needs no network and no server. Its script is in `page/`."""

import base64
import gzip
import hashlib
import html
import json
import re
from pathlib import Path
from string import Template

from colorclock.sim.machines.target import Target

from . import data
from .write_log import WriteLog

_PAGE = Path(__file__).with_name("page")
_MODULES = (
    "frame",
    "dom",
    "screen",
    "waveform",
    "program",
    "cause",
    "main",
)  # each after its imports
_IMPORT = re.compile(r"^import .*\n", re.MULTILINE)


class Reporter:
    """Makes the pages of a run. Each after the first is quicker, as earlier writes are known."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._writes = WriteLog(target)

    def page(self) -> bytes:
        """Of the last frame. All that a user named is in the data, but for the title."""
        target = self._target
        facts = json.dumps(data.gather(target, self._writes), separators=(",", ":"))
        script = "".join(_IMPORT.sub("", _read(f"{module}.js")) for module in _MODULES)
        page = Template(_read("index.html")).substitute(
            title=html.escape(f"{target.program.name}, frame {target.harness.frames}"),
            style=_read("style.css"),
            script=script,
            digest=f"sha256-{_base64(hashlib.sha256(script.encode()).digest())}",
            data=_base64(gzip.compress(facts.encode(), 6, mtime=0)),
        )
        return page.encode(errors="replace")


def _read(name: str) -> str:
    return (_PAGE / name).read_text("utf-8")


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
