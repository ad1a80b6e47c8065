"""The manual's commands and examples work, its links lead somewhere, and it shows the whole API."""

import re
import shlex
from contextlib import suppress
from functools import cache
from itertools import groupby

import click
import pytest

from clcts import harness
from clcts.cli import cli
from clcts.errors import UsageProblem
from clcts.runner.expectations.coverage import check_constructs
from clcts.runner.expectations.known_bugs import all_findings
from clcts.runner.plan.catalog import Catalog
from clcts.runner.plan.selection import check_selector
from clcts.runner.reproduce import plan_of
from tests.support import ROOT
from tools.notes import NOTES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?s)```(\w*)\n(.*?)```")

# Its one test is wrong in the cases that the variable WRONG names.
DRIVER_WITH_BUGS = """
import os
from clcts.harness import Suite, axes

suite = Suite("mine")

@suite.test(cases=axes(size=(1, 2, 3, 4)))
def test_holds(t, size):
    "A buffer holds its data."
    data = t.random(size)
    t.expect_contents(t.buffer(holding=data), ~data if str(size) in os.environ["WRONG"] else data)
"""


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(text, *languages):
    return [code for language, code in BLOCK.findall(text) if language in languages]


def spans(text):
    return re.findall(r"`([^`]+)`", BLOCK.sub("", text))


HEAD, *EXAMPLES = blocks(page("writing-tests.md"), "python")


def test_the_page_shows_every_export():
    shown = re.findall(r"\w+", " ".join([HEAD, *EXAMPLES, *spans(page("writing-tests.md"))]))
    assert set(harness.__all__) - set(shown) == set()


def test_each_example_is_a_test_that_passes(clcts):
    clcts.write("mine.py", "\n".join([HEAD, *EXAMPLES]))
    output = clcts("run", "mine.py", "--quick", "--strict")
    assert f"PASSED {len(EXAMPLES)} of {len(EXAMPLES)}" in output


def commands_in(line):
    """The words after each `clcts` of a shell's line. The nightly script stands for its run."""
    line = re.sub(r"\S*nightly\.sh \S+", "clcts run", line).replace("$seed", "1")
    lexer = shlex.shlex(line if "clcts " in line else "", posix=True, punctuation_chars=True)
    lexer.whitespace_split, lexer.escape = True, ""  # a backslash may be in a path of Windows
    for _, group in groupby(lexer, key=lambda word: word in (";", "|", "&&", ">")):
        if "clcts" in (words := list(group))[:-1]:
            yield words[words.index("clcts") + 1 :]


def commands_of(text):
    """Each command, and whether it is whole. A sentence may name just a part of one."""
    scripts = "".join(blocks(text, "sh", "bat")).replace("\\\n", " ")
    quoted = re.findall(
        r"(?:rerun: clcts|\./nightly\.sh) [^\]\n]*", "".join(blocks(text, "", "yaml"))
    )
    for line in [*scripts.splitlines(), *quoted]:
        yield from ((words, True) for words in commands_in(line))
    for span in spans(text):
        yield from ((words, False) for words in commands_in(" ".join(span.split())))


def check_command(words, is_whole, catalog):
    """Raises unless clcts takes these words, and they name tests that it has."""
    name, *arguments = (word for word in words if word != "[SELECTOR...]")
    if name == "COMMAND":
        return
    if name not in cli.commands:
        raise click.UsageError(f"no command is named {name}")
    with suppress(click.exceptions.Exit, *(() if is_whole else [click.MissingParameter])):
        given = cli.commands[name].make_context(name, arguments).params
        for selector in catalog.take_files(
            [*given.get("selectors", ()), *given.get("exclude", ())]
        ):
            check_once(catalog, selector)
        if "=" in given.get("case", ""):  # anything else is a run's folder
            plan_of(catalog, given["case"])
        check_constructs("--avoid", given.get("avoid", []), catalog)


check_once = cache(check_selector)


@pytest.fixture
def catalog(tmp_path, monkeypatch):
    """Ours, and the suites that a reader of writing-tests.md has."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # so that what the catalog adds is undone
    (tmp_path / "mine.py").write_text("\n".join([HEAD, *EXAMPLES]), encoding="utf-8")
    catalog = Catalog()
    catalog.take_files([str(ROOT / "examples/clcts-example/clcts_example/__init__.py")])
    return catalog


def test_every_command_is_one_that_clcts_takes(catalog):
    wrong, names = [], set()
    for path in PAGES:
        for words, is_whole in commands_of(path.read_text(encoding="utf-8")):
            names.add(words[0])
            try:
                check_command(words, is_whole, catalog)
            except (click.UsageError, UsageProblem) as problem:
                wrong.append(f"{path.name}: clcts {shlex.join(words)}: {problem}")
    assert not wrong, "\n".join(wrong)
    assert names >= set(cli.commands)


@pytest.mark.parametrize(
    "text",
    [
        "`clcts walk`",
        "`clcts run\n--quickly`",
        "```sh\nclcts list && clcts merge part1\n```",
        "```sh\nA=1 clcts run \\\n --shard 3/2\n```",
        "```yaml\nscript: [./nightly.sh state --quickly]\n```",
        "```\n  rerun: clcts repro buffers/buffer_read_int/width=4 --out bug.c\n```",
    ],
)
def test_a_wrong_command_is_noticed(text, catalog):
    with pytest.raises((click.UsageError, UsageProblem)):
        for words, is_whole in commands_of(text):
            check_command(words, is_whole, catalog)


@cache
def anchors_of(path):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", path.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for path in [*PAGES, ROOT / "CHANGELOG.md"]:
        prose = re.sub(r"`[^`]+`", "", BLOCK.sub("", path.read_text(encoding="utf-8")))
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = path.parent / name if name else path
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{path.name}: {name}#{anchor}")
    assert broken == []


def test_every_note_has_its_bug():
    for name, notes in NOTES.items():
        titles = [b.title for x in all_findings() if x.name.startswith(name) for b in x.bugs]
        assert [words for words in notes if not any(words in title for title in titles)] == []


def section(name, heading):
    """The lines of the shell blocks between a heading and the next."""
    text = re.search(rf"(?ms)^#+ {re.escape(heading)}\n(.*?)(?=^##|\Z)", page(name))[1]
    return "".join(blocks(text, "sh")).splitlines()


@pytest.fixture
def follow(clcts):
    """Runs a line of the manual as it stands, but keeps its runs to the suite above."""
    clcts.write("mine.py", DRIVER_WITH_BUGS)
    (clcts.folder / "examples").symlink_to(ROOT / "examples")

    def follow(line, wrong, code=0):
        line = re.sub(r"clcts run|nightly\.sh \S+", r"\g<0> mine.py", line)
        return clcts.shell(line, WRONG=wrong, code=code)

    return follow


@pytest.mark.slow
def test_a_baseline_makes_the_next_run_green(follow):
    first, second, baseline, tonight = section("nightly.md", "Nightly runs")
    assert "By likely cause" in follow(first, "12", code=1)
    follow(second, "12", code=1)
    follow(baseline, "12")
    assert "failed as expected" in follow(tonight, "12")


@pytest.mark.slow
def test_the_way_from_a_red_night_to_a_filed_bug(follow, clcts):
    night, accept = section("nightly.md", "The recipe")
    diff, take_new = section("triage.md", "1. See what changed")
    follow(night, "1", code=1)

    log = follow(night, "123", code=1)
    (rerun,) = re.findall(r"rerun: (.*)", log.partition("By likely cause")[2])
    assert "size=2 failed" in clcts.shell(rerun, WRONG="123", code=1)
    assert "size=3: Pass -> Fail" in follow(diff, "123", code=1)
    follow(section("triage.md", "5. File it")[0], "123")
    assert sorted(path.suffix for path in (clcts.folder / "bugs").iterdir()) == [".c", ".md"]

    before = clcts.read("state/baseline.csv")
    follow(take_new, "123")
    assert clcts.read("state/baseline.csv") == before
    follow(accept, "123")
    assert "size=3,Fail" in clcts.read("state/baseline.csv")
