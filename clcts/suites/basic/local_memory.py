"""Local variables and arguments."""

import numpy as np

from clcts.harness import UINT, Fixture, Local, Source, Tag, axes

from . import suite
from .barriers import passed

# Each work-item puts its value and two that follow from it in local memory, and reads the next's.
_LOCALS = {
    "arg_def": ("", "local uint *a = first, *b = second, *c = first + MOST;"),
    "kernel_def": ("", "local uint a[MOST], b[MOST], c[MOST];"),
    "mixed": ("", "local uint b[MOST]; local uint *a = second, *c = first;"),
    "members": (
        "#define a all.one\n#define b all.rest[1]\n#define c all.rest[0]\n",
        "local struct { uint one[MOST]; uchar gap; uint rest[2][MOST]; } all;",
    ),
}
LOCALS = {
    name: Source(f"""#define MOST 64\n{before}
kernel void share(global const uint *in, local uint *first, local uint *second, global uint *out)
{{
    {declarations}
    size_t me = get_local_id(0), next = (me + 1) % get_local_size(0), i = get_global_id(0);
    a[me] = in[i], b[me] = in[i] * 3, c[me] = in[i] >> 3;
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore3((uint3)(a[next], b[next], c[next]), i, out);
}}""")
    for name, (before, declarations) in _LOCALS.items()
}


def _share(t: Fixture, name: str, group: int) -> None:
    kernel = t.kernel(LOCALS[name], "share")
    t.need_local_memory(2048)
    grid = t.grid(kernel, (group,), (101,))
    x = t.array(UINT, len(grid))
    y = passed(grid.groups, x)
    t.compute(kernel, [x, Local(512), Local(256)], np.stack([y, y * 3, y >> 3], axis=1), grid)


@suite.test(Tag.KHRONOS, each=("arg_def", "kernel_def"), cases=axes(group=(1, 13, 64)))
def test_local(t: Fixture, name: str, group: int) -> None:
    """Each local array is apart from the others, and from those of other groups."""
    _share(t, name, group)


@suite.test(cases=axes(name=("mixed", "members"), group=(13, 64)))
def test_local_arrays(t: Fixture, name: str, group: int) -> None:
    """The same holds for arguments beside variables, and for the members of a structure."""
    _share(t, name, group)


SCOPES = Source("""
#define FIRST_OF_GROUP(name, type, count) \\
kernel void name(global const uint *in, global uint *out) \\
{ \\
    local type kept[count]; \\
    local uint lone; \\
    if (get_local_id(0) == 0) kept[count - 1] = in[get_global_id(0)]; \\
    if (get_local_id(0) == get_local_size(0) - 1) lone = in[get_global_id(0)]; \\
    barrier(CLK_LOCAL_MEM_FENCE); \\
    out[get_global_id(0)] = kept[count - 1] - lone; \\
}
FIRST_OF_GROUP(words, uint, 1)
FIRST_OF_GROUP(bytes, uchar, 77)
""")


@suite.test(Tag.KHRONOS, cases=axes(group=(2, 50)))
def test_local_kernel_scope(t: Fixture, group: int) -> None:
    """A local variable is one for the whole group, and two kernels may use the same names."""
    for name, mask in {"words": 0xFFFFFFFF, "bytes": 0xFF}.items():
        kernel = t.kernel(SCOPES, name)
        grid = t.grid(kernel, (group,), (200,))
        x = t.array(UINT, (200, *grid.local))
        t.compute(kernel, [x], np.broadcast_to((x[:, :1] & mask) - x[:, -1:], x.shape), grid)
