"""A test fails if its command succeeds and does nothing: no destination starts out right."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.harness import Allowed


@pytest.mark.parametrize(
    ("fault", "case"),
    [
        ("read_does_nothing", "svm_atomic_load/scalar=int/place=global"),
        ("read_does_nothing", "predefined_macros/macro=opencl_version"),
        ("launch_does_nothing", "kernel_limit_constants/macro=fp_ilogbnan"),
        ("svm_copy_does_nothing", "svm_migrate/sized=part/flags=content_undefined/devices=one"),
        ("sign_of_zero_is_folded", "contractions_float_4/width=1"),
    ],
)
def test_a_case_that_once_passed_without_its_result(bare, intel, quirks, fault, case):
    assert "symptom: check:" in bare("run", "--icd", intel, case, code=1, **quirks(fault))


@given(st.sampled_from([-128, -127, -1, 0, 126, 127]), st.sampled_from([-128, -1, 0, 1, 127]))
def test_poison_is_neither_of_two_allowed_numbers(first, second):
    one, other = (Allowed.between(*[np.array([x], "i1")] * 2) for x in (first, second))
    assert one.or_where(np.ones(1, bool), other).poison()[0] not in (first, second)
