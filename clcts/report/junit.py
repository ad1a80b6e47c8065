"""junit.xml: a test case for each test."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from clcts.records import Run, Status, TestResult, clean, suite_of

from .explain import QUICK, depth, part, story
from .log import SHOWN_CASES, category

_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def _element(test: TestResult) -> str | None:
    """A failure that was expected is neither red nor a pass, so it shows as skipped."""
    if test.unexpected:
        return "error" if test.status in (Status.ERROR, Status.MISSING) else "failure"
    return None if category(test) == "passed" else "skipped"


def render(run: Run) -> str:
    root = Element("testsuites", name="clcts")
    suites: dict[str, Element] = {}
    properties = {"seed": str(run.request.seed), "device": run.device and run.device.identity}
    if run.request.mode:
        properties["mode"] = run.request.mode
    if run.request.shard:
        properties["shard"] = "{}/{}".format(*run.request.shard)
    if run.request.exhaustive:
        properties["swept"] = depth(run.request)
    if run.request.quick:
        properties["quick"] = QUICK
    if reach := run.reach():
        properties["budget"] = str(reach)
    for test in run.tests():
        name = suite_of(test.id)
        if name not in suites:
            suites[name] = SubElement(root, "testsuite", name=clean(name))
            holder = SubElement(suites[name], "properties")
            for key, value in properties.items():
                SubElement(holder, "property", name=key, value=clean(value or ""))
        case = SubElement(suites[name], "testcase", classname=clean(name))
        case.attrib |= {"name": clean(test.id.partition("/")[2]), "time": f"{test.seconds:.3f}"}
        if kind := _element(test):
            lines = story(run, test, SHOWN_CASES)
            message = clean(lines[0].strip() if lines else test.reason)
            detail = SubElement(case, kind, message=message, type=test.verdict.value)
            detail.text = clean("\n".join(lines))
        if said := "\n".join(filter(None, (part(test), test.output))):
            SubElement(case, "system-out").text = clean(said)
    for reason in run.device.unmet if run.device else ():
        if "require" not in suites:
            suites["require"] = SubElement(root, "testsuite", name="require")
        case = SubElement(suites["require"], "testcase", classname="require", name=clean(reason))
        SubElement(case, "failure", message=clean(reason))
    for element in root, *suites.values():
        cases = list(element.iter("testcase"))
        element.set("tests", str(len(cases)))
        for attribute, tag in _COUNTS.items():
            element.set(attribute, str(len(list(element.iter(tag)))))
        element.set("time", f"{sum(float(case.get('time', 0)) for case in cases):.3f}")
    del root.attrib["skipped"]  # the schema has it only for a suite
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'
