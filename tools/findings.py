"""`python -m tools.findings` writes the tables of docs/findings.md and docs/suites.md from the
data.

A page marks the place of a table with `<!-- table: NAME -->` and `<!-- end -->`.
"""

import re
from collections import Counter
from pathlib import Path

from clcts.harness import Tag
from clcts.records import EXIT_ID, Status
from clcts.runner.expectations.bug_index import BugIndex
from clcts.runner.expectations.known_bugs import all_findings
from clcts.runner.plan.catalog import Catalog

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "docs" / "findings.md", ROOT / "docs" / "suites.md"]
UPSTREAM = ROOT / "tests" / "data" / "khronos-names.txt"

_PLACE = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_CODE = re.compile(r"\b(?:CL_\w+|cl[A-Z]\w+|\w+_pipe|Op[A-Z]\w+|is_valid_reserve_id\(\w+\))")


def _table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def _shown_by(catalog, bug):
    """The tag and the command of the first case that has the bug."""
    index = BugIndex([bug])
    if index.of(EXIT_ID):
        return Tag.KHRONOS, "Any run"
    for glob in bug.cases:
        for test in catalog.tests_of(glob.partition("/")[0]).values():
            cases = (test.id + x for x in test.matrix.labels()) if index.touches(test.id) else ()
            if case := next(filter(index.of, cases), None):
                return test.tag, f"`{'--large ' * test.large}{case.replace('/test_', '/', 1)}`"
    raise SystemExit(f"no case has the bug '{bug.title}'")


def findings(catalog):
    parts = []
    for driver in all_findings():
        rows = {}
        for bug in driver.bugs:
            tag, command = _shown_by(catalog, bug)
            title = _CODE.sub(r"`\g<0>`", bug.title) + " (may pass)" * (Status.PASS in bug.ends)
            rows.setdefault(bug.title, [title, tag.value, bug.section, command])
        ordered = sorted(rows.values(), key=lambda row: list(Tag).index(row[1]))
        parts.append(
            f"\n## {driver.name}\n\n"
            f"Platform `{driver.platform}`, driver version `{driver.driver_version}`.\n\n"
            + _table(["Bug", "Tag", "Specification", "Shown by"], ordered)
        )
    return "".join(parts) + "\n"


def suites(catalog):
    upstream = Counter(name.partition("/")[0] for name in UPSTREAM.read_text().splitlines()[1:])
    rows = []
    for name in (name for name in catalog.suites if not catalog.package_of(name)):
        tests = catalog.tests_of(name).values()
        tags = Counter(test.tag for test in tests)
        total = "begun" if catalog.suite(name).unfinished else upstream[name]
        cases = sum(len(test.matrix) for test in tests)
        rows.append([f"`{name}`", total, *(tags[tag] for tag in Tag), cases])
    rows.sort(key=lambda row: row[1] == "begun")
    return _table(["Suite", "Upstream's tests", *(f"`{tag.value}`" for tag in Tag), "Cases"], rows)


def updated(page, catalog):
    tables = {"findings": findings, "suites": suites}
    return _PLACE.sub(
        lambda found: found[1] + tables[found[2]](catalog) + found[3], page.read_text()
    )


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(updated(page, Catalog()))
