"""Every query of every kind of object, in every form."""

from collections.abc import Callable

from clcts.harness import Fixture, Handle, Handles, Info, MemType, Source, Tag, axes
from clcts.harness.support import Query, queries_of, sections

from . import suite
from .lifetime import KINDS
from .memory import image_of
from .platforms import on_platform
from .queues import ON_DEVICE, PROFILING, with_mode
from .samplers import NORMALIZED, with_properties

DESCRIBED = Source(
    """
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void described(global const uint *numbers) {}
""",
    "-cl-kernel-arg-info",
)
PLAIN = Source("kernel void plain(global uint *numbers) {}")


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
    if query.call == "clGetKernelArgInfo":
        t.need("source")
    if query.name is Info.QUEUE_SIZE:
        t.need("device_queues")
        return with_mode(t, ON_DEVICE), second
    return SUBJECTS[query.call][0](t), second


@suite.test(cases=axes(query=QUERIES))
def test_object_query_forms(t: Fixture, query: Query) -> None:
    """An answer has its size, and is the same without that, and with room to spare."""
    subject, second = _subjects(t, query)
    t.expect_any_form(subject, query.name, argument=second)


def _old_queue(t: Fixture) -> Handle:
    queue: Handle = t.call("clCreateCommandQueue", t.context, t.device_id, 0)
    return queue


def _bare_queue(t: Fixture) -> Handle:
    t.need("opencl_2_0")
    queue: Handle = t.call("clCreateCommandQueueWithProperties", t.context, t.device_id, None)
    return queue


def _bare_sampler(t: Fixture) -> Handle:
    t.need("opencl_2_0", "images")
    sampler: Handle = t.call("clCreateSamplerWithProperties", t.context, None)
    return sampler


# Objects that were given no properties, or have no text of some kind. Each has such a query.
UNADORNED: dict[str, tuple[Callable[[Fixture], Handle], Info]] = {
    "context": (lambda t: t.context, Info.CONTEXT_PROPERTIES),
    "old_queue": (_old_queue, Info.QUEUE_PROPERTIES_ARRAY),
    "queue": (_bare_queue, Info.QUEUE_PROPERTIES_ARRAY),
    "queue_mode": (_bare_queue, Info.QUEUE_PROPERTIES),
    "old_sampler": (KINDS["sampler"].make, Info.SAMPLER_PROPERTIES),
    "sampler": (_bare_sampler, Info.SAMPLER_PROPERTIES),
    "sub_buffer": (lambda t: t.buffer(size=64).sub_buffer(slice(0, 9)), Info.MEM_PROPERTIES),
    "image": (lambda t: image_of(t, MemType.IMAGE2D)[0], Info.MEM_PROPERTIES),
    "pipe": (_pipe, Info.MEM_PROPERTIES),
    "kernel": (lambda t: t.kernel(PLAIN, "plain"), Info.KERNEL_ATTRIBUTES),
    "il_of_source": (lambda t: t.context.program(PLAIN.text), Info.PROGRAM_IL),
    "log_before_build": (lambda t: t.context.program(PLAIN.text), Info.PROGRAM_BUILD_LOG),
    "options_before_build": (lambda t: t.context.program(PLAIN.text), Info.PROGRAM_BUILD_OPTIONS),
    "user_event_queue": (lambda t: t.context.user_event(), Info.EVENT_COMMAND_QUEUE),
}


@suite.test(cases=axes(of=UNADORNED))
def test_empty_answer_forms(t: Fixture, of: tuple[Callable[[Fixture], Handle], Info]) -> None:
    """An answer that is empty or a default is the same in each form of the call too."""
    make, name = of
    if name is Info.PROGRAM_IL:
        t.need("opencl_2_1", "spirv")
    t.expect_any_form(make(t), name, argument=t.device_id)


@suite.test(Tag.VALIDATION, cases=axes(query=QUERIES))
def test_object_query_too_small(t: Fixture, query: Query) -> None:
    """A destination that is too small gives CL_INVALID_VALUE."""
    subject, second = _subjects(t, query)
    t.expect_too_small(subject, query.name, SUBJECTS[query.call][1], argument=second)
