"""A cut drops only what a right driver does not need, and is kept only if the failure stays."""

import pytest

from clcts.repro import cuts, literals
from clcts.repro.tidy import Draft
from clcts.runner.trial_run import Command, last_line, shortest

QUEUE = "cl_command_queue queue1 = CREATE(clCreateCommandQueue(context1, device, 0, &status));"
FINISH = "CALL(clFinish(queue1));"
LAUNCH = (
    "CALL(clEnqueueNDRangeKernel(queue1, kernel1, 1, NULL, (size_t[]){9}, NULL, 0, NULL, NULL));"
)
CHECK = 'expect_equal("it", host9, data1, 4);'


def made(n):
    return [
        f"unsigned char *host{n} = host_alloc(4, 128, 0);",
        f"cl_mem buffer{n} = CREATE(clCreateBuffer(context1, CL_MEM_COPY_HOST_PTR, 4, host{n}, &status));",  # noqa: E501
    ]


def argument(index, n):
    return f"CALL(clSetKernelArg(kernel1, {index}, 8, (cl_mem[]){{buffer{n}}}));"


def read(n, host=9, blocking="CL_TRUE"):
    return f"CALL(clEnqueueReadBuffer(queue1, buffer{n}, {blocking}, 0, 4, host{host}, 0, NULL, NULL));"  # noqa: E501


def after(cut, body, said=""):
    return cut(Draft([], body, []), said).body


def test_data_that_reaches_the_check_through_a_kernel_stays():
    first = [argument(0, 1), argument(1, 3), LAUNCH, read(3, host=8)]
    second = [argument(1, 2), LAUNCH, read(2), CHECK]
    body = [QUEUE, *made(1), *made(2), *made(3), *made(4), *first, *second]
    # The first launch may have changed buffer1, which the second is given too.
    kept = [QUEUE, *made(1), *made(2), *made(3), *first[:3], *second]
    assert after(cuts.without_bystanders, body) == kept


def test_a_launch_on_other_buffers_goes():
    other = [*made(1), argument(0, 1), LAUNCH]
    own = [*made(2), argument(0, 2), LAUNCH, read(2), CHECK]
    assert after(cuts.without_bystanders, [QUEUE, *other, *own]) == [QUEUE, *own]


def test_arguments_stay_for_a_query_that_depends_on_them():
    query = "CALL(clGetKernelWorkGroupInfo(kernel1, device, CL_X, 8, host9, NULL));"
    body = [QUEUE, *made(1), argument(0, 1), query, CHECK]
    assert after(cuts.without_bystanders, body) == body


def test_only_the_waits_before_the_last_command_go():
    assert after(cuts.without_waits, [LAUNCH, FINISH, LAUNCH, FINISH]) == [LAUNCH, LAUNCH, FINISH]


@pytest.mark.parametrize(
    "risk",
    [
        read(1, blocking="CL_FALSE"),
        QUEUE.replace("queue1", "queue2"),
        QUEUE.replace(" 0,", " CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,"),
        made(5)[1].replace("COPY", "USE"),
        "cl_event user_event1 = CREATE(clCreateUserEvent(context1, &status));",
        "struct printed *printed1 = start_capture();",
        "CALL(clEnqueueSVMMemcpy(queue1, CL_TRUE, svm1, host1, 4, 0, NULL, NULL));",
    ],
)
@pytest.mark.parametrize("cut", [cuts.without_waits, cuts.without_bystanders])
def test_no_wait_goes_if_a_right_driver_could_then_be_late(cut, risk):
    body = [risk, *made(3), read(3, host=8), FINISH, read(1), CHECK]
    assert after(cut, body) == body


def test_a_query_stays_if_its_answer_is_used():
    queries = [f"CALL(clGetDeviceInfo(device, CL_X, 4, host{n}, NULL));" for n in (1, 9)]
    assert after(cuts.without_queries, [*queries, CHECK]) == [queries[1], CHECK]
    assert after(cuts.without_queries, queries) == queries[1:]


def test_a_long_model_gives_way_to_the_byte_that_was_wrong():
    model = [f'memcpy(data1 + {n}, "a", 1);' for n in range(20)]
    body = [*model, "store_complement(host9, data1, 4);", read(1), CHECK]
    assert after(cuts.with_one_byte, body, "FAIL: it: byte 3 is 00, expected 61") == [
        "memset(host9, 0x9e, 4);",
        read(1),
        'expect_byte("it", host9, 3, 0x61);',
    ]


SOURCE = """#define ONE 1
#define TWO \\
    2
kernel void first(global int *x)
{
    *x = ONE;
}

kernel void second(global int *x) { *x = TWO; }
"""


@pytest.mark.parametrize(
    ("last", "gone"),
    [(CHECK, ["second", "TWO"]), ("BUILD(program2, clBuildProgram(program2));", [])],
)
def test_other_kernels_go_unless_the_failure_is_about_a_program(last, gone):
    top = [f"static const char *source1[] = {{\n{literals.lines(SOURCE)}}};"]
    body = [
        "clCreateProgramWithSource(context1, 1, source1, NULL, &status)",
        'clCreateKernel(program1, "first", &status)',
        last,
    ]
    (text,) = cuts.without_other_kernels(Draft(top, body, []), "").top
    assert [word for word in ("first", "ONE", "second", "TWO") if word not in text] == gone


def test_a_cut_that_loses_the_failure_is_not_kept():
    query, said = "CALL(clGetDeviceInfo(device, CL_X, 4, host1, NULL));", "FAIL: byte 1 is 00"
    draft = Draft([], [query, LAUNCH, FINISH, read(1), CHECK], [])
    kept = shortest(draft, said, lambda x: "FAIL: byte 1 is ff" if query in x.body else "PASS")
    assert kept.body == [query, LAUNCH, read(1), CHECK]


def test_without_a_compiler_a_program_says_nothing():
    commands = Command(["no-such-cc", "FILE"], {}), Command(["./a.out"], {})
    assert last_line("", commands, {"PATH": "/usr/bin:/bin"}) == ""
