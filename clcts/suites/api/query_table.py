"""Every query of every kind of object, in every form."""

from collections.abc import Callable

from clcts.harness import Fixture, Handle, Handles, Info, MemType, Source, Tag, axes
from clcts.harness.support import Query, queries_of, sections

from . import suite
from .contexts import on_platform
from .lifetime import KINDS
from .memory import image_of
from .queues import ON_DEVICE, PROFILING, with_mode
from .samplers import NORMALIZED, with_properties

DESCRIBED = Source(
    """
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void described(global const uint *numbers) {}
""",
    "-cl-kernel-arg-info",
)


def _queue(t: Fixture) -> Handle:
    return with_mode(t, PROFILING) if t.device.has("opencl_2_0") else t.queue


def _sampler(t: Fixture) -> Handle:
    return (
        with_properties(t, [NORMALIZED, 0, 0])
        if t.device.has("opencl_2_0")
        else KINDS["sampler"].make(t)
    )


def _pipe(t: Fixture) -> Handle:
    t.need("pipes")
    return t.pipe(4, 16)


def _event(t: Fixture) -> Handle:
    (event := t.queue.marker()).wait()
    return event


def kernel(t: Fixture) -> Handle:
    return t.kernel(DESCRIBED, "described")


SUBJECTS: dict[str, tuple[Callable[[Fixture], Handle], str]] = {
    "clGetContextInfo": (
        lambda t: t.call("clCreateContext", on_platform(t), 1, Handles([t.device_id]), None, None),
        sections.CONTEXTS,
    ),
    "clGetCommandQueueInfo": (_queue, sections.QUEUES),
    "clGetMemObjectInfo": (lambda t: t.buffer(size=64), sections.MEMORY_QUERIES),
    "clGetImageInfo": (lambda t: image_of(t, MemType.IMAGE2D)[0], sections.IMAGE_QUERIES),
    "clGetPipeInfo": (_pipe, sections.PIPE_QUERIES),
    "clGetSamplerInfo": (_sampler, sections.SAMPLERS),
    "clGetKernelInfo": (kernel, sections.KERNEL_QUERIES),
    "clGetKernelWorkGroupInfo": (kernel, sections.KERNEL_QUERIES),
    "clGetKernelArgInfo": (kernel, sections.KERNEL_QUERIES),
    "clGetEventInfo": (_event, sections.EVENT_OBJECTS),
}
QUERIES = [
    query
    for call in SUBJECTS
    for query in queries_of(call, core=True)
    if query.name is not Info.KERNEL_GLOBAL_WORK_SIZE
]


def _subjects(t: Fixture, query: Query) -> tuple[Handle, int | Handle]:
    second = 0 if query.call == "clGetKernelArgInfo" else t.device_id
    if query.name is Info.QUEUE_SIZE:
        t.need("device_queues")
        return with_mode(t, ON_DEVICE), second
    return SUBJECTS[query.call][0](t), second


@suite.test(cases=axes(query=QUERIES))
def test_object_query_forms(t: Fixture, query: Query) -> None:
    """An answer has its size, and is the same without that, and with room to spare."""
    subject, second = _subjects(t, query)
    t.expect_any_form(subject, query.name, argument=second)


@suite.test(Tag.VALIDATION, cases=axes(query=QUERIES))
def test_object_query_too_small(t: Fixture, query: Query) -> None:
    """A destination that is too small gives CL_INVALID_VALUE."""
    subject, second = _subjects(t, query)
    t.expect_too_small(subject, query.name, SUBJECTS[query.call][1], argument=second)
