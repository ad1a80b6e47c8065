"""The example package, the nightly script and a built wheel all work as the docs say."""

import sys
from functools import partial

import pytest

from tests.support import ROOT, wait_until

INSTALL = (
    sys.executable,
    "-m",
    "pip",
    "install",
    "--no-deps",
    "--no-build-isolation",
    "--no-index",
)


@pytest.mark.slow
def test_the_example_suite_runs_from_its_own_package(clcts, quirks):
    clcts("--target", "site", ROOT / "examples" / "clcts-example", program=INSTALL)
    assert "example/test_shift" in clcts("list", PYTHONPATH="site")
    clcts("run", "example", "--out", "o", PYTHONPATH="site")
    assert clcts.tests("o")["shift"]["passed"] == 15
    clcts("run", "example", code=1, PYTHONPATH="site", **quirks("launch_drops_last_item"))


@pytest.mark.slow
def test_a_suite_that_cannot_import_is_never_green(toy):
    output = toy("run", "toy", "array_info_size", code=3, TOY="unimportable")
    assert "suite toy failed to import" in output
    assert "array_info_size passed" in output
    toy("run", "*_info_size/size=1", code=3, TOY="unimportable")
    toy("run", "buffers/array_info_size", TOY="unimportable")


def test_an_import_that_fails_only_in_a_worker_is_no_crash_of_the_driver(toy):
    output = toy("run", "one", "--out", "o", code=3, TOY="unimportable_by_workers")
    assert "ImportError: no toy for a worker" in output
    assert toy.tests("o")["one"]["status"] == "error"


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_clcts_holds_all_that_it_needs(clcts, source):
    if source == "wheel":
        clcts("--wheel", "--no-isolation", "-o", ".", ROOT, program=[sys.executable, "-m", "build"])
    elif not (ROOT / ".git").exists():
        pytest.skip("this is no git checkout")
    package = next(clcts.folder.glob("*.whl"), f"git+{ROOT.as_uri()}")
    clcts("--target", "site", package, program=INSTALL)
    installed = partial(clcts, PYTHONPATH="site", program=[sys.executable])
    assert "site/clcts" in installed("-c", "import clcts; print(clcts.__file__)")
    assert (clcts.folder / "site" / "clcts" / "py.typed").exists()
    installed("-m", "clcts", "run", "array_info_size", "--known-bugs", "--out", "o")
    installed("-m", "clcts", "repro", "array_info_size/size=1", "--out", "bug.c")


@pytest.mark.slow
def test_the_nightly_script(toy):
    words, script = ("state", "grid", "one", "two", "-j", 1), [ROOT / "examples" / "nightly.sh"]
    toy(*words, program=script, code=1, TOY="one:fail")
    assert "No change." in toy(*words, program=script, TOY="one:fail")

    with toy.start(*words, program=["setsid", *script], TOY="one:fail two:hang") as night:
        wait_until(lambda: [name for name, *_ in toy.toy_log()].count("two") == 4)
        toy.shell(f"kill -KILL -{night.pid}")
    output = toy(*words, program=script, code=1, TOY="one:fail grid/a=1/b=x:fail")
    assert "toy/test_grid/a=1/b=x: Pass -> Fail" in output
    assert toy.rows("state/previous/results.csv")["toy/test_two"] == "Pass"
    assert "regression" in toy.read("state/changes.html")

    toy(*words, program=script, code=1, status=0, TOY="one:fail grid/a=2/*:skip")


@pytest.mark.slow
def test_a_night_that_ends_in_an_error_is_not_replayed(toy):
    script = [ROOT / "examples" / "nightly.sh"]
    toy("state", "one", program=script, code=3, TOY="one:error")
    toy("state", "one", program=script)


def test_a_night_that_was_stopped_early_is_no_baseline(toy):
    script = [ROOT / "examples" / "nightly.sh"]
    toy("state", "one", "--max-time", 2, program=script, code=1, TOY="one:hang")
    assert not (toy.folder / "state" / "baseline.csv").exists()
