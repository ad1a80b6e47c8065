"""What a kernel says of its arguments."""

import itertools
from dataclasses import dataclass, replace
from functools import cache

from clcts.harness import (
    DOUBLE,
    HALF,
    SCALARS,
    Element,
    Failure,
    Fixture,
    Info,
    Kernel,
    KernelSet,
    Qualifiers,
    Tag,
    Value,
    axes,
)
from clcts.harness.support import queries_of

from . import suite

CONST, VOLATILE, RESTRICT = Qualifiers.CONST, Qualifiers.VOLATILE, Qualifiers.RESTRICT
PRELUDE = """
typedef int own_type;
struct own_struct { int a; float b; };
typedef struct { int a; } own_record;
union own_union { int a; float b; };
enum own_enum { own_first, own_second };
"""


@dataclass(frozen=True)
class Parameter:
    """An empty `space` is not checked."""

    text: str
    type_name: str
    space: str = "private"
    qualifiers: Qualifiers = Qualifiers.NONE
    access: str = "none"


@dataclass(frozen=True)
class Signature:
    label: str
    parameters: tuple[Parameter, ...]
    needs: tuple[str, ...] = ()
    value_size: int = 0

    @property
    def c_name(self) -> str:
        return ", ".join(f"{one.text} argument{n}" for n, one in enumerate(self.parameters))


@cache
def _spelled(flags: Qualifiers) -> tuple[str, str]:
    """The words before a pointer's type, and after its star."""
    before = " ".join(flag.label for flag in (CONST, VOLATILE) if flag in flags)
    return before, ("restrict" if RESTRICT in flags else "")


def _pointer(space: str, name: str, flags: Qualifiers, spelled: str = "") -> Parameter:
    before, after = _spelled(flags)
    text = f"{space} {before} {spelled or name} *{after}"
    return Parameter(text, f"{name}*", space, flags | CONST if space == "constant" else flags)


def _of_type(label: str, name: str, needs: tuple[str, ...] = (), spelled: str = "") -> Signature:
    """A device need take no more than four constant arguments."""
    every = [Qualifiers(bits) for bits in range(8)]
    pointers = [
        *itertools.product(("global", "local"), every),
        *itertools.product(["constant"], [Qualifiers.NONE, CONST, RESTRICT, every[7]]),
    ]
    values = [Parameter(f"{before} {spelled or name}", name) for before in ("", "const volatile")]
    parameters = [_pointer(space, name, flags, spelled) for space, flags in pointers]
    return Signature(label, (*parameters, *values), needs)


def _numbers(scalar: Element) -> list[Signature]:
    vectors = [scalar.vector(width) for width in (1, 2, 3, 4, 8, 16)]
    return [
        replace(_of_type(one.label, one.c_name, one.needs), value_size=one.size) for one in vectors
    ]


def _image(kind: str, access: str) -> Signature:
    needs = ["images_3d" if kind == "3d" else "images"]
    if access == "read_write":
        needs.append("images_read_write")
    if kind == "3d" and access not in ("", "read_only"):
        needs.append("cl_khr_3d_image_writes")
    parameter = Parameter(
        f"{access} image{kind}_t", f"image{kind}_t", "global", access=access or "read_only"
    )
    return Signature(f"image{kind}_{access or 'default'}", (parameter,), tuple(needs))


def _unsigned(label: str, names: dict[str, str], needs: tuple[str, ...] = ()) -> Signature:
    """`names` has the short name for each spelling."""
    values = [Parameter(spelled, name) for spelled, name in names.items()]
    pointers = [_pointer("global", name, Qualifiers.NONE, text) for text, name in names.items()]
    return Signature(label, (*pointers, *values), needs)


_SAMPLER = Signature("sampler", (Parameter("sampler_t", "sampler_t"),), ("images",))
_VOID = Signature(
    "void", tuple(_pointer(space, "void", Qualifiers.NONE) for space in ("global", "local"))
)
_PRIVATE = Signature("private", (Parameter("private int", "int"),))
_IMAGES = ("1d", "1d_buffer", "1d_array", "2d", "2d_array", "3d")
UPSTREAMS = [
    *(one for scalar in (*SCALARS, HALF, DOUBLE) for one in _numbers(scalar)),
    *(
        _of_type(f"unsigned_{name}", f"u{name}", (), f"unsigned {name}")
        for name in ("char", "short", "int")
    ),
    _unsigned(
        "unsigned_last",
        {f"{name} unsigned": f"u{name}" for name in ("char", "short", "int")}
        | {"unsigned": "uint"},
    ),
    _unsigned("unsigned_long", {"unsigned long": "ulong", "long unsigned": "ulong"}, ("int64",)),
    _SAMPLER,
    _VOID,
    _PRIVATE,
    *(
        _image(*pair)
        for pair in itertools.product(_IMAGES, ("read_only", "write_only", "read_write"))
    ),
    *(
        Signature(
            f"pipe_{end}",
            (Parameter(f"{end} pipe int", "int", "", Qualifiers.PIPE, end),),
            ("pipes",),
        )
        for end in ("read_only", "write_only")
    ),
]
OTHERS = [
    *(_image(kind, "") for kind in _IMAGES),
    _SAMPLER,
    _VOID,
    Signature("const_pointer", (Parameter("global int *const", "int*", "global"),)),
    Signature("volatile_pointer", (Parameter("global int *volatile", "int*", "global"),)),
    Signature("const_after", (Parameter("global int const *", "int*", "global", CONST),)),
    Signature("underscores", (Parameter("__global\n  float4  *  ", "float4*", "global"),)),
    _PRIVATE,
    _of_type("typedef", "own_type"),
    _of_type("typedef_of_struct", "own_record"),
    *(_of_type(kind, f"{kind} own_{kind}") for kind in ("struct", "union", "enum")),
]


def _set(signatures: list[Signature]) -> KernelSet:
    template = "kernel void $name($arguments) {}"
    return KernelSet(template, prelude=PRELUDE, options="-cl-kernel-arg-info", arguments=signatures)


UPSTREAM_SET, OTHER_SET = _set(UPSTREAMS), _set(OTHERS)


def expect_arguments(t: Fixture, kernel: Kernel, signature: Signature) -> None:
    t.expect_info(kernel, Info.KERNEL_NUM_ARGS, len(signature.parameters))
    for n, one in enumerate(signature.parameters):
        answers: dict[Info, list[int | str]] = {
            Info.KERNEL_ARG_NAME: [f"argument{n}"],
            Info.KERNEL_ARG_TYPE_NAME: [one.type_name, one.type_name.replace(" ", "")],
            Info.KERNEL_ARG_TYPE_QUALIFIER: [one.qualifiers],
            Info.KERNEL_ARG_ACCESS_QUALIFIER: [Value[f"KERNEL_ARG_ACCESS_{one.access.upper()}"]],
            Info.KERNEL_ARG_ADDRESS_QUALIFIER: [Value[f"KERNEL_ARG_ADDRESS_{one.space.upper()}"]]
            if one.space
            else [],
        }
        for name, allowed in answers.items():
            try:
                t.expect_info(kernel, name, *allowed, argument=n)
            except Failure as failure:
                failure.message += f", for `{' '.join(one.text.split())}`"
                raise


@suite.test(Tag.KHRONOS, cases=UPSTREAM_SET.axes, needs=["source"], effort=10)
def test_get_kernel_arg_info(t: Fixture, arguments: Signature) -> None:
    """Each argument has its name, type, address space and qualifiers."""
    pointers = (len(arguments.parameters) - 2) * t.device.address_bits // 8
    # There are two values, and the first may be padded.
    if pointers + 3 * arguments.value_size > t.query(t.device_id, Info.DEVICE_MAX_PARAMETER_SIZE):
        t.skip("the device has too little room for these arguments")
    expect_arguments(t, kernel := t.kernel(*UPSTREAM_SET[arguments]), arguments)
    for query in queries_of("clGetKernelArgInfo", core=True):
        t.expect_any_form(kernel, query.name, argument=0)
        t.call(query.call, kernel, 0, query.name, 0, None, None)


@suite.test(cases=OTHER_SET.axes, needs=["source"], effort=10)
def test_argument_info(t: Fixture, arguments: Signature) -> None:
    """An argument of the program's own type, or spelled in another way, is described rightly."""
    expect_arguments(t, t.kernel(*OTHER_SET[arguments]), arguments)


@suite.test(cases=axes(of=("clone", "rebuilt")), effort=100)
def test_argument_info_lasts(t: Fixture, of: str) -> None:
    """The arguments of a clone, and of the second of two builds, are described rightly."""
    signature = _of_type("int", "int")
    program = t.context.program(f"kernel void asked({signature.c_name}) {{}}")
    for options in ["", "-cl-kernel-arg-info"][of != "rebuilt" :]:
        program.build([], options)
    kernel = program.kernel("asked")
    if of == "clone":
        t.need("opencl_2_1")
        kernel = t.call("clCloneKernel", kernel)
    expect_arguments(t, kernel, signature)
