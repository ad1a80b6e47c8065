"""`make bench`: clcts, suite by suite and as a whole, beside the Khronos binaries on one device."""

import os
from collections import Counter, defaultdict
from statistics import median

import click

from clcts.records import Run, suite_of

from . import peer
from .measure import Measurement, recorded, spread

DEPTHS = {"khronos": ("--tag", "khronos"), "default": (), "quick": ("--quick",)}
COSTS = "starting", "building", "driver", "python"

Runs = list[tuple[Run, Measurement]]


def _row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def _heading(*cells: str) -> None:
    print()
    _row(*cells)
    _row(*["---"] * len(cells))


def _by_suite(run: Run) -> dict[str, float]:
    """Seconds summed over the workers, for the suites in which anything passed."""
    seconds: dict[str, float] = defaultdict(float)
    for test in run.tests():
        seconds[suite_of(test.id)] += test.seconds
    ran = {suite_of(test.id) for test in run.tests() if test.passed}
    return {name: seconds[name] for name in sorted(ran)}


def _print_whole(depth: str, runs: Runs) -> None:
    tests, taken = runs[0][0].tests(), [done for _, done in runs]
    costs = sum((Counter(test.costs) for test in tests), Counter())
    _row(
        depth,
        spread([done.seconds for done in taken]).strip(),
        sum(test.passed for test in tests),
        *(f"{costs[name]:.1f}" for name in COSTS),
        f"{max(done.peak_bytes for done in taken) / 1e6:.0f}",
        f"{max(done.own_bytes for done in taken) / 1e6:.0f}",
        sum(test.unexpected for test in tests),
    )


@click.command()
@click.argument("suites", metavar="[SUITE]...", nargs=-1)
@click.option("--khronos", type=click.Path(exists=True), help="The folder of upstream's build.")
@click.option("--device", help="As for `clcts run`.")
@click.option("--seed", help="As for `clcts run`.")
@click.option("--jobs", help="As for `clcts run`.")
@click.option("--depth", "depths", multiple=True, type=click.Choice([*DEPTHS]), default=[*DEPTHS])
@click.option("--runs", default=1, type=click.IntRange(1), show_default=True, help="Of clcts.")
@click.option("--threads", default=0, help="Upstream's --num-worker-threads.")
@click.option(
    "--limit",
    default=peer.LIMIT_SECONDS,
    show_default=True,
    help="Seconds for an upstream suite.",
)
def main(
    suites: tuple[str, ...],
    khronos: str | None,
    depths: tuple[str, ...],
    runs: int,
    threads: int,
    limit: int,
    **passed_on: str | None,
) -> None:
    """Times suites, by default all, with the driver's caches cold. The tables are Markdown."""
    if khronos and "khronos" not in depths:
        raise click.UsageError("--khronos compares with --depth khronos")
    options = [f"--{name}={value}" for name, value in passed_on.items() if value]
    measured: dict[str, Runs] = {}
    _heading("Run", "Time", "Cases passed", *COSTS, "Largest MB", "Parent MB", "Red tests")
    for depth in depths:
        words = *suites, *options, *DEPTHS[depth]
        measured[depth] = [recorded(*words) for _ in range(runs)]
        _print_whole(depth, measured[depth])
    if "default" in depths:
        known = [recorded(*suites, *options, "--known-bugs") for _ in range(runs)]
        _print_whole("default, --known-bugs", known)
        bare, excused = (
            median(x.seconds for _, x in some) for some in (measured["default"], known)
        )
        print(f"\nA bare run takes {bare / excused:.2f} times as long as one with --known-bugs.")
    device = measured[depths[0]][0][0].device
    assert device
    print(f"\n{device.identity}, {len(os.sched_getaffinity(0))} cores.")

    ours, total = {depth: _by_suite(measured[depth][0][0]) for depth in depths}, 0.0
    _heading("Seconds; ours are summed over workers", *depths, *["Upstream"] * bool(khronos))
    for suite in sorted(set().union(*ours.values())):
        cells = [f"{column[suite]:.1f}" if suite in column else "" for column in ours.values()]
        if khronos and suite in ours["khronos"]:
            theirs = peer.timing(khronos, suite, device, threads, limit)
            cells.append(f"{theirs.seconds:.1f} {theirs.note}".strip())
            total += theirs.seconds
        _row(f"`{suite}`", *cells)
    if khronos:
        ratio = total / median(done.seconds for _, done in measured["khronos"])
        print(f"\nUpstream takes {total:.1f} s, and the khronos run is {ratio:.1f} times faster.")


if __name__ == "__main__":
    main()
