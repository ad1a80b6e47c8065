"""A run does not depend on anybody reading what it says."""

import pytest


@pytest.mark.parametrize(
    "redirection",
    ["2>/dev/full", ">/dev/full", ">&-", "<&-", "2>&-", "<&- >&- 2>&-", "2>&1 | true"],
)
def test_any_state_of_the_standard_streams(toy, redirection):
    toy.write("b.csv", "one,Pass\nother/test_x,Pass")  # for a warning
    toy.shell(f"{{ clcts run one --baseline b.csv --out o; echo $? >code; }} {redirection}")
    assert toy.read("code") == "0\n"
    assert toy.rows("o/results.csv") == {"toy/test_one": "Pass"}


@pytest.mark.parametrize("redirection", ["<&-", "2>&-"])
def test_a_closed_stream_in_a_run_that_opens_no_file(toy, redirection):
    """A file that the run opens would take the free descriptor before a worker's pipe does."""
    assert "PASSED 1 of 1 tests." in toy.shell(f"clcts run one {redirection}")


def test_an_error_keeps_its_code_without_stderr(bare):
    bare.shell("clcts run nothing 2>/dev/full", code=2)
