"""`python -m tools.findings [RUN]...` writes the docs' tables of known bugs and of suites.

Given stored runs, it first fits the known bugs of their drivers to them: see evidence.py.
A page marks the place of a table with `<!-- table: NAME -->` and `<!-- end -->`.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from clcts.harness import Tag
from clcts.records import EXIT_ID, encode, test_of
from clcts.records.request import MODES
from clcts.runner.expectations.bug_files import FORMAT_VERSION, read_bugs
from clcts.runner.expectations.known_bugs import DATA, bugs_of
from clcts.runner.plan.catalog import Catalog
from clcts.runner.store.folder import load_run

from .evidence import fitted
from .notes import notes_of

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "docs" / name for name in ("findings.md", "mutants.md", "suites.md")]
UPSTREAM = ROOT / "tests" / "data" / "khronos-names.txt"

_PLACE = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_CODE = re.compile(r"\b(?:CL_\w+|cl[A-Z]\w+|\w+_pipe|Op[A-Z]\w+|is_valid_reserve_id\(\w+\))")


def _table(heading, rows):
    lines = [heading, ["---"] * len(heading), *rows]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


def _row(catalog, entries, note):
    """For the entries of one title. The tag is that of a case that was seen to fail."""
    first, shown = entries[0], [bug for bug in entries if bug.shown_by]
    title = _CODE.sub(r"`\g<0>`", first.title)
    if all(bug.may_pass for bug in entries):
        title += f" (varies with the {first.varies})"
    if note:
        title += "<br>**Note:** " + note.replace("|", r"\|")
    if first.cases == [EXIT_ID]:
        return [title, "any", first.section, "The exit of any run"]

    if not shown:
        return [title, "", first.section, "Not seen in the latest runs"]

    def rank(bug):
        return list(Tag).index(catalog[test_of(bug.shown_by)].tag), bug.may_pass

    case = min(shown, key=rank).shown_by
    test = catalog[test_of(case)]
    modes = next(bug.modes for bug in shown if bug.shown_by == case)[:1]
    flags = [f"{option} {x}" for option, some in MODES.items() for x in modes if x in some]
    command = " ".join([*flags, *["--large"] * test.large, case.replace("/test_", "/", 1)])
    return [title, test.tag.value, first.section, f"`{command}`"]


def _rows(catalog, driver):
    by_title = defaultdict(list)
    for bug in driver.bugs:
        by_title[bug.title].append(bug)
    notes = notes_of(driver)
    return [_row(catalog, entries, notes.get(title)) for title, entries in by_title.items()]


def bug_counts(catalog):
    rows = []
    for driver in read_bugs(DATA):
        tags = Counter(row[1] for row in _rows(catalog, driver))
        rows.append([driver.name, tags.total(), *(tags[tag.value] for tag in Tag)])
    return _table(["Driver", "Bugs", *(f"By `{tag.value}`" for tag in Tag)], rows)


def findings(catalog):
    parts, tags = [], ["any", *(tag.value for tag in Tag), ""]
    for driver in read_bugs(DATA):
        rows = _rows(catalog, driver)
        version = driver.driver_version or " to ".join(dict.fromkeys(driver.versions))
        parts.append(
            f"\n## {driver.name}\n\n"
            f"Platform `{driver.platform}`, driver version `{version}`, kind `{driver.kind}`.\n\n"
            + _table(
                ["Bug", "Tag", "Specification", "Shown by"],
                sorted(rows, key=lambda row: tags.index(row[1])),
            )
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
    tables = {"bug_counts": bug_counts, "findings": findings, "suites": suites}
    return _PLACE.sub(
        lambda found: found[1] + tables[found[2]](catalog) + found[3], page.read_text()
    )


def _fields(record, names):
    found = {name: encode(getattr(record, name)) for name in names.split()}
    return [f"{json.dumps(name)}: {json.dumps(x)}" for name, x in found.items() if x]


def write_bugs(drivers, path=DATA):
    """A field a line, less those that are empty."""
    of_bug = "title section modes varies says avoid shown_by ends symptoms most_ulps cases"
    texts = []
    for driver in drivers:
        bugs = ("  {" + ",\n   ".join(_fields(bug, of_bug)) + "}" for bug in driver.bugs)
        head = ", ".join(_fields(driver, "name platform kind driver_version versions"))
        texts.append(f' {{{head}, "bugs": [\n' + ",\n".join(bugs) + "\n ]}")
    path.write_text(
        f'{{"format_version": {FORMAT_VERSION}, "drivers": [\n' + ",\n".join(texts) + "\n]}\n"
    )


def fit(paths, catalog):
    runs, drivers = [load_run(Path(path)) for path in paths], read_bugs(DATA)
    for place, driver in enumerate(drivers):
        own = [run for run in runs if bugs_of(run.device, [driver])]
        for mode in dict.fromkeys(run.request.mode for run in own):
            alike = [run for run in own if run.request.mode == mode]
            drivers[place], remarks = fitted(drivers[place], alike, catalog)
            print(*(f"{driver.name}: {remark}\n" for remark in remarks), sep="", end="")
    write_bugs(drivers)


if __name__ == "__main__":
    if sys.argv[1:]:
        fit(sys.argv[1:], Catalog())
    for page in PAGES:
        page.write_text(updated(page, Catalog()))
