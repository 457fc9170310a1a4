"""A job's output folder: one run at a time, results that appear together, and no harm to other people's files.

Results wait in a hidden folder, under the hash of their content, until the whole job has succeeded. So a run
that fails or is killed leaves the earlier results as they were, and the next run finds what it had finished.
"""

import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from textmine.errors import OptionError, ResourceError, TextmineError
from textmine.formats.documents.input_files import JOB_LOCK
from textmine.formats.overwriting import refuse_to_overwrite
from textmine.jobs.fingerprints import sha256
from textmine.review.typed_decisions import holds_decisions
from textmine.runtime.files import atomic_file, edited_copy_name, take_lock, writing_to
from textmine.runtime.progress import log

FORMAT_VERSION = 1
LOCK, WORK, MANIFEST = JOB_LOCK, ".textmine-job", "manifest.json"
_LEDGER = "written"


def read_record(path: Path) -> dict[str, Any]:
    """What a job stored, or nothing if it is missing, damaged or not of this format."""
    with suppress(OSError, ValueError, AttributeError):
        record = json.loads(path.read_bytes())
        if record.get("job_format_version") == FORMAT_VERSION:
            return dict(record)
    return {}


def write_record(path: Path, record: dict[str, Any], indent: int | None = None) -> None:
    text = json.dumps({"job_format_version": FORMAT_VERSION, **record}, indent=indent, default=str)
    with atomic_file(path) as draft:
        draft.write_text(f"{text}\n", "utf-8")


class OutputFolder:
    def __init__(self, path: Path, inputs: Collection[Path]) -> None:
        self.path, root = path, path.resolve()
        self._inputs = {real for one in inputs if (real := one.resolve()).is_relative_to(root)}
        self._records, self._waiting = path / WORK / "records", path / WORK / "waiting"
        self._scratch = path / WORK / "scratch"
        self._used = {_LEDGER}
        self._hashes: dict[Path, str | None] = {}
        self._written = self._read_ledger()

    def __enter__(self) -> Self:
        if self.path.exists() and not self.path.is_dir():
            raise OptionError(f"The output {self.path} is a file. Name a folder.")
        with writing_to(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            advice = "Wait for it, or name another output."
            self._lock = take_lock(self.path / LOCK, ResourceError(f"Another job is writing {self.path}. {advice}"))
        self._written = self._read_ledger()  # another run may have ended in between
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error and (finished := self.manifest().get("finished")):
            log.warning("The job did not finish. The results in %s are still those of %s.", self.path, finished)
        if isinstance(error, TextmineError):  # name a result where its user would look for it
            error.message = error.message.replace(str(self._scratch), str(self.path))
        self._lock.release()
        with suppress(OSError):
            (self.path / LOCK).touch()  # input scans go by it, and on Windows the release removes it

    def manifest(self) -> dict[str, Any]:
        return read_record(self.path / MANIFEST)

    def _read_ledger(self) -> dict[str, set[str]]:
        """The files that jobs have put here, each with the contents that it may have."""
        ledger = read_record(self._records / _LEDGER).get("files", {})
        written = {name: set(hashes) for name, hashes in ledger.items()}
        if manifest := self.manifest():
            for name, digest in {**manifest.get("files", {}), MANIFEST: sha256(self.path / MANIFEST)}.items():
                written.setdefault(name, set()).add(digest)
        root = self.path.resolve()
        return {name: hashes for name, hashes in written.items() if (root / name).resolve().is_relative_to(root)}

    def recall(self, key: str) -> dict[str, Any]:
        self._used.add(key)
        return read_record(self._records / key)

    def remember(self, key: str, record: dict[str, Any]) -> None:
        self._used.add(key)
        write_record(self._records / key, record)

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder, on the same disk as the results."""
        folder = self._scratch
        shutil.rmtree(folder, ignore_errors=True)
        try:
            with writing_to(self.path):
                folder.mkdir(parents=True)
                yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def hold(self, file: Path) -> str:
        """Take a finished file out of the scratch folder, to wait for `publish`. Returns its hash."""
        digest = sha256(file)
        self._waiting.mkdir(exist_ok=True)
        self._hashes[file.replace(self._waiting / digest)] = digest
        return digest

    def find(self, digest: str) -> Path | None:
        """A file that has this content now, waiting or published."""
        published = (self.path / name for name, hashes in self._written.items() if digest in hashes)
        return next((path for path in (self._waiting / digest, *published) if self._hash(path) == digest), None)

    def copy(self, digest: str, target: Path) -> None:
        source = self.find(digest)
        if source is None:
            raise ResourceError(f"A result in {self.path} was changed while the job ran. Run it again.")
        with atomic_file(target) as draft:
            shutil.copyfile(source, draft)

    def _hash(self, path: Path) -> str | None:
        if path not in self._hashes:
            self._hashes[path] = sha256(path) if path.is_file() else None
        return self._hashes[path]

    def is_edited(self, name: str) -> bool:
        return (self.path / name).is_file() and self._hash(self.path / name) not in self._written.get(name, ())

    def refuse_input(self, path: Path) -> None:
        refuse_to_overwrite(path, self._inputs)

    def check_free(self, names: Iterable[str]) -> None:
        """Refuse names that belong to an input, or to anything that a job did not write."""
        for name in names:
            path = self.path / name
            self.refuse_input(path)
            is_ours = not path.suffix if path.is_dir() else name in self._written
            if os.path.lexists(path) and not is_ours:
                raise OptionError(f"{path} is in the way, and no job wrote it. Move it, or name another output folder.")

    def publish(self, files: dict[str, str]) -> None:
        """Make the folder hold these files, by name and hash, the manifest among them, and drop earlier results."""
        self.check_free(files)
        self._hashes = {path: digest for path, digest in self._hashes.items() if path.parent == self._waiting}
        changed = [name for name in files if name != MANIFEST and self._hash(self.path / name) != files[name]]
        with self.scratch() as ready:
            # All that needs space comes first. What follows are renames, which a full disk does not stop.
            for name in (*changed, MANIFEST):
                self.copy(files[name], ready / name)
                (self.path / name).parent.mkdir(exist_ok=True)
            both = {name: {*self._written.get(name, ()), files.get(name, "")} for name in {*self._written, *files}}
            self.remember(_LEDGER, {"files": {name: sorted(hashes) for name, hashes in both.items()}})
            self.remember("ledger-after", {"files": {name: [digest] for name, digest in files.items()}})
            self._swap(ready, changed, stale=sorted(self._written.keys() - files.keys()))
            (self._records / "ledger-after").replace(self._records / _LEDGER)
        shutil.rmtree(self._waiting, ignore_errors=True)
        for record in self._records.iterdir():
            if record.name not in self._used:
                record.unlink()

    def _swap(self, ready: Path, changed: list[str], stale: list[str]) -> None:
        # The manifest goes first and comes back last, so it never vouches for a mix of two runs.
        (self.path / MANIFEST).unlink(missing_ok=True)
        for name in changed:
            path = self.path / name
            if self.is_edited(name):
                kept = path.rename(edited_copy_name(path))
                log.warning("%s was changed after the job wrote it. That version is now %s.", path, kept.name)
            (ready / name).replace(path)
        for name in stale:
            path = self.path / name
            if (
                self._hash(path) in self._written[name]
                and path.resolve() not in self._inputs
                and not holds_decisions(path)
            ):
                path.unlink()
                log.info("Removed %s, which this job no longer makes.", name)
                with suppress(OSError):
                    path.parent.rmdir()
        (ready / MANIFEST).replace(self.path / MANIFEST)
