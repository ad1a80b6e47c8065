"""`make bench`: whole runs, budgets and sweeps, and beside them the Khronos binaries."""

import os
from collections import Counter
from collections.abc import Sequence
from statistics import median

import click

from clcts.records import DeviceRecord, Run

from . import peer
from .measure import Measurement, recorded, spread
from .tables import heading, row

PARTS = "runs", "budgets", "sweeps", "ratio"
DEPTHS = {
    "quick": ("--quick",),
    "default": (),
    "known-bugs": ("--known-bugs",),
    "khronos": ("--tag", "khronos"),
}
COSTS = "starting", "building", "driver", "python"
BUDGETS = 60, 300
# Each with upstream's arguments for the same inputs.
SWEEPS = {
    "math_brute_force/test_sin/scalar=float": "-d -g -r sin",
    "conversions/test_conversions/source=float/target=int_sat/rounding=rte": "-a int_sat_rte_float",
}
# Upstream finishes these on Intel's runtime and on PoCL, in about half an hour for the two.
SAMPLE = (
    *("atomics", "buffers", "commonfns", "math_brute_force", "non_uniform_work_group", "printf"),
    *("profiling", "relationals", "workgroups"),
)


def _costs(run: Run) -> Counter[str]:
    return sum((Counter(test.costs) for test in run.tests()), Counter())


def _shares(run: Run) -> list[str]:
    costs = _costs(run)
    total = sum(costs[name] for name in COSTS)
    return [f"{costs[name]:.1f} ({costs[name] / total:.0%})" for name in COSTS]


class Bench:
    """`options` go to each `clcts run`, which is timed so many `runs`."""

    device: DeviceRecord

    def __init__(self, options: Sequence[str], runs: int, upstream: peer.Peer | None) -> None:
        self._options, self._runs, self._upstream = options, runs, upstream

    def _timed(self, *words: object) -> tuple[Run, list[Measurement]]:
        every = [recorded(*words, *self._options) for _ in range(self._runs)]
        run = every[0][0]
        assert run.device
        self.device = run.device
        return run, [done for _, done in every]

    def _seconds(self, *words: object) -> tuple[Run, float]:
        run, taken = self._timed(*words)
        return run, median(done.seconds for done in taken)

    def runs(self, suites: Sequence[str], depths: Sequence[str]) -> None:
        heading("Run", "Time", "Cases passed", *COSTS, "Contexts", "Largest MB", "Parent MB", "Red")
        for depth in depths:
            run, taken = self._timed(*suites, *DEPTHS[depth])
            row(
                depth,
                spread([done.seconds for done in taken]).strip(),
                sum(test.passed for test in run.tests()),
                *_shares(run),
                int(_costs(run)["contexts"]),
                f"{max(done.peak_bytes for done in taken) / 1e6:.0f}",
                f"{max(done.own_bytes for done in taken) / 1e6:.0f}",
                sum(test.unexpected for test in run.tests()),
            )

    def budgets(self, suites: Sequence[str]) -> None:
        heading("Budget", "Time", *COSTS, "Contexts")
        for budget in BUDGETS:
            run, seconds = self._seconds(*suites, "--budget", budget)
            row(run.reach(), f"{seconds:.1f}", *_shares(run), int(_costs(run)["contexts"]))

    def _beside(self, suite: str, seconds: float, lines: Sequence[str] = ()) -> tuple[float, str]:
        """Upstream's seconds, and two cells of a row."""
        if not self._upstream:
            return 0, " | "
        theirs = self._upstream.timing(suite, self.device, lines)
        cells = f"{theirs.seconds:.1f} {theirs.note}".strip(), f"{theirs.seconds / seconds:.1f}"
        return theirs.seconds, " | ".join(cells)

    def sweeps(self) -> None:
        heading("Sweep", "Time", *COSTS, "Worst error", "Upstream", "Times faster")
        for case, line in SWEEPS.items():
            run, seconds = self._seconds(case, "--exhaustive")
            errors = (x for test in run.tests() for x in test.worst)
            worst = "; ".join(f"{x.ulps} ULP at {x.inputs}" for x in errors)
            _, cells = self._beside(case.partition("/")[0], seconds, [line])
            row(f"`{case}`", f"{seconds:.1f}", *_shares(run), worst, cells)

    def ratio(self, suites: Sequence[str]) -> None:
        heading("`khronos` tests", "Time", *COSTS, "Upstream", "Times faster")
        total = 0.0
        for suite in suites:
            run, seconds = self._seconds(suite, *DEPTHS["khronos"])
            theirs, cells = self._beside(suite, seconds)
            row(f"`{suite}`", f"{seconds:.1f}", *_shares(run), cells)
            total += theirs
        run, seconds = self._seconds(*suites, *DEPTHS["khronos"])
        row("In one run", f"{seconds:.1f}", *_shares(run), f"{total:.1f}", f"{total / seconds:.1f}")


@click.command()
@click.argument("suites", metavar="[SUITE]...", nargs=-1)
@click.option("--khronos", type=click.Path(exists=True), help="The folder of upstream's build.")
@click.option("--device", help="As for `clcts run`.")
@click.option("--icd", help="As for `clcts run`.")
@click.option("--seed", help="As for `clcts run`.")
@click.option("--jobs", help="As for `clcts run`.")
@click.option("--part", "parts", multiple=True, type=click.Choice(PARTS), default=PARTS)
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
    parts: tuple[str, ...],
    depths: tuple[str, ...],
    runs: int,
    threads: int,
    limit: int,
    **passed_on: str | None,
) -> None:
    """Times suites, by default all, with the driver's caches cold. The tables are Markdown. The
    ratio needs --khronos, and is by default of a fixed sample of suites."""
    if parts == ("ratio",) and not khronos:
        raise click.UsageError("--part ratio needs --khronos")
    options = [f"--{name}={value}" for name, value in passed_on.items() if value]
    upstream = peer.Peer(khronos, threads, limit) if khronos else None
    bench = Bench(options, runs, upstream)
    if "runs" in parts:
        bench.runs(suites, depths)
    if "budgets" in parts:
        bench.budgets(suites)
    if "sweeps" in parts:
        bench.sweeps()
    if "ratio" in parts and khronos:
        bench.ratio(suites or SAMPLE)
    print(f"\n{bench.device.identity}, {len(os.sched_getaffinity(0))} cores.")


if __name__ == "__main__":
    main()
