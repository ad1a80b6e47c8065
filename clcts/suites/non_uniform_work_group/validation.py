"""Programs that must refuse a remainder, even on a device that could run one."""

from clcts.harness import UINT, Error, Fixture, Source, Tag, axes
from clcts.harness.support import sections

from . import suite

_TEXT = "kernel void count(global uint *cell) { atomic_inc(cell); }"
BUILDS = {
    "default_language": Source(_TEXT, language=None),
    "opencl_c_1_2": Source(_TEXT, language="CL1.2"),
    "uniform_option": Source(_TEXT, "-cl-uniform-work-group-size"),
}
RANGES = {"1d": (5,), "2d_last": (4, 3), "3d_middle": (2, 3, 2)}


@suite.test(Tag.VALIDATION, cases=axes(build=BUILDS, items=RANGES), needs=["non_uniform"])
def test_uniform_program(t: Fixture, build: Source, items: tuple[int, ...]) -> None:
    """A program of OpenCL C 1.x, or one built for uniform groups, takes only whole groups."""
    kernel, cell = t.kernel(build, "count"), t.array(UINT, 1)
    local = tuple(1 + side % 2 for side in items)
    if t.grid(kernel, local, (1, 1, 1)).local != local:
        t.skip("work-groups of one item divide every range")
    buffer = t.buffer(holding=cell)
    t.queue.launch(kernel, [buffer], local, local=local)
    with t.expect_error(
        Error.INVALID_WORK_GROUP_SIZE, "clEnqueueNDRangeKernel", sections.EXECUTING
    ):
        t.queue.launch(kernel, [buffer], items, local=local)
    t.expect_contents(buffer, cell + 2, "the count of work-items")
