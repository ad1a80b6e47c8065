"""The program behind each shim: upstream's arguments, output, result file and exit status."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from clcts.errors import JobProblem, UsageProblem

from .entry import guarded
from .options import MAX_ELEMENTS

USAGE = """\
Usage: {program} [options] [<test name>*] [pid<num>] [id<num>] [<device type>]
	[<elements>] [randomize]
This is clcts, standing in for the Khronos binary. It grants no official conformance.
\t<test name>\tOne or more names; one ending in '*' is a prefix (default: all)
\tpid<num>\tThe platform's index
\tid<num>\t\tThe device's index
\t<device type>\tall, cpu, gpu, accelerator, custom or CL_DEVICE_TYPE_*
\t<elements>\tElements in a buffer or pipe (default: 16384)
\trandomize\tUse a random seed
Options:
\t-h, --help\tThis text
\t--list\t\tThe test names
\t-w, --wimpy\tAccepted; as upstream, it does not thin this suite
\t--num-worker-threads <num>\tThe number of worker processes
CL_DEVICE_TYPE, CL_PLATFORM_INDEX and CL_DEVICE_INDEX choose the device too.
CL_CONFORMANCE_RESULTS_FILENAME names a JSON file for the results.

Test names:"""

_DEVICE_TYPE = re.compile(
    r"all|cpu|gpu|accelerator|custom|CL_DEVICE_TYPE_(ALL|CPU|GPU|ACCELERATOR|CUSTOM|DEFAULT)"
)


@dataclass
class Arguments:
    """`options` are as upstream writes them in the result file."""

    names: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    narrowings: list[Sequence[str]] = field(default_factory=list)
    jobs: int | None = None
    elements: int = 16384
    randomize: bool = False


def parse(
    words: list[str],
    extra: Mapping[str, Sequence[str]] = {},
    choices: Sequence[Mapping[str, Sequence[str]]] = (),
) -> Arguments:
    """`extra` and `choices` have the suite's own words."""
    found = Arguments()
    for group in choices:
        given = [word for word in words if word and word in group]
        selectors = [x for word in given for x in group[word]] if given else group.get("")
        found.options += given
        found.narrowings += filter(None, [selectors])
    rest = iter([word for word in words if word not in found.options])
    spellings = {"-h": "--help", "-list": "--list", "-w": "--wimpy"}
    for word in rest:
        if own := next((key for key in extra if fnmatchcase(word, key.split()[0])), None):
            found.options.append(f"{word} {next(rest, '')}" if " " in own else word)
            found.narrowings += filter(None, [extra[own]])
        elif spellings.get(word, word) in spellings.values():
            found.options.append(spellings.get(word, word))
        elif word in ("--num-worker-threads", "--compilation-mode"):
            value = next(rest, "")
            found.options.append(f"{word} {value}")
            if word == "--compilation-mode":
                if value != "online":
                    raise UsageProblem(f"{word} {value} is not supported: clcts compiles online")
            elif re.fullmatch(r"[0-9]{1,3}", value):
                found.jobs = max(int(value), 1)
            else:
                raise UsageProblem(f"{word} needs a number")
        elif re.fullmatch(r"-?[0-9]{1,18}", word):
            if int(word) > MAX_ELEMENTS:
                raise UsageProblem(f"the element count may be at most {MAX_ELEMENTS}")
            found.elements = int(word) if int(word) > 0 else found.elements
        elif word.startswith("-"):
            raise UsageProblem(f"the option {word} is not supported by clcts")
        else:
            found.names.append(word)
    # As upstream, these are recognised only at the end, so `all` before them means every test.
    if found.names[-1:] == ["randomize"]:
        found.randomize = bool(found.names.pop())
    if found.names and _DEVICE_TYPE.fullmatch(found.names[-1]):
        found.variables["CL_DEVICE_TYPE"] = found.names.pop()
    for prefix, variable in ("id", "CL_DEVICE_INDEX"), ("pid", "CL_PLATFORM_INDEX"):
        if found.names and re.fullmatch(rf"{prefix}[0-9]+", found.names[-1]):
            found.variables[variable] = found.names.pop().removeprefix(prefix)
    return found


def _chosen(names: list[str], known: list[str]) -> list[str]:
    if not names or "all" in names:
        return known
    chosen: list[str] = []
    for name in names:
        matches = [k for k in known if (k.startswith(name[:-1]) if "*" in name else k == name)]
        if not matches:
            raise UsageProblem(f"the argument '{name}' did not match any test names")
        if twice := set(matches) & set(chosen):
            raise UsageProblem(f"test '{min(twice)}' has already been selected")
        chosen += matches
    return chosen


def _results_file() -> Path | None:
    name = os.environ.get("CL_CONFORMANCE_RESULTS_FILENAME")
    folder = os.environ.get("TEST_UNDECLARED_OUTPUTS_DIR", "") if "BAZEL_TEST" in os.environ else ""
    return Path(folder, name) if name else None


def _run(suite: str, program: str, words: list[str]) -> int:
    from clcts.report import khronos
    from clcts.report.console import Console
    from clcts.runner.files import write_whole
    from clcts.runner.plan.catalog import Catalog
    from clcts.runner.plan.selection import narrowed, select
    from clcts.runner.run import Conductor

    from .run import new_request, new_run

    path = _results_file()
    if path and path.is_file() and not {"-h", "--help", "-list", "--list"} & set(words):
        path.unlink()  # if this run cannot start, the last one's results must not be taken for it
    catalog = Catalog()
    if not catalog.tests_of(suite):
        raise JobProblem(catalog.broken.get(suite, f"this clcts has no suite {suite}"))
    arguments = parse(words, catalog.suite(suite).words, catalog.suite(suite).choices)
    plan = select(catalog, [suite], tags=["khronos"]).plan
    by_name = {catalog[test.id].upstream: test for test in plan}
    if "--list" in arguments.options or "--help" in arguments.options:
        if "--list" not in arguments.options:
            print(USAGE.format(program=program))
        print("".join(f"\t{name}\n" for name in sorted(by_name)), end="")
        return 0
    chosen = _chosen(arguments.names, list(by_name))
    plan = [test for name, test in by_name.items() if name in chosen]
    for selectors in arguments.narrowings:
        plan = narrowed(catalog, plan, selectors)
    if not plan:
        raise UsageProblem("these arguments leave no test to run")
    os.environ.update(arguments.variables)
    request = new_request(
        plan,
        seed=None if arguments.randomize else 0,
        elements=arguments.elements,
        jobs=arguments.jobs,
    )
    run = new_run(request)
    code = Conductor(catalog, run, Console(as_upstream=True), None).conduct()
    if path:
        write_whole(path, khronos.render(run, suite, program, arguments.options))
        print(f"Saving results to {path}: success!")
    return code


def main() -> None:
    suite, program, *words = sys.argv[1:]
    guarded(lambda: _run(suite, program, words), "ascii", codes={2: 1, 3: 1, 130: 1})
