"""Reads the files of `--test-list`, `--flakes` and `--skips`."""

from __future__ import annotations

import re
from pathlib import Path

from clcts.errors import UsageProblem
from clcts.runner.files import bad_line, cells, numbered_lines, read_text, split_comment

from .catalog import Catalog
from .selection import check_selector

HEADINGS = ("id", "name", "test", "tests", "case", "selector", "pattern", "regex")


def is_heading(cell: str) -> bool:
    words = re.split(r"[ _-]+", cell.lower())
    return all(word in HEADINGS for word in words)


def read_test_list(path: Path, catalog: Catalog) -> list[str]:
    """One selector a line. Further columns are ignored, so failures.csv serves as a list."""
    selectors: dict[str, None] = {}
    for number, line in numbered_lines(read_text(path)):
        row = cells(line)
        if not row or row[0] in selectors or (not selectors and is_heading(row[0])):
            continue
        try:
            check_selector(catalog, row[0])
        except UsageProblem as problem:
            raise bad_line(path, number, str(problem)) from None
        selectors[row[0]] = None
    if not selectors:
        raise UsageProblem(f"the selection is empty: {path} names no tests")
    return list(selectors)


def read_patterns(path: Path) -> list[str]:
    """One regular expression a line."""
    patterns: list[str] = []
    for number, line in numbered_lines(read_text(path)):
        # No id holds a separator or a quote, so those at the ends are a spreadsheet's.
        text = split_comment(line)[0].strip().strip(",;\t").strip("\"'\u201c\u201d").strip()
        if not text or text.lower().startswith("sep=") or (not patterns and is_heading(text)):
            continue
        try:
            re.compile(text)
        except (re.error, RecursionError, OverflowError) as error:
            raise bad_line(path, number, f"not a regular expression ({error}): {text}") from None
        patterns.append(text)
    return patterns
