"""A suite in one file runs with no package."""

import re

import pytest

SUITE = """
from clcts.harness import Suite, axes
from beside import LIMIT

suite = Suite("mine")

@suite.test(cases=axes(n=(1, 2)))
def test_small(t, n):
    t.expect_number("n", n, LIMIT)
"""


@pytest.fixture
def mine(clcts):
    (clcts.folder / "my tests").mkdir()
    clcts.write("my tests/beside.py", "LIMIT = 1")
    return clcts.write("my tests/a.py", SUITE)


@pytest.mark.slow
def test_it_is_listed_run_and_run_again(clcts, mine):
    assert clcts("list", "--cases", mine).split() == ["mine/test_small/n=1", "mine/test_small/n=2"]
    output = clcts("run", mine, "--out", "o", code=1)
    assert clcts.rows("o/failures.csv") == {"mine/test_small/n=2": "Fail"}
    assert "n=2 failed" in clcts.shell(re.search("rerun: (.*)", output)[1], code=1)
    clcts("run", f"{mine}/test_small/n=1")
    clcts("resume", "o", code=1)
    clcts("baseline", "o", "--out", "b")
    clcts("run", mine, "--baseline", "b")
    assert "ends here in fail" in clcts("repro", f"{mine}/small/n=2", "--out", "bug.c")
    assert " a.py/test_small/n=2" in clcts.read("bug.c")
    clcts("run", mine, "--exclude", f"{mine}/test_small/n=2")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (None, "there is no file a.py"),
        ("", "a.py: it needs `suite = Suite("),
        ("x = 1\ny = x / 0", "a.py:2: ZeroDivisionError"),
        ("def (", "a.py: SyntaxError"),
        ("from clcts.harness import *\nsuite = Suite('pipes')", "already a suite named pipes"),
    ],
)
def test_a_bad_file_is_a_usage_error(bare, text, complaint):
    if text is not None:
        bare.write("a.py", text)
    assert complaint in bare("list", "a.py", code=2)


def test_the_help_has_sections(bare):
    text = bare("run", "--help")
    assert "What is expected:" in text
    assert re.findall(r"--[\w-]+", text.partition("Other options:")[2]) == ["--help"]
