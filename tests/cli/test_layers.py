"""A layer that was asked for is loaded, or nothing runs."""

import pytest

LAYER = """
#include <stdio.h>
int clGetLayerInfo(unsigned name, size_t size, unsigned *value, size_t *size_ret) {
    return *value = VERSION, 0;
}
int clInitLayer(unsigned entries, const void *below, unsigned *entries_ret, const void **table) {
    fputs("the layer has started\n", stderr);
    return *entries_ret = entries, *table = below, STATUS;
}
"""
CASE = "array_info_size/size=1"


def built(clcts, *options):
    source = clcts.write("layer.c", LAYER.replace("started\n", "started\\n"))
    defaults = "-DVERSION=100", "-DSTATUS=0"
    clcts(program=["cc", "-w", "-shared", "-fPIC", *defaults, *options, source, "-o", "layer.so"])
    return clcts.folder / "layer.so"


def test_a_layer_with_only_the_first_two_functions_is_loaded(clcts, quirks):
    output = clcts("run", CASE, OPENCL_LAYERS=built(clcts))
    assert "the layer has started" in output


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("-DSTATUS=-30", "Its clInitLayer must succeed"),
        ("-DVERSION=7", "must give 100 as its CL_LAYER_API_VERSION"),
        ("-DclInitLayer=other", "must export clGetLayerInfo and clInitLayer"),
    ],
)
def test_a_layer_that_cannot_be_loaded_ends_the_run(clcts, quirks, option, cause):
    assert cause in clcts("run", CASE, code=3, OPENCL_LAYERS=built(clcts, option))


def test_so_does_one_that_is_not_there(clcts, quirks):
    layers = f"{quirks()['OPENCL_LAYERS']}:/no/such/layer.so"
    assert "/no/such/layer.so in OPENCL_LAYERS does not load" in clcts(
        "run", CASE, code=3, OPENCL_LAYERS=layers
    )


def test_and_any_that_a_driver_without_a_loader_would_go_around(bare, intel, quirks):
    assert "left out by the loader" in bare("run", CASE, "--loader", intel, code=3, **quirks())
