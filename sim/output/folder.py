"""A run's output folder, in which only files that a run wrote are ever replaced.

`run.json` lists the files of the last run. All else that we keep here is in one hidden folder:

    lock      held while a command writes; the system drops that of a process that dies
    journal   the names that a killed run or `explain` has written since `run.json`
    drafts/   files that are not yet whole
"""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from colorclock.sim import files
from colorclock.sim.errors import InputError

RECORD = "run.json"
_RECORD_KEYS = {"format", "program", "machine", "tv", "engine", "files", "frames"}
_WORK, _LOCK, _JOURNAL, _DRAFTS = ".colorclock-run", "lock", "journal", "drafts"
_DISKS = (".atr", ".xfd")  # they hold a user's work, so no run replaces or deletes one

# Release 0.1.0 left `explain`'s files noted in a `.journal`, a name that is anybody's to use.
_OLD_JOURNAL, _EXPLAINED = ".journal", {"explain.vcd", "explain.gtkw", "explain.sucl"}


def check_can_be_made(path: Path) -> None:
    """Refuse an output folder that is not writable, or could not be made, without making it."""
    try:
        nearest = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        cause = "a file is in the way" if isinstance(error, NotADirectoryError) else error.strerror
        raise InputError(f"cannot write in {path}: {cause}; choose another --out") from None


class Folder:
    """`inputs` are files that must never change. Nothing is touched before `open`.

    Attributes:
        written: The names of the files that this command wrote.
    """

    def __init__(self, path: Path, inputs: Iterable[Path] = ()) -> None:
        self.path = path
        self.written: list[str] = []
        self._inputs = {file.resolve() for file in inputs}
        self._work = path / _WORK
        self._earlier: set[str] = set()
        self._ours: set[str] = set()

    @contextmanager
    def open(self) -> Iterator[None]:
        """Make the folder, and keep other commands out of it."""
        check_can_be_made(self.path)
        with self._locked():
            self._earlier = self._recorded() | self._lines_of(self._work / _JOURNAL)
            self._ours = self._earlier | self._lines_of(self.path / _OLD_JOURNAL) & _EXPLAINED
            self.discard_drafts()
            try:
                yield
            finally:
                self.discard_drafts()

    def require(self, names: Iterable[str]) -> None:
        for name in names:
            if not self._is_free(name):
                raise InputError(
                    f"{self.path / name} is not a run's to replace; "
                    "move it, or choose another --out"
                )

    def write(self, name: str, content: bytes) -> None:
        self.draft(name).write_bytes(content)
        self.publish(name)

    def keep_disk(self, name: str, content: bytes) -> None:
        """Under that name or one like it, beside those of earlier runs."""
        self.written.append(files.write_new(self.path / name, content).name)

    def draft(self, name: str) -> Path:
        """Where a file grows until `publish`, so that a run that fails leaves the old one."""
        self.require([name])
        (self._work / _DRAFTS).mkdir(exist_ok=True)
        return self._work / _DRAFTS / name

    def publish(self, name: str) -> None:
        draft = self.draft(name)
        with (self._work / _JOURNAL).open("a", encoding="utf-8") as journal:
            print(name, file=journal)
        draft.replace(self.path / name)
        self._ours.add(name)
        self.written.append(name)

    def discard_drafts(self) -> None:
        shutil.rmtree(self._work / _DRAFTS, ignore_errors=True)

    def sweep(self) -> list[str]:
        """Delete what earlier runs wrote and this one did not, but for disks.

        Returns the names of all the files that are now a run's.
        """
        names = set(self.written)
        for name in self._earlier - names - {RECORD}:
            if not name.endswith(_DISKS) and self._is_free(name):
                (self.path / name).unlink(missing_ok=True)
            elif (self.path / name).exists():
                names.add(name)
        return sorted(names)

    def publish_record(self) -> None:
        """`run.json` then lists all that the journal did."""
        self.publish(RECORD)
        (self._work / _JOURNAL).unlink()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        self._work.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self._work / _LOCK).acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"{self.path} is in use by another run; wait for it, or choose another --out"
            ) from None
        with held:
            try:
                yield
            finally:
                with suppress(OSError):  # The journal is there, or Windows keeps an open file.
                    (self._work / _LOCK).unlink()
                    self._work.rmdir()

    def _is_free(self, name: str) -> bool:
        file = self.path / name
        if file.is_symlink():  # which no run makes
            return False
        is_ours = name in self._ours and file.is_file() and file.resolve() not in self._inputs
        return is_ours or not file.exists()

    def _recorded(self) -> set[str]:
        """Any other program's `run.json` is not ours, and `require` says so."""
        with suppress(OSError, ValueError, AttributeError, TypeError, RecursionError):
            record = json.loads((self.path / RECORD).read_bytes())
            if record.keys() >= _RECORD_KEYS:
                return _plain([RECORD, *record["files"]])
        return set()

    @staticmethod
    def _lines_of(journal: Path) -> set[str]:
        if not journal.is_file():
            return set()
        return _plain(journal.read_text("utf-8", "replace").splitlines())


def _plain(names: Iterable[object]) -> set[str]:
    """Those that name something in the folder itself."""
    return {name for name in names if isinstance(name, str) and name == Path(name).name != ""}
