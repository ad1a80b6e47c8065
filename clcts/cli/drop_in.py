"""The program behind each shim: upstream's arguments, output, result file and exit status."""

from __future__ import annotations

import os
import shutil
import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clcts.errors import JobProblem, UsageProblem

from .entry import guarded
from .options import MAX_ELEMENTS, MAX_SEED

if TYPE_CHECKING:
    from clcts.harness import Suite
    from clcts.runner.plan.words import Arguments

USAGE = """\
Usage: {program} [options] [<test name>*] [pid<num>] [id<num>] [<device type>]
\t[<elements>] [randomize]
This is clcts, standing in for the Khronos binary. It grants no official conformance.
\t<test name>\tOne or more names; one ending in '*' is a prefix (default: all)
\tpid<num>\tThe platform's index
\tid<num>\t\tThe device's index
\t<device type>\tall, cpu, gpu, accelerator, custom or CL_DEVICE_TYPE_*
\t<elements>\tElements in a buffer or pipe (default: 16384), unless <num> is listed below
\trandomize\tUse a random seed
Options:
\t-h, --help\tThis text
\t--list\t\tThe test names
\t-w, --wimpy\tIgnored: the usual cases run
\t--num-worker-threads <num>, -t <num>\tThe number of worker processes
\t-m, --disable-threadpool\tOne worker process
\t--compilation-mode online|binary|spir-v\tHow kernels reach the driver
\t--compilation-program <command>, --compilation-cache-path <folder>,
\t--compilation-cache-mode <mode>, --spirv-validator <command>, --disable-spirv-validation
{own}CL_DEVICE_TYPE, CL_PLATFORM_INDEX and CL_DEVICE_INDEX choose the device too.
CL_CONFORMANCE_RESULTS_FILENAME names a JSON file for the results.

Test names:"""

SHOWN_CHOICES = 30
UPSTREAMS_COMPILER = "cl_offline_compiler"
_LIMITS = {"seed": MAX_SEED, "elements": MAX_ELEMENTS, "repeat": 10**6, "jobs": 999, "threads": 999}


def _own_words(suite: Suite) -> str:
    words = [*(f"-{letter}" for letter in suite.letters), *suite.words]
    for group in suite.choices:
        words += [*group] if len(group) <= SHOWN_CHOICES else [*[*group][:SHOWN_CHOICES], "..."]
    text = ", ".join(filter(None, words)).replace("{}", "<num>")
    lines = textwrap.wrap(text, 90, break_on_hyphens=False)
    return "Its own words:\n" + "".join(f"\t{line}\n" for line in lines) if lines else ""


def _options(arguments: Arguments) -> dict[str, Any]:
    """The fields of the request that the words set."""
    options: dict[str, Any] = {"seed": 0}
    for name, word in arguments.settings.items():
        if name in _LIMITS and (word.number or 0) > _LIMITS[name]:
            raise UsageProblem(f"{word.text} is too large: {name} may be {_LIMITS[name]} at most")
        if name == "threads":  # 0 is upstream's default, and -m has no number
            options["jobs"] = 1 if word.number is None else word.number or None
        elif name == "jobs":
            options[name] = word.number or 1
        else:
            options[name] = word.number if name in _LIMITS else word.value
    if shutil.which(UPSTREAMS_COMPILER):
        options.setdefault("compilation_program", UPSTREAMS_COMPILER)
    return options


def _results_file() -> Path | None:
    name = os.environ.get("CL_CONFORMANCE_RESULTS_FILENAME")
    folder = os.environ.get("TEST_UNDECLARED_OUTPUTS_DIR", "") if "BAZEL_TEST" in os.environ else ""
    return Path(folder, name) if name else None


def _run(name: str, program: str, words: list[str]) -> int:
    from clcts.records import clean
    from clcts.report import khronos
    from clcts.report.console import Console
    from clcts.runner.files import write_whole
    from clcts.runner.plan.catalog import Catalog
    from clcts.runner.plan.commands import cases_of, program_tests
    from clcts.runner.plan.selection import select
    from clcts.runner.plan.sweeps import divide_sweeps
    from clcts.runner.plan.words import parse
    from clcts.runner.run import Conductor

    from .run import new_request, new_run

    path = _results_file()
    if path and path.is_file() and not {"-h", "--help", "-list", "--list"} & set(words):
        path.unlink()  # if this run cannot start, the last one's results must not be taken for it
    catalog = Catalog()
    if not catalog.tests_of(name):
        raise JobProblem(catalog.broken.get(name, f"this clcts has no suite {name}"))
    suite = catalog.suite(name)
    arguments = parse(words, suite)
    if "--list" in arguments.recorded or "--help" in arguments.recorded:
        if "--list" not in arguments.recorded:
            print(USAGE.format(program=program, own=_own_words(suite)))
        print("".join(f"\t{test}\n" for test in sorted(program_tests(catalog, name))), end="")
        return 0
    cases, notes = cases_of(catalog, suite, arguments)
    os.environ.update({variable: value for variable, (_, value) in arguments.variables.items()})
    request = new_request(select(catalog, [], commands=[cases]).plan, **_options(arguments))
    divide_sweeps(catalog, request)
    console = Console(as_upstream=True)
    for note in notes:
        print(clean(f"Note: {note}.", one_line=True))
    run = new_run(request)
    code = Conductor(catalog, run, console, None).conduct()
    if path:
        write_whole(path, khronos.render(run, name, program, arguments.recorded))
        print(f"Saving results to {path}: success!")
    return code


def main() -> None:
    suite, program, *words = sys.argv[1:]
    guarded(lambda: _run(suite, program, words), "ascii", codes={2: 1, 3: 1, 130: 1})
