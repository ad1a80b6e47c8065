"""`--touches`, and whether its data and its page are current."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.errors import UsageProblem
from clcts.runner.plan.selection import select
from clcts.runner.plan.touches import FOLDER, places_of, recorded, spelled, touched_by
from tests.support import CATALOG
from tools.coverage import files, page, reading
from tools.coverage.recording import Driver
from tools.coverage.specification import CORE

OURS = [suite for suite in CATALOG.suites if not CATALOG.package_of(suite)]
AGAIN = "record it again with `python -m tools.coverage SUITE --icd LIBRARY`"


def touching(*names, selectors=()):
    plan = select(CATALOG, selectors, touches=names).plan
    return {one.id + x for one in plan for x in one.only or CATALOG[one.id].matrix.labels()}


@given(st.sets(st.integers(0, 80)))
def test_places_are_spelled_without_loss(places):
    assert sorted(places_of(spelled(places))) == sorted(places)


@given(st.binary(max_size=80), st.text(max_size=80))
def test_nothing_that_a_case_builds_can_break_the_reading(data, text):
    assert reading.words_of_module(b"\x03\x02\x23\x07" + data)[0] <= {*page.OPCODES, ""}
    assert "sin" in reading.words_of_text(f"sin(x); {text}")[0]


def test_a_name_counts_only_in_the_kernel_that_runs_and_not_in_a_comment():
    text = "kernel void a() { cos(1); /* tan(1) */ int step; } kernel void b() { exp(1); }"
    assert reading.words_of_text(text, frozenset("a"))[0] == {"cos", CORE}


def test_a_name_selects_cases_and_not_whole_tests():
    cases = touching("convert_*_rte", selectors=["conversions/test_conversions"])
    assert cases and all("/rounding=rte/" in case for case in cases)
    (case,) = touching("convert_uchar4_sat_rtp", selectors=["test_conversions/source=float"])
    assert case.endswith("/source=float/target=uchar_sat/rounding=rtp/width=4")


@pytest.mark.parametrize(
    ("name", "within", "without"),
    [
        ("clenqueuecopybufferrect", "basic/test_bufferreadwriterect", "math_brute_force/test_sin"),
        ("sin", "math_brute_force/test_sin", "math_brute_force/test_cos"),
        ("OpIAdd", "spirv_new", "buffers"),
        ("cl_khr_fp16", "commonfns/test_mix", "events"),
    ],
)
def test_each_kind_of_name(name, within, without):
    cases = touching(name)
    assert any(case.startswith(f"{within}/") or case == within for case in cases)
    assert not any(case.startswith(f"{without}/") for case in cases)


@pytest.mark.parametrize(
    ("names", "selectors", "message"),
    [
        (["clEnqueueCopyBufferRekt"], [], "Did you mean clEnqueueCopyBufferRect"),
        (["sin", "zzz"], [], "no case touches 'zzz'"),
        (["sin"], ["pipes"], "only cases outside this selection"),
        ([], ["clEnqueueCopyBufferRect"], "--touches"),
    ],
)
def test_a_name_that_selects_nothing_is_explained(names, selectors, message):
    with pytest.raises(UsageProblem, match=message):
        touching(*names, selectors=selectors)


def test_list_takes_it(bare):
    listed = bare("list", "--cases", "--touches", "convert_uchar4_sat_rtp", "conversions").split()
    assert {*listed} == touching("convert_uchar4_sat_rtp", selectors=["conversions"])


def test_every_test_is_recorded_with_its_present_axes():
    assert {path.stem for path in FOLDER.iterdir()} == set(OURS)
    for suite in OURS:
        tests, data = CATALOG.tests_of(suite).values(), recorded(suite)
        assert [test.id for test in tests if not data.has(test)] == [], AGAIN
        assert data.tests.keys() == {test.name for test in tests}, AGAIN


def test_the_page_is_current_and_has_no_core_name():
    assert page.PAGE.read_text() == page.text(OURS), "run `python -m tools.coverage`"
    for names in page.KINDS.values():
        assert CORE not in page.untouched(names, OURS)


@pytest.mark.slow
def test_what_a_case_touches_now_is_in_the_data(intel):
    """One case of every twelfth test, or of the first in a small suite."""
    tests = [x for suite in OURS for x in [*CATALOG.tests_of(suite).values()][::12]]
    tests = [test for test in tests if not (test.large or test.throwaway)]
    seen = Driver(CATALOG, intel).run([(test, test.quick[:1]) for test in tests])
    assert len(seen) > len(OURS)
    for test in (test for test in tests if test.id + test.quick[0] in seen):
        place = test.matrix.place(test.quick[0])
        kept = {x for names, text in touched_by(test) if place in places_of(text) for x in names}
        names = files.names_of(seen[test.id + test.quick[0]])
        # Which extensions a case uses goes by the device, and so by the processor.
        assert {x for x in names - kept if not x.startswith("cl_")} == set(), f"{test.id}: {AGAIN}"
