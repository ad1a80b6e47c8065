"""`make mutants`: every fault is caught, every test can fail, and no legal quirk fails anything.

catches.json records a case for each fault, and a fault for each test. Those are replayed, and the
suites are searched only where that misses.
"""

import json
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import click

from clcts import system
from clcts.records import test_of
from clcts.runner.plan.selection import select
from tests import layer
from tests.support import CATALOG

from . import upstream
from .hiding import Hiding
from .scoring import LIKELY_TESTS, score_budgets, score_quick_run
from .trial import Driver, only, tests_of

CATCHES = Path(__file__).with_name("catches.json")
# With --quick, so many of each suite's faults are replayed.
QUICK_FAULTS = 10
# With --quick, the legal quirks meet these alone.
QUICK_TESTS = ["buffer_command_order", "buffer_fill_edges", "pipe_full", "callbacks"]


def _sample(faults):
    """Evenly spread over those of each suite, by the first that a fault names."""
    by_suite = defaultdict(list)
    for fault in faults:
        by_suite[fault.suites[0]].append(fault)
    spread = (
        some[n * len(some) // QUICK_FAULTS]
        for some in by_suite.values()
        for n in range(QUICK_FAULTS)
    )
    return {fault.name for fault in spread}


class Campaign:
    """`faults` has `[device, case]` by fault, and `tests` has `[device, case, fault]` by test."""

    def __init__(self, specs, elements):
        self.drivers = {spec: Driver(spec, elements) for spec in specs}
        self.pool = ThreadPoolExecutor(min(system.cores(), 8))
        recorded = json.loads(CATCHES.read_text())
        names = {quirk.name for quirk in layer.quirks("FAULT")}
        self.faults = {name: row for name, row in recorded["faults"].items() if name in names}
        self.tests = {
            name: row for name, row in recorded["tests"].items() if only(row[1]) and row[2] in names
        }

    def save(self):
        def rows(table):
            return ",\n".join(
                f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in sorted(table.items())
            )

        parts = f' "faults": {{\n{rows(self.faults)}\n }},\n "tests": {{\n{rows(self.tests)}\n }}'
        CATCHES.write_text(f'{{\n "format_version": 1,\n{parts}\n}}\n')

    def check_recorded(self, rows):
        """Runs the recorded cases without a fault, in one process for each suite and driver."""
        batches = defaultdict(list)
        for spec, case, *_ in rows:
            if spec in self.drivers and only(case):
                batches[spec, case.partition("/")[0]].append(only(case))
        list(self.pool.map(lambda key: self.drivers[key[0]].passes(batches[key]), batches))

    def _replay(self, spec, case, fault):
        selection = [only(case)] if spec in self.drivers and only(case) else []
        return bool(selection and list(self.drivers[spec].catches(fault, selection)))

    def hunt(self, fault):
        """The case that catches a fault, or None."""
        row = self.faults.pop(fault.name, None)
        if row and self._replay(*row, fault.name):
            self.faults[fault.name] = row
            return row[1]
        for spec, driver in self.drivers.items():
            for catch in driver.catches(fault.name, tests_of(fault)):
                self.faults[fault.name] = [spec, catch.case]
                self.tests.setdefault(test_of(catch.case), [spec, catch.case, fault.name])
                return catch.case
        return None

    def hunt_all(self, faults):
        """Each fault with its case. Survivors are hunted again one at a time, since a dropped
        wait shows only if the driver has a second core free."""
        survivors = []
        for fault, case in zip(faults, self.pool.map(self.hunt, faults), strict=True):
            if case:
                yield fault, case
            else:
                survivors.append(fault)
        for fault in survivors:
            yield fault, self.hunt(fault)

    def blind_tests(self, faults, suites):
        """The tests that run, and that no fault fails."""
        tests = [test for suite in suites for test in CATALOG.tests_of(suite).values()]
        rows = {test.id: self.tests[test.id] for test in tests if test.id in self.tests}
        for name, holds in zip(
            rows, self.pool.map(lambda row: self._replay(*row), rows.values()), strict=True
        ):
            if not holds:
                del self.tests[name]
        running = set()
        for spec, driver in self.drivers.items():
            unproved = [(test, None) for test in tests if test.id not in self.tests]
            mine = set(map(test_of, driver.passes(unproved)))
            running |= mine

            def prove(fault, spec=spec, driver=driver, mine=mine):
                left = [pair for pair in tests_of(fault) if pair[0].id in mine - self.tests.keys()]
                for catch in driver.catches(fault.name, left) if left else ():
                    self.tests.setdefault(test_of(catch.case), [spec, catch.case, fault.name])

            list(self.pool.map(prove, faults))
        return sorted(running - self.tests.keys())

    def false_alarms(self, quirk, quick):
        selection = tests_of(quirk)
        if quick:
            names = {planned.id for planned in select(CATALOG, QUICK_TESTS).plan}
            selection = [pair for pair in selection if pair[0].id in names]
        driver = next(iter(self.drivers.values()))
        return list(driver.catches(quirk.name, selection)) if selection else []


def _score_hiding(campaign, faults):
    """Returns how often a fault is hidden by a bug that always fails in one way."""
    hidden = 0
    for spec, driver in campaign.drivers.items():
        hiding, counts = Hiding(driver), Counter()

        def trial(fault, hiding=hiding):
            failed = [name for name, row in campaign.tests.items() if row[2] == fault.name]
            caught = [test_of(row[1]) for row in [campaign.faults.get(fault.name)] if row]
            return hiding.trial(fault, list(dict.fromkeys(caught + failed))[:LIKELY_TESTS])

        for fault, cases in zip(faults, campaign.pool.map(trial, faults), strict=True):
            counts.update(faults=bool(cases), cases=len(cases))
            for case in (case for case in cases if not case.unexpected):
                varies = any(bug.varies for bug in driver.bugs.of(case.id))
                counts.update(varying=varies, hidden=not varies)
                word = "among the ways of a bug that varies" if varies else "HIDDEN"
                print(f"{fault.name}: {case.id}: {case.symptoms[0]}: {word}", flush=True)
        print(
            f"On {spec}, {counts['faults']} faults give {counts['cases']} cases of known bugs"
            f" another symptom. {counts['hidden']} of those are hidden, and {counts['varying']}"
            " end in a way that their bug has too."
        )
        hidden += counts["hidden"]
    return hidden


def _score_upstream(campaign, faults, folder):
    icd = next(iter(campaign.drivers.values())).device.library
    faults = [fault for fault in faults if fault.name not in upstream.NEED_A_SUPPLY]
    catchers = campaign.pool.map(lambda fault: upstream.catcher(folder, icd, fault), faults)
    score = 0
    for fault, catcher in zip(faults, catchers, strict=True):
        print(f"Khronos {fault.name}: {catcher or 'not caught'}")
        score += bool(catcher)
    print(f"The Khronos binaries catch {score} of {len(faults)} faults.")


@click.command()
@click.argument("names", metavar="[QUIRK|SUITE]...", nargs=-1)
@click.option("--quick", is_flag=True, help="For CI: a sample of the faults, and any new one.")
@click.option("--quick-run", is_flag=True, help="Only score the cases of `clcts run --quick`.")
@click.option("--budget", "budgets", type=int, multiple=True, help="Only score such a run.")
@click.option("--known-bugs", is_flag=True, help="Only see whether known bugs hide any fault.")
@click.option("--device", "specs", multiple=True, default=["intel", "pocl"], show_default=True)
@click.option("--elements", default=1024, show_default=True)
@click.option("--khronos", type=click.Path(exists=True), help="Score the binaries here too.")
def main(names, quick, quick_run, budgets, known_bugs, specs, elements, khronos):
    """Runs the suites, validation tests included, against the quirks of the test layer."""
    quirks = layer.quirks("FAULT") + layer.quirks("LEGAL")
    ours = [suite for suite in CATALOG.suites if not CATALOG.package_of(suite)]
    if unknown := set(names) - {quirk.name for quirk in quirks} - set(ours):
        raise click.UsageError(
            f"no fault, legal quirk or suite is named {', '.join(sorted(unknown))}"
        )
    suites = [suite for suite in ours if suite in names or not names]
    quirks = [
        quirk
        if quirk.name in names
        else replace(quirk, suites=[s for s in quirk.suites if s in suites])
        for quirk in quirks
        if quirk.name in names or set(quirk.suites) & set(suites)
    ]
    faults, legal = ([q for q in quirks if q.kind == kind] for kind in ("FAULT", "LEGAL"))
    campaign = Campaign(specs, elements)
    if quick_run:
        return score_quick_run(campaign, faults, elements)
    if budgets:
        return score_budgets(campaign, faults, budgets)
    if known_bugs:
        raise SystemExit(bool(_score_hiding(campaign, faults)))
    if quick:  # a catch on a driver that is not here cannot be replayed
        chosen = {
            *names,
            *_sample(faults),
            *(f.name for f in faults if f.name not in campaign.faults),
        }
        faults = [
            f for f in faults if f.name in chosen and campaign.faults.get(f.name, specs)[0] in specs
        ]
    rows = [campaign.faults[fault.name] for fault in faults if fault.name in campaign.faults]
    if not quick:
        rows += [row for name, row in campaign.tests.items() if name.partition("/")[0] in suites]
    campaign.check_recorded(rows)

    tags = Counter()
    try:
        for fault, case in campaign.hunt_all(faults):
            print(f"{fault.name}: {case or 'SURVIVED'}", flush=True)
            tags[CATALOG[test_of(case)].tag.value if case else "no"] += 1
        blind = [] if quick else campaign.blind_tests(faults, suites)
    finally:
        campaign.save()
    print("".join(f"NEVER FAILS: {test}\n" for test in blind), end="", flush=True)

    alarms = 0
    results = campaign.pool.map(lambda quirk: campaign.false_alarms(quirk, quick), legal)
    for quirk, failed in zip(legal, results, strict=True):
        print(f"{quirk.name} (legal): {'FAILS' if failed else 'fails nothing'}", flush=True)
        alarms += bool(failed)
        for catch in failed:
            print(f"  {catch.case}: {catch.message}", flush=True)

    by_tag = ", ".join(f"{count} by {tag} tests" for tag, count in tags.items() if tag != "no")
    print(f"{len(faults) - tags['no']} of {len(faults)} faults are caught: {by_tag}.")
    if suites and not quick:
        proved = sum(name.partition("/")[0] in suites for name in campaign.tests)
        print(f"{proved} of the {proved + len(blind)} tests that run are failed by a fault.")
    print(f"{alarms} of {len(legal)} legal quirks fail a test.")
    if khronos:
        _score_upstream(campaign, faults, khronos)
    raise SystemExit(bool(tags["no"] or alarms or blind))


if __name__ == "__main__":
    main()
