"""The error rules of the calls that make, build and query programs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from clcts.harness import (
    POINTER_SIZE,
    QUERY_RULES,
    UINT,
    Arguments,
    Control,
    Error,
    Fixture,
    FloatFlags,
    Handles,
    Info,
    Program,
    Rule,
    Tag,
    Text,
    asking,
    axes,
    invalid,
    sizes,
)
from clcts.harness.support import sections

from . import suite
from .binaries import built_in_kernels
from .linking import calls
from .macros import VERSIONS, languages
from .queries import SHARED, in_state
from .terms import BROKEN, TERM_ID, built, compiled, expect_parts, module, simple

NULL_CONTEXT = {"null_context": Rule(Error.INVALID_CONTEXT, {"context": None})}
NULL_PROGRAM = {"null_program": Rule(Error.INVALID_PROGRAM, {"program": None})}
NO_OPTION = {"options": b"-no-such-option"}


def _with_program(code: Error, make: Callable[[Fixture], Program], *also: Error) -> Rule:
    return Rule(code, lambda t, _: {"program": make(t)}, also=also)


def _devices(t: Fixture) -> Arguments:
    return {"num_devices": 1, "device_list": Handles([t.device_id])}


DEVICE_RULES = {
    "null_devices": invalid(device_list=None),
    "no_device_count": invalid(num_devices=0),
    "null_device": Rule(Error.INVALID_DEVICE, {"device_list": Handles([None], "cl_device_id")}),
    "foreign_device": Rule(
        Error.INVALID_DEVICE, lambda t, _: {"device_list": Handles([t.other_device()])}
    ),
}


def _device_rules(unfit: Error) -> dict[str, Rule]:
    """`unfit` is the error if what the call is given does not suit the foreign device."""
    return DEVICE_RULES | {"foreign_device": replace(DEVICE_RULES["foreign_device"], also=(unfit,))}


BUILD_RULES = DEVICE_RULES | {
    "data_without_callback": Rule(Error.INVALID_VALUE, lambda t, _: {"user_data": t.callback()})
}

Control(
    "clCreateProgramWithSource",
    sections.CREATING_PROGRAMS,
    lambda t: {"context": t.context, "count": 2, "strings": Text(simple(), "")},
).test(
    suite,
    "test_source_errors",
    NULL_CONTEXT
    | {
        "no_count": invalid(count=0),
        "null_strings": invalid(strings=None),
        "null_first": invalid(strings=Text(None, simple())),
        "null_last": invalid(strings=Text(simple(), None)),
    },
)


def _binary(t: Fixture) -> Arguments:
    program = t.kernel(SHARED, "result").program
    (size,) = t.query(program, Info.PROGRAM_BINARY_SIZES)
    lengths, binaries = (
        t.output(POINTER_SIZE),
        Handles([t.output(2 * size)], "const unsigned char *"),
    )
    t.call("clGetProgramInfo", program, Info.PROGRAM_BINARY_SIZES, POINTER_SIZE, lengths, None)
    t.call("clGetProgramInfo", program, Info.PROGRAM_BINARIES, POINTER_SIZE, binaries, None)
    return {"context": t.context, **_devices(t), "lengths": lengths, "binaries": binaries}


def _junk(t: Fixture, valid: Arguments) -> Arguments:
    junk = t.host(t.random(4096))
    return {"lengths": sizes(4096), "binaries": Handles([junk], "const unsigned char *")}


FROM_BINARY = Control("clCreateProgramWithBinary", sections.CREATING_PROGRAMS, _binary)
EACH_BINARY = {
    "no_length": invalid(lengths=sizes(0)),
    "null_binary": invalid(binaries=Handles([None], "const unsigned char *")),
    "junk": Rule(Error.INVALID_BINARY, _junk),
}
FROM_BINARY.test(
    suite,
    "test_binary_errors",
    NULL_CONTEXT
    | _device_rules(Error.INVALID_BINARY)
    | EACH_BINARY
    | {"null_lengths": invalid(lengths=None), "null_binaries": invalid(binaries=None)},
)


@suite.test(Tag.VALIDATION, cases=axes(rule=EACH_BINARY))
def test_binary_status_errors(t: Fixture, rule: Rule) -> None:
    """A binary that is refused has that error as its status."""
    status = t.output(4)
    FROM_BINARY.expect_refusal(t, rule, binary_status=status)
    t.expect_number("the binary's status", t.number(status), (rule.code or 0) % 2**32)


def _il(t: Fixture) -> Arguments:
    words = module(t)
    return {"context": t.context, "il": t.host(words), "length": len(words)}


Control("clCreateProgramWithIL", sections.CREATING_PROGRAMS, _il).test(
    suite,
    "test_il_errors",
    NULL_CONTEXT
    | {
        "null_il": invalid(il=None),
        "no_length": invalid(length=0),
        "junk": Rule(Error.INVALID_VALUE, lambda t, valid: {"il": t.random(valid["length"])}),
    },
)


def _constant(t: Fixture) -> Arguments:
    program = t.context.program_from_il(t.host(module(t)), built=False)
    return {"program": program, "spec_id": TERM_ID, "spec_size": 4, "spec_value": UINT.vector(2)(1)}


Control("clSetProgramSpecializationConstant", sections.SPECIALIZATION, _constant).test(
    suite,
    "test_specialization_errors",
    NULL_PROGRAM
    | {
        "from_source": _with_program(
            Error.INVALID_PROGRAM, lambda t: t.context.program(simple()), Error.INVALID_SPEC_ID
        ),
        "unknown_id": Rule(Error.INVALID_SPEC_ID, {"spec_id": 999}),
        "wrong_size": invalid(spec_size=8),
        "null_value": invalid(spec_value=None),
    },
    needs=["opencl_2_2"],
)


@suite.test(Tag.VALIDATION, cases=axes(names={"unknown": b"no_such_kernel", "null": None}))
def test_built_in_name_errors(t: Fixture, names: bytes | None) -> None:
    """A name that no built-in kernel has gives CL_INVALID_VALUE, on any device."""
    call = "clCreateProgramWithBuiltInKernels"
    with t.expect_error(Error.INVALID_VALUE, call, sections.CREATING_PROGRAMS):
        t.call(call, t.context, *_devices(t).values(), names)


Control(
    "clCreateProgramWithBuiltInKernels",
    sections.CREATING_PROGRAMS,
    lambda t: {
        "context": t.context,
        **_devices(t),
        "kernel_names": built_in_kernels(t)[0].encode(),
    },
).test(suite, "test_built_in_errors", NULL_CONTEXT | _device_rules(Error.INVALID_VALUE))


def _to_build(t: Fixture) -> Arguments:
    return {"program": t.context.program(simple()), **_devices(t)}


def _with_a_kernel(t: Fixture) -> Program:
    return built(t, simple()).kernel("result").program


def _unoffered_rounding(t: Fixture, valid: Arguments) -> Arguments:
    if (
        t.query(t.device_id, Info.DEVICE_SINGLE_FP_CONFIG)
        & FloatFlags.CORRECTLY_ROUNDED_DIVIDE_SQRT
    ):
        t.skip("the device rounds division correctly")
    return {"options": b"-cl-fp32-correctly-rounded-divide-sqrt"}


def _unoffered_language(t: Fixture, valid: Arguments) -> Arguments:
    lacking = sorted(set(VERSIONS.values()) - languages(t) - {(1, 0)})
    version = lacking[0] if lacking else t.skip("the device offers every version of OpenCL C")
    return {"options": "-cl-std=CL{}.{}".format(*version).encode()}


def _warning_as_error(t: Fixture, valid: Arguments) -> Arguments:
    """OpenCL C requires a warning here. It requires few others."""
    text = f"#pragma OPENCL EXTENSION cl_no_such_extension : disable\n{simple()}"
    built(t, text)
    return {"program": t.context.program(text), "options": b"-Werror"}


def _compiler_rules(options: Error, failure: Error) -> dict[str, Rule]:
    return (
        NULL_PROGRAM
        | BUILD_RULES
        | {
            "unknown_option": Rule(options, NO_OPTION),
            "option_of_a_library": Rule(options, {"options": b"-enable-link-options"}),
            "long_unknown_option": Rule(options, {"options": b"-" + b"no-such-option" * 400}),
            "unknown_language": Rule(options, {"options": b"-cl-std=CL9.7"}, also=(failure,)),
            "unoffered_language": Rule(None, _unoffered_language),
            "unoffered_rounding": Rule(None, _unoffered_rounding),
            "broken_source": _with_program(failure, lambda t: t.context.program(BROKEN)),
            "warning_as_error": Rule(failure, _warning_as_error),
            "missing_header": _with_program(
                failure, lambda t: t.context.program('#include "no.h"')
            ),
            "has_a_kernel": _with_program(Error.INVALID_OPERATION, _with_a_kernel),
        }
    )


Control("clBuildProgram", sections.BUILDING, _to_build).test(
    suite,
    "test_build_errors",
    _compiler_rules(Error.INVALID_BUILD_OPTIONS, Error.BUILD_PROGRAM_FAILURE)
    | {
        "undefined_function": _with_program(
            Error.BUILD_PROGRAM_FAILURE, lambda t: t.context.program(calls(1).texts[0])
        ),
        "linked": _with_program(Error.INVALID_OPERATION, lambda t: in_state(t, "linked")),
    },
)


def _to_compile(t: Fixture) -> Arguments:
    headers = Handles([t.context.program("#define UNUSED\n")])
    names = {"header_include_names": Text("unused.h")}
    return _to_build(t) | {"num_input_headers": 1, "input_headers": headers, **names}


Control("clCompileProgram", sections.LINKING, _to_compile).test(
    suite,
    "test_compile_errors",
    _compiler_rules(Error.INVALID_COMPILER_OPTIONS, Error.COMPILE_PROGRAM_FAILURE)
    | {
        "option_of_the_linker": Rule(
            Error.INVALID_COMPILER_OPTIONS, {"options": b"-create-library"}
        ),
        "no_header_count": invalid(num_input_headers=0),
        "null_headers": invalid(input_headers=None),
        "null_header_names": invalid(header_include_names=None),
        "from_binary": _with_program(Error.INVALID_OPERATION, lambda t: in_state(t, "from_binary")),
        "foreign_header": Rule(
            Error.INVALID_CONTEXT,
            lambda t, _: {
                "input_headers": Handles([t.foreign_context().program("#define UNUSED\n")])
            },
            needs=("opencl_3_1",),
        ),
    },
)


def _inputs(*programs: Program | None) -> Arguments:
    return {"num_input_programs": len(programs), "input_programs": Handles(programs, "cl_program")}


def _beside(code: Error, make: Callable[[Fixture], Program | None], *needs: str) -> Rule:
    return Rule(code, lambda t, valid: _inputs(*valid["input_programs"].items, make(t)), needs)


def _foreign_object(t: Fixture) -> Program:
    (program := t.foreign_context().program(calls(1).texts[1])).compile([])
    return program


Control(
    "clLinkProgram",
    sections.LINKING,
    lambda t: {"context": t.context, **_devices(t), **_inputs(compiled(t, simple()))},
).test(
    suite,
    "test_link_errors",
    NULL_CONTEXT
    | BUILD_RULES
    | {
        "no_input_count": invalid(num_input_programs=0),
        "null_inputs": invalid(input_programs=None),
        "no_inputs": invalid(num_input_programs=0, input_programs=None),
        "null_input": _beside(Error.INVALID_PROGRAM, lambda t: None),
        "uncompiled_input": _beside(Error.INVALID_OPERATION, lambda t: t.context.program("")),
        "foreign_input": _beside(Error.INVALID_CONTEXT, _foreign_object, "opencl_3_1"),
        "defined_twice": _beside(Error.LINK_PROGRAM_FAILURE, lambda t: compiled(t, simple(1))),
        "unknown_option": Rule(Error.INVALID_LINKER_OPTIONS, NO_OPTION),
        "enabling_without_library": Rule(
            Error.INVALID_LINKER_OPTIONS, {"options": b"-enable-link-options"}
        ),
    },
    needs=["linker"],
)


def _shared(t: Fixture) -> Program:
    return t.kernel(SHARED, "result").program


Control(
    "clGetProgramInfo",
    sections.PROGRAM_QUERIES,
    lambda t: asking(t, Info.PROGRAM_NUM_KERNELS, program=_shared(t)),
).test(
    suite,
    "test_program_info_errors",
    NULL_PROGRAM
    | QUERY_RULES
    | {
        f"kernels_of_{state}": _with_program(
            Error.INVALID_PROGRAM_EXECUTABLE, partial(in_state, state=state)
        )
        for state in ("new", "failed", "compiled", "library")
    },
)
Control(
    "clGetProgramBuildInfo",
    sections.PROGRAM_QUERIES,
    lambda t: asking(t, Info.PROGRAM_BUILD_STATUS, program=_shared(t), device=t.device_id),
).test(
    suite,
    "test_build_info_errors",
    NULL_PROGRAM
    | QUERY_RULES
    | {
        "null_device": Rule(Error.INVALID_DEVICE, {"device": None}),
        "foreign_device": Rule(Error.INVALID_DEVICE, lambda t, _: {"device": t.other_device()}),
    },
)


ODD_OPTIONS = {
    "no_spaces": b"-DTEXT=1 -Ifolder",
    "quoted_definition": b'-D TEXT="abc"',
    "lone_quote": b'-I "folder',
    "not_utf_8": b"-I caf\xe9",
}


@suite.test(Tag.VALIDATION, cases=axes(options=ODD_OPTIONS), effort=200)
def test_odd_options(t: Fixture, options: bytes) -> None:
    """Options that the specification leaves open are taken or refused, and do no harm."""
    with t.may_refuse():
        t.call("clBuildProgram", t.context.program(simple()), 0, None, options, None, None)
    expect_parts(t, built(t, simple()), [0])


@suite.test(Tag.VALIDATION, needs=["linker"], effort=200)
def test_link_one_input_twice(t: Fixture) -> None:
    """A link that names one object twice succeeds or is refused, and that object still serves."""
    first, part = compiled(t, simple()), compiled(t, "static uint own(uint x) { return x; }")
    with t.may_refuse():
        t.context.link([first, part, part])
    expect_parts(t, t.context.link([first, part]), [0])
