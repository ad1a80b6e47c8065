"""Reading files as people save them, and writing files that appear whole."""

from __future__ import annotations

import codecs
import csv
import json
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from clcts import system
from clcts.errors import JobProblem, UsageProblem
from clcts.records import clean

SIZE_LIMIT = 16 * 2**20

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# How results.json, a baseline and the CSV files start. What clcts can write it can read.
_OURS = re.compile(rb'(\xef\xbb\xbf)?(\s*\{\s*"format_version"|# device: |\w+/[\w/=]+,[A-Z])')
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\x1a]")


def write_whole(path: Path, text: str | bytes, mode: int = 0o666) -> None:
    """Replaces the file in one step. A device or pipe, such as /dev/stdout, is written to."""
    data = text.encode(errors="backslashreplace") if isinstance(text, str) else text
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{target.name}.{os.getpid()}.part") if target.name else target
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        system.when_free(lambda: scratch.replace(target))
        with suppress(OSError), ExitStack() as stack:  # not every system can sync a folder
            stack.callback(os.close, folder := os.open(target.parent, os.O_RDONLY))
            os.fsync(folder)
    except OSError as error:
        with suppress(OSError):
            scratch.unlink()
        raise JobProblem(f"cannot write {path}: {error.strerror}") from None


def read_text(path: Path, *, may_be_ours: bool = False) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends. Where the file `may_be_ours`, one
    that starts as ours do has no limit to its size."""
    try:
        with path.open("rb") as file:
            data = file.read(SIZE_LIMIT + 1)
            if len(data) > SIZE_LIMIT and not (may_be_ours and _OURS.match(data)):
                raise UsageProblem(f"{path} is larger than the limit of {SIZE_LIMIT >> 20} MiB")
            data += file.read()
    except OSError as error:
        raise UsageProblem(f"cannot read {path}: {error.strerror}") from None
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), None)
    if encoding is None and b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise UsageProblem(f"{path} is not a text file")
    return _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def bad_line(path: Path, number: int, problem: str) -> UsageProblem:
    return UsageProblem(clean(f"{path}:{number}: {problem[:300]}", one_line=True))


def split_comment(line: str) -> tuple[str, str]:
    """A comment starts a line, perhaps in a spreadsheet's quotes, or follows white space."""
    found = "#" in line and re.search(r"""^\s*["']?#|\s#|(?<=[,;])"?#""", line)
    return (line[: found.start()], line[found.start() :].strip()) if found else (line, "")


def cells(line: str) -> list[str]:
    """The cells of a line, whichever separator and quotes a spreadsheet gave it."""
    text = re.sub("[\u201c\u201d]", '"', split_comment(line)[0]).strip()
    if re.fullmatch(r"sep=.?", text := text.rstrip(",;\t "), re.IGNORECASE):
        return []
    try:
        parts = next(csv.reader([re.sub("[;\t|]", ",", text)], skipinitialspace=True), [])
    except csv.Error:
        parts = [text]
    parts = [piece.strip().strip("\"'").strip() for part in parts for piece in part.split(",")]
    return [part for part in parts if part]


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(text.split("\n"), 1)


def parse_json(text: str, path: Path) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise bad_line(path, error.lineno, f"not valid JSON: {error.msg}") from None
    except (ValueError, RecursionError):
        raise UsageProblem(f"{path} is not valid JSON") from None
