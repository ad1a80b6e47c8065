"""Options that several commands share, and their types."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])

TAGS = ("khronos", "extended", "validation")
COMPILATION_MODES = ("online", "binary", "spir-v")
CACHE_MODES = ("compile-if-absent", "force-read", "overwrite", "dump-cl-files")
MAX_SEED = 2**64 - 1
MAX_ELEMENTS = 2**31 - 1
MAX_SHARDS = 1000
_SECTIONS = {
    "What to run": "budget touches quick tag strict exclude test-list skips large exhaustive shard",
    "The device": "device icd loader require target cluster",
    "The data": "seed elements repeat steps avoid",
    "How kernels and commands reach the driver": "submit compilation-mode compilation-program"
    " compilation-cache-path compilation-cache-mode spirv-validator disable-spirv-validation",
    "What is expected": "baseline flakes known-bugs known-bugs-file fail-on-output",
    "Processes and time": "jobs timeout max-time fail-fast isolate in-process",
    "Results": "out force verbose quiet bisect",
}


class _File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == "":  # an unset variable in a script must not come to mean this folder
            self.fail("it is empty", param, ctx)
        return super().convert(value, param, ctx)


FILE = _File(path_type=Path)


class Replacing(click.Command):
    """A command with `--out DIR --force`. However it fails, the run that it was to replace is set
    aside, so that nobody collects yesterday's files as tonight's."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))
        except click.UsageError:
            lenient = click.Context(self, resilient_parsing=True, ignore_unknown_options=True)
            super().parse_args(lenient, args)
            _set_aside(lenient.params)
            raise

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BaseException:
            _set_aside(ctx.params)
            raise


class WithSections(Replacing):
    """Its help lists the options by subject."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        every = (x for x in self.get_params(ctx) if isinstance(x, click.Option))
        rows = {x.opts[-1]: row for x in every if (row := x.get_help_record(ctx))}
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([rows.pop(f"--{name}") for name in names.split()])
        with formatter.section("Other options"):
            formatter.write_dl(list(rows.values()))


def _set_aside(given: dict[str, Any]) -> None:
    from clcts.errors import Problem
    from clcts.runner.store.folder import Folder

    out, shards = given.get("out"), given.get("folders")
    if not (given.get("force") is True and isinstance(out, Path) and out.is_dir()):
        return
    # A folder is locked once the new run has it, and a shard is never replaced.
    if not (isinstance(shards, tuple) and out.resolve() in map(Path.resolve, shards)):
        with suppress(Problem, OSError):
            Folder(out).set_aside()


def _parsed(parse: Callable[[str], object]) -> Callable[[click.Context, click.Parameter, Any], Any]:
    def callback(context: click.Context, parameter: click.Parameter, text: str | None) -> object:
        return None if text is None else parse(text.strip().lower())

    return callback


def _seed(text: str) -> int | None:
    """None for `random`."""
    if text == "random":
        return None
    if not re.fullmatch(r"[0-9]{1,20}", text) or int(text) > MAX_SEED:
        raise click.BadParameter(f"use `random`, or a whole number from 0 to {MAX_SEED}")
    return int(text)


def _shard(text: str) -> list[int]:
    found = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]) <= MAX_SHARDS:
        raise click.BadParameter(f"use I/N, with 1 <= I <= N <= {MAX_SHARDS}, such as 2/4")
    return [int(found[1]), int(found[2])]


def _steps(text: str) -> list[int]:
    if not re.fullmatch(r"none|[0-9]{1,9}(,[0-9]{1,9})*", text):
        raise click.BadParameter("use step numbers, such as 3,17,40, or `none`")
    return [] if text == "none" else sorted(set(map(int, text.split(","))))


def _names(context: click.Context, parameter: click.Parameter, texts: Sequence[str]) -> list[str]:
    return sorted({name.strip().lower() for text in texts for name in text.split(",")})


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 10**6:
        raise click.BadParameter("use a number of seconds up to 1000000, or 0 for none")
    return seconds


def _budget(text: str) -> float:
    with suppress(click.BadParameter):
        if seconds := _seconds(text):
            return seconds
    raise click.BadParameter("use a number of seconds above 0, and up to 1000000")


def _touched(context: click.Context, parameter: click.Parameter, texts: Sequence[str]) -> list[str]:
    names = [name.strip() for text in texts for name in text.split(",")]
    if not all(names):
        raise click.BadParameter("a name is empty")
    return list(dict.fromkeys(names))


def _not_blank(context: click.Context, parameter: click.Parameter, text: str | None) -> str | None:
    """An unset variable in a script must not come to mean "any"."""
    if text is not None and not text.strip():
        raise click.BadParameter("it is empty")
    return text


def _pattern(context: click.Context, option: click.Parameter, texts: Sequence[str]) -> str | None:
    """One that matches where any of `texts` does."""
    if not texts:
        return None
    text = texts[0] if len(texts) == 1 else "|".join(f"(?:{one})" for one in texts)
    try:
        if re.search(text, ""):
            raise click.BadParameter("it matches every line; for any output at all, write .")
    except (re.error, RecursionError, OverflowError) as error:
        raise click.BadParameter(f"not a regular expression ({error})") from None
    return text


def _complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from clcts.runner.plan.catalog import Catalog

    catalog = Catalog()
    names = [*catalog.suites, *catalog.tests_of(typed.partition("/")[0] if "/" in typed else "")]
    if typed and "/" not in typed:
        tests = [test.name for test in catalog.all_tests().values()]
        names += tests + [name.removeprefix("test_") for name in tests]
    if test := catalog.test("/".join(typed.split("/")[:2])):
        names += [test.id + label for label in test.matrix.labels() if label]
    return [name for name in names if name.startswith(typed)]


def _complete_touched(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from clcts.runner.plan.catalog import Catalog
    from clcts.runner.plan.touches import names_in

    return sorted(name for name in names_in(Catalog().suites) if name.startswith(typed))


def _apply(decorators: Sequence[Callable[[Any], Any]], command: _Command) -> _Command:
    for decorator in reversed(decorators):
        command = decorator(command)
    return command


def files(name: str, variable: str, text: str) -> Callable[[_Command], _Command]:
    return click.option(name, variable, metavar="FILE", multiple=True, type=FILE, help=text)


selectors = click.argument("selectors", nargs=-1, metavar="[SELECTOR]...", shell_complete=_complete)
case = click.argument("case", shell_complete=_complete)
tags = click.option(
    "--tag",
    "tags",
    multiple=True,
    type=click.Choice(TAGS, case_sensitive=False),
    help="Only tests with this tag. Repeatable.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
force = click.option("--force", is_flag=True, help="Replace the run that --out already holds.")
icd = click.option(
    "--icd", metavar="LIBRARY", callback=_not_blank, help="Use this driver library alone."
)
loader = click.option(
    "--loader",
    metavar="system|LIBRARY",
    callback=_not_blank,
    help="Take the cl* functions from the system's loader, or from this library, which may be a"
    " driver itself. [default: pyopencl's loader]",
)
target = click.option(
    "--target",
    metavar="COMMAND",
    callback=_not_blank,
    help="The device is behind this command, such as 'ssh board' or 'adb shell', with clcts on the"
    " path there.",
)
timeout = click.option(
    "--timeout",
    metavar="S",
    default="60",
    callback=_parsed(_seconds),
    help="Seconds for one case, or for a driver to list its devices; 0 for none. [default: 60]",
)
max_time = click.option(
    "--max-time",
    metavar="S",
    callback=_parsed(_seconds),
    help="Stop after this many seconds; 0 for never. `clcts resume` goes on from there.",
)
budget = click.option(
    "--budget",
    metavar="S",
    callback=_parsed(_budget),
    help="Run the most useful cases first, until this many seconds are up.",
)
touches = click.option(
    "--touches",
    metavar="NAME",
    multiple=True,
    callback=_touched,
    shell_complete=_complete_touched,
    help="Only cases that use this API call, built-in function, SPIR-V opcode or extension. A glob"
    " will do. Repeatable.",
)
fail_on_output = click.option(
    "--fail-on-output",
    metavar="REGEX",
    multiple=True,
    callback=_pattern,
    help="Fail a case if the driver prints a line that matches while it runs. Repeatable.",
)
shard = click.option(
    "--shard", metavar="I/N", callback=_parsed(_shard), help="Run part I of N, counting from 1."
)
cluster = click.option(
    "--cluster", metavar="ADDRESS", callback=_not_blank, help="Run on this Dask scheduler."
)
_verbosity = (
    click.option("-v", "--verbose", is_flag=True, help="Show every case."),
    click.option("-q", "--quiet", is_flag=True, help="Show the summary only."),
)
_one_case = (
    click.option(
        "--device",
        metavar="SPEC",
        callback=_not_blank,
        help="gpu:0, cpu, accelerator:1, or part of a name. See `clcts devices`.",
    ),
    icd,
    loader,
    target,
    click.option(
        "--seed",
        metavar="N|random",
        default="0",
        callback=_parsed(_seed),
        help="Seed of the test data. [default: 0]",
    ),
    click.option(
        "--elements",
        metavar="N",
        default=16384,
        type=click.IntRange(1, MAX_ELEMENTS),
        help="Elements in a buffer or pipe. [default: 16384]",
    ),
    timeout,
    click.option("--quick", is_flag=True, help="Only a fixed part of each test's cases."),
    click.option("--large", is_flag=True, help="Also the cases that need gigabytes."),
    click.option(
        "--exhaustive",
        is_flag=True,
        help="Also sweep the numeric tests: all inputs of up to 32 bits, and more of the rest.",
    ),
    click.option(
        "--steps",
        metavar="N,N,...",
        callback=_parsed(_steps),
        help="Only these steps of a sequence or pieces of a sweep, as a rerun command has them.",
    ),
    click.option(
        "--avoid",
        metavar="NAME,...",
        multiple=True,
        callback=_names,
        help="Constructs that random kernels are to leave out, as for a known bug. Repeatable.",
    ),
    click.option(
        "--compilation-mode",
        type=click.Choice(COMPILATION_MODES, case_sensitive=False),
        help="Give the driver source, binaries from another process, or SPIR-V. [default: online]",
    ),
    click.option(
        "--submit",
        type=click.Choice(("queue", "command-buffer"), case_sensitive=False),
        default="queue",
        show_default=True,
        help="Enqueue each command, or record it in a command buffer and enqueue that.",
    ),
    click.option(
        "--compilation-program",
        metavar="COMMAND",
        callback=_not_blank,
        help="An offline compiler that takes upstream's arguments. [default: the driver; clang]",
    ),
    click.option(
        "--compilation-cache-path",
        metavar="DIR",
        callback=_not_blank,
        help="Keep compiled kernels here, and read them again.",
    ),
    click.option(
        "--compilation-cache-mode",
        type=click.Choice(CACHE_MODES, case_sensitive=False),
        help="[default: compile-if-absent]",
    ),
    click.option(
        "--spirv-validator",
        metavar="COMMAND",
        callback=_not_blank,
        help="Checks each module of the compiler's. [default: spirv-val]",
    ),
    click.option("--disable-spirv-validation", is_flag=True, help="Run no validator."),
)


def one_case(command: _Command) -> _Command:
    """The options that decide how a case runs."""
    return _apply(_one_case, command)


def verbosity(command: _Command) -> _Command:
    return _apply(_verbosity, command)
