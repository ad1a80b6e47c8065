"""What a case makes is given back, and no driver error is lost."""

import re
from types import SimpleNamespace

import pytest

from clcts.harness import Failure
from clcts.harness.objects.ownership import Owner


def test_unwinding_opens_gates_then_releases_newest_first_past_errors():
    done = []

    class Item(str):
        def release(self):
            done.append(str(self))
            if self == "second":
                raise Failure("refused")

    owner = Owner(None)
    owner.items += map(Item, ("first", "second", "third"))
    owner.queues.append(lambda: done.append("finish"))
    owner.gates.append(SimpleNamespace(settle=lambda: done.append("gate")))
    with pytest.raises(Failure, match="refused"):
        owner.unwind()
    assert done == ["gate", "finish", "third", "second", "first"]


@pytest.mark.slow
def test_no_reference_outlives_a_run(clcts, quirks):
    chosen = (
        "events",
        "vload_vstore_rows",
        "progvar_lifetime",
        "enqueue_multi_queue",
        "library_function",
        "formats_of_programs",
        "*_migrate",
        "*sequence",
        "*released*",
        "buffer_read_int",
        "pipe_full",
    )
    words = ("run", *chosen, "--exclude", "*wrapping*", "--exclude", "*_on_error_*")
    # The layer does not see what an extension's call makes.
    words += ("--exclude", "*multi_device", "--exclude", "cl_*", "--known-bugs")
    output = clcts(*words, "--in-process", "--elements", 64, **quirks("count_references"))
    taken, held = re.findall(r"references: (\d+) taken, (-?\d+) held", output)[-1]
    assert int(taken) > 1000
    assert held == "0"


def test_no_reference_outlives_a_failure(clcts, quirks):
    variables = quirks("count_references", "read_ignores_wait_list")
    # A read that does not wait is seen only if it starts soon enough.
    words = "buffer_command_order/command=read/*", "--repeat", 10, "--in-process"
    output = clcts("run", *words, code=1, **variables)
    assert re.findall(r"references: \d+ taken, (-?\d+) held", output)[-1] == "0"


def test_a_passing_shortage_is_not_retried(clcts, quirks):
    output = clcts("run", "buffer_fill_int", code=1, **quirks("create_out_of_memory_once"))
    assert "clCreateBuffer returned CL_MEM_OBJECT_ALLOCATION_FAILURE (-4)" in output


def test_a_failed_build_shows_its_log(bare, intel):
    output = bare("run", "--icd", intel, "pipe_subgroup_builtins", code=1)
    assert re.search(r"build log:\n(.*\n)*.*sub_group_reserve", output)


def test_a_size_beyond_the_device_skips(clcts):
    output = clcts("run", "buffer_read_long/width=16", "--elements", 2**31 - 1)
    assert "SKIPPED 1 of 1 tests." in output
    assert "memory" in output
