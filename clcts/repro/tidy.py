"""Leaves out of a failing case's statements what cannot matter to the failure."""

from __future__ import annotations

import re

from clcts.records import CaseResult, Status

# Checks that only look at memory. One that passed before the failure has no effect.
_LOOKS = re.compile(
    r"(expect_(equal|within|field|guards|numbers|count|list|answer|packets)|EXPECT_(ONE_OF|BETWEEN))\("
)
_DECLARED = re.compile(r"unsigned char \*(\w+) = ")
# Statements that only fill the array that they name first.
_FILLS = re.compile(r"(?:put_seeded|put_repeated|store_complement|memcpy|free)\((\w+)")
_LIMIT_QUERY = re.compile(r"CALL\(clGetKernelWorkGroupInfo\(.*\(size_t\[\]\)\{0\}, NULL\)\);")
_ALLOCATION = re.compile(r"(unsigned char \*(\w+) = )(host_alloc\(.*\)|allocate\(.*\));")
_NAME = re.compile(r"\b[a-z_]+\d+\b")


def _written(line: str) -> str:
    """The array that a statement only declares or fills."""
    found = _DECLARED.match(line) or _FILLS.match(line)
    return found[1] if found and re.fullmatch(r"(data|host)\d+", found[1]) else ""


def _without_unread(body: list[str]) -> list[str]:
    """Arrays that no later statement reads."""
    kept, read = [], set[str]()
    for line in reversed(body):
        if (name := _written(line)) and name not in read and not _is_lent(name, body):
            continue
        kept.append(line)
        read.update(_NAME.findall(line))
    return kept[::-1]


def _is_lent(name: str, body: list[str]) -> bool:
    """The driver may read such an array at any time."""
    return name.startswith("host") and any(
        re.search(rf"\bcl[A-Z].*\b{name}\b", line) for line in body
    )


def _joined(body: list[str]) -> list[str]:
    """An allocation, and the statement that then fills all of it, as one."""
    kept: list[str] = []
    waiting: dict[str, tuple[int, re.Match[str]]] = {}
    for line in body:
        filled = re.match(r"(put_seeded|put_repeated|memcpy|store_complement)\((\w+), ", line)
        if filled and filled[2] in waiting:
            place, made = waiting[filled[2]]
            kept[place] = "\0"
            line = f"{made[1]}{filled[1]}({made[3]}, {line[filled.end() :]}"
        for name in _NAME.findall(line):
            waiting.pop(name, None)
        if allocated := _ALLOCATION.fullmatch(line):
            waiting[allocated[2]] = len(kept), allocated
        kept.append(line)
    return [line for line in kept if line != "\0"]


def _made_in_place(body: list[str]) -> list[str]:
    """Data that is only copied to one host array is made there."""
    text = "\n".join(body)
    for copy in re.finditer(
        r"unsigned char \*(host\d+) = memcpy\((host_alloc\(.*?\)), (data\d+), \d+\);\n", text
    ):
        before, _, after = text.partition(copy[0])
        host, allocation, data = copy.groups()
        uses = [line for line in before.splitlines() if data in _NAME.findall(line)]
        if data not in _NAME.findall(after) and all(_written(line) == data for line in uses):
            own = re.sub(r"\ballocate\(\d+\)", allocation, uses[0], count=1)
            text = re.sub(rf"\b{data}\b", host, before.replace(uses[0], own)) + after
    return text.split("\n")


def _without_passes(body: list[str], case: CaseResult) -> list[str]:
    """The last check stays, unless a call's status was what failed."""
    looks = [n for n, line in enumerate(body) if _LOOKS.match(line)]
    if case.symptom and case.symptom.kind == "check":
        # The clean-up goes on to look at the guards of every array, even after one that failed.
        guards = [n for n in looks if "expect_guards" in body[n]]
        last = [n for n in looks if n not in guards][-1:]
        kept = guards if case.symptom.detail == "expect_guards" else [*last, len(body) - 1]
        looks = [n for n in looks if n not in kept]
    passed = {*looks, *(n for n, line in enumerate(body[:-1]) if _LIMIT_QUERY.fullmatch(line))}
    return [line for n, line in enumerate(body) if n not in passed]


def tidied(top: list[str], body: list[str], case: CaseResult) -> tuple[list[str], list[str]]:
    """What stands before `main`, and its statements."""
    if case.status is Status.FAIL:
        body = _without_unread(_without_passes(body, case))
        used = set(_NAME.findall("\n".join(body)))
        top = [x for x in top if not x.startswith("static const") or _NAME.findall(x)[0] in used]
    return top, _made_in_place(_joined(body))
