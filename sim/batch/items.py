"""The programs of a folder as pytest's tests, which pytest-xdist can then share out."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from colorclock.sim.errors import InputError

from .check import RECORDING_SUFFIX, Check, Refused

_OTHER_SUFFIXES = (RECORDING_SUFFIX, ".py", ".pyc")


@dataclass(frozen=True)
class Batch:
    """A pytest plugin that makes a test of every file that pytest is given.

    Attributes:
        baselines: The folder for them, which mirrors that of the programs.
        frames: How many to record. With None, the programs are compared instead.
    """

    baselines: Path
    frames: int | None

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.File | None:
        is_ours = file_path.is_relative_to(self.baselines) or file_path.suffix in _OTHER_SUFFIXES
        if is_ours or file_path.name.startswith("."):
            return None
        return _ProgramFile.from_parent(parent, path=file_path, batch=self)

    def check_for(self, program: Path, config: pytest.Config) -> Check:
        """A baseline has its program's path below the folder that pytest was given."""
        given = (config.invocation_params.dir.joinpath(path).resolve() for path in config.args)
        real = program.parent.resolve() / program.name
        folder = next((path for path in given if path in real.parents), real.parent)
        return Check(program, self.baselines / real.relative_to(folder))


class _ProgramFile(pytest.File):
    def __init__(self, *, batch: Batch, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.batch = batch

    def collect(self) -> Iterator[pytest.Item]:
        yield _Program.from_parent(self, name=self.path.name)


class _Program(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, _ProgramFile)
        batch = self.parent.batch
        check, fault = batch.check_for(self.path, self.config), None
        try:
            if batch.frames is None:
                fault = check.compare()
            else:
                check.record(batch.frames)
        except Refused as refusal:
            pytest.skip(str(refusal))
        except InputError as error:
            fault = str(error)
        if fault:
            pytest.fail(fault, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
