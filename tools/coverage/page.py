"""The lists at the end of docs/coverage.md."""

from collections import defaultdict
from pathlib import Path

from clcts.runner.plan.touches import names_in

from .specification import BUILT_INS, CALLS, CORE, EXTENSIONS, OPCODES

PAGE = Path(__file__).parents[2] / "docs" / "coverage.md"
MARK = "<!-- `python -m tools.coverage` writes the rest of this page. -->\n"
KINDS = {"API calls": CALLS, "Built-in functions": BUILT_INS, "SPIR-V instructions": OPCODES}


def untouched(names, suites):
    """By what provides them."""
    touched, found = names_in(suites), defaultdict(list)
    for name in sorted(names.keys() - touched):
        found[names[name]].append(name)
    return dict(sorted(found.items(), key=lambda pair: (pair[0] != CORE, pair[0].lower())))


def _listed(names):
    return " ".join(f"`{name}`" for name in names)


def _counts(title, names, left):
    core = sum(provider == CORE for provider in names.values())
    core_left, all_left = len(left.get(CORE, ())), sum(map(len, left.values()))
    of_core = f"{core - core_left} of {core}" if core else ""
    others = len(names) - core
    return f"| {title} | {of_core} | {others - all_left + core_left} of {others} |"


def text(suites):
    kinds = {**KINDS, "Extensions": EXTENSIONS}
    left = {title: untouched(names, suites) for title, names in kinds.items()}
    lines = ["", "| Touched | Core | Of extensions |", "|---|---|---|"]
    lines += [_counts(title, names, left[title]) for title, names in kinds.items()]
    for title in KINDS:
        lines += ["", f"### {title}", "", "| From | No case touches |", "|---|---|"]
        rows = {CORE: [], **left[title]}.items()
        lines += [f"| {source or 'No extension'} | {_listed(x) or 'None'} |" for source, x in rows]
    lines += ["", "### Extensions", "", _listed(left["Extensions"].get("", ())), ""]
    return PAGE.read_text().partition(MARK)[0] + MARK + "\n".join(lines)
