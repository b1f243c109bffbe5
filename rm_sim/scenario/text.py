"""Finding and decoding text files, however they were saved."""

import codecs
import os
import re
import unicodedata
from pathlib import Path

from rm_sim.errors import ScenarioError
from rm_sim.scenario.limits import MAX_FILE_BYTES
from rm_sim.scenario.wording import closest

# UTF-32 comes first, since its little-endian mark starts with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f]")


def locate(name: str, folder: Path) -> Path:
    """Find the file that a file in `folder` names.

    Windows' backslashes and macOS's decomposed accents are tried if the name itself is not there.
    """
    spellings = [name, name.replace("\\", "/")]
    spellings += [unicodedata.normalize(form, spellings[1]) for form in ("NFC", "NFD")]
    paths = [folder / os.path.expanduser(each) for each in spellings if "\0" not in each]
    return next(filter(os.path.exists, paths), paths[0] if paths else folder / name)


def why_unreadable(path: Path, error: OSError | ValueError) -> str:
    """Say why a file did not open, and what to do about it."""
    if isinstance(error, IsADirectoryError):
        return "is a folder. Name a file in it"
    if not isinstance(error, FileNotFoundError):
        return f"cannot be read: {getattr(error, 'strerror', None) or error}"
    try:
        match = closest(path.name, os.listdir(path.parent))
    except OSError:
        match = None
    return f"no such file. Did you mean {match}?" if match else "no such file. Check the path"


def read_text(path: Path) -> str:
    """Read a text file, with plain newlines and no byte order mark."""
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > MAX_FILE_BYTES
            raw = b"" if too_large else file.read(MAX_FILE_BYTES + 1)  # a pipe has no size
    except (OSError, ValueError) as error:
        raise ScenarioError(f"{path}: {why_unreadable(path, error)}") from None
    if too_large or len(raw) > MAX_FILE_BYTES:
        raise ScenarioError(
            f"{path}: is larger than the limit of {MAX_FILE_BYTES >> 20} MiB. "
            "Check that it is the right file"
        )
    try:
        text = _decode(raw)
    except UnicodeError:
        raise ScenarioError(f"{path}: is not text, or is cut short. Save it as UTF-8") from None
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if control := _CONTROL.search(text):
        line = text.count("\n", 0, control.start()) + 1
        raise ScenarioError(
            f"{path}:{line}: holds the control character {control.group()!r}. "
            "Remove it, or check that this is a text file"
        )
    return text


def _decode(raw: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if raw.startswith(mark):
            return raw.decode(encoding)
    # Without a mark, UTF-16 shows in the zero half of each ASCII character.
    even, odd = raw[0:400:2], raw[1:400:2]
    if odd.count(0) > len(odd) / 2:
        return raw.decode("utf-16-le")
    if even.count(0) > len(even) / 2:
        return raw.decode("utf-16-be")
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        # Windows' code page is Latin-1 with punctuation in place of its unused control codes.
        return raw.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")
