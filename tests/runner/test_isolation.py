"""What a failure costs: which workers are kept, and which cases run again."""

import json

import pytest

from clcts.records import Bug, CaseResult, Status, Symptom
from clcts.runner.isolation import Health, health_after
from tests.support import CATALOG

COPY, SINE = CATALOG["buffers/test_buffer_copy"], CATALOG["math_brute_force/test_sin"]


def failed(text, *also):
    return CaseResult("", Status.FAIL, symptom=Symptom(text.split(":")[0], text=text), also=[*also])


@pytest.mark.parametrize(
    ("test", "case", "health"),
    [
        (COPY, failed("check:expect_info:CL_MEM_SIZE"), Health.SOUND),
        (COPY, failed("check:expect_within:wrong"), Health.SOUND),
        (COPY, failed("error:clEnqueueMapBuffer:CL_INVALID_VALUE"), Health.SOUND),
        (COPY, failed("build:clBuildProgram:undefined_symbol"), Health.SOUND),
        (COPY, failed("error:clEnqueueMapBuffer:CL_SUCCESS"), Health.SUSPECT),
        (COPY, failed("error:clEnqueueReadBuffer:CL_OUT_OF_HOST_MEMORY"), Health.SUSPECT),
        (COPY, failed("error:clGetProgramInfo:too_much"), Health.SUSPECT),
        (COPY, failed("check:expect_contents:wrong"), Health.SUSPECT),
        (COPY, failed("check:expect_info:after"), Health.SUSPECT),
        (COPY, failed("check:expect_info:CL_X", "check:expect_guards:after"), Health.SUSPECT),
        (COPY, failed("output:heap_buffer_overflow"), Health.SUSPECT),
        (SINE, failed("check:expect_equal:wrong"), Health.SOUND),
        (SINE, failed("check:expect_guards:before"), Health.SUSPECT),
        (COPY, CaseResult("", Status.ERROR), Health.SUSPECT),
        (SINE, CaseResult("", Status.CRASH), Health.LOST),
        (SINE, CaseResult("", Status.TIMEOUT), Health.LOST),
    ],
)
def test_the_symptom_decides(test, case, health):
    assert health_after(test, case) is health


def test_a_known_bug_that_may_crash_makes_a_wrong_answer_suspect():
    case, bug = failed("check:expect_within:wrong"), Bug("a", ["*"], [Status.FAIL, Status.CRASH])
    assert health_after(COPY, case, [bug]) is Health.SUSPECT


def processes(toy):
    return len({pid for _, pid, _ in toy.toy_log()})


def test_a_thousand_wrong_answers_cost_one_more_process(toy):
    toy("run", "many", "-j", 1, "--out", "o", code=1, TOY="*:refused")
    assert len(toy.rows("o/failures.csv")) == 1000
    assert (processes(toy), len(toy.toy_log())) == (2, 1001)


def test_wrong_data_costs_a_process_for_each_test(toy):
    toy("run", "wide", "-j", 1, code=1, TOY="*/n=23:pass *:fail")
    assert (processes(toy), len(toy.toy_log())) == (4 + 1, 4 * 24 + 1)


def test_a_case_that_a_baseline_lists_as_a_flake_always_runs_again(toy):
    lines = "".join(f"wide/test_row_a/n={n},Flake\n" for n in range(5))
    toy("run", "row_a", "--baseline", toy.write("b", lines), TOY="row_a/n=[0-4]:flake")


def test_the_log_says_what_there_was_no_time_for(toy):
    code = "import clcts.runner.reruns as r; r.SHARE = r.LEAST_SECONDS = 0; import clcts.__main__"
    output = toy("-c", code, "run", "one", program=["python"], code=1, TOY="one:fail")
    assert "1 failure was not run again" in output
    assert len(toy.toy_log()) == 1


def test_a_victim_with_the_symptom_of_its_culprit_is_no_failure(toy):
    actions = "grid/a=1/b=x:fail_and_damage grid/*/b=y:quiet_victim"
    toy("run", "grid", "--out", "o", code=1, TOY=actions)
    assert toy.rows("o/failures.csv") == {"toy/test_grid/a=1/b=x": "Fail"}


def test_damage_that_fails_all_the_rest_is_one_failure(toy):
    toy("run", "row_a", "--out", "o", code=1, TOY="row_a/n=[05]:fail_and_damage *:quiet_victim")
    assert list(toy.rows("o/failures.csv")) == ["wide/test_row_a/n=0", "wide/test_row_a/n=5"]


def test_a_queue_that_fails_every_command_after_an_error_is_lost(toy):
    actions = "grid/a=1/b=x:refused_and_spoil_queue *:write"
    toy("run", "grid", "one", "two", "-j", 1, "--out", "o", code=1, TOY=actions)
    assert toy.rows("o/failures.csv") == {"toy/test_grid/a=1/b=x": "Fail"}


def may_crash(toy, case):
    bug = {"title": "late", "cases": [case], "ends": ["pass", "crash"]}
    drivers = [
        {"platform": x, "bugs": [bug]} for x in ("Portable Computing Language", "Intel(R) OpenCL")
    ]
    return toy.write("bugs.json", json.dumps({"format_version": 1, "drivers": drivers}))


def test_a_worker_is_replaced_after_a_case_that_may_yet_crash(toy):
    toy("run", "one", "two", "-j", 1, "--known-bugs-file", may_crash(toy, "toy/test_one"))
    assert processes(toy) == 2


def test_a_flake_is_no_victim_of_a_later_case(toy):
    bugs = may_crash(toy, "wide/test_row_a/n=9")
    toy("run", "row_a", "--known-bugs-file", bugs, "--out", "o", code=1, TOY="row_a/n=2:flake")
    assert toy.rows("o/failures.csv") == {"wide/test_row_a/n=2": "Flake"}
