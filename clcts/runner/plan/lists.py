"""Reads the files of `--test-list`, `--flakes` and `--skips`."""

from __future__ import annotations

import re
from pathlib import Path

from clcts.errors import UsageProblem
from clcts.records import EXIT_ID, Verdict
from clcts.report.compare import is_about_the_run
from clcts.runner.files import bad_line, cells, numbered_lines, read_text, split_comment

from .catalog import Catalog
from .patterns import fault_of
from .selection import check_selector
from .upstream_lists import Command, Listed, add_commands, command_in

HEADINGS = ("id", "name", "test", "tests", "case", "selector", "pattern", "regex", "title")


def is_heading(cell: str) -> bool:
    words = re.split(r"[ _-]+", cell.lower())
    return all(word in HEADINGS for word in words)


def read_test_list(path: Path, catalog: Catalog, device: str | None = None) -> Listed:
    """Each cell is a selector, but a row with a status is about one test, so that failures.csv
    serves as a list. Under a header only the first column counts. A row may also be one of
    upstream's lists, which `device` bears on."""
    commands: list[Command] = []
    selectors: dict[str, None] = {}
    columns = exit_line = None
    for number, line in numbered_lines(read_text(path, may_be_ours=True)):
        row = cells(line)
        if row and row[0].lower() == EXIT_ID:
            row, exit_line = [x for x in " ".join(row[2:]).split() if "/" in x], number
        if not any(map(Verdict.from_word, row)) and (command := command_in(row, number, catalog)):
            commands.append(command)
            continue
        row = row[:columns]
        if row and not (selectors or commands) and is_heading(row[0]):
            columns = 1
            continue
        statuses = [place for place, cell in enumerate(row) if Verdict.from_word(cell)]
        if statuses and len(row) > 1:
            row = (
                row[1:2]
                if statuses[0] == 0
                else row[: statuses[0]] + [row[p - 1] for p in statuses]
            )
        for text in row:
            if text not in selectors and not is_about_the_run(text.lower()):
                try:
                    check_selector(catalog, text)
                except UsageProblem as problem:
                    raise bad_line(path, number, str(problem)) from None
                selectors[text] = None
    if exit_line and not (selectors or commands):
        raise bad_line(path, exit_line, f"{EXIT_ID} is no test; list those of its rerun line")
    listed = Listed(list(selectors))
    add_commands(listed, path, commands, catalog, device)
    return listed


def read_patterns(path: Path) -> list[str]:
    """One regular expression a line."""
    patterns: list[str] = []
    for number, line in numbered_lines(read_text(path)):
        # No id holds a separator or a quote, so those at the ends are a spreadsheet's.
        text = split_comment(line)[0].strip().strip(",;\t").strip("\"'\u201c\u201d").strip()
        if not text or text.lower().startswith("sep=") or (not patterns and is_heading(text)):
            continue
        if fault := fault_of(text):
            raise bad_line(path, number, f"{fault}: {text}")
        patterns.append(text)
    return patterns
