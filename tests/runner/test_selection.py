import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.errors import UsageProblem
from clcts.records import Planned
from clcts.runner.plan.catalog import catalog
from clcts.runner.plan.selection import select, spellings
from clcts.runner.shrink import shrink

TESTS = list(catalog().tests.values())


def ids(*selectors, **options):
    return [planned.id for planned in select(catalog(), selectors, **options).plan]


@given(st.sampled_from(TESTS), st.data())
def test_any_spelling_selects_a_test_or_a_case(test, draw):
    name = draw.draw(st.sampled_from(spellings(test)))
    name = draw.draw(st.sampled_from([name, name.upper(), f" {name} "]))
    assert select(catalog(), [name]).plan == [Planned(test.id, test.tag.value)]
    labels = list(test.matrix.labels())
    if len(labels) > 1:
        label = draw.draw(st.sampled_from(labels))
        assert select(catalog(), [name.strip() + label]).plan[0].only == [label]
        rest = select(catalog(), [name], exclude=[test.id + label]).plan[0].only
        assert rest == [other for other in labels if other != label]


def test_globs_reach_cases():
    (planned,) = select(catalog(), ["buffer_read_int/*/flags=none"]).plan
    assert planned.only == [f"/width={width}/flags=none" for width in (1, 2, 4, 8, 16)]


def test_validation_is_opt_in():
    name = "buffers/test_map_errors"
    assert name not in ids("buffers") + ids("*map*")
    assert name in ids("buffers", strict=True)
    assert name in ids(tags=["validation"])
    assert ids("map_errors") == [name]


def test_nothing_selected_is_an_error():
    with pytest.raises(UsageProblem, match="Did you mean buffers/test_buffer_read_int"):
        ids("bufer_read_int")
    with pytest.raises(UsageProblem, match="empty"):
        ids("pipes", exclude=["pipes"])


@given(st.sets(st.integers(1, 150), max_size=6))
def test_shrinking_finds_exactly_the_steps_that_matter(needed):
    assert shrink(range(1, 151), lambda kept: needed <= set(kept)) == sorted(needed)
