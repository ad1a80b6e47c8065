"""`clcts run` and `clcts resume`."""

from __future__ import annotations

import itertools
import random
import sys
import zlib
from datetime import datetime, timezone
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Any

import click

from clcts import __version__
from clcts.errors import UsageProblem

from . import bisecting, options

if TYPE_CHECKING:
    from clcts.records import Planned, Request, Run


def new_request(
    plan: list[Planned], seed: int | None, avoid: list[str] | None = None, **given: Any
) -> Request:
    """A seed of None is drawn at random."""
    from clcts.records import Request
    from clcts.runner.devices.drivers import choosing, loader_variables
    from clcts.runner.local import with_local_paths
    from clcts.runner.offline import with_tool_paths

    if given.get("quick") and given.get("exhaustive"):
        raise UsageProblem("--quick and --exhaustive cannot be used together")
    if given.get("budget") and (given["exhaustive"] or given["repeat"] > 1):
        raise UsageProblem("--budget cannot be used with --exhaustive or --repeat; use --max-time")
    context = click.get_current_context(silent=True)
    source = context.get_parameter_source("timeout") if context else None
    request = Request(
        plan,
        __version__,
        arguments=sys.argv[1:],
        seed=random.getrandbits(32) if seed is None else seed,
        reseed=seed is None,
        environment=choosing(loader_variables()) if given.get("target") else loader_variables(),
        timeout_is_given=source is click.core.ParameterSource.COMMANDLINE,
        avoid=avoid or [],
        **_with_compilation(given),
    )
    if request.target:
        return request
    return with_tool_paths(request) if request.cluster else with_local_paths(request)


def _with_compilation(given: dict[str, Any]) -> dict[str, Any]:
    """Without the modes that were not named, or what the mode has no use for."""
    given = {k: x for k, x in given.items() if x is not None or not k.endswith("_mode")}
    mode = given.get("compilation_mode", options.COMPILATION_MODES[0])
    cache_mode = given.get("compilation_cache_mode", options.CACHE_MODES[0])
    if mode == "online" and cache_mode in ("force-read", "overwrite"):
        raise UsageProblem(
            f"--compilation-cache-mode {cache_mode} needs an offline --compilation-mode"
        )
    cache = given.get("compilation_cache_path") or (
        "" if cache_mode == options.CACHE_MODES[0] else "."
    )
    is_used = cache and (mode != "online" or cache_mode == "dump-cl-files")
    given["compilation_cache_path"] = cache if is_used else None
    if mode == "online":
        given["compilation_program"] = given["spirv_validator"] = None
    return given


def new_run(request: Request) -> Run:
    from clcts.records import Run

    return Run(request, started=datetime.now(timezone.utc).isoformat(timespec="seconds"))


def _take_settings(given: dict[str, Any], lists: list[dict[str, str | bool]]) -> None:
    """Upstream's lists name a mode of compilation in their lines, and a run has one."""
    for name, value in (pair for settings in lists for pair in settings.items()):
        if name == "compilation_mode" and given[name] not in (None, value):
            raise UsageProblem(
                f"a test list has --compilation-mode {value}, and the run {given[name]}"
            )
        given[name] = given[name] or value


def _verbosity(verbose: bool, quiet: bool) -> int:
    if verbose and quiet:
        raise UsageProblem("-v and -q cannot be used together")
    return verbose - quiet


def _features(names: tuple[str, ...]) -> list[str]:
    from clcts.harness.cl.device import FEATURES, is_feature

    features = [name.strip() for given in names for name in given.split(",")]
    features = [name if is_feature(name) else name.lower() for name in features]
    for name in features:
        if not is_feature(name):
            known = ", ".join(FEATURES)
            raise UsageProblem(f"--require {name}: use an extension's name, or one of {known}")
    return list(dict.fromkeys(features))


@click.command(cls=options.WithSections)
@options.selectors
@options.one_case
@options.budget
@options.touches
@options.tags
@click.option("--strict", is_flag=True, help="Also the validation tests.")
@click.option("--exclude", metavar="SELECTOR", multiple=True, help="Leave out. Repeatable.")
@options.files("--test-list", "test_lists", "Selectors, one a line, or a Khronos CSV list.")
@options.shard
@click.option("--require", metavar="FEATURE", multiple=True, help="Fail if the device lacks it.")
@click.option("-j", "--jobs", metavar="N", type=click.IntRange(1, 256), help="Worker processes.")
@click.option("--fail-fast", is_flag=True, help="Stop at the first unexpected failure.")
@click.option(
    "--repeat",
    metavar="N",
    default=1,
    type=click.IntRange(1, 10**6),
    help="Run N times; with --seed random, on a new seed each time.",
)
@click.option("--isolate", is_flag=True, help="A fresh process for each test.")
@click.option("--in-process", is_flag=True, help="No worker and no watchdog, for gdb and valgrind.")
@options.files("--baseline", "baselines", "Expected results: a file, or an earlier run's folder.")
@options.files("--flakes", "flakes", "Regular expressions for cases that may fail.")
@options.files("--skips", "skips", "Regular expressions for cases not to run.")
@click.option("--known-bugs", is_flag=True, help="Expect this driver version's confirmed bugs.")
@options.files("--known-bugs-file", "bug_files", "Expect the bugs in a file of your own.")
@options.fail_on_output
@click.option("--bisect", is_flag=True, help="Exit codes for `git bisect run`.")
@click.option("--out", metavar="DIR", type=options.FILE, help="Keep the results here.")
@options.force
@options.max_time
@options.cluster
@options.verbosity
def run(
    selectors: tuple[str, ...],
    touches: list[str],
    tags: tuple[str, ...],
    strict: bool,
    exclude: tuple[str, ...],
    test_lists: tuple[Path, ...],
    require: tuple[str, ...],
    baselines: tuple[Path, ...],
    flakes: tuple[Path, ...],
    skips: tuple[Path, ...],
    known_bugs: bool,
    bug_files: tuple[Path, ...],
    bisect: bool,
    out: Path | None,
    force: bool,
    verbose: bool,
    quiet: bool,
    **given: Any,
) -> int:
    """Run tests.

    A SELECTOR is a suite, a test, a case, a glob of any of these, or a Python file with a suite.
    None means every suite.
    """
    began = monotonic()
    from clcts.records import Expectations
    from clcts.report.console import Console
    from clcts.runner.devices.drivers import driver_variables, loader_variables, need_libraries
    from clcts.runner.expectations.baseline import apply_baselines
    from clcts.runner.expectations.bug_files import read_bugs
    from clcts.runner.expectations.coverage import check_bugs, check_constructs, check_patterns
    from clcts.runner.plan.catalog import Catalog
    from clcts.runner.plan.lists import read_patterns, read_test_list
    from clcts.runner.plan.order import note_sizes
    from clcts.runner.plan.selection import Selection, check_not_empty, select
    from clcts.runner.plan.sweeps import divide_sweeps
    from clcts.runner.run import Conductor
    from clcts.runner.store.folder import Folder

    console = Console(_verbosity(verbose, quiet))
    elsewhere = given["cluster"] or given["target"]
    if given["cluster"] and given["target"]:
        raise UsageProblem("--cluster and --target cannot be used together")
    if given["in_process"] and (given["isolate"] or elsewhere or (given["jobs"] or 1) > 1):
        raise UsageProblem(
            "--in-process cannot be used with --isolate, --cluster, --target or several --jobs"
        )
    if given["in_process"] and given["fail_on_output"]:
        raise UsageProblem(
            "--fail-on-output needs a worker, so it cannot be used with --in-process"
        )
    if given["target"] and (names := ", ".join(driver_variables(loader_variables()))):
        console.warn(f"{names}: not passed on; set it on the target, as in 'ssh board NAME=VALUE'")
    if bisect and not given["target"]:
        need_libraries(given["icd"], given["loader"])
    catalog = Catalog()
    named_here = catalog.take_files(selectors)
    lists = [read_test_list(path, catalog, given["device"]) for path in test_lists]
    listed = [selector for one in lists for selector in one.selectors]
    commands = {text: cases for one in lists for text, cases in one.commands.items()}
    for warning in (warning for one in lists for warning in one.warnings):
        console.warn(warning)
    _take_settings(given, [one.settings for one in lists])
    selection = Selection([], 0, set())  # a list of yesterday's failures may well be empty
    if selectors or listed or commands or not test_lists:
        selection = select(
            catalog,
            [*named_here, *listed],
            tags=tags,
            strict=strict,
            exclude=catalog.take_files(exclude),
            quick=given["quick"],
            commands=[*commands.values()],
            touches=touches,
        )
    patterns = {path: read_patterns(path) for path in (*flakes, *skips)}
    own_bugs = {path: read_bugs(path) for path in bug_files}
    named = {"--baseline": baselines, "--known-bugs-file": bug_files}
    expectations = Expectations(
        flakes=[pattern for path in flakes for pattern in patterns[path]],
        skips=[pattern for path in skips for pattern in patterns[path]],
        known_bugs=known_bugs,
        own_bugs=[findings for drivers in own_bugs.values() for findings in drivers],
        options=["--known-bugs"] if known_bugs else [],
    )
    for option, paths in named.items():
        expectations.options += (word for path in paths for word in (option, str(path.absolute())))
    mode = new_request([], **given).mode
    for warning in apply_baselines(baselines, catalog, selection, expectations, mode):
        console.warn(warning)
    listed += commands
    checksum = zlib.crc32(" ".join(sorted(listed)).encode(errors="replace"))
    request = new_request(
        selection.plan,
        left_out=selection.left_out,
        selection=" ".join(
            [*selectors]
            + ([f"--test-list ({len(listed)} selectors, {checksum:08x})"] if test_lists else [])
            + [f"--touches {name}" for name in touches]
            + [f"--tag {tag}" for tag in tags]
            + (["--strict"] if strict else [])
            + [f"--exclude {selector}" for selector in exclude]
        )
        or "every suite",
        require=_features(require),
        files=catalog.files,
        expectations=expectations,
        **given,
    )
    check_constructs("--avoid", request.avoid, catalog)
    warnings = [check_patterns(path, texts, catalog, request) for path, texts in patterns.items()]
    warnings += [check_bugs(path, drivers, catalog) for path, drivers in own_bugs.items()]
    for warning in itertools.chain(*warnings):
        console.warn(warning)
    divide_sweeps(catalog, request)
    if request.budget:
        note_sizes(catalog, request.plan)
    check_not_empty(catalog, request)
    folder = None
    if out:
        folder = Folder(out)
        folder.refuse_if_used(force)
    begun = new_run(request)
    code = Conductor(catalog, begun, console, folder, began=began).conduct()
    return bisecting.code_of(begun, code) if bisect else code


@click.command()
@click.argument("folder", metavar="DIR", type=options.FILE)
@options.max_time
@options.cluster
@options.target
@options.verbosity
def resume(
    folder: Path,
    max_time: float | None,
    cluster: str | None,
    target: str | None,
    verbose: bool,
    quiet: bool,
) -> int:
    """Finish an interrupted run, with the options that it had.

    --max-time replaces its limit, --cluster its scheduler's address, and --target its command.
    """
    began = monotonic()
    from clcts.report.console import Console
    from clcts.runner.plan.catalog import Catalog
    from clcts.runner.run import Conductor
    from clcts.runner.store import journal
    from clcts.runner.store.folder import Folder

    console = Console(_verbosity(verbose, quiet))
    if not (folder / journal.NAME).is_file():
        raise UsageProblem(f"{folder} holds no run: it has no {journal.NAME}")
    locked = Folder(folder)
    history = journal.read(folder)
    request = history.run.request
    if cluster and not request.cluster:
        raise UsageProblem("--cluster: the run was not begun on a cluster")
    if target and not request.target:
        raise UsageProblem("--target: the run was not begun on a target")
    request.cluster, request.target = cluster or request.cluster, target or request.target
    request.max_time = request.max_time if max_time is None else max_time
    if (version := request.clcts_version) != __version__:
        raise UsageProblem(f"the run was begun by clcts {version}, and this is {__version__}")
    catalog = Catalog(request.files)
    return Conductor(catalog, history.run, console, locked, history, began).conduct()
