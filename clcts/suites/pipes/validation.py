"""Invalid calls, invalid programs, and what a device advertises."""

from clcts.harness import (
    Control,
    Error,
    Fixture,
    Info,
    MemFlags,
    Numbers,
    Rule,
    Source,
    Tag,
    asking,
    axes,
    invalid,
    uints,
)
from clcts.harness.support import pragmas, sections

from . import PIPES, suite
from .forms import SUB_GROUP_PROBE

CREATION_RULES = {
    "packet_size_zero": Rule(Error.INVALID_PIPE_SIZE, {"pipe_packet_size": 0}),
    "packet_size_above_limit": Rule(
        Error.INVALID_PIPE_SIZE, lambda t, valid: {"pipe_packet_size": t.device.max_packet_size + 1}
    ),
    "capacity_zero": Rule(Error.INVALID_PIPE_SIZE, {"pipe_max_packets": 0}),
    "properties": invalid(properties=Numbers("cl_pipe_properties", 1, 1, 0)),
    "null_context": Rule(Error.INVALID_CONTEXT, {"context": None}),
    **{
        f"flag_{name.lower()}": invalid(flags=flag)
        for name, flag in MemFlags.__members__.items()
        if flag not in MemFlags.READ_WRITE | MemFlags.HOST_NO_ACCESS
        and flag < MemFlags.SVM_FINE_GRAIN_BUFFER
    },
}
QUERY_RULES = {
    "null_pipe": Rule(Error.INVALID_MEM_OBJECT, {"pipe": None}),
    "unknown_name": invalid(param_name=0x7FFF),
    "too_small": invalid(param_value_size=3),
}

_PROGRAM = """{outside}
kernel void k({access} pipe int p, read_only pipe int q, global int *data{parameter})
{{
    {inside}
}}
"""
_VALID = {"outside": "", "access": "read_only", "parameter": "", "inside": "read_pipe(q, data);"}
INVALID_PROGRAMS = {
    "read_write_pipe": {"access": "read_write"},
    "kernel_variable": {"inside": "pipe int mine;"},
    "program_scope_variable": {"outside": "pipe int everyones;"},
    "struct_member": {"outside": "struct holder { pipe int member; };"},
    "union_member": {"outside": "union holder { pipe int member; int other; };"},
    "array": {"outside": "typedef pipe int ints; void f(ints several[2]) {}"},
    "pointer": {"outside": "typedef pipe int ints; void f(ints *pointer) {}"},
    "return_type": {"outside": "typedef pipe int ints; ints f(ints given) { return given; }"},
    "assignment": {"inside": "p = q;"},
    "comparison": {"inside": "*data = p == q;"},
    "address_of": {"inside": "(void)&p;"},
    "reserve_id_at_program_scope": {"outside": "global reserve_id_t id;"},
    "reserve_id_argument": {"parameter": ", reserve_id_t id"},
}

MACROS = Source("""
kernel void macros(global uint *answer)
{
    answer[0] = answer[1] = 0;
#ifdef __opencl_c_pipes
    answer[0] = 1;
#ifdef __opencl_c_generic_address_space
    answer[1] = 1;
#endif
#endif
}
""")
LIMITS = {
    "max_args": Info.DEVICE_MAX_PIPE_ARGS,
    "max_active_reservations": Info.DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS,
    "max_packet_size": Info.DEVICE_PIPE_MAX_PACKET_SIZE,
}


Control(
    "clCreatePipe",
    sections.CREATING_PIPES,
    lambda t: {"context": t.context, "pipe_packet_size": 4, "pipe_max_packets": 16},
).test(suite, "test_create_pipe_errors", CREATION_RULES, needs=PIPES)
Control(
    "clGetPipeInfo",
    sections.PIPE_QUERIES,
    lambda t: asking(t, Info.PIPE_MAX_PACKETS, pipe=t.pipe(4, 16)),
).test(suite, "test_pipe_info_errors", QUERY_RULES, needs=PIPES)


@suite.test(Tag.VALIDATION, cases=axes(rule=INVALID_PROGRAMS), needs=PIPES)
def test_pipe_program_errors(t: Fixture, rule: dict[str, str]) -> None:
    """A program that breaks a restriction on pipes does not build."""
    t.context.build(t.context.program(_PROGRAM.format(**_VALID)))
    program = t.context.program(_PROGRAM.format(**_VALID | rule))
    with t.expect_error(
        Error.BUILD_PROGRAM_FAILURE, "clBuildProgram", sections.C_PIPE_RESTRICTIONS
    ):
        t.context.build(program)


@suite.test(Tag.VALIDATION, needs=(*PIPES, "subgroups"))
def test_pipe_subgroup_builtins(t: Fixture) -> None:
    """A device with both pipes and sub-groups builds the sub-group pipe functions."""
    program = t.context.program(pragmas(SUB_GROUP_PROBE.needs) + SUB_GROUP_PROBE.text)
    with t.expect_error(Error.SUCCESS, "clBuildProgram", sections.C_SUB_GROUPS):
        t.context.build(program)


@suite.test(Tag.VALIDATION, needs=["opencl_3_0"])
def test_pipe_feature_macros(t: Fixture) -> None:
    """`__opencl_c_pipes` agrees with the device, and comes with the generic address space."""
    expected = [int(t.device.has("pipes"))] * 2
    if t.device.has("pipes"):
        t.expect_info(t.context.devices[0], Info.DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 1)
    answer = t.buffer(unlike=uints(expected))
    t.queue.launch(t.kernel(MACROS, "macros"), [answer], 1)
    t.expect_numbers(t.read(answer, uints(expected)), expected, "the two feature macros")
    t.expect_that(
        t.device.has("__opencl_c_pipes") == t.device.has("pipes"),
        "CL_DEVICE_OPENCL_C_FEATURES and CL_DEVICE_PIPE_SUPPORT disagree about pipes",
    )


@suite.test(Tag.VALIDATION, cases=axes(rule=(*LIMITS, "create", "info")), needs=["opencl_3_0"])
def test_pipes_unsupported(t: Fixture, rule: str) -> None:
    """A device without pipes reports limits of 0, and refuses both pipe calls."""
    if t.device.has("pipes"):
        t.skip("the device supports pipes")
    if rule in LIMITS:
        t.expect_info(t.context.devices[0], LIMITS[rule], 0)
    elif rule == "create":
        t.buffer(size=64)
        also = [Error.INVALID_PIPE_SIZE]  # the largest packet has 0 bytes
        with t.expect_error(
            Error.INVALID_OPERATION, "clCreatePipe", sections.OPTIONAL_PIPES, also=also
        ):
            t.call("clCreatePipe", t.context, MemFlags.NONE, 4, 16, None)
    else:
        buffer, value = t.buffer(size=64), t.host(uints(0))
        with t.expect_error(Error.INVALID_MEM_OBJECT, "clGetPipeInfo", sections.OPTIONAL_PIPES):
            t.call("clGetPipeInfo", buffer, Info.PIPE_MAX_PACKETS, 4, value, None)
