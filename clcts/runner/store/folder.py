"""A folder of results: its lock, its journal and the files made from that."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from clcts import system
from clcts.errors import JobProblem, UsageProblem
from clcts.records import Run
from clcts.report import csv_files, html, junit, khronos, log, results_json
from clcts.runner.files import write_whole

from . import journal

_Item = TypeVar("_Item")

REPLACED = ".replaced"
FILES: dict[str, Callable[[Run], str]] = {
    "results.csv": csv_files.results,
    "failures.csv": csv_files.failures,
    "junit.xml": junit.render,
    "log.txt": log.render,
    "report.html": lambda run: html.render([("", run)]),
    results_json.NAME: results_json.render,
}


class Folder:
    """Locks the folder, making it if need be, until the process ends."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            path.mkdir(parents=True, exist_ok=True)
            system.lock(path)
        except BlockingIOError:
            raise UsageProblem(f"another clcts is using {path}") from None
        except FileExistsError:
            raise JobProblem(f"cannot write results to {path}: it is not a folder") from None
        except OSError as error:
            raise JobProblem(f"cannot write results to {path}: {error.strerror}") from None

    def _reports(self) -> list[Path]:
        ours = [self.path / name for name in FILES] + list(self.path.glob("khronos/test_*.json"))
        return [path for path in ours if path.exists()]

    def holds_run(self) -> bool:
        return (self.path / journal.NAME).exists() or bool(self._reports())

    def refuse_if_used(self, force: bool) -> None:
        if self.holds_run() and not force:
            raise UsageProblem(
                f"{self.path} already holds a run. Use --force to replace it,"
                f" or `clcts resume {self.path}` to finish it."
            )

    def remove_reports(self) -> None:
        """Removes only files of ours, so that none can be taken for the result of a newer run."""
        _each(_remove, [*self._reports(), *self.path.glob(".*.part")])

    def set_aside(self) -> None:
        """Leaves nothing that could be taken for a result. The file that holds the whole run is
        only renamed, and lasts until `forget_replaced`."""
        for path in self.path / journal.NAME, self.path / results_json.NAME:
            if path.exists():
                system.when_free(partial(path.replace, path.with_name(path.name + REPLACED)))
                break
        self.remove_reports()

    def forget_replaced(self) -> None:
        for name in journal.NAME, results_json.NAME:
            (self.path / (name + REPLACED)).unlink(missing_ok=True)

    def remove_journal(self) -> None:
        with suppress(OSError):
            (self.path / journal.NAME).unlink()

    def write_reports(self, run: Run) -> None:
        renderers = {
            f"khronos/{binary}.json": partial(khronos.render, suite=suite, command=binary)
            for suite, binary in khronos.binaries(run).items()
        } | FILES
        _each(lambda name: write_whole(self.path / name, renderers[name](run)), renderers)


def _remove(path: Path) -> None:
    try:
        system.when_free(path.unlink)
    except OSError as error:
        raise JobProblem(f"cannot remove {path}: {error.strerror}") from None


def _each(action: Callable[[_Item], None], items: Iterable[_Item]) -> None:
    """One file, which a spreadsheet may have locked, does not hold up the others."""
    problems = []
    for item in items:
        try:
            action(item)
        except JobProblem as problem:
            problems.append(problem)
    if problems:
        raise problems[0]


def replaced_run(folder: Path) -> Run | None:
    """What `set_aside` has left, if anything."""
    if (folder / (journal.NAME + REPLACED)).exists():
        return journal.read(folder, journal.NAME + REPLACED).run.settled()
    file = folder / (results_json.NAME + REPLACED)
    return load_run(file) if file.exists() else None


def load_run(path: Path) -> Run:
    """From a run's folder, by its journal or else its results.json; or from either file."""
    if path.name == journal.NAME:
        return journal.read(path.parent).run.settled()
    file = path if path.is_file() else path / results_json.NAME
    if not file.exists() or (path / journal.NAME).exists():
        return journal.read(path).run.settled()
    try:
        return parse_results(json.loads(file.read_bytes()), file)
    except OSError as error:
        raise UsageProblem(f"cannot read {file}: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise UsageProblem(f"{file} is not a file of clcts results") from None


def parse_results(document: object, path: Path) -> Run:
    journal.check_format(document, path)
    try:
        return results_json.parse(document)
    except (ValueError, KeyError, TypeError) as error:
        raise UsageProblem(f"{path} is damaged: {error}") from None
