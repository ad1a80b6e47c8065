"""`make bench`: clcts and the Khronos binaries, in turns on one device."""

import os
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from clcts.records import Run, Status, suite_of
from tests.mutants.upstream import binary

from .measure import CLCTS, Measurement, measure, place_in_driver, recorded, spread

OURS = {
    "clcts, khronos tests": ("--tag", "khronos"),
    "clcts, khronos tests, -j 1": ("--tag", "khronos", "-j", "1"),
    "clcts, whole default run": (),
}
# The runs of upstream's quick list, where they take arguments; and its wimpy modes.
UPSTREAM = {
    "allocations": [("single", "5", "all"), ("multiple", "5", "all")],
    "thread_dimensions": [("quick*",)],
    **{name: [("-w",)] for name in ("math_brute_force", "conversions", "half", "select")},
    **{name: [("-w",)] for name in ("integer_ops", "contractions")},
    "images_clcopyimage": [(), ("max_images",)],
    **{
        f"images_{name}": [(), ("use_pitches",), ("max_images",)]
        for name in ("clreadwriteimage", "clfillimage", "samplerlessreads")
    },
    "images_kernel_read_write": [
        (*run, f"CL_FILTER_{name}")
        for name in ("NEAREST", "LINEAR")
        for run in ((), ("use_pitches",), ("max_images",))
    ],
}
COSTS = {
    "starting": "starting workers",
    "building": "building",
    "driver": "waiting for the driver",
    "python": "our Python",
}

Timings = dict[str, list[Measurement]]


def _median(runs: list[Measurement]) -> float:
    return median(run.seconds for run in runs)


def _print_costs(run: Run) -> None:
    tests = run.tests()
    costs = Counter({name: sum(test.costs.get(name, 0) for test in tests) for name in COSTS})
    shares = (f"{text} {costs[name]:.1f} s" for name, text in COSTS.items())
    ran = sum(test.status is not Status.SKIP for test in tests)
    print(f"The khronos run: {ran} tests, {sum(test.passed for test in tests)} cases passed.")
    print(f"Its time, summed over workers: {', '.join(shares)}.")


def _print_table(timings: Timings) -> None:
    for name, runs in timings.items():
        peak = max(run.peak_bytes for run in runs) / 1e6
        failed = sum(not run.passed for run in runs)
        note = f", {failed} of {len(runs)} runs FAILED" if failed else ""
        print(f"{name:44}{spread([run.seconds for run in runs])}, peak {peak:.0f} MB{note}")


def _print_ratios(timings: Timings, variants: dict[str, list[str]]) -> None:
    """Each suite's first variant is upstream's default. Its best is the quickest that passed."""
    default = best = 0.0
    for names in variants.values():
        passing = [name for name in names if all(run.passed for run in timings[name])]
        default += _median(timings[names[0]])
        best += min(_median(timings[name]) for name in passing or names[:1])
    print(f"Khronos takes {default:.1f} s by default, and {best:.1f} s at best.")
    for name in OURS:
        ours = _median(timings[name])
        print(
            f"{name:44}{default / ours:5.1f} times faster than default, {best / ours:.1f} than best"
        )


def _print_suites(run: Run) -> None:
    seconds: dict[str, float] = defaultdict(float)
    for test in run.tests():
        seconds[suite_of(test.id)] += sum(test.costs.get(name, 0) for name in COSTS)
    print(f"By suite: {', '.join(f'{name} {sum:.1f} s' for name, sum in seconds.items())}.")


@click.command()
@click.argument("suites", metavar="[SUITE]...", nargs=-1)
@click.option("--khronos", type=click.Path(exists=True), help="The folder of upstream's build.")
@click.option("--device", help="As for `clcts run`.")
@click.option("--runs", default=3, type=click.IntRange(1), show_default=True)
@click.option(
    "--threads",
    multiple=True,
    type=int,
    help="For upstream; 0 is its default. [default: the cores]",
)
def main(
    suites: tuple[str, ...],
    khronos: str | None,
    device: str | None,
    runs: int,
    threads: tuple[int, ...],
) -> None:
    """Times suites, by default pipes and buffers, with the driver's caches cold."""
    cores = len(os.sched_getaffinity(0))
    selection = (
        *(suites or ("pipes", "buffers")),
        "--known-bugs",
        *(("--device", device) if device else ()),
    )
    profiled = recorded(*selection, "--tag", "khronos")
    assert profiled.device
    print(f"{profiled.device.identity}, {cores} cores, {runs} runs each", flush=True)
    _print_costs(profiled)
    _print_suites(profiled)

    commands = {name: [*CLCTS, "run", *selection, *more] for name, more in OURS.items()}
    variants: dict[str, list[str]] = defaultdict(list)
    ran = sorted({suite_of(test.id) for test in profiled.tests() if test.passed})
    for suite in ran if khronos else ():
        for words, count in product(UPSTREAM.get(suite, [()]), sorted({0, *(threads or [cores])})):
            part = " ".join(["Khronos", suite, *words[:1]])
            name = part + (f", {count} threads" if count else "")
            options = ["--num-worker-threads", str(count)] if count else []
            commands[name] = [binary(khronos, suite), *options, *words]
            variants[part].append(name)

    vendors = click.get_current_context().with_resource(TemporaryDirectory())
    variables = place_in_driver(profiled.device.spec, Path(vendors))
    timings: Timings = defaultdict(list)
    for _ in range(runs):
        for name, command in commands.items():
            if name in OURS:
                done = measure(command)
            else:  # the compiler suite reads files beside its program
                done = measure(command, variables, Path(command[0]).parent)
            if f"Compute Device Name = {profiled.device.name}" not in done.output:
                raise SystemExit(f"{name} did not run on the device:\n{done.output[:2000]}")
            timings[name].append(done)
    _print_table(timings)
    if khronos:
        _print_ratios(timings, variants)


if __name__ == "__main__":
    main()
