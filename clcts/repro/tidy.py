"""Leaves out of a failing case's statements what cannot matter, and writes the rest briefly."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from clcts.records import CaseResult, Status

from .layout import WIDTH

# Checks that only look at memory. One that passed before the failure has no effect.
_LOOKS = re.compile(
    r"(expect_(equal|within|field|guards|numbers|count|list|answer|packets)"
    r"|EXPECT_(ONE_OF|BETWEEN|IN_ORDER|NUMBER))\("
)
_DECLARED = re.compile(r"unsigned char \*(\w+) = ")
# Statements that only fill the array that they name first.
_FILLS = re.compile(r"(?:put_seeded|put_repeated|store_complement|memcpy|memset|free)\((\w+)")
_LIMIT_QUERY = re.compile(r"CALL\(clGetKernelWorkGroupInfo\(.*\(size_t\[\]\)\{0\}, NULL\)\);")
_ALLOCATION = re.compile(r"(unsigned char \*(\w+) = )(host_alloc\(.*\)|allocate\(.*\));")
_ARGUMENT = re.compile(r"CALL\(clSetKernelArg\((\w+, \d+), \d, \((\w+)\[\]\)\{([^,{}]+)\}\)\);")
_EVENT = re.compile(r"cl_event (\w+ = NULL);\n")
_LONG_SOURCE = 150
NAME = re.compile(r"\b[a-z_]+\d+\b")


@dataclass(frozen=True)
class Draft:
    """A program: what stands before `main`, its statements, and each feature as often as a call
    needed it. It `poisons_heap` as a worker does."""

    top: list[str]
    body: list[str]
    needs: list[str]
    poisons_heap: bool = True

    @property
    def length(self) -> int:
        return sum(text.count("\n") + 1 for text in [*self.top, *self.body])


def _written(line: str) -> str:
    """The array that a statement only declares or fills."""
    found = _DECLARED.match(line) or _FILLS.match(line)
    return found[1] if found and re.fullmatch(r"(data|host)\d+", found[1]) else ""


def without_unread(draft: Draft) -> Draft:
    """Arrays and constants that no later statement reads."""
    kept, read = [], set[str]()
    for line in reversed(draft.body):
        if (name := _written(line)) and name not in read and not _is_lent(name, draft.body):
            continue
        kept.append(line)
        read.update(NAME.findall(line))
    top = [x for x in draft.top if not x.startswith("static const") or NAME.findall(x)[0] in read]
    return replace(draft, top=top, body=kept[::-1])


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
        filled = re.match(
            r"(put_seeded|put_repeated|memcpy|memset|store_complement)\((\w+), ", line
        )
        if filled and filled[2] in waiting:
            place, made = waiting[filled[2]]
            kept[place] = "\0"
            line = f"{made[1]}{filled[1]}({made[3]}, {line[filled.end() :]}"
        for name in NAME.findall(line):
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
        uses = [line for line in before.splitlines() if data in NAME.findall(line)]
        if data not in NAME.findall(after) and all(_written(line) == data for line in uses):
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


def _packed(lines: list[str], joins: Callable[[str], object]) -> list[str]:
    """Neighbours of one sort share a line, as far as they fit."""
    kept: list[str] = []
    for line in lines:
        if kept and joins(line) and joins(kept[-1]) and len(kept[-1] + line) < WIDTH:
            kept[-1] += f" {line.lstrip()}"
        else:
            kept.append(line)
    return kept


def _shorter_spellings(body: list[str]) -> list[str]:
    text = "\n".join(body)
    text = _ARGUMENT.sub(r"ARG(\1, \2, \3);", text)
    text = re.sub(r'put_repeated\((.*), (\d+), "\\x(\w\w)", 1\)', r"memset(\1, 0x\3, \2)", text)
    text = re.sub(r'memcpy\((.*), "\\x(\w\w)(?:\\x\2)+", ', r"memset(\1, 0x\2, ", text)
    if events := _EVENT.findall(text):
        first = text.index(f"cl_event {events[0]};")
        text = f"{text[:first]}cl_event {', '.join(events)};\n{_EVENT.sub('', text[first:])}"
    return _packed(text.split("\n"), lambda line: line.startswith("ARG("))


def to_the_point(draft: Draft, case: CaseResult) -> Draft:
    """Without the checks that passed before a failure, and the data that only they needed."""
    if case.status is not Status.FAIL:
        return draft
    return without_unread(replace(draft, body=_without_passes(draft.body, case)))


def tidied(draft: Draft) -> Draft:
    """The same program in fewer lines."""
    top = [
        "\n".join(_packed(text.split("\n"), lambda line: line.startswith('    "')))
        if text.startswith("static const char *") and text.count("\n") > _LONG_SOURCE
        else text
        for text in draft.top
    ]
    return replace(draft, top=top, body=_shorter_spellings(_made_in_place(_joined(draft.body))))
