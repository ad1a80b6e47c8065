"""Known bugs are fitted to what stored runs show."""

from dataclasses import replace

from clcts.records import Bug, Findings, Status
from clcts.runner.store.folder import load_run
from tests.support import CATALOG, DATA
from tools.evidence import fitted

FILL = "buffers/test_buffer_fill_struct"


def fit(*bugs):
    run = load_run(DATA / "format-3")
    ending = Bug("the exit", ["driver/exit"], varies="load")
    findings, remarks = fitted(Findings("", "", bugs=[ending, *bugs]), [run], CATALOG)
    return findings.bugs[1:], remarks


def test_a_wide_entry_is_cut_to_the_cases_that_failed_and_their_symptom():
    (bug,), remarks = fit(Bug("a", ["buffers"], [Status.PASS, Status.FAIL, Status.CRASH]))
    assert (bug.cases, bug.ends, remarks) == ([FILL], [Status.FAIL], [])
    assert bug.symptoms == ["check:expect_contents:outside"]
    assert bug.shown_by.startswith(f"{FILL}/range=0/")


def test_an_entry_that_varies_keeps_its_cases_and_gains_symptoms():
    given = Bug("a", ["buffers"], [Status.PASS, Status.CRASH], symptoms=["crash"], varies="host")
    (bug,), _ = fit(given)
    assert replace(bug, shown_by="") == replace(
        given,
        ends=[Status.PASS, Status.FAIL, Status.CRASH],
        symptoms=["check:expect_contents:outside", "crash"],
    )


def test_what_the_runs_contradict_is_remarked_on():
    unrun = Bug("b", ["events"])
    bugs, remarks = fit(Bug("a", ["buffers/test_buffer_copy"]), unrun)
    assert bugs == [unrun]
    assert remarks[0].startswith(f"no bug has {FILL}/")
    assert remarks[-1] == "dropped, as no case of it failed: a"
