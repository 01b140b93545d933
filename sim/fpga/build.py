"""Building a bitstream: the platform's own plan, run a stage at a time, and kept in the cache."""

import json
import logging
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from colorclock.hdl.boards.board import Board, Top
from colorclock.sim import cache, tools
from colorclock.sim.errors import InputError
from colorclock.sim.files import write_atomically

from . import design, report, toolchain
from .catalog import BoardInfo
from .design import Loaded
from .report import Report

log = logging.getLogger("colorclock")

REPORT = "report.json"

_TOP = "top"
_STAGES = ("Synthesising", "Placing and routing", "Packing the bitstream")
_OVERRIDES = {
    # An older nextpnr does not know the cells in which Yosys notes the hierarchy.
    "script_after_synth": "delete t:$scopeinfo; tee -q -o cells.json stat -json",
    # A clock that lost its constraint gets one that it cannot meet. `report` judges the timing.
    "nextpnr_opts": "--report routed.json --freq 999 --timing-allow-fail",
}


def plan_for(loaded: Loaded, board: BoardInfo, platform: Board) -> Any:
    """Amaranth's `BuildPlan`: the files that the tools read, and the commands that run them."""
    top = Top(platform, loaded.system(board))
    return platform.prepare(top, _TOP, emit_src=False, **platform.overrides, **_OVERRIDES)


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        raise InputError(f"a tool left no readable {path.name}; use a newer one") from None


class Build:
    """Everything that can be refused without running a tool is refused on construction."""

    def __init__(self, loaded: Loaded, board: BoardInfo, out: Path) -> None:
        design.check_fit(loaded, board)
        self._loaded, self._board = loaded, board
        self.bitstream = out / f"{loaded.program.name}-{board.name}{board.family.suffix}"
        self._check_folder()
        self._platform = design.platform_for(board)
        # The ULX3S's platform asks for its programmer too.
        names = self._platform.required_tools[: len(_STAGES)]
        self._tools = {name: toolchain.find(name) for name in names}

    def run(self) -> Report:
        """Write the bitstream and its report. A build that fails leaves the old ones."""
        log.info("Elaborating %s for the %s", self._loaded.program.name, self._board.name)
        plan = plan_for(self._loaded, self._board, self._platform)
        versions = [tools.identity([path]) for path in self._tools.values()]
        key = cache.fingerprint([Path(__file__).parent], plan.digest().hex(), *versions)
        built = cache.entry(f"bitstream-{key}", lambda entry: self._execute(plan, entry))

        result = replace(Report.loads((built / REPORT).read_bytes()), bitstream=self.bitstream.name)
        self._check_folder()
        self.bitstream.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.bitstream.with_name(REPORT), result.dumps())
        write_atomically(self.bitstream, (built / "bitstream").read_bytes())
        return result

    def _check_folder(self) -> None:
        """Only a build's own files are replaced: its report, and bitstreams beside a report."""
        out, record = self.bitstream.parent, self.bitstream.with_name(REPORT)
        try:
            nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            cause = "it is a file" if out.is_file() else error.strerror
            raise InputError(f"cannot write in {out}: {cause}; choose another --out") from None
        try:
            Report.loads(record.read_bytes())
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            for file in record, self.bitstream:
                if file.exists():
                    raise InputError(
                        f"{file} is not a build's to replace; move it, or choose another --out"
                    ) from None

    def _execute(self, plan: Any, entry: Path) -> None:
        if any("yowasp" in Path(path).name for path in self._tools.values()):
            log.info("The tools from PyPI take a minute or two longer the first time that they run")
        synthesise, route, pack = json.loads(plan.files[f"{plan.script}.json"])["commands"]

        with tempfile.TemporaryDirectory(dir=entry) as scratch:
            work = plan.extract(scratch)
            self._stage(0, synthesise, work)
            cells = _read(work / "cells.json")["design"]["num_cells_by_type"]
            block_cells = self._board.family.block_cells
            blocks = sum(count for name, count in cells.items() if name.startswith(block_cells))
            design.check_fit(self._loaded, self._board, blocks)

            self._stage(1, route, work)
            routed = _read(work / "routed.json")
            try:
                result = report.from_nextpnr(routed, self._board, self._platform.clocks)
            except InputError as error:
                raise InputError(f"{error}\n{self._keep_logs(work, '')}") from None

            self._stage(2, pack, work)
            (work / f"{_TOP}{self._board.family.suffix}").rename(entry / "bitstream")
            (entry / REPORT).write_bytes(result.dumps())

    def _stage(self, number: int, command: list[str], work: Path) -> None:
        name, *arguments = command
        tool = Path(self._tools[name])
        log.info("[%d/%d] %s with %s", number + 1, len(_STAGES), _STAGES[number], tool.name)
        done = tools.run([str(tool), *arguments], work)
        if done.returncode:
            logs = self._keep_logs(work, done.stdout)
            if not tool.name.startswith("yowasp") and name != "gowin_pack":
                setting = f"{toolchain.variable(name)}={toolchain.packaged(name)}"
                logs += f". To try PyPI's instead, set {setting}"
            raise InputError(f"{tool.name} failed: {tools.complaint(done)}\n{logs}")

    def _keep_logs(self, work: Path, last_words: str) -> str:
        logs = [work / f"{_TOP}.{suffix}" for suffix in ("rpt", "tim")]
        kept = cache.folder("logs") / f"{self._board.name}.log"
        texts = [file.read_bytes() for file in logs if file.exists()]
        write_atomically(kept, b"".join(texts) + last_words.encode())
        return f"The tools' logs are in {kept}"
