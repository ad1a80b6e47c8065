"""`python -m tools.coverage [SUITE]... --icd LIBRARY...` writes clcts/data/touches and the page."""

import click

from clcts.runner.plan.catalog import Catalog

from . import files, page
from .recording import record_all


@click.command()
@click.argument("suites", metavar="[SUITE]...", nargs=-1)
@click.option(
    "--icd",
    "libraries",
    metavar="LIBRARY",
    multiple=True,
    help="A driver. Each further one runs the cases that are left. Without any, only the page is"
    " written.",
)
def main(suites, libraries):
    """Records what the cases of some suites touch and cost, by default of all."""
    catalog = Catalog()
    ours = [suite for suite in catalog.suites if not catalog.package_of(suite)]
    if unknown := set(suites) - set(ours):
        raise click.UsageError(f"no suite is named {', '.join(sorted(unknown))}")
    if suites and not libraries:
        raise click.UsageError("a recording needs --icd")
    for suite, found in record_all(catalog, suites or ours, libraries) if libraries else ():
        tests = list(catalog.tests_of(suite).values())
        files.write(suite, tests, found)
        ran = sum(not seen.is_partial for seen in found.values())
        print(f"{suite}: {ran} of {sum(len(x.matrix) for x in tests)} cases ran", flush=True)
    page.PAGE.write_text(page.text(ours))


if __name__ == "__main__":
    main()
