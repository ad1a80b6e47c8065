"""`make mutants`: every fault is caught, every test can fail, and no legal quirk fails anything."""

import json
import os
from concurrent.futures import ThreadPoolExecutor

import click

from clcts.runner.plan.selection import select
from tests import layer
from tests.support import CATALOG

from . import upstream
from .trial import Driver

SHOWN_TESTS = 4
RESULTS = layer.BUILD / "mutants.json"

QUICK_QUIRKS = [
    "read_overruns",
    "write_loses_tail",
    "copy_crashes_on_one_byte",
    "fill_zeroes_before",
    "map_invalidates_neighbours",
    "barrier_holds_nothing",
    "accepts_odd_pattern",
    "packet_doubled",
    "pipe_one_too_large",
    "callback_runs_twice",
    "accepts_host_no_access",
    "junk_in_new_memory",
    "work_waits_for_flush",
    "maps_are_staged",
    "pipe_failures_differ",
]
QUICK_TESTS = [
    "buffer_odd_*/size=?/*",
    "buffer_command_order",
    "buffer_fill_edges",
    "fill_errors",
    "buffer_sequence",
    "pipe_full",
    "pipe_empty",
    "callbacks",
    "mem_host_no_access_buffer",
]


def _tests(selectors):
    """The chosen tests, each narrowed to the chosen cases."""
    plan = select(CATALOG, selectors, strict=True).plan
    tests = [CATALOG[planned.id] for planned in plan]
    left_out = {
        test.id + label
        for test, planned in zip(tests, plan, strict=True)
        if planned.only
        for label in set(test.matrix.labels()) - set(planned.only)
    }
    return tests, left_out


def _certain(driver, found):
    """A catch in a case that has a known intermittent bug might be that bug."""
    return {
        test: catches[0]
        for test, catches in found.catches.items()
        if not driver.is_known_bug(test + catches[0].label)
    }


class Campaign:
    def __init__(self, specs, elements, selectors):
        self.tests, left_out = _tests(selectors)
        self.drivers = [Driver(spec, elements) for spec in specs]
        self.running = {}
        self.catches = {}
        self.pool = ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 8))
        for driver in self.drivers:
            driver.excused |= left_out
        surveys = self.pool.map(lambda driver: driver.survey(self.tests), self.drivers)
        for driver, found in zip(self.drivers, surveys, strict=True):
            print(f"{driver.device.record().identity}: {len(found.passed)} tests run.")
            for test, catch in _certain(driver, found).items():
                print(f"  left out, as it fails without a fault: {test}: {catch.message}")
            for test in found.passed:
                self.running.setdefault(test, driver)

    def hunt(self, fault):
        """The tests that catch a fault on the first driver where any does."""
        tests = [test for test in self.tests if test.suite in fault.suites]
        caught = {}
        for driver in self.drivers:
            mine = [test for test in tests if not caught or self.running.get(test.id) is driver]
            found = driver.run([fault.name], mine)
            for test, catches in found.catches.items():
                self.catches.setdefault(test, []).append((driver, fault.name, catches[0]))
            caught |= _certain(driver, found)
        return caught

    def can_fail(self, test):
        """Some fault fails it in a process that nothing else has damaged."""
        catches = self.catches.get(test, [])
        return any(catch.is_fresh for *_, catch in catches) or any(
            driver.fails_alone(fault, test, catch.label) for driver, fault, catch in catches
        )

    def false_alarms(self, quirk):
        return _certain(self.drivers[0], self.drivers[0].run([quirk.name], self.tests))


def _names(tests):
    names = [test.partition("/test_")[2] for test in tests]
    more = f" and {len(names) - SHOWN_TESTS} more" if len(names) > SHOWN_TESTS else ""
    return ", ".join(names[:SHOWN_TESTS]) + more


def _score_upstream(campaign, faults, folder):
    icd = campaign.drivers[0].device.library
    faults = [fault for fault in faults if fault.name not in upstream.NEED_A_SUPPLY]
    catchers = campaign.pool.map(lambda fault: upstream.catcher(folder, icd, fault), faults)
    score = 0
    for fault, catcher in zip(faults, catchers, strict=True):
        print(f"Khronos {fault.name}: {catcher or 'not caught'}")
        score += bool(catcher)
    print(f"The Khronos binaries catch {score} of {len(faults)} faults.")


@click.command()
@click.argument("names", metavar="[QUIRK]...", nargs=-1)
@click.option("--quick", is_flag=True, help="A few quirks against a few tests, for CI.")
@click.option("--device", "specs", multiple=True, default=["intel", "pocl"], show_default=True)
@click.option("--elements", default=1024, show_default=True)
@click.option("--khronos", type=click.Path(exists=True), help="Score the binaries here too.")
def main(names, quick, specs, elements, khronos):
    """Runs the suites, validation tests included, against each quirk of the test layer."""
    quirks = layer.quirks("FAULT") + layer.quirks("LEGAL")
    if unknown := set(names) - {quirk.name for quirk in quirks}:
        raise click.UsageError(f"no fault or legal quirk is named {', '.join(sorted(unknown))}")
    names = names or (QUICK_QUIRKS if quick else ())
    quirks = [quirk for quirk in quirks if not names or quirk.name in names]
    faults, legal = ([q for q in quirks if q.kind == kind] for kind in ("FAULT", "LEGAL"))
    campaign = Campaign(specs, elements, QUICK_TESTS if quick else [])

    table = {}
    for fault, caught in zip(faults, campaign.pool.map(campaign.hunt, faults), strict=True):
        table[fault.name] = {test + catch.label: catch.message for test, catch in caught.items()}
        print(f"{fault.name}: {_names(caught) or 'SURVIVED'}", flush=True)
    RESULTS.write_text(json.dumps(table, indent=1))
    survivors = sum(not caught for caught in table.values())

    alarms = 0
    for quirk, failed in zip(legal, campaign.pool.map(campaign.false_alarms, legal), strict=True):
        print(f"{quirk.name} (legal): {'FAILS' if failed else 'fails nothing'}", flush=True)
        alarms += bool(failed)
        for test, catch in failed.items():
            print(f"  {test}{catch.label}: {catch.message}")

    blind = []
    if not names:
        proofs = campaign.pool.map(campaign.can_fail, campaign.running)
        blind = sorted(t for t, proved in zip(campaign.running, proofs, strict=True) if not proved)
        print("".join(f"NEVER FAILS: {test}\n" for test in blind), end="")
        total = len(campaign.running)
        print(f"{total - len(blind)} of the {total} tests that run are failed by a fault.")
    print(f"{len(faults) - survivors} of {len(faults)} faults are caught; see {RESULTS}.")
    print(f"{alarms} of {len(legal)} legal quirks fail a test.")
    if khronos:
        _score_upstream(campaign, faults, khronos)
    raise SystemExit(bool(survivors or alarms or blind))


if __name__ == "__main__":
    main()
