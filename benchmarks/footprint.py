"""`make footprint`: start-up time, a worker's memory, and how both grow."""

import click

from clcts.records import TestResult

from .measure import CLCTS, measure, recorded, spread

ONE_CASE = "buffers/test_buffer_read_int/width=4/flags=none"
ELEMENTS = 16384


def _peak(results: list[TestResult]) -> float:
    return max(result.costs.get("peak_memory", 0) for result in results) / 1e6


@click.command()
@click.option("--device", help="As for `clcts run`.")
@click.option("--repeat", default=20, type=click.IntRange(1), show_default=True)
def main(device: str | None, repeat: int) -> None:
    """Measures the default run of pipes and buffers, with the driver's caches cold."""
    chosen = ("--known-bugs", *(("--device", device) if device else ()))
    for name, words in {"list": ["list"], "one case": ["run", ONE_CASE, *chosen]}.items():
        print(f"{name:10}{spread([measure([*CLCTS, *words]).seconds for _ in range(9)])}")

    # The floor holds the driver's compiler and the kernels, with next to no data.
    run, _ = recorded("buffer_read_int", "pipe_readwrite_int", "--elements", 1, *chosen)
    floor = _peak(run.tests())
    print(f"A worker that has built kernels and moved one element: {floor:.0f} MB")

    for elements in ELEMENTS, 10 * ELEMENTS:
        done = measure([*CLCTS, "run", "pipes", "buffers", "--elements", elements, *chosen])
        peak, note = done.peak_bytes / 1e6, "" if done.passed else ", FAILED"
        print(f"--elements {elements}: {done.seconds:.1f} s, largest worker {peak:.0f} MB{note}")

    # The buffers tests pass, so their workers last through every round.
    only = ("buffers", "--exclude", "buffer_info")
    results = recorded(*only, "--repeat", repeat, *chosen)[0].in_order()
    peaks = (_peak([r for r in results if r.round == number]) for number in range(repeat))
    print(f"Largest worker by round of --repeat, MB: {' '.join(f'{peak:.0f}' for peak in peaks)}")


if __name__ == "__main__":
    main()
