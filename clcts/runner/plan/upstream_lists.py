"""The rows of upstream's test lists: `Title,path/test_x arguments`, perhaps after a device type."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from clcts.errors import JobProblem, UsageProblem
from clcts.harness import Suite
from clcts.records import DEVICE_KINDS, clean, suite_of
from clcts.runner.files import bad_line

from .catalog import Catalog
from .commands import cases_of, program_tests
from .selection import Cases, is_selector
from .words import parse

SHOWN = 5

_PROGRAM = re.compile(r"(?:.*/)?(test_\w+)(?:\.exe)?")
_KIND = re.compile(rf"(?:cl_device_type_)?({'|'.join(DEVICE_KINDS)})(?::\d+)?")
_ANY_KIND = ("all", "cl_device_type_all", "cl_device_type_default")
# A list chooses cases and how they are compiled. What else a word would set is up to the run.
_OPTIONS = {
    "seed": "--seed",
    "repeat": "--repeat",
    "elements": "--elements",
    "jobs": "-j",
    "threads": "-j",
    "fail_fast": "--fail-fast",
    "exhaustive": "--exhaustive",
}


@dataclass(frozen=True)
class Command:
    """It has no `suite` if clcts lacks the program, and a `kind` if it is only for such devices."""

    number: int
    program: str
    suite: Suite | None
    words: list[str]
    kind: str


@dataclass
class Listed:
    """What a test list chooses. `commands` has the cases of upstream's rows, by their text, and
    `settings` their options for offline compilation."""

    selectors: list[str] = field(default_factory=list)
    commands: dict[str, Cases] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    settings: dict[str, str | bool] = field(default_factory=dict)


@cache
def _suites_by_program(catalog: Catalog) -> dict[str, Suite]:
    suites = (
        catalog.suite(name) for name in reversed(catalog.suites) if program_tests(catalog, name)
    )
    return {x.binary.rpartition("/")[2].lower(): x for x in suites if not x.unfinished}


def command_in(row: list[str], number: int, catalog: Catalog) -> Command | None:
    """None for any other row, such as one of selectors."""
    # No selector has a space, so a row may leave out its title if it has arguments.
    for place in range(0 if len(row) == 1 and " " in row[0] else 1, len(row)):
        # Upstream gives the command to a shell, and its lists for Windows have backslashes.
        texts = re.findall(r""""[^"]*"?|'[^']*'?|\S+""", " ".join(row[place:]))
        path, *words = (text.strip("\"'") for text in texts)
        path = path.lower().replace("\\", "/")
        if program := _PROGRAM.fullmatch(path):
            suite = _suites_by_program(catalog).get(program[1])
            if not (place or suite):
                return None
            if place and _are_selectors(row[0], row[place], suite, catalog):
                return None
            kind = _kind_in(row[0]) if row[0].lower().startswith("cl_device_type_") else ""
            return Command(number, program[1], suite, words, kind)
    return None


def _are_selectors(title: str, command: str, suite: Suite | None, catalog: Catalog) -> bool:
    """A program's path looks like a test's id, and `conversions/test_conversions` is both. A
    mistyped id must not pass for a program that clcts lacks."""
    title, command = title.lower(), command.lower()
    if suite:
        is_suite = title in (suite.name, suite.title.lower())
        return not is_suite and is_selector(catalog, command) and is_selector(catalog, title)
    folder = suite_of(command)
    if catalog.tests_of(folder) and catalog.suite(folder).unfinished:
        return is_selector(catalog, command)
    if folder in catalog.suites or is_selector(catalog, command):
        return True
    return title not in catalog.suites and is_selector(catalog, title)


def _kind_in(text: str) -> str:
    found = _KIND.fullmatch(text.strip().lower())
    return found[1] if found else ""


def add_commands(
    listed: Listed, path: Path, commands: list[Command], catalog: Catalog, device: str | None
) -> None:
    """As upstream, a row for one kind of device goes by the kind that was asked for, with `device`
    or CL_DEVICE_TYPE. If none was, it runs."""
    kind = _kind_in(device or os.environ.get("CL_DEVICE_TYPE", ""))
    lacking = [command for command in commands if not command.suite]
    if lacking and catalog.broken:  # the program may be that suite's
        raise JobProblem("\n".join(catalog.broken.values()))
    notes: dict[str, list[int]] = {}
    for command in commands:
        if not command.suite:
            continue
        if command.kind and kind and command.kind != kind:
            said = [f"passing over what is for a {command.kind}, as this run is for a {kind}"]
        else:
            said = _add(listed, path, command, command.suite, catalog)
            if command.kind and not kind:
                said.append(
                    f"what is for a {command.kind} runs on any device, unless --device names a kind"
                )
        for note in said:
            notes.setdefault(note, []).append(command.number)
    if lacking:
        programs = list(dict.fromkeys(command.program for command in lacking))
        note = f"passing over programs that clcts lacks ({_some(programs, ', ')})"
        notes[note] = [command.number for command in lacking]
    listed.warnings += (
        clean(f"{path}:{_some(list(map(str, numbers)), ',')}: {note}", one_line=True)
        for note, numbers in notes.items()
    )
    if commands and not (listed.commands or listed.selectors):
        raise UsageProblem("\n".join([f"{path} has no line that clcts can run", *listed.warnings]))


def _add(listed: Listed, path: Path, command: Command, suite: Suite, catalog: Catalog) -> list[str]:
    """Returns what there is to say of its words."""
    try:
        arguments = parse(command.words, suite, any_case=True)
        if {"--help", "--list"} & set(arguments.recorded):
            raise UsageProblem("with --help or --list, the program runs no test")
        cases, notes = cases_of(catalog, suite, arguments, any_case=True)
    except UsageProblem as problem:
        raise bad_line(path, command.number, str(problem)) from None
    listed.commands[" ".join([command.program, *command.words])] = cases
    options = {}
    for name, word in arguments.settings.items():
        if name in _OPTIONS:
            options[word.text] = _OPTIONS[name]
        elif (earlier := listed.settings.setdefault(name, word.value)) != word.value:
            why = f"it has {word.text}, an earlier line has {earlier}, and a run can have only one"
            raise bad_line(path, command.number, why)
    options |= {
        x: "--device" for x, _ in arguments.variables.values() if x.lower() not in _ANY_KIND
    }
    return notes + [
        f"{text} is ignored: a list only chooses cases, and {option} sets that for the whole run"
        for text, option in options.items()
    ]


def _some(texts: list[str], separator: str) -> str:
    more = f" and {len(texts) - SHOWN} more" if len(texts) > SHOWN else ""
    return separator.join(texts[:SHOWN]) + more
