"""What one red case says of its cause: a key that others of that cause share, and a title."""

from __future__ import annotations

import re
from dataclasses import dataclass

from clcts.records import (
    BUILDING_CALLS,
    FAILURES,
    LAUNCHING_CALLS,
    TARGET_DOWN,
    CaseResult,
    Status,
    Symptom,
    suite_of,
    test_of,
)

WRONG_DATA = "wrong data"

_OTHERS = {
    Status.ERROR: "a fault in clcts or in a test",
    Status.PASS: "a pass, where a failure was expected",
    Status.SKIP: "a skip that was not expected",
}
_DAMAGES = {
    "outside": "writes outside its range",
    "before": "writes outside the buffer",
    "after": "writes outside the buffer",
    "unwritten": "leaves its destination unwritten",
    "incomplete": "leaves part of its destination unwritten",
    "zero_sign": "gives zeros of the wrong sign",
    "nan": "mixes up NaNs and numbers",
}
# A function or a command that does this has another bug than one that gives wrong values.
_TELLING = ("unwritten", "nan")
DATA_CHECKS = ("expect_contents", "expect_equal", "expect_texels", "expect_guards")
# What the checks of events, callbacks and printing find.
_EVENTS = {
    "expect_held": "a command does not wait for its events",
    "expect_complete": "a command is not complete when it must be",
    "expect_reaches": "a command never reaches a status",
    "expect_called": "a callback comes wrongly, or not at all",
    "expect_not_called": "a callback comes too soon",
    "expect_called_before": "callbacks come in the wrong order",
    "expect_lines": "printf prints the wrong text",
    "expect_printed": "printf prints the wrong text",
    "expect_intermixed": "printf prints the wrong text",
}
# What tells apart the forms of one built-in function.
_FORMS = re.compile(
    r"^(half|native)_|(?<=[a-z])(2|3|4|8|16)(?=_(sat|rt))|_rt[eznp]$|_r$|_(in|ex)clusive"
    r"|(?<=_image)(f|h|i|ui)$"
)


@dataclass(frozen=True)
class Signature:
    """`key` starts with the kind of cause. With `data`, `command` and `function` it is a wrong
    result, and with `death` a crash or hang that says nothing of its cause."""

    key: tuple[str, ...]
    title: str

    @property
    def subject(self) -> str:
        """The command, or the function with its type, that a title starts with."""
        return self.title.partition(" ")[0]


def signature_of(case: CaseResult) -> Signature:
    if case.status not in FAILURES:
        return Signature(("other", case.status.value), _OTHERS[case.status])
    symptom, suite = case.symptom, suite_of(case.id)
    if not symptom or not symptom.text:  # an older format did not store enough to tell
        if case.status is Status.FAIL:
            return Signature(("data", test_of(case.id), ""), "wrong results")
        return _of_death(case, symptom or Symptom(case.status.value))
    # A crash in clean-up is the effect of what went wrong first.
    texts = [text for text in case.symptoms if text.startswith(("check", "error"))]
    kind, name, *rest = [*(texts or case.symptoms)[0].split(":"), ""]
    if kind == "error":
        return _of_status(name, rest[0])
    if kind == "check":
        return _of_check(case, name, rest, symptom.command)
    if kind == "build":
        return Signature((kind, rest[0], suite), f"a build fails: {_words(symptom)}".strip(": "))
    if kind == "output":
        return Signature((kind, name), f"the driver prints: {symptom.detail}")
    return _of_death(case, symptom)


def _words(symptom: Symptom) -> str:
    """The compiler's complaint, without the place that it starts with."""
    return re.sub(r"^(\(.*?\)|error): ", "", symptom.detail)


def _of_status(call: str, code: str) -> Signature:
    if code == "CL_SUCCESS":
        return Signature(("error", call, code), f"{call} accepts what it must refuse")
    if code.startswith("CL_"):
        return Signature(("error", call, code), f"{call} returns {code}")
    return Signature(("error", call, code), f"{call} goes wrong: {code.replace('_', ' ')}")


def _of_death(case: CaseResult, symptom: Symptom) -> Signature:
    kind, call, how, said = symptom.kind, symptom.call, symptom.detail, symptom.said
    where = f" in {call}" if call else ""
    where += f" at {symptom.site}" if symptom.site else ""
    if how == TARGET_DOWN:
        return Signature(("said", how, suite_of(case.id)), "the target goes down")
    if said:
        who = "the compiler" if call in BUILDING_CALLS else "the driver"
        verb = "aborts" if "SIGABRT" in how else "crashes"
        # The name of a compiler's pass is shared by all of its bugs; an assertion is not.
        suite = suite_of(case.id) if said.startswith("Running pass") else ""
        return Signature(("said", re.sub(r"\d+", "", said), suite), f"{who} {verb}: {said}")
    if kind == "timeout":
        title = (
            "a build takes longer than --timeout" if call in BUILDING_CALLS else f"a hang{where}"
        )
        return Signature(("death", kind, call, suite_of(case.id)), title)
    return Signature(("death", kind, call, suite_of(case.id)), f"{how or 'a crash'}{where}")


def _of_check(case: CaseResult, check: str, parts: list[str], command: str) -> Signature:
    own = "data", test_of(case.id), ""
    if check in _EVENTS:
        return Signature(("data", test_of(case.id), check), _EVENTS[check])
    if query := re.match(r"CL_\w+", parts[0]) or re.match(r"CL_\w+(?= is )", case.message):
        return Signature(("query", query[0]), f"{query[0]} is answered wrongly")
    damage = next((_DAMAGES[part] for part in parts if part in _DAMAGES), "")
    way = next((part for part in parts if part in _TELLING), "")
    if named := _function_in(case.message):
        function, argument = named
        title = f"{function}{argument} {damage or 'is wrong'}"
        return Signature(("function", _family(function), way), title)
    if command in LAUNCHING_CALLS or check in ("expect_within", "expect_reads"):
        return Signature(own, f"a kernel {damage or 'gives wrong results'}")
    if check not in DATA_CHECKS:
        return Signature(own, re.split(r": |, expected", case.message)[0][:100])
    if command:
        return Signature(("command", command, way), f"{command} {damage or 'gives wrong data'}")
    return Signature(own, WRONG_DATA)


def _family(function: str) -> str:
    """Without its width, its rounding and the like."""
    name = _FORMS.sub("", function)
    return name.rstrip("0123456789") if name.startswith(("convert_", "as_", "v")) else name


def _function_in(message: str) -> tuple[str, str] | None:
    """The built-in that a wrong lane or colour came from, and its scalar type in brackets."""
    if found := re.match(r"`(?:[^`]*?[;=] *)?([a-z]\w*)\([^`]*`(?: of ([a-z]+))?", message):
        return found[1], f"({found[2]})" if found[2] else ""
    builtins = r"(?:read|write)_image\w+|get_\w+(?=\()|(?:get_)?sub_group_\w+"
    found = re.match(rf"(?:after |\w+\()??({builtins})", message)
    return (found[1], "") if found else None
