"""`python -m tools.causes RUN...` scores the grouping of failures against our confirmed bugs.

Each failure that a bug explains is taken as red, with the bug hidden from the grouping.
"""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import click

from clcts.records import FAILURES
from clcts.report.causes import groups_of
from clcts.runner.expectations.bug_index import BugIndex
from clcts.runner.expectations.known_bugs import bugs_of
from clcts.runner.store.folder import load_run


def labelled(run, strict):
    """The run's tests with those failures alone red, and the title of each one's bug."""
    index, tests, titles = BugIndex(bugs_of(run.device)), [], {}
    for test in run.tests():
        for case in (case for case in test.cases if case.status in FAILURES):
            said = "\n".join([test.output, *case.details])
            bugs = [bug for bug in index.of(case.id) if bug.accounts_for(case, said)]
            if bugs and (strict or test.tag != "validation"):
                titles[case.id] = bugs[0].title
        cases = [replace(case, unexpected=case.id in titles) for case in test.cases]
        tests.append(replace(test, cases=cases))
    return tests, titles


@click.command()
@click.argument("runs", metavar="RUN...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--strict", is_flag=True, help="Count the validation tests too.")
@click.option("-v", "--verbose", is_flag=True, help="Show each group, with the bugs in it.")
def main(runs, strict, verbose):
    for path in runs:
        run = load_run(path)
        tests, titles = labelled(run, strict)
        groups = groups_of(tests)
        inside = [Counter(titles[case.id] for case in group.cases) for group in groups]
        for group, bugs in zip(groups, inside, strict=True) if verbose else ():
            print(group.title, *(f"\n  {count} {title}" for title, count in bugs.most_common()))
        pure, count = sum(len(bugs) == 1 for bugs in inside), len(set(titles.values()))
        print(
            f"{run.device.platform} {run.device.driver_version}: {len(groups)} groups for {count}"
            f" bugs ({len(groups) / count:.2f} each); {pure / len(groups):.0%} hold one bug."
        )


if __name__ == "__main__":
    main()
