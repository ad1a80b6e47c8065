"""One self-contained page for a run, or for several side by side."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Sequence
from html import escape
from pathlib import Path

from clcts.records import (
    CaseResult,
    Pictures,
    Run,
    Status,
    TestResult,
    WorstError,
    clean,
    suite_of,
    test_of,
)

from .causes import groups_of, like_known_bugs
from .compare import WORSE, compare, results_of
from .explain import (
    QUICK,
    case_line,
    case_notes,
    depth,
    error_figures,
    part,
    shared_traits,
    troubled,
)
from .log import category
from .rerun import rerun_command

SHOWN_CASES = 5
SHOWN_CAUSES = 30
# Beyond so many tests that went wrong, each shows one case. A cell has its message up to this many.
FULLY_SHOWN_TESTS = 100
TITLED_CELLS = 50

_HERE = Path(__file__).parent
_CLASSES = {
    "failed": "fail",
    "not run": "missing",
    "failed as expected": "known",
    "passed": "pass",
    "skipped": "skip",
}
_MARKS = {"fail": "&#10005;", "known": "k", "missing": "?"}


def _text(value: object) -> str:
    return escape(clean(str(value)))


def render(runs: Sequence[tuple[str, Run]]) -> str:
    """Each run has a title. With several, each is compared with the one before it."""
    tables = [{test.id: test for test in run.tests()} for _, run in runs]
    marks: list[dict[str, str]] = [{}]
    for (_, old), (_, new) in itertools.pairwise(runs):
        changes = compare(results_of(old), results_of(new))
        changes.sort(key=lambda change: change.kind in WORSE)
        marks.append({test_of(change.id): change.kind for change in changes})

    def urgency(test_id: str) -> tuple[bool, int]:
        kinds = [category(table[test_id]) for table in tables if test_id in table]
        regressed = any(mark.get(test_id) in WORSE for mark in marks)
        return not regressed, list(_CLASSES).index(kinds[-1])

    ids = sorted(dict.fromkeys(itertools.chain(*tables)), key=urgency)
    rows = [
        _row(test_id, runs, [t.get(test_id) for t in tables], [m.get(test_id, "") for m in marks],
             number)
        for number, test_id in enumerate(ids)
    ]  # fmt: skip
    cards = [
        _card(title, run, list(t.values())) for (title, run), t in zip(runs, tables, strict=True)
    ]
    options = "".join(f'<option value="{css}">{name}</option>' for name, css in _CLASSES.items())
    if len(runs) > 1:
        options += '<option value="worse">got worse</option>'
    suites = "".join(f"<option>{_text(name)}</option>" for name in sorted(set(map(suite_of, ids))))
    titles = "".join(f"<span>{_text(title)}</span>" for title, _ in runs if len(runs) > 1)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>clcts report</title>
<style>{(_HERE / "report.css").read_text("utf-8")}</style>
<h1>clcts report</h1>
<div class="cards">{"".join(cards)}</div>
{_causes(runs[-1][1], list(tables[-1].values()))}
<div class="controls">
<input id="search" type="search" placeholder="Search tests and messages" aria-label="Search">
<select id="suite" aria-label="Suite"><option value="">every suite</option>{suites}</select>
<select id="status" aria-label="Status"><option value="">every status</option>{options}</select>
<span id="count"></span><span class="titles">{titles}</span>
</div>
<main>{"".join(rows)}</main>{_worst_errors([title for title, _ in runs], tables)}
<footer>clcts is not a Khronos product, and this report grants no official conformance.</footer>
<script>{(_HERE / "report.js").read_text("utf-8")}</script>
</html>
"""


def _card(title: str, run: Run, tests: list[TestResult]) -> str:
    counts, request, device = Counter(map(category, tests)), run.request, run.device
    totals = "".join(
        f'<span class="badge {css}">{counts[name]} {name}</span>'
        for name, css in _CLASSES.items()
        if counts[name]
    )
    facts = {
        "Device": device and f"{device.name} ({device.version})",
        "Driver": device and f"{device.platform} {device.driver_version}",
        "Seed": f"{request.seed}, with {request.elements} elements",
        "Run": f"{run.started}, clcts {request.clcts_version}",
        "Mode": request.mode,
        "Quick": QUICK if request.quick else "",
        "Budget": str(run.reach() or ""),
        "Swept": depth(request),
        "Shard": request.shard and "{} of {}".format(*request.shard),
        "Extensions that no test exercises": device and ", ".join(device.untested),
        "Unmet": device and "; ".join(device.unmet),
    }
    items = "".join(f"<dt>{k}</dt><dd>{_text(value)}</dd>" for k, value in facts.items() if value)
    heading = f"<h2>{_text(title)}</h2>" if title else ""
    return f'<section class="card">{heading}<p>{totals}</p><dl>{items}</dl></section>'


def _error_cells(error: WorstError) -> str:
    css = " class=worse" if error.limit is not None and error.size > error.limit else ""
    return f'<td{css}>{error_figures(error)}<td title="{_text(error.case)}">{_text(error.inputs)}'


def _worst_errors(titles: Sequence[str], tables: Sequence[dict[str, TestResult]]) -> str:
    """A row for each function, and for each run its error and the inputs that gave it."""
    runs = [{(t.id, x.name): x for t in table.values() for x in t.worst} for table in tables]
    rows = []
    for key in dict.fromkeys(itertools.chain(*runs)):
        cells = [f"<th>{_text(' '.join(key))}"]
        cells += (_error_cells(run[key]) if key in run else "<td><td>" for run in runs)
        rows.append(f"<tr>{''.join(cells)}\n")
    heads = "".join(f"<th>{_text(title or 'Error')}<th>Inputs" for title in titles)
    if not rows:
        return ""
    return (
        '<details id="errors"><summary>The worst error of each function</summary><div class="grid">'
        f"<table><tr><th>{heads}{''.join(rows)}</table></div></details>"
    )


def _row(
    test_id: str,
    runs: Sequence[tuple[str, Run]],
    tests: Sequence[TestResult | None],
    marks: Sequence[str],
    number: int,
) -> str:
    states, cells, bodies = set(), [], []
    for (title, run), test, mark in zip(runs, tests, marks, strict=True):
        css = _CLASSES[category(test)] if test else "missing"
        states |= {css, "worse"} if mark in WORSE else {css}
        note = f'<b class="{"worse" if mark in WORSE else "better"}">{mark}</b>' if mark else ""
        word = test.verdict.value + (" in part" if test.is_partial else "") if test else "absent"
        cells.append(f'<span class="cell"><span class="badge {css}">{word}</span>{note}</span>')
        if test:
            heading = f"<h3>{_text(title)}</h3>" if len(runs) > 1 else ""
            shown = SHOWN_CASES if number < FULLY_SHOWN_TESTS else 1
            bodies.append(f"<div>{heading}{_body(run, test, shown)}</div>")
    tag = next(test.tag for test in tests if test)
    opened = " open" if number < 10 and states & {"fail", "known", "worse"} else ""
    return (
        f'<details class="test" data-suite="{_text(suite_of(test_id))}"'
        f' data-status="{" ".join(sorted(states))}"{opened}><summary>'
        f'<code>{_text(test_id)}</code><span class="tag">{_text(tag)}</span>{"".join(cells)}'
        f'</summary><div class="bodies">{"".join(bodies)}</div></details>\n'
    )


def _body(run: Run, test: TestResult, shown: int) -> str:
    parts = [f"<p>{_text(test.reason)}</p>"] if test.reason else []
    parts += [f"<p>{part(test).capitalize()}.</p>"] if test.lacks_parts else []
    cases = troubled(test)
    if len(cases) > 1:
        parts.append(f"<p>{len(cases)} cases: {_text(shared_traits(test, cases))}.</p>")
    if test.axes and (cases or any(case.unexpected for case in test.cases)):
        parts.append(_grid(test))
    else:
        count = f"{test.passed} cases passed" if test.axes else "Passed"
        if test.passed:
            parts.append(f"<p>{count} in {test.seconds:.2f} s.</p>")
        skips = Counter(case.message for case in test.cases if case.status is Status.SKIP)
        parts += [f"<p>{n} skipped: {_text(why)}.</p>" for why, n in skips.most_common(SHOWN_CASES)]
    pictured = next((case for case in cases if case.pictures), None) if shown > 1 else None
    parts += [_case(run, case_line(test, case), case, case is pictured) for case in cases[:shown]]
    if test.output:
        parts.append(f"<p>The driver printed:</p><pre>{_text(test.output[: 1000 * shown])}</pre>")
    return "".join(parts)


def _case(run: Run, heading: str, case: CaseResult, has_room: bool) -> str:
    notes = "\n".join(case_notes(case))
    return (
        f'<div class="case"><p>{_text(heading)}</p>'
        + (f"<pre>{_text(notes)}</pre>" if notes else "")
        + (_pictures(case.pictures) if case.pictures and has_room else "")
        + f'<div class="rerun"><code>{_text(rerun_command(run.request, run.device, case))}'
        '</code><button type="button">Copy</button></div></div>'
    )


def _causes(run: Run, tests: Sequence[TestResult]) -> str:
    groups = groups_of(tests)
    items = "".join(
        f"<details{' open' if number < 3 else ''}><summary><b>{_text(group.title)}</b></summary>"
        f"{_case(run, group.smallest.message, group.smallest, True)}</details>"
        for number, group in enumerate(groups[:SHOWN_CAUSES])
    )
    notes = like_known_bugs(tests)
    if len(groups) > SHOWN_CAUSES:
        notes.append(f"There are {len(groups) - SHOWN_CAUSES} smaller groups.")
    if not groups:
        return ""
    return (
        '<section id="causes"><h2>By likely cause, with the smallest case of each</h2>'
        f"{items}{''.join(f'<p>{_text(note)}</p>' for note in notes)}</section>"
    )


def _pictures(pictures: Pictures) -> str:
    figures = (
        f'<figure><canvas width="{pictures.width}" data-pixels="{_text(getattr(pictures, name))}"'
        f' role="img" aria-label="{name}"></canvas><figcaption>{name}</figcaption></figure>'
        for name in ("expected", "actual", "difference")
    )
    return (
        f'<div class="pictures">{"".join(figures)}</div><p class="tag">From texel'
        f" {_text(tuple(pictures.corner))}. Colour is above and alpha below, shaded by rank."
        " The difference lights each wrong channel.</p>"
    )


def _case_class(case: CaseResult) -> str:
    if case.status is Status.MISSING:
        return "missing"
    if case.unexpected:
        return "fail"
    return "skip" if case.status is Status.SKIP else "known"


def _grid(test: TestResult) -> str:
    """The last axis, or with three or more the last two, goes across; the others go down."""
    axes = [[f"{name}={label}" for label in labels] for name, labels in test.axes.items()]
    split = len(axes) - (2 if len(axes) > 2 else 1)
    columns = list(itertools.product(*axes[split:]))
    cases, selected = {case.id: case for case in test.cases}, set(test.case_ids())
    rows, reasons, titled = [], dict[str, int](), itertools.count()
    for level in range(len(axes) - split):
        groups = itertools.groupby(columns, key=lambda column: column[: level + 1])
        heads = (
            f'<th class="across" colspan="{len(list(group))}"><span>{_text(key[-1])}</span></th>'
            for key, group in groups
        )
        rows.append(f"<tr><th></th>{''.join(heads)}</tr>")
    for row in itertools.product(*axes[:split]):
        ids = ["/".join((test.id, *row, *column)) for column in columns]
        if not selected.intersection(ids):
            continue
        cells = []
        for case_id in ids:
            if (case := cases.get(case_id)) and _case_class(case) == "skip":
                cells.append(f"<td class=skip>{reasons.setdefault(case.message, len(reasons) + 1)}")
            elif case:
                css, is_titled = _case_class(case), next(titled) < TITLED_CELLS
                title = f' title="{_text(case_line(test, case))}"' if is_titled else ""
                cells.append(f"<td class={css}{title}>{_MARKS[css]}")
            else:
                cells.append("<td class=pass>" if case_id in selected else "<td>")
        rows.append(f"<tr><th>{_text(' '.join(row))}</th>{''.join(cells)}</tr>")
    legend = "".join(f"<li>Skipped: {_text(reason)}" for reason in reasons)
    table = f'<div class="grid"><table>{"".join(rows)}</table></div>'
    return f"{table}<ol>{legend}</ol>" if legend else table
