import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.errors import UsageProblem
from clcts.runner.plan.selection import select, spellings
from clcts.runner.shrink import shrink
from tests.support import CATALOG

TESTS = list(CATALOG.all_tests().values())


def ids(*selectors, **options):
    return [planned.id for planned in select(CATALOG, selectors, **options).plan]


@given(st.sampled_from(TESTS), st.data())
def test_any_spelling_selects_a_test_or_a_case(test, draw):
    name = draw.draw(st.sampled_from(spellings(test)))
    name = draw.draw(st.sampled_from([name, name.upper(), f" {name} "]))

    def own(*selectors, **options):
        """A name without its suite may be in several."""
        plan = select(CATALOG, selectors, **options).plan
        assert "/" not in name or len(plan) == 1
        return next(planned for planned in plan if planned.id == test.id)

    assert own(name).only is None
    labels = list(test.matrix.labels())
    if len(labels) > 1 and name.strip().lower() != test.suite:
        label = draw.draw(st.sampled_from(labels))
        assert own(name.strip() + label).only == [label]
        assert own(name, exclude=[test.id + label]).only == [x for x in labels if x != label]


def test_globs_reach_cases():
    (planned,) = select(CATALOG, ["buffer_read_int/*/flags=none"]).plan
    assert planned.only == [f"/width={width}/flags=none" for width in (1, 2, 4, 8, 16)]


def test_validation_is_opt_in():
    name = "buffers/test_map_errors"
    assert name not in ids("buffers") + ids("*map*")
    assert name in ids("buffers", strict=True)
    assert name in ids(tags=["validation"])
    assert ids("map_errors") == [name]


def test_a_tag_does_not_drop_a_test_that_is_named():
    assert ids("buffer_copy", "buffer_copy_within", "buffer_map_tw*", tags=["khronos"]) == [
        "buffers/test_buffer_copy",
        "buffers/test_buffer_copy_within",
    ]


@given(st.sampled_from(TESTS), st.data())
def test_a_case_is_known_by_its_place(test, draw):
    place, label = draw.draw(st.sampled_from(list(enumerate(test.matrix.labels()))))
    assert (test.matrix.place(label), test.matrix.label(place)) == (place, label)


def test_naming_a_suite_imports_no_other(bare):
    output = bare("list", "buffers", PYTHONVERBOSE=1)
    assert set(re.findall(r"import 'clcts\.suites\.(\w+)'", output)) == {"buffers"}


def test_nothing_selected_is_an_error():
    with pytest.raises(UsageProblem, match="Did you mean buffers/test_buffer_read_int"):
        ids("bufer_read_int")
    with pytest.raises(UsageProblem, match="empty"):
        ids("pipes", exclude=["pipes"])


@given(st.sets(st.integers(1, 150), max_size=6))
def test_shrinking_finds_exactly_the_steps_that_matter(needed):
    assert shrink(range(1, 151), lambda kept: needed <= set(kept)) == sorted(needed)
