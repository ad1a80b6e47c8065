"""The result files, read as their consumers read them."""

import csv
import json
import re
import shutil
import zlib
from xml.etree.ElementTree import Element, fromstring, tostring

import pytest
from hypothesis import given
from hypothesis import strategies as st
from junitparser import JUnitXml
from playwright.sync_api import sync_playwright

from clcts.records import Symptom, clean
from clcts.report import html
from tests import layer
from tests.support import CATALOG, TOY, Clcts, lacking

from .runs import made_up

MARKUP = "<script>alert(1)</script>"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def runs(tmp_path_factory, driver, quirks):
    """A green run, and a red one with hostile text in a failure and in the device's name."""
    folder = tmp_path_factory.mktemp("runs")
    toy = Clcts(folder, OCL_ICD_VENDORS=driver, PYTHONPATH=TOY, TOY_LOG=folder / "toy.log")
    words = ("run", "n1", "grid", "one", "two", "--seed", 5, "--out")
    toy(*words, "old")
    behaviour = "grid/*y:fail one:hostile two:skip"
    toy(*words, "new", code=1, TOY=behaviour, **layer.environment("hostile_name"))
    toy("report", "old", "new", "--out", "both.html")
    return toy


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or lacking("Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails the test if the page runs foreign code, has an error or fetches anything."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"], offline=True)
    page, trouble = context.new_page(), []
    page.on("dialog", lambda dialog: (trouble.append(dialog), dialog.dismiss()))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda r: r.url.startswith("file:") or trouble.append(r))
    yield page
    assert not trouble


def shown(page):
    return page.locator(".test:visible > summary > code").all_inner_texts()


@given(st.text(st.characters(exclude_categories=())))
def test_cleaned_text_survives_xml_and_a_terminal(text):
    element = Element("x", a=clean(text, one_line=True))
    assert fromstring(tostring(element, "utf-8")).get("a") == clean(text, one_line=True)
    assert not {"\x1b", "\r", "\x00"} & set(clean(text))


def test_junit(runs):
    (suite,) = JUnitXml.fromfile(str(runs.folder / "new" / "junit.xml"))
    assert (suite.tests, suite.failures, suite.skipped, suite.errors) == (4, 2, 1, 0)
    cases = {case.name: case for case in suite}
    assert cases["test_n1"].is_passed
    assert MARKUP in cases["test_one"].result[0].message
    assert "rerun: " in cases["test_grid"].result[0].text


def test_the_root_of_junit_has_only_what_the_schema_allows(runs):
    root = fromstring((runs.folder / "new" / "junit.xml").read_bytes())
    assert set(root.attrib) <= {"name", "time", "tests", "failures", "disabled", "errors"}


def test_csv_json_and_the_log(runs):
    rows = [row[:2] for row in csv.reader(runs.read("new/results.csv").splitlines())]
    assert rows == [
        ["toy/test_grid", "Fail"],
        ["toy/test_n1", "Pass"],
        ["toy/test_one", "Fail"],
        ["toy/test_two", "Skip"],
    ]
    results = json.loads(runs.read("new/results.json"))
    assert (results["format_version"], results["seed"]) == (3, 5)
    assert results["device"]["name"].startswith(MARKUP)
    khronos = json.loads(runs.read("new/khronos/test_toy.json"))["results"]
    assert khronos == {"grid": "fail", "one": "fail", "two": "skip", "n1": "pass"}
    assert "\x1b" not in runs.read("new/log.txt")
    assert " a=1/b=x passed" in runs.read("new/log.txt")


def test_the_page(runs, page):
    page.goto((runs.folder / "new" / "report.html").as_uri())
    assert MARKUP in page.inner_text(".card")
    assert "2 failed" in page.inner_text(".card")
    assert shown(page) == [f"toy/test_{name}" for name in ("grid", "one", "n1", "two")]
    cells = page.locator(".grid td").evaluate_all("cells => cells.map(cell => cell.className)")
    assert cells == ["pass", "fail"] * 3

    page.locator("button").first.click()
    assert page.evaluate("navigator.clipboard.readText()").endswith(" toy/test_grid/a=1/b=y")
    page.fill("#search", "ALERT(1)")
    assert shown(page) == ["toy/test_one"]
    page.fill("#search", "")
    page.select_option("#status", "skip")
    assert shown(page) == ["toy/test_two"]


def test_runs_side_by_side(runs, page):
    page.goto((runs.folder / "both.html").as_uri())
    page.select_option("#status", "worse")
    assert shown(page) == ["toy/test_grid", "toy/test_one", "toy/test_two"]
    assert page.locator("b.worse").all_inner_texts() == ["regression"] * 2 + ["newly skipped"]


def test_a_wrong_image_is_drawn(clcts, quirks, page):
    case = "images_clcopyimage/test_2dto2darray/run=plain/format=rgba_unorm_int8"
    clcts("run", case, "--out", "o", code=1, **quirks("image_copy_ignores_layer"))
    clcts("report", "o", "--out", "again.html")
    page.goto((clcts.folder / "again.html").as_uri())
    assert page.locator("main figcaption").all_inner_texts() == ["expected", "actual", "difference"]
    expected, actual, difference = page.locator("main canvas").evaluate_all(
        "all => all.map(c => [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data])"
    )
    is_marked = [mark == 255 for n, mark in enumerate(difference) if n % 4 < 3]
    differs = [a != b for n, (a, b) in enumerate(zip(expected, actual, strict=True)) if n % 4 < 3]
    assert any(differs) and is_marked == differs


@pytest.mark.slow
def test_the_page_of_a_whole_run_with_thousands_of_failures(tmp_path, page):
    def symptom(name):
        is_red = "/width=3" in name or zlib.crc32(name.encode()) % 97 == 0
        return Symptom("check", "", "expect_within") if is_red else None

    run = made_up(CATALOG.suites, symptom)
    assert sum(len(test.cases) for test in run.tests()) > 5000
    (path := tmp_path / "report.html").write_text(html.render([("", run)]))
    assert path.stat().st_size < 10**7
    page.goto(path.as_uri())
    assert page.locator("#causes summary").first.inner_text().endswith("only width=3)")
    page.select_option("#suite", "geometrics")
    page.select_option("#status", "fail")
    page.fill("#search", "cross")
    assert shown(page) and all(re.match("geometrics/.*cross", name) for name in shown(page))
