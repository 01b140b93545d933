"""A run's output folder, in which only files that a run wrote are ever replaced.

`run.json` lists the files of the last run. Each name is first noted in a journal, so that what a
killed run or `explain` has written since is known for ours too.
"""

import json
import tempfile
from collections.abc import Iterable
from pathlib import Path

from colorclock.sim.errors import InputError
from colorclock.sim.files import write_atomically

RECORD = "run.json"
_JOURNAL = ".journal"


def check_can_be_made(path: Path) -> None:
    """Refuse an output folder that is not writable, or could not be made, without making it."""
    try:
        nearest = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        cause = "a file is in the way" if isinstance(error, NotADirectoryError) else error.strerror
        raise InputError(f"cannot write in {path}: {cause}; choose another --out") from None


class Folder:
    """Made, and found writable, on construction. `inputs` are files that must never change."""

    def __init__(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        self.path = path
        self.written: list[str] = []
        self._inputs = {file.resolve() for file in inputs}
        check_can_be_made(path)
        path.mkdir(parents=True, exist_ok=True)
        self._earlier = self._read_lists()
        self._ours = set(self._earlier)

    def is_free(self, name: str) -> bool:
        file = self.path / name
        if not (file.exists() or file.is_symlink()):
            return True
        return name in self._ours and file.is_file() and file.resolve() not in self._inputs

    def require(self, names: Iterable[str]) -> None:
        for name in names:
            if not self.is_free(name):
                raise InputError(
                    f"{self.path / name} is not a run's to replace; "
                    "move it, or choose another --out"
                )

    def claim(self, name: str) -> Path:
        """The path of a file that this run is about to write."""
        self.require([name])
        with (self.path / _JOURNAL).open("a", encoding="utf-8") as journal:
            print(name, file=journal)
        self._ours.add(name)
        self.written.append(name)
        return self.path / name

    def write(self, name: str, content: bytes) -> None:
        write_atomically(self.claim(name), content)

    def draft(self, name: str) -> Path:
        """Where a file grows until `publish`, so that a run that fails leaves the old one."""
        self.require([name])
        return self.path / f".part.{name}"

    def publish(self, name: str) -> None:
        self.draft(name).replace(self.claim(name))

    def sweep(self, keep: Iterable[str]) -> list[str]:
        """Delete what earlier runs wrote and this one did not, but for files with these suffixes.

        Returns the names of all the files that are now a run's.
        """
        names = set(self.written)
        for name in self._earlier - names - {RECORD}:
            if not name.endswith(tuple(keep)) and self.is_free(name):
                (self.path / name).unlink(missing_ok=True)
            elif (self.path / name).exists():
                names.add(name)
        return sorted(names)

    def close(self) -> None:
        (self.path / _JOURNAL).unlink(missing_ok=True)

    def _read_lists(self) -> set[str]:
        names: list[object] = []
        try:
            record = json.loads((self.path / RECORD).read_bytes())
            if "format" in record and "frames" in record:
                names += [RECORD, *record["files"]]
        except (OSError, ValueError, KeyError, TypeError):
            pass  # then it is not ours, and `require` says so
        try:
            names += (self.path / _JOURNAL).read_text("utf-8", "replace").splitlines()
        except OSError:
            pass
        return {name for name in names if isinstance(name, str) and name == Path(name).name != ""}
