"""How many faults a part of the cases catches. Each figure is a lower bound: a fault meets the
tests that it is recorded to fail, and a few likely ones."""

from collections import Counter, defaultdict

from benchmarks.measure import recorded
from clcts.harness import Tag
from clcts.records import Request, test_of
from tests import layer
from tests.support import CATALOG

from .trial import SUPPLIES, Driver, only, tests_of

# So many of the tests of a fault's suites are searched.
LIKELY_TESTS = 10


def _searched(campaign, fault, among=None):
    """The ids of tests, the most promising first."""
    failed = [name for name, row in campaign.tests.items() if row[2] == fault.name]
    likely = [test.id for test, _ in tests_of(fault) if among is None or test.id in among]
    names = dict.fromkeys(
        [test_of(campaign.faults[fault.name][1]), *failed, *likely[:LIKELY_TESTS]]
    )
    return [name for name in names if among is None or name in among]


def _first_catch(driver, fault, selection):
    return next((catch.case for catch in driver.catches(fault.name, selection)), None)


def _recorded_on(campaign, faults, specs):
    return [fault for fault in faults if campaign.faults.get(fault.name, [None])[0] in specs]


def score_quick_run(campaign, faults, elements):
    drivers = {spec: Driver(spec, elements, quick=True) for spec in campaign.drivers}
    faults, batches = _recorded_on(campaign, faults, drivers), defaultdict(dict)
    for spec, case in (campaign.faults[fault.name] for fault in faults):
        test, _ = only(case)
        batches[spec, test.suite][test.id] = test, None
    list(campaign.pool.map(lambda key: drivers[key[0]].passes(batches[key].values()), batches))

    def hunt(fault):
        selection = [(CATALOG[name], None) for name in _searched(campaign, fault)]
        return _first_catch(drivers[campaign.faults[fault.name][0]], fault, selection)

    tags = Counter()
    for fault, case in zip(faults, campaign.pool.map(hunt, faults), strict=True):
        print(f"{fault.name}: {case or 'missed'}", flush=True)
        tags[case and CATALOG[test_of(case)].tag] += 1
    caught = len(faults) - tags[None]
    print(
        f"A quick run catches at least {caught - tags[Tag.VALIDATION]} of {len(faults)} faults,"
        f" and with --strict {caught}."
    )


def _passed(run):
    """The labels of the cases that passed, by their test."""
    labels = defaultdict(list)
    for test in run.tests():
        others = {case.id for case in test.cases}
        for name in test.case_ids() if test.passed else ():
            labels[test.id] += [] if name in others else [name.removeprefix(test.id)]
    return dict(labels)


def score_budgets(campaign, faults, budgets):
    """On the first driver. A real run, with no fault and no known bugs, shows which cases a budget
    reaches. Until a fault is caught, a run that has it would go the same way."""
    spec = next(iter(campaign.drivers))
    driver, faults = Driver(spec, Request.elements), _recorded_on(campaign, faults, [spec])
    catches = {}
    for seconds in sorted(budgets):
        variables = layer.environment(*SUPPLIES)
        run, done = recorded("--budget", seconds, "--device", spec, variables=variables)
        reached = _passed(run)
        driver.trust(ids := {name + label for name in reached for label in reached[name]})

        def hunt(fault, reached=reached, ids=ids):
            if catches.get(fault.name) in ids:
                return catches[fault.name]
            case = campaign.faults[fault.name][1]
            others = [(CATALOG[x], reached[x]) for x in _searched(campaign, fault, reached)]
            return _first_catch(driver, fault, [only(case)] * (case in ids) + others)

        for fault, case in zip(faults, campaign.pool.map(hunt, faults), strict=True):
            print(f"{fault.name}: {case or 'missed'}", flush=True)
            catches[fault.name] = case
        caught = sum(map(bool, catches.values()))
        print(
            f"The budget of {run.reach()}. It ended after {done.seconds:.1f} s, and catches at"
            f" least {caught} of {len(faults)} faults ({caught / len(faults):.0%}).",
            flush=True,
        )
