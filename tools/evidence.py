"""Fits a driver's known bugs to what stored runs show: their cases, ends and symptoms.

A person says which bug a case has, by listing it under that title. The runs say the rest. An entry
that `varies` keeps its cases, since no runs show all that may fail, and only gains symptoms.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from clcts.harness import Tag
from clcts.records import EXIT_ID, FAILURES, Status, Verdict, is_named, test_of
from clcts.runner.expectations.bug_index import BugIndex, covers

# A bound is the next of these above four times the worst error seen, for other seeds' sake. Beyond
# the limit for its type it would no longer tell an inaccurate result from garbage.
BOUNDS = [16**n for n in range(1, 12)]
LIMITS = {"half": 2**8, "float": 2**20, "double": 2**44}
# A driver's own thread crashes while the caller is in any of these.
_WAITING = re.compile(
    "no_call|clFinish|clFlush|clWaitForEvents|clSetUserEventStatus|clEnqueue(Read|Map)(Buffer|Image)"
)


@dataclass
class Seen:
    """How one case went, in all the runs."""

    passes: int = 0
    failures: list = field(default_factory=list)


def observations(runs):
    """By case id. A flake has passed too, and an exit counts for the case that it came after."""
    seen = defaultdict(Seen)
    for result in (result for run in runs for result in run.in_order()):
        for name in result.passed_ids():
            seen[name].passes += 1
        for case in result.cases:
            if case.status in FAILURES:
                seen[case.id].failures.append(case)
                seen[case.id].passes += case.verdict is Verdict.FLAKE
        for one in result.exits:
            seen[EXIT_ID].failures.append(one)
    return seen


def _symptoms(cases, listed, catalog):
    """Those that were `listed`, and any other that the cases had."""
    texts = set(listed)
    for case in cases:
        test = catalog.test(test_of(case.id))
        for text in case.symptoms:
            kind, _, rest = text.partition(":")
            call, _, signal = rest.partition(":")
            if kind == "timeout" and _WAITING.fullmatch(call) and test.tag is not Tag.VALIDATION:
                text = "timeout"
            elif kind == "crash" and _WAITING.fullmatch(call) and test.tag is not Tag.VALIDATION:
                text = f"crash:*:{signal}"
            texts.add(text)
    return sorted(text for text in texts if not is_named(text, texts - {text}))


def _row(case_id):
    """Cases that differ only in these axes have the same inputs."""
    return re.sub(r"/(width|space)=\w+", "", case_id)


def _bound(cases):
    """For cases of one row; None unless all are wrong numbers of a modest size."""
    sizes = [case.symptom.ulps for case in cases]
    if None in sizes or all(":zero_sign" in case.symptom.text for case in cases):
        return None
    scalar = re.search("scalar=(half|double)", cases[0].id)
    fitting = (x for x in BOUNDS if 4 * max(sizes) <= x <= LIMITS[scalar[1] if scalar else "float"])
    return next(fitting, None)


def _labels_of(pattern):
    return pattern.split("/")[2:]


def _globs(wanted, others, old):
    """Few patterns that have the `wanted` ids and none of the `others`, the `old` ones first."""

    def is_clear(pattern, near):
        return not any(covers(pattern, name) for name in near)

    by_test = defaultdict(list)
    for name in others:
        by_test[test_of(name)].append(name)
    found, left = [], list(wanted)
    for pattern in old:
        head = "/".join(pattern.split("/")[:2])
        near = [x for test in by_test if covers(head, test) for x in by_test[test]]
        if any(covers(pattern, name) for name in left) and is_clear(pattern, near):
            found.append(pattern)
            left = [name for name in left if not covers(pattern, name)]
    while left:
        test, parts = test_of(left[0]), _labels_of(left[0])
        for place in reversed(range(len(parts))):
            wider = [*parts[:place], "*", *parts[place + 1 :]]
            if is_clear("/".join([test, *wider]), by_test[test]):
                parts = wider
            else:
                parts = _shortened(test, parts, place, left, by_test[test])
        found.append(re.sub(r"(/\*)+$", "", "/".join([test, *parts])))
        left = [name for name in left if not covers(found[-1], name)]
    return found


def _shortened(test, parts, place, left, others):
    """With a wildcard for the start or the end of one value, if that takes in more of `left`."""
    axis, _, value = parts[place].partition("=")
    cuts = [found.start() for found in re.finditer("_", value)]
    values = [value, *(f"{value[: n + 1]}*" for n in cuts), *(f"*{value[n:]}" for n in cuts)]
    values += ["*[23468]"] if axis == "width" and value != "1" else []
    own = [name for name in left if test_of(name) == test]

    def gain(choice):
        pattern = "/".join([test, *choice])
        is_clear = not any(covers(pattern, name) for name in others)
        return sum(covers(pattern, name) for name in own) if is_clear else 0

    return max(([*parts[:place], f"{axis}={x}", *parts[place + 1 :]] for x in values), key=gain)


def _shown_by(names, seen, catalog):
    """A case that fails most surely, of the tag that most runs have."""

    def rank(name):
        return list(Tag).index(catalog[test_of(name)].tag), seen[name].passes > 0

    return min(names, key=rank)


def _ends(cases, may_pass=False):
    found = {case.status for case in cases} | ({Status.PASS} if may_pass else set())
    return sorted(found, key=lambda status: status.rank)


def _widened(bug, cases, seen, catalog):
    """For an entry that varies."""
    ends = sorted({*bug.ends, *_ends(cases)}, key=lambda status: status.rank)
    names = [case.id for case in cases if case.id != EXIT_ID]
    bug = replace(bug, ends=ends, symptoms=_symptoms(cases, bug.symptoms, catalog))
    return replace(bug, shown_by=_shown_by(names, seen, catalog)) if names else bug


def _split(bug, cases, seen, catalog):
    """The entries that stand for one whose cases must fail: one for each way of doing so."""
    own, rows = defaultdict(list), defaultdict(list)
    for case in cases:
        own[case.id].append(case)
        rows[_row(case.id)].append(case)
    groups = defaultdict(list)
    for name, failures in own.items():
        ends = _ends(
            failures, may_pass=len(failures) < seen[name].passes + len(seen[name].failures)
        )
        groups[tuple(ends), _bound(rows[_row(name)])].append(name)
    for (ends, bound), names in sorted(groups.items(), key=lambda pair: Status.PASS in pair[0][0]):
        failures = [case for name in names for case in own[name]]
        listed = [
            x for x in bug.symptoms if any(is_named(t, [x]) for c in failures for t in c.symptoms)
        ]
        yield replace(
            bug,
            cases=_globs(names, seen.keys() - set(names), bug.cases),
            ends=list(ends),
            symptoms=_symptoms(failures, listed, catalog),
            most_ulps=bound,
            shown_by=_shown_by(names, seen, catalog),
            varies="run" if Status.PASS in ends else "",
        )


def _owner(case, bugs):
    """Of the entries that have a case, the one that suits its failure best."""

    def fit(bug):
        is_like = all(is_named(text, bug.symptoms) for text in case.symptoms)
        return is_like, not bug.symptoms, case.status in bug.ends

    return max(bugs, key=fit, default=None)


def fitted(findings, runs, catalog):
    """The driver's new entries, and lines on what a person must look into. The runs have one
    mode, and only its entries are fitted."""
    modes = list(runs[0].request.modes.values())
    own = [bug for bug in findings.bugs if bug.modes == modes]
    seen, index, remarks = observations(runs), BugIndex(own), []
    cases = defaultdict(list)
    for name, one in seen.items():
        for case in one.failures:
            if bug := _owner(case, index.of(name)):
                cases[id(bug)].append(case)
            elif case.unexpected or not modes:
                remarks.append(f"no bug has {name}: {' and '.join(case.symptoms)}")
    bugs = []
    for bug in findings.bugs:
        if bug.modes != modes:
            bugs.append(bug)
        elif bug.varies:
            bugs.append(_widened(bug, cases[id(bug)], seen, catalog))
        elif cases[id(bug)]:
            bugs += _split(bug, cases[id(bug)], seen, catalog)
        elif any(covers(pattern, name) for pattern in bug.cases for name in seen):
            remarks.append(f"dropped, as no case of it failed: {bug.title}")
        else:
            bugs.append(bug)
    return replace(findings, bugs=bugs), list(dict.fromkeys(remarks))
