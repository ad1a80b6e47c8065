"""Files read alike however they were saved, and a bad one is named."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.errors import UsageProblem
from clcts.records import Verdict
from clcts.runner.expectations import baseline
from clcts.runner.files import SIZE_LIMIT
from clcts.runner.plan.lists import read_patterns, read_test_list
from clcts.runner.plan.patterns import Patterns
from tests.support import CATALOG, DATA

IDS = [test.id + next(test.matrix.labels()) for test in CATALOG.all_tests().values()]
VERDICTS = [Verdict.PASS, Verdict.FAIL, Verdict.CRASH, Verdict.TIMEOUT, Verdict.SKIP]


def read_baseline(path):
    return baseline.read_baseline(path, CATALOG)


READERS = (read_baseline, read_patterns, lambda path: read_test_list(path, CATALOG))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("reading") / "input.csv"


@st.composite
def savers(draw):
    """A function that turns rows into a file's bytes, in one of many ways."""
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]))
    end = draw(st.sampled_from(["\n", "\r\n", "\r", "\n\n", "\n# a comment\n"]))
    separator = draw(st.sampled_from([",", ";", "\t", " , "]))
    cell = draw(st.sampled_from(["{}", '"{}"', " {} "]))
    case = draw(st.sampled_from([str, str.upper, str.lower]))
    has_header = draw(st.booleans())

    def save(header, rows):
        rows = [header] * has_header + rows
        lines = (separator.join(cell.format(case(text)) for text in row) for row in rows)
        return end.join(lines).encode(encoding)

    return save


@given(st.dictionaries(st.sampled_from(IDS), st.sampled_from(VERDICTS), min_size=1), savers())
def test_any_saving_reads_like_the_clean_file(path, entries, save):
    path.write_bytes(save(["Test name", "Status"], [[k, v.value] for k, v in entries.items()]))
    assert read_baseline(path).entries == entries
    assert [name.lower() for name in read_test_list(path, CATALOG).selectors] == list(entries)
    path.write_bytes(save(["pattern"], [[name] for name in entries]))
    assert [pattern.lower() for pattern in read_patterns(path)] == list(entries)


JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["pass", "test_pipes", "x"]),
    lambda inner: (
        st.lists(inner)
        | st.dictionaries(
            st.sampled_from(["results", "cmd", "test-results", "format_version", "request", ""]),
            inner,
        )
    ),
    max_leaves=6,
)


@given(
    st.binary(max_size=80)
    | st.text(max_size=80).map(str.encode)
    | JSON.map(json.dumps).map(str.encode)
)
def test_nonsense_is_read_or_refused_by_name(path, data):
    path.write_bytes(data)
    for read in READERS:
        try:
            read(path)
        except UsageProblem as problem:
            assert path.name in str(problem)


def test_the_status_may_come_first(path):
    path.write_text("Status,Name\nFail,buffer_copy\n")
    assert read_baseline(path).entries == {"buffers/test_buffer_copy": Verdict.FAIL}


@pytest.mark.parametrize("read", READERS)
def test_a_bad_line_is_named(path, read):
    path.write_text("# first\n\nbuffers/(oops,Maybe\n")
    with pytest.raises(UsageProblem, match=r"input\.csv:3: "):
        read(path)


@pytest.mark.parametrize("read", READERS)
def test_the_size_limit(path, read):
    with path.open("wb") as file:
        file.truncate(SIZE_LIMIT + 1)
    with pytest.raises(UsageProblem, match="16 MiB"):
        read(path)


@pytest.mark.parametrize(
    "document",
    [
        {"cmd": "bin/test_buffers", "args": "", "results": {"buffer_copy": "fail"}},
        {"test_buffers": {"": {"buffer_copy": "fail"}}},
        {"test-results": {"Buffers": {"results": {"buffer_copy": "fail"}}, "API": {}}},
        {"Buffers": {"retcode": 1, "results": {"buffer_copy": "fail"}}, "API": {"retcode": 1}},
    ],
    ids=["khronos", "golden", "clvk", "older clvk"],
)
def test_upstream_formats(path, document):
    path.write_text(json.dumps(document), "utf-16")
    assert read_baseline(path).entries == {"buffers/test_buffer_copy": Verdict.FAIL}


def test_deqp_runners_other_words(path):
    path.write_text("buffer_copy,Warn\npipe_info,UnexpectedImprovement(Skip)")
    assert list(read_baseline(path).entries.values()) == [Verdict.PASS, Verdict.SKIP]


@pytest.mark.parametrize(
    "text",
    [
        "buffer_copy,pipe_info",
        "buffer_copy; pipe_info",
        "buffer_copy,Fail,0.5\nrequire/x,Fail\nCrash,pipe_info",
        "Test,Ticket\nbuffer_copy,7\npipe_info,see Bo",
    ],
)
def test_a_test_list_drops_no_selector(path, text):
    path.write_text(text)
    assert read_test_list(path, CATALOG).selectors == ["buffer_copy", "pipe_info"]


@pytest.mark.parametrize("text", ["grid|", "grid(?!_big)|", "(|a)", "x*", "^"])
def test_a_pattern_that_matches_everything_by_accident_is_refused(path, text):
    path.write_text(f".*\n^(?!.*grid)\n{text}")
    with pytest.raises(UsageProblem, match=r":3: .*every case"):
        read_patterns(path)


def test_a_pattern_that_backtracks_still_matches():
    patterns = Patterns([r"^(\w+/?)+flaky$"])
    assert not any(map(patterns.match, IDS))
    assert patterns.match("toy/test_flaky/a=1")


def test_a_spreadsheets_empty_columns(path):
    rows = ["# device: mine", *(f"{name},Fail" for name in IDS[:200])]
    path.write_text("".join(f"{row}{',' * 16_000}\n" for row in rows))
    found = read_baseline(path)
    assert (found.device, list(found.entries)) == ("mine", IDS[:200])


def test_our_own_files_have_no_size_limit(path):
    document = json.loads((DATA / "format-1" / "results.json").read_text())
    document["tests"][0]["output"] = "x" * SIZE_LIMIT
    path.write_text(json.dumps(document))
    assert len(read_baseline(path).entries) == 8
