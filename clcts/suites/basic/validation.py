"""Programs that the specification calls errors. Each differs in one place from one that builds."""

import re
from dataclasses import dataclass

from clcts.harness import Error, Fixture, Source, Tag, axes
from clcts.harness.support import sections

from . import suite


@dataclass(frozen=True)
class Mistake:
    """`<<wrong|right>>` marks the place. `body` is in a kernel, and `before` precedes that."""

    section: str
    body: str = ""
    before: str = ""
    parameter: str = "int n"

    def program(self, name: str, side: int) -> str:
        text = f"""{self.before}
kernel void {name}(global float4 *p, constant float *fixed, {self.parameter})
{{
    float4 v = *p;
    {self.body}
    *p = v;
}}
"""
        return re.sub(r"<<(.*?)\|(.*?)>>", lambda found: found[side], text)


MISTAKES = {
    "literal_too_small": Mistake(sections.C_VECTOR_LITERALS, "v = (float4)(v.x, v.y<<|, v.lo>>);"),
    "literal_too_large": Mistake(sections.C_VECTOR_LITERALS, "v = (float4)(v.lo, v.hi<<, v.x|>>);"),
    "lane_beyond_two": Mistake(sections.C_VECTOR_COMPONENTS, "float2 w = v.lo; v.x = w.<<z|y>>;"),
    "lane_beyond_three": Mistake(
        sections.C_VECTOR_COMPONENTS, "float3 w = v.xyz; v.x = w.<<w|z>>;"
    ),
    "index_beyond_four": Mistake(sections.C_VECTOR_COMPONENTS, "v.x = v.s<<4|3>>;"),
    "lane_assigned_twice": Mistake(sections.C_VECTOR_COMPONENTS, "v.x<<x|y>> = v.hi;"),
    "lanes_differ_in_count": Mistake(sections.C_VECTOR_COMPONENTS, "v.xy = v<<|.zw>>;"),
    "seven_lanes": Mistake(
        sections.C_VECTOR_COMPONENTS,
        "float16 w = (float16)(v.xxxx<<xxx|, v.xxx>>, v.xyz, v.xyz, v.xyz); v = w.lo.hi;",
    ),
    "mixed_notations": Mistake(sections.C_VECTOR_COMPONENTS, "v = v.<<x12w|s0123>>;"),
    "address_of_lane": Mistake(
        sections.C_VECTOR_COMPONENTS, "float x = 1, *q = &<<v.|>>x; v.y = *q;"
    ),
    "implicit_vector_conversion": Mistake(
        sections.C_IMPLICIT_CONVERSIONS, "int4 w = <<|convert_int4>>(v); v.x = w.x;"
    ),
    "cast_of_vector": Mistake(sections.C_CASTS, "v.x = (<<(int4)|convert_int4>>(v)).x;"),
    "cast_of_sign": Mistake(sections.C_CASTS, "v.x = (<<(uint4)|as_uint4>>(as_int4(v))).x;"),
    "as_type_of_other_size": Mistake(sections.C_REINTERPRETING, "v.x = as_int<<2|4>>(v).x;"),
    "two_vector_types": Mistake(sections.C_USUAL_CONVERSIONS, "v = v + <<as_int4|as_float4>>(v);"),
    "scalar_of_greater_rank": Mistake(
        sections.C_USUAL_CONVERSIONS, "v.x = (as_int4(v) + <<|(int)>>v.x).x;"
    ),
    "unsigned_of_greater_rank": Mistake(
        sections.C_USUAL_CONVERSIONS, "v.x = (as_int4(v) + <<(uint)|>>n).x;"
    ),
    "store_to_constant": Mistake(sections.C_CONSTANT, "<<*fixed|v.y>> = v.x;"),
    "constant_without_value": Mistake(
        sections.C_INITIALIZATION, "v.x = bare;", "constant float bare<<| = 1>>;"
    ),
    "constant_from_variable": Mistake(
        sections.C_INITIALIZATION, "constant int c = <<n|3>>; v.x = c;"
    ),
    "local_with_value": Mistake(sections.C_INITIALIZATION, "local float x<<|; x>> = 1; v.x = x;"),
    "local_in_block": Mistake(
        sections.C_SCOPES, "if (n) { <<local|private>> float x; x = 1; v.x = x; }"
    ),
    "global_in_kernel": Mistake(
        sections.C_STORAGE_CLASSES, "<<global|private>> float x; x = 1; v.x = x;"
    ),
    "private_pointer_argument": Mistake(sections.C_SCOPES, parameter="<<|global>> int *q"),
    "constant_to_global": Mistake(
        sections.C_ADDRESS_SPACES, "<<global|constant>> float *q = fixed; v.x = *q;"
    ),
    "global_to_local": Mistake(
        sections.C_ADDRESS_SPACES, "<<local|global>> float4 *q = p; v = q[1];"
    ),
    "kernel_with_result": Mistake(
        sections.C_RESTRICTIONS, before="kernel <<int|void>> other(void) { return<< 1|>>; }"
    ),
    "bool_argument": Mistake(sections.C_RESTRICTIONS, parameter="<<bool|int>> n"),
    "size_t_argument": Mistake(sections.C_RESTRICTIONS, parameter="<<size_t|uint>> n"),
    "event_argument": Mistake(sections.C_RESTRICTIONS, parameter="<<event_t|uint>> n"),
    "function_named_main": Mistake(sections.C_RESTRICTIONS, before="void <<main|minor>>(void) {}"),
}
RIGHT = Source("".join(mistake.program(name, 2) for name, mistake in MISTAKES.items()))


@suite.test(Tag.VALIDATION, cases=axes(mistake=list(MISTAKES)), effort=20)
def test_invalid_program(t: Fixture, mistake: str) -> None:
    """The compiler refuses a program that breaks a rule of the language."""
    t.kernel(RIGHT, mistake)
    program = t.context.program(MISTAKES[mistake].program(mistake, 1))
    with t.expect_error(Error.BUILD_PROGRAM_FAILURE, "clBuildProgram", MISTAKES[mistake].section):
        t.context.build(program)
