"""Building a bitstream: the platform's own plan, run a stage at a time, and kept in the cache."""

import gzip
import json
import logging
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from amaranth.build.run import BuildPlan

from colorclock.hdl.boards.board import Board, Top
from colorclock.sim import cache, tools
from colorclock.sim.errors import InputError
from colorclock.sim.files import write_atomically

from . import design, export, report, toolchain
from .catalog import BoardInfo
from .design import Loaded
from .report import Report

log = logging.getLogger("colorclock")

REPORT = "report.json"
LARGEST_SEED = 2**31 - 1

_TOP = "top"
_NETLIST = f"{_TOP}.pnr.json"
# What each stage does, the suffix of its log, and the log that its tool writes.
_STAGES = (
    ("Synthesising", ".yosys.log", f"{_TOP}.rpt"),
    ("Placing and routing", ".nextpnr.log", f"{_TOP}.tim"),
    ("Packing the bitstream", ".pack.log", f"{_TOP}.said"),
)
_OVERRIDES = {
    # An older nextpnr does not know the cells in which Yosys notes the hierarchy.
    "script_after_synth": "delete t:$scopeinfo; tee -q -o cells.json stat -json",
    # A clock that lost its constraint gets one that it cannot meet. `report` judges the timing.
    "nextpnr_opts": "--report routed.json --freq 999 --timing-allow-fail",
}


def plan_for(loaded: Loaded, board: BoardInfo, platform: Board) -> BuildPlan:
    """The files that the tools read, and the commands that run them."""
    top = Top(platform, loaded.system(board))
    return platform.prepare(top, _TOP, emit_src=False, **platform.overrides, **_OVERRIDES)


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        raise InputError(f"a tool left no readable {path.name}; use a newer one") from None


class Build:
    """Everything that can be refused without running a tool is refused on construction.

    Beside the bitstream and under its name go the records: the Verilog, the constraints, the
    routed netlist and the logs.
    """

    def __init__(
        self,
        loaded: Loaded,
        board: BoardInfo,
        out: Path,
        *,
        hdmi_sound: bool = False,
        seed: int | None = None,
    ) -> None:
        design.check_fit(loaded, board)
        self._loaded, self._board, self._seed = loaded, board, seed
        self.bitstream = out / f"{loaded.program.name}-{board.name}{board.family.suffix}"
        logs = [suffix for _, suffix, _ in _STAGES]
        suffixes = [".v", *board.family.constraints, ".pnr.json.gz", *logs]
        self._records = {suffix: self.bitstream.with_suffix(suffix) for suffix in suffixes}
        self._check_folder()
        self._platform = design.platform_for(board, loaded.mode, hdmi_sound)
        # The ULX3S's platform asks for its programmer too.
        names = self._platform.required_tools[: len(_STAGES)]
        self._tools = {name: toolchain.find(name) for name in names}

    def run(self) -> Report:
        """A build that fails leaves the old bitstream and report, and its own records."""
        log.info("Elaborating %s for the %s", self._loaded.program.name, self._board.name)
        with self._board.blamed():
            plan = plan_for(self._loaded, self._board, self._platform)
        versions = [tools.identity([path]) for path in self._tools.values()]
        facts = plan.digest().hex(), str(self._seed), *versions
        key = cache.fingerprint([Path(__file__).parent], *facts)
        built = cache.entry(f"bitstream-{key}", lambda entry: self._execute(plan, entry))

        result = replace(Report.loads((built / REPORT).read_bytes()), bitstream=self.bitstream.name)
        self._write_records(built)
        write_atomically(self.bitstream.with_name(REPORT), result.dumps())
        write_atomically(self.bitstream, (built / "bitstream").read_bytes())
        return result

    def _check_folder(self) -> None:
        """Only a build's own files are replaced: those beside its report or its first log."""
        out, summary = self.bitstream.parent, self.bitstream.with_name(REPORT)
        try:
            nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
            tempfile.TemporaryFile(dir=nearest).close()
        except OSError as error:
            cause = "it is a file" if out.is_file() else error.strerror
            raise InputError(f"cannot write in {out}: {cause}; choose another --out") from None
        try:
            Report.loads(summary.read_bytes())
            foreign = []
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            foreign = [summary, self.bitstream]
        if not self._records[".yosys.log"].exists():
            foreign += self._records.values()
        for file in filter(Path.exists, foreign):
            raise InputError(
                f"{file} is not a build's to replace; move it, or choose another --out"
            )

    def _write_records(self, folder: Path) -> None:
        self._check_folder()
        self.bitstream.parent.mkdir(parents=True, exist_ok=True)
        self._records[".yosys.log"].touch()
        for suffix, file in self._records.items():
            if (made := folder / f"{_TOP}{suffix}").exists():
                write_atomically(file, made.read_bytes())
            elif suffix != ".yosys.log":
                file.unlink(missing_ok=True)

    def _execute(self, plan: BuildPlan, entry: Path) -> None:
        if any("yowasp" in Path(path).name for path in self._tools.values()):
            log.info("The tools from PyPI take a minute or two longer the first time that they run")
        with tempfile.TemporaryDirectory(dir=entry) as scratch:
            work = plan.extract(scratch)
            try:
                result = self._run_stages(json.loads(plan.files[f"{plan.script}.json"]), work)
            except InputError as error:
                self._write_records(work)
                raise InputError(f"{error}\nThe logs are in {self.bitstream.parent}") from None
            for name in (f"{_TOP}{suffix}" for suffix in self._records):
                (work / name).rename(entry / name)
            (work / f"{_TOP}{self._board.family.suffix}").rename(entry / "bitstream")
            (entry / REPORT).write_bytes(result.dumps())

    def _run_stages(self, script: dict[str, list[list[str]]], work: Path) -> Report:
        synthesise, route, pack = script["commands"]
        export.write_verilog(work / f"{_TOP}.il", work / f"{_TOP}.v")

        self._stage(0, synthesise, work)
        cells = _read(work / "cells.json")["design"]["num_cells_by_type"]
        block_cells = self._board.family.block_cells
        blocks = sum(count for name, count in cells.items() if name.startswith(block_cells))
        design.check_fit(self._loaded, self._board, blocks)

        route += [] if _NETLIST in route else ["--write", _NETLIST]
        route += [] if self._seed is None else ["--seed", str(self._seed)]
        self._stage(1, route, work)
        (work / f"{_NETLIST}.gz").write_bytes(gzip.compress((work / _NETLIST).read_bytes(), 1))
        routed = _read(work / "routed.json")
        result = report.from_nextpnr(routed, self._board, self._platform.clocks)

        self._stage(2, pack, work)
        return result

    def _stage(self, number: int, command: list[str], work: Path) -> None:
        (name, *arguments), (doing, suffix, own_log) = command, _STAGES[number]
        tool = Path(self._tools[name])
        log.info("[%d/%d] %s with %s", number + 1, len(_STAGES), doing, tool.name)
        (work / own_log).touch()
        done = tools.run([str(tool), *arguments], work)
        (work / f"{_TOP}{suffix}").write_bytes((work / own_log).read_bytes() + done.stdout.encode())
        if done.returncode:
            cure = ""
            if not tool.name.startswith("yowasp") and name != "gowin_pack":
                setting = f"{toolchain.variable(name)}={toolchain.packaged(name)}"
                cure = f"; to try PyPI's instead, set {setting}"
            raise InputError(f"{tool.name} failed: {tools.complaint(done)}{cure}")
