"""Drivers that are odd but right, and the limits that the suites reach."""

import pytest

from tests import layer
from tests.support import CATALOG

GATED = ("buffer_read_async_int/width=1", "buffer_command_order", "waitlists/command=copy")


def test_flush_may_wait_for_the_work(clcts, quirks):
    words = (*GATED, "out_of_order_event_waitlist_multi_queue", "--elements", 64, "--timeout", 20)
    clcts("run", *words, "--known-bugs", **quirks("flush_waits"))


def test_a_fault_is_still_found_where_flush_waits(clcts, quirks):
    clcts("run", GATED[0], code=1, **quirks("flush_waits", "read_ignores_wait_list"))


@pytest.mark.slow
def test_a_callback_may_take_longer_than_five_seconds(clcts, quirks):
    clcts("run", "callbacks/command=fill", **quirks("callbacks_take_six_seconds"))


@pytest.mark.parametrize(
    ("quirk", "khronos", "validation"),
    [
        (
            "errors_all_alike",
            "mem_host_no_access_buffer/*/flags=none",
            "mem_host_buffer_errors/rule=read_*",
        ),
        ("errors_all_alike", "userevents", "wait_for_a_failed_event"),
        ("callback_error_is_success", "callback_on_error_*", "callback_error_status"),
    ],
)
@pytest.mark.slow
def test_only_validation_tests_ask_which_error(bare, intel, quirks, quirk, khronos, validation):
    bare("run", "--icd", intel, khronos, **quirks(quirk))
    bare("run", "--icd", intel, "--strict", validation, code=1, **quirks(quirk))


def test_an_embedded_device_may_lack_3d_images(clcts, quirks):
    words = ("callbacks_simultaneous", "mem_host_no_access_image/use=fill", "-v")
    assert "does not support 3D images" in clcts("run", *words, **quirks("embedded_profile"))


def test_an_uneven_slice_pitch_is_an_error_only_from_3_1(clcts, quirks):
    clcts("run", "--strict", "[rw]*_rect_errors/rule=*_uneven", **quirks("opencl_1_2"))


def test_a_query_that_fails_costs_only_the_tests_that_need_it(clcts, quirks):
    words = ("run", "array_info_size", "image_migrate/devices=whole/flags=none")
    output = clcts(*words, code=1, **quirks("image_support_unanswered"))
    assert "array_info_size passed" in output
    assert "clGetDeviceInfo(CL_DEVICE_IMAGE_SUPPORT) returned CL_INVALID_VALUE" in output


@pytest.mark.parametrize(
    ("case", "text"),
    [
        ("pipe_max_active_reservations", "uint, 131071)"),
        ("event_wait_for_array", f"0, {64 << 20},"),
    ],
)
def test_a_limit_is_reached(bare, intel, case, text):
    bare("repro", case, "--icd", intel, "--out", "bug.c")
    assert text in bare.read("bug.c")


def test_every_quirk_names_suites_that_exist():
    named = {suite for kind in ("FAULT", "LEGAL") for q in layer.quirks(kind) for suite in q.suites}
    assert named == {suite for suite in CATALOG.suites if not CATALOG.package_of(suite)}


def test_only_its_own_test_minds_a_write_that_returns_early(bare, pocl, quirks):
    early = quirks("small_write_returns_early")
    bare("run", "--icd", pocl, "native_kernel_waits/on=buffers/flags=none", **early)
    bare("run", "--icd", pocl, "blocking_write_completes/write=buffer_500", code=1, **early)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("quirk", "cases", "judge"),
    [
        ("floats_are_flushed", ["multiply*/scalar=float", "log/scalar=float"], "fp32_denormals"),
        ("floats_round_toward_zero", ["add/scalar=float", "mad/scalar=float"], "fp32_nearest"),
        (
            "embedded_profile",
            ["vload_half/space=constant/width=4", "modf/*=float/*=local/*"],
            "int64",
        ),
    ],
)
def test_odd_arithmetic_is_judged_by_its_own_rules(bare, intel, quirks, quirk, cases, judge):
    words = ("run", "--icd", intel, *(f"*/test_{case}*" for case in cases), "--elements", 1024)
    output = bare(*words, "--require", judge, code=1, **quirks(quirk))
    assert "FAILED --require" in output
    assert "failed" not in output and "passed" in output
