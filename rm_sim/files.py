"""Writes files so that each is either whole or unchanged."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from rm_sim.errors import OutputError, ScenarioError

inputs: set[Path] = set()
"""The files that the current command has read. No output may replace one."""


def check_writable(path: Path, suffix: str = "", start: bytes = b"") -> None:
    """Refuse, before any work is done, a path that cannot be written or that holds other data.

    If `suffix` is given, a file that exists must have it, or else begin with `start`.
    """
    if os.path.isdir(path):
        raise ScenarioError(f"{path}: this is a folder. Name a file")
    if not os.path.isdir(path.parent):
        raise ScenarioError(f"{path}: the folder {path.parent} does not exist. Make it first")
    if not os.access(path if _is_device(path) else path.parent, os.W_OK):
        raise ScenarioError(f"{path}: this cannot be written. Choose a folder of your own")
    if not os.path.isfile(path):
        return
    if any(os.path.exists(each) and path.samefile(each) for each in inputs):
        raise ScenarioError(f"{path}: the command reads this file. Give the output another name")
    if suffix and path.suffix.lower() != suffix:
        with path.open("rb") as file:
            if file.read(len(start)) not in (start, b""):
                raise ScenarioError(
                    f"{path}: this file holds something else, and would be lost. "
                    f"Give the output a name that ends in {suffix}"
                )


def spare_name(path: Path, label: str) -> Path:
    """Return an unused name beside a file, such as trace.error.csv or trace.error-2.csv."""
    labels = (f"{label}-{number}" if number > 1 else label for number in count(1))
    names = (path.with_name(f"{path.stem}.{each}{path.suffix}") for each in labels)
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def reporting_errors(path: Path) -> Iterator[None]:
    """Turn the system's errors, such as a full disk, into one that names the file."""
    try:
        yield
    except OSError as error:
        raise OutputError(
            f"{path}: could not be written: {error.strerror or error}. "
            "Free some space, or choose another place"
        ) from None


class Draft:
    """A file that takes its name only once it is whole. A device is written directly."""

    def __init__(self, path: Path) -> None:
        target = path.resolve()
        hidden = target.with_name(f".{target.name[:200]}.{os.getpid()}.part")
        self._draft = None if _is_device(path) else hidden
        self.file: BinaryIO = (self._draft or path).open("wb")

    def commit(self, path: Path) -> None:
        """Give the file a name in the same folder."""
        self.file.flush()
        if self._draft:
            os.fsync(self.file.fileno())
            self.file.close()
            self._draft.replace(path.resolve())

    def close(self) -> None:
        """Close the file, and delete it unless it was committed."""
        with suppress(OSError):
            self.file.close()
        if self._draft:
            with suppress(OSError):
                self._draft.unlink()


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    with reporting_errors(path), closing(Draft(path)) as draft:
        yield draft.file
        draft.commit(path)


def _is_device(path: Path) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)
