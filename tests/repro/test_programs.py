"""A reproducer exits 1 with the bug and 0 without it."""

import ctypes
import re
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clcts.harness.cl.device import FEATURES
from clcts.harness.values.data import stream
from clcts.records import CaseResult, Status, Symptom
from clcts.repro import literals
from clcts.repro.arrays import Describer, Draw
from clcts.repro.layout import helpers
from clcts.repro.needs import condition_of
from clcts.repro.program import without_paths
from clcts.repro.tidy import Draft, tidied, to_the_point
from tests.support import ROOT

CASES = {
    "read_overruns": "buffer_odd_from_read/size=17/at=odd/place=buffer",
    "write_loses_tail": "buffer_odd_into_write/size=4097/at=odd/place=sub_buffer",
    "fill_overruns": "buffer_fill_float/range=2/width=4/flags=use_host_ptr",
    "fill_reads_pattern_late": "buffer_fill_edges/pattern=8/range=second/place=buffer",
    "rect_copy_loses_last_row": "buffer_rect_at_the_end/by=copy/padding=slices",
    "unmap_loses_tail": "buffer_odd_into_map/size=7/at=end/place=buffer",
    "map_returns_early": "buffer_blocking_call/command=map/queue=in_order",
    "query_offset_zero": "buffer_info/query=offset/object=sub_buffer/flags=none",
    "destructors_oldest_first": "buffer_destructors/object=buffer",
    "copy_crashes_on_one_byte": "buffer_copy_within/to=far/size=1/place=buffer",
    "fill_hangs": "buffer_fill_edges/pattern=1/range=first/place=buffer",
    "accepts_odd_pattern": "fill_errors/rule=pattern_size_3",
    "callback_runs_twice": "callbacks/command=copy",
    "accepts_host_no_access": "mem_host_no_access_buffer/use=read/flags=none/blocking=yes",
    "packet_torn": "pipe_readwrite_int/width=4",
    "pipe_one_too_large": "pipe_full/form=reserved/capacity=5",
    "wait_list_cut_at_64": "wait_list/command=copy/list=last_of_70",
    "callback_cannot_call": "callback_uses_its_event/on=marker",
    "callback_release_aborts": "callback_releases_its_event/on=read/registered=before",
    "query_size_alone_is_zero": "buffer_info_forms/query=mem_size/object=buffer",
    "create_needs_error_code": "buffer_without_error_codes/flags=none",
    "parameter_size_too_low": "device_minimums/limit=parameter_size",
    "vstore3_stores_four": "vload_vstore_rows/scalar=short/width=3",
    "one_kernel_does_not_build": "vload_vstore_rows/scalar=short/width=3",
    "sin_is_five_ulps_off": "sin/scalar=float/width=8",
    "sampler_mirror_repeats": "test_2d/use=small_linear/format=rgba_float",
    "image_copy_of_one_texel": "images_clcopyimage/test_3d/run=small/format=rgba_unorm_int8",
    "image_fill_keeps_8_bits": "images_clfillimage/test_2d/run=plain/format=rgba_unorm_int16",
    "printf_ignores_width": "printf_integers/call=padded",
    "allocation_wraps_at_16_mib": "allocations/test_buffer/objects=single",
    "argument_100_spoilt": "most_arguments/scalar=uchar",
    "compile_swaps_headers": "multiple_embedded_headers/headers=17",
    "option_quotes_dropped": "include_options/folder=quoted",
    "device_vendor_truncates": "query_too_small/query=device_vendor",
    "partition_parent_null": "partition_equally/parent=without",
    "launch_on_second_device_dropped": "two_devices/by=finish",
    "launch_explicit_loses_slice": "quick_3d_explicit_local/size=1x1x32",
    "svm_copy_loses_tail": "svm_enqueue_api/source=host/target=host/pattern=1",
    "times_of_fill_queued_zero": "command_times/command=fill/queue=in_order",
    "explicit_s2v_true_is_one": "explicit_s2v/source=bool/target=int",
    "atomic_sub_returns_new_value": "atomics/test_atomic_sub/overload=atom_local_long",
    "non_uniform_basic_groups_round_down": "non_uniform_2d_basic/range=rest_xy",
    "float_point_dropped": "printf/test_float/letters=f/style=alternative",
    "many_items_print_in_first_group": "many_items/name=once/grid=many_groups",
    "ballot_le_mask_is_lt": "subgroup_functions_ballot/function=le_mask/group=101",
    "enqueue_profiling_captures_nothing": "enqueue_profiling/capture=after",
    "fill_loads_pattern_as_vector": "input_beside_a_hole/given=pattern/page=after",
    "queue_release_reads_freed_record": "api/test_get_command_queue_info/mode=plain",
    "timer_of_device_runs_fast": "device_and_host_timers/timer=device",
}
COMPILE = ("cc", "-Wall", "-Werror", "-Wno-unused", "bug.c", "-lOpenCL")


def expect_shows(clcts, variables):
    assert not re.search(rf"{re.escape(sys.prefix)}|{ROOT}|/usr/lib", clcts.read("bug.c"))
    clcts(program=COMPILE)
    assert "FAIL: " in clcts(program=["./a.out"], code=1, **variables)
    assert clcts(program=["./a.out"]).endswith("PASS\n")


@pytest.mark.slow
@pytest.mark.parametrize("fault", CASES)
def test_the_program_shows_the_bug_and_its_fix(clcts, quirks, request, fault):
    if CASES[fault].startswith(("pipe", "sin", "non_uniform", "subgroup", "enqueue")):
        request.getfixturevalue("intel")
    elif CASES[fault].startswith("printf_integers"):  # Intel's returns the wrong number
        clcts.variables["OCL_ICD_VENDORS"] = request.getfixturevalue("pocl")
    seconds = 4 if fault == "fill_hangs" else 60
    words = ("repro", CASES[fault], "--seed", 9, "--timeout", seconds, "--out", "bug.c")
    assert "ends here" in clcts(*words, **quirks(fault))
    text = clcts.read("bug.c")
    assert len(text.splitlines()) <= 400 and text.index("int main") < text.index("fork()")
    expect_shows(clcts, quirks(fault))


def test_a_program_from_a_sound_driver_can_fail_too(clcts, quirks):
    assert "passes here" in clcts("repro", CASES["fill_overruns"], "--out", "bug.c")
    expect_shows(clcts, quirks("fill_overruns"))


@pytest.mark.slow
def test_a_run_gives_a_program_and_a_report_for_each_cause(clcts, quirks):
    variables = quirks("fill_overruns", "copy_crashes_on_one_byte")
    cases = CASES["fill_overruns"], CASES["copy_crashes_on_one_byte"]
    clcts("run", *cases, "--seed", 5, "--out", "o", code=1, **variables)
    clcts("repro", "o", "--out", "bugs")
    reports = sorted(clcts.folder.glob("bugs/*.md"))
    assert len(reports) == 2
    assert "**Specification:** Reading, Writing" in "".join(x.read_text() for x in reports)
    for report in reports:
        text = report.read_text()
        assert re.search(r"(?s)Driver:.*Expected:.*Got:.*--seed 5", text)
        assert sys.prefix not in text
        clcts.write("bug.c", report.with_suffix(".c").read_text())
        expect_shows(clcts, variables)


def test_a_program_waits_for_a_crash_on_a_thread_of_the_driver(clcts, quirks):
    fault = "copy_crashes_on_one_byte"
    clcts("repro", CASES[fault], "--out", "bug.c", **quirks(fault))
    expect_shows(clcts, quirks("copy_crashes_later"))


@pytest.mark.slow
def test_a_bug_of_three_operations_is_found_shrunk_and_reproduced(clcts, quirks):
    variables = quirks("copy_stale_after_fill_and_migrate")
    output = clcts("run", "buffer_sequence", "--fail-fast", code=1, **variables)
    assert 3 <= int(re.search(r"shrunk from 150 steps to (\d+)", output)[1]) <= 5
    assert re.search(r"\. fill .*\. migrate .*\. copy ", output, re.DOTALL)
    clcts("repro", re.search(r"rerun: .* (\S+)", output)[1], "--out", "bug.c", **variables)
    assert 3 <= clcts.read("bug.c").count("/* Step ") <= 5
    expect_shows(clcts, variables)


@pytest.mark.parametrize(
    ("case", "language", "answer"),
    [
        ("constant_source/scalar=int/width=2", "CL1.2", "PASS"),
        ("pipe_readwrite_int/width=1", "CL3.0", "The device lacks pipes."),
        ("math_brute_force/test_sin/scalar=half/width=1", "CL1.2", "The device lacks fp16."),
        ("write_special/function=float/values=nan/format=r_unorm_int8", "CL3.1", "OpenCL C 3.1."),
    ],
)
@pytest.mark.slow
def test_a_program_asks_only_what_it_needs_and_accuses_no_device_without_it(
    bare, intel, known_pocl, case, language, answer
):
    bare("repro", case, "--icd", intel, "--out", "bug.c")
    assert set(re.findall(r"-cl-std=([\w.]+)", bare.read("bug.c"))) == {language}
    bare(program=COMPILE)
    code = 0 if answer == "PASS" else 2
    assert answer in bare("portable", program=["./a.out"], code=code, OCL_ICD_VENDORS=known_pocl)


def test_each_feature_has_a_condition_that_agrees_with_ours(clcts, devices, driver):
    clcts("repro", "math_brute_force/test_sin/scalar=double/width=1", "--out", "bug.c")
    lines = "".join(f'if ({condition_of(name)}) puts("{name}");' for name in FEATURES)
    main = f'int main(void) {{ start(NULL); need("", 1); {lines} end(0, "PASS"); }}\n'
    above, below = helpers(main, "posix")
    names = '#define PLATFORM_NAME owner\n#define DEVICE_NAME ""\n'
    numbers = "#define DEVICE_INDEX 0\n#define TIMEOUT_SECONDS 60\n"
    includes = clcts.read("bug.c").partition("static cl_platform_id")[0]
    clcts.write("bug.c", includes + names + numbers + above + main + below)
    clcts(program=[*COMPILE, "-Wno-misleading-indentation"])
    offered = next(device["features"] for device in devices if device["library"] == driver)
    assert set(clcts(program=["./a.out"]).split()[:-1]) == FEATURES.keys() & set(offered)


def test_a_hostile_device_name_stays_text(clcts, quirks):
    variables = quirks("hostile_name")
    clcts("repro", "array_info_size/size=1", "--out", "bug.c", **variables)
    clcts(program=COMPILE)
    assert clcts("l", program=["./a.out"], **variables) == "PASS\n"


def test_a_check_that_c_cannot_make_is_refused(toy):
    assert "cannot be written" in toy("repro", "one", "--out", "bug.c", code=3)
    assert not (toy.folder / "bug.c").exists()


@given(st.lists(st.tuples(st.integers(0, 900), st.integers(1, 99), st.integers(0, 3)), max_size=9))
def test_pieces_rebuild_any_array(edits):
    describer, data = Describer(), stream(1, 1000).copy()
    describer.draws.append(Draw(1, 1000, 2**64 - 1, 0))
    for at, size, kind in edits:
        data[at : at + size] = [~data[at : at + size], 7, stream(at, size), data[:size].copy()][
            kind
        ]
    rebuilt = [
        piece.draw.data[piece.start : piece.start + piece.size] ^ piece.salt
        if piece.draw
        else np.resize(np.frombuffer(piece.pattern, np.uint8), piece.size)
        for piece in describer.pieces(data)
    ]
    assert np.concatenate(rebuilt).tobytes() == data.tobytes()


def test_any_bytes_survive_a_literal_and_a_comment(tmp_path, quirks):
    data = bytes(range(256)) + b'??/ */ /* "\\\n\x001'
    source = f"""#include <stdio.h>
        /* {literals.comment(data.decode("latin-1"))} */
        int main(void) {{ fwrite({literals.string(data)}, 1, {len(data)}, stdout); }}"""
    command = ["cc", "-trigraphs", "-Wall", "-Werror", "-xc", "-", "-o", tmp_path / "a"]
    subprocess.run(command, input=source.encode(), check=True)
    assert subprocess.check_output([tmp_path / "a"]) == data


def test_every_step_of_the_harness_has_its_twin_in_c():
    source = "".join(path.read_text() for path in (ROOT / "clcts" / "harness").rglob("*.py"))
    steps = set(re.findall(r'(?:_check|trace\.step)\(\s*"(\w+)"', source))
    texts = "".join(path.read_text() for path in (ROOT / "clcts" / "repro").rglob("*.c"))
    assert len(steps) > 30
    assert steps - {"memcpy"} <= set(" ".join(re.findall(r"/\* helper: (.*) \*/", texts)).split())


def test_the_program_of_a_flush_that_waits_passes(clcts, quirks):
    clcts("repro", "waitlists/command=copy/waits=first_of_two", "--out", "bug.c")
    clcts(program=COMPILE)
    assert clcts(program=["./a.out"], **quirks("flush_waits")) == "PASS\n"


@pytest.mark.parametrize(
    ("fault", "case", "sign"),
    [
        ("sin_is_five_ulps_off", CASES["sin_is_five_ulps_off"], r"put_repeated\(.*, 32\);"),
        (
            "border_is_opaque",
            "test_2d/use=plain_nearest_unnormalized_clamp/format=ra_unorm_int8",
            r"image_width = 4, .image_height = 2\b",
        ),
    ],
)
@pytest.mark.slow
def test_a_program_has_one_input_and_a_small_image(bare, intel, quirks, fault, case, sign):
    bare("repro", case, "--icd", intel, "--out", "bug.c", **quirks(fault))
    text, bare.variables["OCL_ICD_VENDORS"] = bare.read("bug.c"), intel
    assert re.search(sign, text) and text.count("kernel void") == 1
    assert len(text.splitlines()) < 110
    expect_shows(bare, quirks(fault))


def test_tidying_keeps_the_failing_check_and_what_it_needs():
    body = [
        "unsigned char *data1 = allocate(99);",
        'put_repeated(data1, 99, "a", 1);',
        "unsigned char *host1 = host_alloc(99, 8, 0);",
        "memcpy(host1, data1, 99);",
        "CALL(clRead(host1));",
        "unsigned char *data2 = allocate(99);",
        'expect_equal("passed", host1, data2, 99);',
        "unsigned char *data3 = allocate(99);",
        'expect_equal("failed", host1, data3, 99);',
        "free(data3);",
    ]
    case = CaseResult("", Status.FAIL, symptom=Symptom("check"))
    assert tidied(to_the_point(Draft([], body, []), case)).body == [
        'unsigned char *host1 = put_repeated(host_alloc(99, 8, 0), 99, "a", 1);',
        "CALL(clRead(host1));",
        *body[7:9],
    ]


@pytest.fixture(scope="module")
def begins_with(tmp_path_factory):
    """What a file for Windows has in place of regex.h."""
    text = (ROOT / "clcts/repro/helpers/windows.c").read_text().split("helper: begins_with */")[1]
    text, folder = text.replace("static int begins", "int begins"), tmp_path_factory.mktemp("m")
    (folder / "m.c").write_text(f"#include <stdlib.h>\n#include <string.h>\n{text}")
    subprocess.run(["cc", "-shared", "-fPIC", "m.c", "-o", "m.so"], cwd=folder, check=True)
    return ctypes.CDLL(str(folder / "m.so")).begins_with


PIECES = st.sampled_from(["a", "0", " *", "\\[", "]", "[0-9]", "[a0-9_]+", "[ -~]{2}", "\\.", "a?"])
RUNS = st.lists(PIECES, max_size=2).map("".join)
CHOICES = st.lists(RUNS, min_size=2, max_size=3).map(lambda runs: f"({'|'.join(runs)})")


@given(st.lists(RUNS | CHOICES, max_size=3), st.lists(st.text("a0 [].", max_size=5), min_size=20))
def test_the_matcher_for_windows_agrees_with_pythons(quirks, begins_with, parts, texts):
    pattern = f"^{''.join(parts)}\n"
    for text in (f"{x}\nmore" for x in texts):
        assert begins_with(text.encode(), pattern.encode()) == bool(re.match(pattern, text))


@pytest.mark.parametrize(
    ("system", "text", "left"),
    [
        (
            "windows",
            r"open C:\Users\A B\k.cl in basic/foo; got 1/2",
            "open k.cl in basic/foo; got 1/2",
        ),
        ("windows", r"\\server\home\alice\a.dll -IC:/Users/me/inc", "a.dll -Iinc"),
        ("posix", r'printed "a:\tb\n"', r'printed "a:\tb\n"'),
    ],
)
def test_only_paths_lose_their_folders(system, text, left):
    assert without_paths(text, system) == left
