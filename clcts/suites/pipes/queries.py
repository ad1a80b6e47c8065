"""What a pipe, and a kernel that takes one, say of themselves."""

from clcts.harness import (
    POINTER_SIZE,
    Fixture,
    Info,
    MemFlags,
    MemType,
    Source,
    Tag,
    Value,
    axes,
    uints,
)
from clcts.harness.support import Query, queries_of

from . import PIPES, suite
from .round_trips import LEGAL_FLAGS

# Packet size and capacity. A size of 0 stands for the device's limit.
GEOMETRIES = {
    "512_by_1024": (512, 1024),
    "1_by_1": (1, 1),
    "odd": (13, 1001),
    "largest_packet": (0, 3),
    "many_packets": (1, 2**20 - 1),
}
NAMES = {
    "type": Info.MEM_TYPE,
    "context": Info.MEM_CONTEXT,
    "host_ptr": Info.MEM_HOST_PTR,
    "parent": Info.MEM_ASSOCIATED_MEMOBJECT,
    "offset": Info.MEM_OFFSET,
    "properties": Info.PIPE_PROPERTIES,
}
ACCESS = {
    "write_only": (0, Value.KERNEL_ARG_ACCESS_WRITE_ONLY),
    "read_only": (1, Value.KERNEL_ARG_ACCESS_READ_ONLY),
    "unqualified": (2, Value.KERNEL_ARG_ACCESS_READ_ONLY),
}

ARGUMENTS = Source(
    "kernel void takes_pipes(write_only pipe int a, read_only pipe int b, pipe int c) {}\n",
    "-cl-kernel-arg-info",
)


@suite.test(Tag.KHRONOS, cases=axes(of=(*GEOMETRIES, "argument")), needs=PIPES)
def test_pipe_info(t: Fixture, of: str) -> None:
    """A pipe reports its packet size and capacity, and a pipe argument its qualifier."""
    if of == "argument":
        t.need("source")
        kernel = t.kernel(ARGUMENTS, "takes_pipes")
        name = Info.KERNEL_ARG_TYPE_QUALIFIER
        t.expect_info(kernel, name, Value.KERNEL_ARG_TYPE_PIPE, argument=0)
        return
    size, capacity = GEOMETRIES[of]
    size = size or t.device.max_packet_size
    pipe = t.pipe(size, capacity)
    t.expect_info(pipe, Info.PIPE_PACKET_SIZE, size)
    t.expect_info(pipe, Info.PIPE_MAX_PACKETS, capacity)


@suite.test(cases=axes(access=ACCESS), needs=[*PIPES, "source"])
def test_pipe_argument_access(t: Fixture, access: tuple[int, Value]) -> None:
    """A pipe argument reports its access, which is read-only if it has no qualifier."""
    index, expected = access
    kernel = t.kernel(ARGUMENTS, "takes_pipes")
    t.expect_info(kernel, Info.KERNEL_ARG_ACCESS_QUALIFIER, expected, argument=index)


@suite.test(cases=axes(query=NAMES), needs=PIPES)
def test_pipe_memory_info(t: Fixture, query: Info) -> None:
    """A pipe reports its type and context, and no host pointer, parent, offset or properties."""
    pipe = t.pipe(4, 16)
    if query is Info.PIPE_PROPERTIES:
        t.need("opencl_3_0")
        t.expect_info(pipe, query)
    elif query is Info.MEM_CONTEXT:
        t.expect_info(pipe, query, t.context)
    else:
        t.expect_info(pipe, query, MemType.PIPE if query is Info.MEM_TYPE else 0)


@suite.test(cases=axes(flags=LEGAL_FLAGS), needs=PIPES)
def test_pipe_info_flags(t: Fixture, flags: MemFlags) -> None:
    """A pipe reports the flags that it was made with; for none, it may report the default pair."""
    allowed = [flags] if flags else [flags, LEGAL_FLAGS["both"]]
    t.expect_info(t.pipe(4, 16, flags), Info.MEM_FLAGS, *allowed)


@suite.test(
    cases=axes(query={"packet_size": Info.PIPE_PACKET_SIZE, "max_packets": Info.PIPE_MAX_PACKETS}),
    needs=PIPES,
)
def test_pipe_info_size_only(t: Fixture, query: Info) -> None:
    """Asked only for the size of either number, a pipe says 4."""
    expected = uints([4, 0])[:POINTER_SIZE]
    size_ret = t.poisoned(expected)
    t.call("clGetPipeInfo", t.pipe(4, 16), query, 0, None, size_ret)
    t.expect_equal(size_ret, expected, "the size")


@suite.test(cases=axes(query=queries_of("clGetPipeInfo")), needs=PIPES)
def test_pipe_info_forms(t: Fixture, query: Query) -> None:
    """Each query gives its size alone, its value alone, and both."""
    t.expect_any_form(t.pipe(12, 7), query.name)
