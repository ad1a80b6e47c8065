"""Ways to shorten a failing program. After any of them a right driver still passes it.

A wrong one may pass too, so a cut is kept only if the program is then seen to fail as before.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from .tidy import NAME, Draft, without_unread

_PLAIN_QUEUE = re.compile(r"clCreateCommandQueueWithProperties(\(\w+, [\w\[\]]+), NULL,")
_QUERY = re.compile(r"CALL\(clGet(?!EventInfo|GL)\w+Info\(")
_WAIT = re.compile(r"CALL\(cl(Finish|Flush|WaitForEvents)\(")
_COMMAND = re.compile(r"\bclEnqueue")
# All that a program may do if its commands are to run one after the other, whatever it waits for.
_IN_TURN = re.compile(
    r"/\*|unsigned char \*(data|host)|(put_\w+|store_complement|memcpy|memset|free)\("
    r"|cl_event \w+ = NULL|.*\bcl(Create(Context|CommandQueue|Buffer|SubBuffer|Image|Sampler"
    r"|ProgramWithSource|Kernel)|BuildProgram|SetKernelArg|Finish|Flush|WaitForEvents"
    r"|ReleaseMemObject|Get\w+Info|Enqueue((Read|Write|Copy|Fill|Map)\w+|UnmapMemObject|NDRangeKernel))\("
)
_OUT_OF_TURN = re.compile(r"clEnqueue.*CL_FALSE|OUT_OF_ORDER|USE_HOST_PTR|GetEvent|\bqueue2\b")
_OBJECT = re.compile(r"\b(?:buffer|image|sampler|host|mapping)\d+\b")
_COMPARISON = re.compile(r'expect_equal\((".*"), (\w+), (data\d+), \d+\);')
# A check of one byte is weaker, so it must save so many lines.
_WORTHWHILE = 8


def with_plain_heap(draft: Draft, said: str) -> Draft:
    return replace(draft, poisons_heap=False)


def with_plain_queues(draft: Draft, said: str) -> Draft:
    """The call that every version of OpenCL has."""
    body, needs = [], list(draft.needs)
    for line in draft.body:
        if _PLAIN_QUEUE.search(line) and "opencl_2_0" in needs:
            line = _PLAIN_QUEUE.sub(r"clCreateCommandQueue\1, 0,", line)
            needs.remove("opencl_2_0")
        body.append(line)
    return replace(draft, body=body, needs=needs)


def without_queries(draft: Draft, said: str) -> Draft:
    """Those whose answers nothing looks at."""
    kept, used = list[str](), set[str]()
    for line in reversed(draft.body):
        answers = set(re.findall(r"\bhost\d+\b", line))
        if not (kept and _QUERY.match(line) and used.isdisjoint(answers)):
            kept.append(line)
            used |= answers
    return without_unread(replace(draft, body=kept[::-1]))


def _goes_in_turn(draft: Draft) -> bool:
    """Whether there is one in-order queue, and the host touches no memory that a command has."""
    calls = draft.body[:-1]
    return all(map(_IN_TURN.match, calls)) and not any(map(_OUT_OF_TURN.search, draft.body))


def without_waits(draft: Draft, said: str) -> Draft:
    """Those before the last command, and the events that only they needed."""
    commands = [n for n, line in enumerate(draft.body) if _COMMAND.search(line)]
    if not (commands and _goes_in_turn(draft)):
        return draft
    body = [x for n, x in enumerate(draft.body) if n > commands[-1] or not _WAIT.match(x)]
    for event in re.findall(r"cl_event (\w+) = NULL;", text := "\n".join(body)):
        if len(re.findall(rf"\b{event}\b", text)) == 2 and event not in body[-1]:
            text = text.replace(f"cl_event {event} = NULL;\n", "")
            text = re.sub(rf"&{event}\b", "NULL", text)
    return replace(draft, body=text.split("\n"))


def _arguments_of_launches(body: list[str]) -> dict[int, list[int]]:
    """For each launch, the statements that set the arguments which it has."""
    latest: dict[str, dict[str, int]] = {}
    found = {}
    for place, line in enumerate(body):
        if argument := re.search(r"clSetKernelArg\((\w+), (\d+)", line):
            latest.setdefault(argument[1], {})[argument[2]] = place
        elif launch := re.search(r"clEnqueueNDRangeKernel\(\w+, (\w+)", line):
            found[place] = list(latest.get(launch[1], {}).values())
    return found


def without_bystanders(draft: Draft, said: str) -> Draft:
    """Memory objects, and the commands on them, from which no data reaches the last statement."""
    body, text = draft.body, "\n".join(draft.body)
    # A later language has variables in its programs, through which launches affect each other.
    has_hidden_state = re.search(r"CL[23]\.", text) and text.count("clEnqueueNDRange") > 1
    has_aliases = re.search(r"SubBuffer|\.(buffer|mem_object) =|clEnqueueMap", text)
    # What a query answers, or a call refuses, may depend on what no data reaches.
    is_about_calls = re.search(r"clGet|EXPECT\(|REFUSE\(|&event|clEnqueueTask", text)
    if not _goes_in_turn(draft) or has_hidden_state or has_aliases or is_about_calls:
        return draft
    arguments = _arguments_of_launches(body)
    live, kept = set[str](), {len(body) - 1}
    for place, line in reversed(list(enumerate(body))):
        lines = [line, *(body[n] for n in arguments.get(place, ()))]
        named = _OBJECT.findall(" ".join(lines))
        changed = named[-1:] if "clEnqueueRead" in line else named
        if place in kept or (
            "clSetKernelArg" not in line and not (named and live.isdisjoint(changed))
        ):
            kept.update([place, *arguments.get(place, ())])
            live.update(named)
    return without_unread(replace(draft, body=[body[n] for n in sorted(kept)]))


def with_one_byte(draft: Draft, said: str) -> Draft:
    """Only the first wrong byte is compared, so that a long model can go."""
    last = _COMPARISON.fullmatch(draft.body[-1])
    wrong = re.search(r"byte (\d+) is \w+, expected (\w\w)$", said)
    if not (last and wrong):
        return draft
    (what, got, model), (place, value) = last.groups(), wrong.groups()
    poison = re.compile(rf"store_complement\((\w+), {model}, ")
    body = [poison.sub(rf"memset(\1, {int(value, 16) ^ 255:#04x}, ", x) for x in draft.body[:-1]]
    body.append(f"expect_byte({what}, {got}, {place}, 0x{value});")
    shorter = without_unread(replace(draft, body=body))
    return shorter if shorter.length + _WORTHWHILE <= draft.length else draft


def without_other_kernels(draft: Draft, said: str) -> Draft:
    """Those that are never made, of a program that builds, and the macros that only they need."""
    text = "\n".join(draft.body)
    used = re.findall(r'clCreateKernel\(\w+, "(\w+)"', text)
    is_about_programs = re.search(r"Program|clCreateKernel", draft.body[-1]) or re.search(
        r"clGetProgram|InProgram|clLink|clCompile|binary", text
    )
    if is_about_programs or not used:
        return draft
    whole = re.findall(r"WithSource\(\w+, 1, (\w+), NULL", text)
    top = [_pruned(x, used) if NAME.findall(x)[0] in whole else x for x in draft.top]
    return replace(draft, top=top)


def _pruned(source: str, used: list[str]) -> str:
    """`source` has a literal for each line. A kernel's first and last lines are not indented."""

    def if_used(kernel: re.Match[str]) -> str:
        return kernel[0] if any(name.endswith(kernel["name"]) for name in used) else ""

    head, _, rest = source.removesuffix("};").partition("\n")
    text = "".join(line.strip()[1:-1].removesuffix(r"\n") + "\n" for line in rest.split("\n"))
    start = r"^(?:kernel void |KERNEL\()(?P<name>\w+)"
    text = re.sub(rf"(?m){start}(?:.*\}}\n|.*\n(?:(?:[ {{#].*)?\n)*?\}}\n)", if_used, text)
    text = re.sub(r"(?m)^[A-Z]+\((?P<name>\w+)\)\n", if_used, text)
    for macro in reversed(list(re.finditer(r"(?m)^#define (\w+)(?:.*\\\n)*.*\n", text))):
        if len(re.findall(rf"\b{macro[1]}\b", text)) == 1:
            text = text.replace(macro[0], "")
    return "\n".join([head, *(f'    "{line}\\n"' for line in text.split("\n") if line)]) + "};"


# Each is given the line that the program printed as it failed.
CUTS: list[Callable[[Draft, str], Draft]] = [
    with_plain_heap,
    with_plain_queues,
    without_queries,
    without_waits,
    without_bystanders,
    with_one_byte,
    without_other_kernels,
]
