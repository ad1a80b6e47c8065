"""Each function changes its cell in one step, and returns what was there."""

import numpy as np

from clcts.harness import (
    Array,
    Fixture,
    Info,
    Kernel,
    KernelSet,
    Local,
    MemFlags,
    Tag,
    Updates,
    axes,
)

from . import suite
from .overloads import GROUP, Overload, kernel_text, overloads

# The operation that each function's name stands for. A loop makes an exchange of cmpxchg.
OPERATIONS = {key: key for key in ("add", "sub", "and", "or", "xor", "min", "max")}
OPERATIONS |= {"inc": "add", "dec": "sub", "xchg": "exchange", "cmpxchg": "exchange"}

# Compilers take other paths for a cell or an operand that a group shares, and an unused result.
BY_ITEM, SAME_CELL, SAME_OPERAND, UNUSED, ONCE = range(5)
_BODY = """\
    uint first = get_group_id(0) * get_local_size(0);
    if (use == 0)
        olds[i] = UPDATE(CELL(which[i]), x[i]);
    else if (use == 1)
        olds[i] = UPDATE(CELL(which[first]), x[i]);
    else if (use == 2)
        olds[i] = UPDATE(CELL(which[first]), x[first]);
    else if (use == 3)
        UPDATE(CELL(which[i]), x[i]);
"""
_SWAP = """
{T} ${{name}}_swap(volatile {space} {T} *cell, {T} value)
{{
    {T} guess, found = value;
    uint tries = 0;
    do
        found = {function}(cell, guess = found, value);
    while (found != guess && tries++ <= get_global_size(0));
    return found;
}}"""


def _text(overload: Overload) -> str:
    function, helper, body = overload.function, "", _BODY
    call = f"{function}(p)" if function.endswith(("inc", "dec")) else f"{function}(p, v)"
    if function.endswith("cmpxchg"):
        helper = _SWAP.format(T=overload.scalar.c_name, space=overload.space, function=function)
        call = "${name}_swap(p, v)"
        body += f"    else\n        olds[i] = {function}(CELL(which[i]), olds[i], x[i]);\n"
    return f"{helper}\n#undef UPDATE\n#define UPDATE(p, v) {call}{kernel_text(overload, body)}"


KERNELS = {key: KernelSet(_text, overload=overloads(key)) for key in OPERATIONS}
# For each function, a different one of its overloads.
SAMPLES = {key: overloads(key)[5 * n % len(overloads(key))] for n, key in enumerate(OPERATIONS)}
OLD_KERNELS = KernelSet(_text, language=None, overload=SAMPLES)


def _plan(t: Fixture, key: str, overload: Overload, group: int, sharing: str) -> Updates:
    """The odd cells are neighbours, which nothing updates."""
    items = np.arange(max(t.elements // 4 // group, 3) * group)
    own, operation = items // group * 2 * group, OPERATIONS[key]
    cells = {
        "alone": own + items % group * 2,
        "few": own + items % group % 3 * 2,
        "group": own + group // 2 * 2,
        "all": np.full_like(items, 2),
    }[sharing]
    terms = int(np.bincount(cells).max())
    initial = t.operands(overload.scalar, 2 * len(items), operation, terms)
    operands = t.operands(overload.scalar, (1, len(items)), operation, terms)
    if key in ("inc", "dec"):
        operands[:] = 1
    return Updates(initial, [overload.function], [operation], cells[None], operands)


def _run(
    t: Fixture, kernel: Kernel, plan: Updates, group: int, use: int, olds: Array | None = None
) -> None:
    """With `olds` the kernel starts from those, and the results are known."""
    found = plan.initial[plan.cells]
    inputs = plan.initial, plan.cells.astype(np.uint32), plan.operands
    buffers = [
        t.buffer(MemFlags.COPY_HOST_PTR, holding=array)
        for array in (*inputs, np.roll(found, 1) if olds is None else olds)
    ]
    room = Local(2 * group * plan.initial.itemsize)
    t.queue.launch(kernel, [*buffers, room, use], found.size, local=group)
    if use == UNUSED:
        t.expect_contents(buffers[0], plan.final(), "the cells, with the results unused")
    elif use == ONCE:
        model = plan.initial.copy()
        model[plan.cells] = np.where(olds == found, plan.operands, found)
        t.expect_contents(buffers[3], found, "what a single compare returned")
        t.expect_contents(buffers[0], model, "the cells after a single compare")
    else:
        t.expect_history(plan, t.read(buffers[3], found), t.read(buffers[0], plan.initial))


def _check(t: Fixture, kernel: Kernel, key: str, overload: Overload) -> None:
    half_of_memory = t.query(t.device_id, Info.DEVICE_LOCAL_MEM_SIZE) // 2
    most = min(half_of_memory // (2 * overload.scalar.size), t.bounded(GROUP))
    group = t.group_size(kernel, dividing=GROUP, most=most)
    for sharing in ("alone", "few", *(["all"] if overload.space == "global" else [])):
        _run(t, kernel, _plan(t, key, overload, group, sharing), group, BY_ITEM)
    _run(t, kernel, plan := _plan(t, key, overload, group, "group"), group, SAME_CELL)
    plan.operands[0] = plan.operands[0, ::group].repeat(group)
    _run(t, kernel, plan, group, SAME_OPERAND)
    sharing = "alone" if OPERATIONS[key] == "exchange" else "few"
    _run(t, kernel, plan := _plan(t, key, overload, group, sharing), group, UNUSED)
    if key == "cmpxchg":  # half of the compares are wrong, each in one bit
        places = np.arange(plan.cells.size, dtype=np.uint64)
        wrong = (places % 2 << places // 2 % (8 * overload.scalar.size)).astype(plan.initial.dtype)
        _run(t, kernel, plan, group, ONCE, plan.initial[plan.cells] ^ wrong)


def _register(key: str) -> None:
    @suite.test(
        Tag.KHRONOS, name=f"test_atomic_{key}", cases=KERNELS[key].axes, family=key, effort=30
    )
    def test(t: Fixture, overload: Overload) -> None:
        """The results form one chain from each cell's first value to its last."""
        _check(t, t.kernel(*KERNELS[key][overload]), key, overload)


for _key in OPERATIONS:
    _register(_key)


@suite.test(cases=axes(function=list(SAMPLES)), effort=30)
def test_default_language(t: Fixture, function: str) -> None:
    """The same holds in OpenCL C 1.x, which a program gets without -cl-std."""
    overload = SAMPLES[function]
    _check(t, t.kernel(*OLD_KERNELS[overload]), function, overload)
