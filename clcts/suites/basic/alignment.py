"""The addresses of variables, and of what a kernel's arguments point to."""

import numpy as np

from clcts.harness import (
    ALL_SCALARS,
    UINT,
    Argument,
    Element,
    Fixture,
    Info,
    KernelSet,
    Local,
    MemFlags,
    Tag,
    axes,
)

from . import suite

# Narrow and wide types take turns, and a byte lies before each.
ORDER = 1, 16, 2, 8, 3, 4


def _kernel(space: str, kind: str, scalar: Element) -> str:
    """The mask comes from the host, so the compiler cannot answer from what it assumes."""
    vectors = [scalar.vector(width).c_name for width in ORDER]
    parameters = outside = inside = ""
    if kind == "argument":
        parameters = "".join(f"{space} {name} *v{n}, " for n, name in enumerate(vectors))
        addresses = [f"v{n}" for n in range(len(ORDER))]
    else:
        lines, addresses = "", [f"${{name}}_{n}" for n in range(len(ORDER))]
        for n, name in enumerate(vectors):
            if space == "constant":  # each counts as an argument, so there is no room for bytes
                lines += f"constant {name} ${{name}}_{n}[1] = {{1}};\n"
            else:
                lines += f"{space} char ${{name}}_gap{n}[1]; {space} {name} ${{name}}_{n}[1];\n"
                addresses[n] += f" + (size_t)${{name}}_gap{n} * zero"
        outside, inside = (lines, "") if space in ("global", "constant") else ("", lines)
    stores = "".join(
        f"    out[{len(ORDER)} * get_global_id(0) + {n}] = ((size_t)({address}) + x[{n}]) "
        f"& mask[{n}];\n"
        for n, address in enumerate(addresses)
    )
    return f"""{outside}
kernel void $name({parameters}global const uint *x, global const uint *mask, uint zero,
                  global uint *out)
{{
{inside}{stores}}}"""


KINDS = {
    "global": ("argument", "variable"),
    "constant": ("argument", "variable"),
    "local": ("argument", "variable"),
    "private": ("variable",),
}
KERNELS = {
    (space, kind): KernelSet(_kernel, space=[space], kind=[kind], scalar=ALL_SCALARS)
    for space, kinds in KINDS.items()
    for kind in kinds
}


def _test(space: str) -> None:
    cases = axes(kind=KINDS[space], scalar=ALL_SCALARS)

    @suite.test(Tag.KHRONOS, name=f"test_kernel_memory_alignment_{space}", cases=cases, effort=5)
    def test(t: Fixture, kind: str, scalar: Element) -> None:
        """Data of each type lies at a multiple of its size, for every work-item."""
        if space == "global" and kind == "variable":
            t.need("program_variables")
        sizes = [scalar.vector(width).size for width in ORDER]
        pointers: list[Argument] = []
        if space == "constant" and t.query(t.device_id, Info.DEVICE_MAX_CONSTANT_ARGS) < len(sizes):
            t.skip("the device takes too few constant arguments")
        for size in sizes if kind == "argument" else []:
            pointers.append(
                Local(size + 1) if space == "local" else t.buffer(MemFlags.READ_ONLY, size=size + 1)
            )
        x, masks = t.array(UINT, len(sizes)), np.array(sizes, np.uint32) - 1
        kernel = t.kernel(*KERNELS[space, kind][space, kind, scalar])
        grid = t.grid(kernel, (9,), (3,))
        what = f"(address + x) % size, for the widths {ORDER}"
        t.compute(kernel, [*pointers, x, masks, 0], np.tile(x & masks, (len(grid), 1)), grid, what)


for _space in KINDS:
    _test(_space)
