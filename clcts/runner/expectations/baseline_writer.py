"""Writes a run's results as a baseline, keeping what an existing file says of anything else."""

from __future__ import annotations

from pathlib import Path

from clcts.errors import UsageProblem
from clcts.records import SKIPPED_ON_REQUEST, Run, Status, Verdict, test_of
from clcts.report.compare import verdicts_of
from clcts.runner.files import numbered_lines, read_text, split_comment

from .baseline import parse_line

_DEVICE = "# device: "


def updated(path: Path, run: Run) -> tuple[str, int]:
    """The file's new text, and the number of tests that it leaves alone for want of a result."""
    old = read_text(path) if path.is_file() else ""
    if old.lstrip()[:1] in ("{", "["):
        raise UsageProblem(f"{path} is JSON; `clcts baseline` writes `name,Status` lines")
    tests = run.tests()
    new = {name: v for name, v in verdicts_of(run).items() if v is not Verdict.MISSING}
    gone = {planned.id for planned in run.request.plan if planned.absent}
    unknown = [t for t in tests if t.status in (Status.MISSING, Status.ERROR) and t.id not in gone]
    unrun = {
        case.id
        for test in tests
        for case in test.cases
        if case.verdict is Verdict.MISSING or case.message == SKIPPED_ON_REQUEST
    }
    partial = {test.id for test in tests if test.only or test.reason == SKIPPED_ON_REQUEST}
    partial |= {*map(test_of, unrun), *(test.id for test in unknown)}
    whole = {test.id for test in tests} - partial
    ran = {i for test in tests if test.id in partial and test.passed for i in test.case_ids()}
    ran = (ran | gone) - unrun

    lines = [f"{_DEVICE}{run.device.identity}"] if run.device else []
    for number, line in numbered_lines(old.rstrip("\n")) if old.strip() else ():
        entry = parse_line(line, path, number)
        comment = split_comment(line)[1]
        if line.lstrip('"').startswith(_DEVICE):
            continue
        if entry is None:
            lines.append(line)
        elif entry[0] in partial - gone:  # some of its cases say nothing of the whole
            new.pop(entry[0], None)
            lines.append(line)
        elif entry[0] in new:
            lines.append(f"{entry[0]},{new.pop(entry[0]).value}  {comment}".rstrip())
        elif not (test_of(entry[0]) in whole or entry[0] in ran):
            lines.append(line)
        elif comment:
            lines.append(comment)
    lines += [f"{name},{verdict.value}" for name, verdict in sorted(new.items())]
    return "\n".join(lines) + "\n", len(unknown)
