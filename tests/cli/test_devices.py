"""The device is the one asked for, or there is none."""

import pytest

QUICK = ("run", "array_info_size")


def test_a_missing_device_lists_the_others(clcts):
    output = clcts(*QUICK, "--device", "gpu:0", code=3)
    assert "no device matches" in output
    assert "cpu:0" in output


def test_no_driver_says_what_to_install(bare):
    assert "pip install" in bare(*QUICK, code=3, OCL_ICD_VENDORS=bare.folder)


@pytest.mark.slow
def test_a_driver_is_chosen_by_name_and_pipes_break_a_tie(bare, intel, pocl):
    both = {"OCL_ICD_VENDORS": pocl, "OCL_ICD_FILENAMES": f"{intel}:{pocl}"}
    assert "Driver: Portable" in bare(*QUICK, "--device", "POCL", **both)
    assert "Driver: Intel" in bare(*QUICK, **both)
    assert "Driver: Portable" in bare(*QUICK, "--icd", pocl, OCL_ICD_VENDORS=intel)
    assert "several devices" in bare(*QUICK, "--device", "cpu", code=3, **both)
    assert bare("devices", **both).count("cpu:") == 2


def test_a_pip_driver_never_stands_in_for_a_broken_one(bare, intel):
    bare.write("mine.icd", "libnothing.so\n")
    output = bare(*QUICK, code=3, OPENCL_VENDOR_PATH=bare.folder)
    assert "libnothing.so" in output
    assert "must not stand in" in output
    bare(*QUICK, "--device", "intel", OPENCL_VENDOR_PATH=bare.folder)


def test_upstreams_variables(clcts):
    clcts(*QUICK, CL_DEVICE_TYPE="CL_DEVICE_TYPE_CPU", CL_PLATFORM_INDEX=0)
    assert "has no device 1" in clcts(*QUICK, code=3, CL_DEVICE_INDEX=1)


def test_pipes_skip_with_a_reason_unless_required(bare, pocl):
    output = bare("run", "pipes", "--icd", pocl)
    assert output.count("does not support pipes") == 1
    assert output.splitlines()[-1].startswith("SKIPPED")
    assert "FAILED --require" in bare("run", "pipes", "--icd", pocl, "--require", "pipes", code=1)


@pytest.mark.parametrize(
    "words",
    [
        "run --seed -1",
        "run --elements 0",
        "run --timeout nan",
        "run --shard 3/2",
        "run --require teleport",
        "run --icd ./absent.so",
        "run --baseline absent.csv",
        "resume absent",
        "diff absent absent",
        "repro buffer_read_int --out bug.c",
    ],
)
def test_bad_usage_is_exit_2_and_names_the_cause(bare, words):
    output = bare(*words.split(), code=2)
    assert any(word in output for word in words.split()[1:])


@pytest.mark.parametrize("directly", [False, True], ids=["system", "the driver itself"])
def test_another_loader(bare, intel, pocl, directly):
    loader = intel if directly else "system"
    words = ("--loader", loader, "--device", "intel")
    assert "PASSED 2 of 2" in bare(*QUICK, "buffer_read_struct", *words, "--out", "o")
    assert bare.results("o")["request"]["loader"] == loader
    assert ("Portable" in bare("devices", "--loader", loader)) is not directly


def test_a_loader_that_is_none(bare):
    assert "libnothing.so" in bare(*QUICK, "--loader", "libnothing.so", code=3)
    assert "clGetPlatformIDs" in bare(*QUICK, "--loader", "libm.so.6", code=3)


def test_a_device_of_another_byte_order_is_refused(clcts, quirks):
    output = clcts("run", "array_info_size", code=3, **quirks("big_endian"))
    assert "is big-endian, and this host is little-endian" in output
