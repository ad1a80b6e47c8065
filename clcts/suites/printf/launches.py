"""Output from many work-items, kernels and programs: that all of it comes, and by when."""

import math
from collections.abc import Callable

from clcts.harness import UINT, Event, Execution, Fixture, Info, Program, Source, Tag, axes, uints

from . import suite
from .sheets import buffer_size

LINE = 256
MOST_BYTES = 4 << 20
SOURCE = Source(r"""
uint place(void)
{
    return (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0)
        + get_global_id(0);
}

kernel void once(global const uint *x) { printf("<%u:%x\n", place(), x[place()]); }

kernel void mixed(global const uint *x)
{
    uint i = place(), own = x[i];
    printf("<%u:%s:%.1f%v2hlx\n", i, "text", (float)(own % 1000), (uint2)(own, ~own));
}

kernel void divergent(global const uint *x)
{
    uint i = place(), own = x[i];
    if (own % 3 == 0) printf("<%u:none\n", i);
    else if (own % 3 == 1) printf("<%u:%o\n", i, own);
    for (uint k = 0; k < own % 4; k++) printf("<%u.%u\n", i, k);
}

kernel void around_barrier(global const uint *x)
{
    uint i = place();
    printf("<%u:%x\n", i, x[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x[i] & 1) printf("<%u:odd\n", i);
}

kernel void wide(global const uint *x, uint count)
{
    for (uint k = 0; k < count; k++) printf("<%254u\n", x[place() * count + k]);
}
""")
# The lines of a work-item, from its place and its number.
LINES: dict[str, Callable[[int, int], list[str]]] = {
    "once": lambda i, x: [f"<{i}:{x:x}\n"],
    "mixed": lambda i, x: [f"<{i}:text:{x % 1000}.0{x:x},{x ^ 0xFFFFFFFF:x}\n"],
    "divergent": lambda i, x: [
        *([f"<{i}:none\n"], [f"<{i}:{x:o}\n"], [])[x % 3],
        *(f"<{i}.{k}\n" for k in range(x % 4)),
    ],
    "around_barrier": lambda i, x: [f"<{i}:{x:x}\n", *[f"<{i}:odd\n"] * (x & 1)],
}
# Groups in each dimension. Each is a row of work-items.
GRIDS = {"one_group": (1,), "many_groups": (37,), "three_dimensions": (2, 3, 5)}


@suite.test(cases=axes(name=list(LINES), grid=GRIDS))
def test_many_items(t: Fixture, name: str, grid: tuple[int, ...]) -> None:
    """Each call of each work-item prints once, with that item's own values."""
    kernel = t.kernel(SOURCE, name)
    most = buffer_size(t) // (LINE * math.prod(grid))
    if not most:
        t.skip("the device's printf buffer is too small for so many work-items")
    group = t.group_size(kernel, dividing=24, most=most)
    numbers = t.array(UINT, group * math.prod(grid))
    numbers[0] |= 3  # so that something is printed
    buffer, local = t.buffer(holding=numbers), (group, 1, 1)[: len(grid)]
    with t.capture_stdout() as printed:
        t.queue.launch(kernel, [buffer], (group * grid[0], *grid[1:]), local=local)
        t.queue.finish()
    lines = [line for i, x in enumerate(numbers.tolist()) for line in LINES[name](i, x)]
    t.expect_intermixed(printed, lines)


@suite.test(Tag.KHRONOS)
def test_buffer_size(t: Fixture) -> None:
    """The buffer holds 1 MiB, or 1 KiB in the embedded profile."""
    least = 1024 if t.device.has("embedded") else 1024 * 1024
    t.expect_at_least(t.device_id, Info.DEVICE_PRINTF_BUFFER_SIZE, least)


@suite.test(effort=100)
def test_output_near_the_limit(t: Fixture) -> None:
    """A launch may print three quarters of the buffer, and the next has the whole of it again."""
    kernel, size = t.kernel(SOURCE, "wide"), min(buffer_size(t), MOST_BYTES)
    first, second = (t.array(UINT, max(size * n // 16 // LINE, 1)) for n in (12, 5))
    buffers = t.buffer(holding=first), t.buffer(holding=second)
    with t.capture_stdout() as printed:
        t.queue.launch(kernel, [buffers[0], 1], len(first))
        t.queue.launch(kernel, [buffers[1], len(second)], 1)
        t.queue.finish()
    t.expect_intermixed(printed, [f"<{x:254}\n" for x in [*first.tolist(), *second.tolist()]])


@suite.test(effort=200)
def test_output_beyond_the_limit(t: Fixture) -> None:
    """A launch that prints more than the buffer holds may lose text, but the next loses none."""
    if (size := buffer_size(t)) > MOST_BYTES:
        t.skip("the device's buffer is too large to fill")
    kernel, numbers = t.kernel(SOURCE, "wide"), t.array(UINT, size * 5 // 4 // LINE)
    buffer = t.buffer(holding=numbers)
    with t.capture_stdout():
        t.queue.launch(kernel, [buffer, 1], len(numbers))
        t.queue.finish()
    with t.capture_stdout() as printed:
        t.queue.launch(kernel, [buffer, 1], 1)
        t.queue.finish()
    t.expect_intermixed(printed, [f"<{numbers[0]:254}\n"])


def _poll(t: Fixture, event: Event) -> None:
    t.queue.flush()
    t.expect_reaches(event, Execution.COMPLETE)


def _call_back(t: Fixture, event: Event) -> None:
    callback = event.on(Execution.COMPLETE)
    t.queue.flush()
    t.expect_called(callback, event)


def _other_queue(t: Fixture, event: Event) -> None:
    t.queue.flush()
    t.context.new_queue().marker(after=[event], event=True).wait()


# Ways for the host to learn that a kernel is complete.
WAITS: dict[str, Callable[[Fixture, Event], object]] = {
    "finish": lambda t, event: t.queue.finish(),
    "wait": lambda t, event: event.wait(),
    "poll": _poll,
    "callback": _call_back,
    "blocking_read": lambda t, event: t.read(t.buffer(size=4), uints(0)),
    "other_queue": _other_queue,
}


@suite.test(cases=axes(wait=WAITS))
def test_flush(t: Fixture, wait: Callable[[Fixture, Event], object]) -> None:
    """The output has come once the kernel's event is complete, and does not come again."""
    kernel, number = t.kernel(SOURCE, "once"), t.array(UINT, 1)
    buffer = t.buffer(holding=number)
    with t.capture_stdout() as printed:
        wait(t, t.queue.launch(kernel, [buffer], 1, event=True))
    with t.capture_stdout() as later:
        t.queue.finish()
    t.expect_printed(printed, f"<0:{number[0]:x}\n")
    t.expect_printed(later, "")


@suite.test(cases=axes(queues=("one", "several", "out_of_order")))
def test_many_launches(t: Fixture, queues: str) -> None:
    """Launches that are pending together each print once."""
    count = 3 if queues == "several" else 1
    pool = [t.context.new_queue(out_of_order=queues == "out_of_order") for _ in range(count)]
    names, numbers = ["once", "mixed"] * 3, t.array(UINT, (6, 1))
    jobs = [
        (t.kernel(SOURCE, name), t.buffer(holding=x))
        for name, x in zip(names, numbers, strict=True)
    ]
    with t.capture_stdout() as printed:
        for place, (kernel, buffer) in enumerate(jobs):
            pool[place % count].launch(kernel, [buffer], 1)
        for queue in pool:
            queue.finish()
    lines = [LINES[name](0, int(x[0]))[0] for name, x in zip(names, numbers, strict=True)]
    if queues == "one":
        t.expect_printed(printed, "".join(lines))
    else:
        t.expect_intermixed(printed, lines)


_PART = 'void %s(uint x) { printf("%%s %%u;", "%s", x); printf("end of %s;"); }\n'
_MAIN = """void first(uint x); void second(uint x);
kernel void say(global const uint *x) { first(x[0]); printf("main %x;", x[1]); second(x[2]); }
"""


def _texts(tag: str) -> list[str]:
    return [_MAIN, *(_PART % (name, name + tag, name + tag) for name in ("first", "second"))]


def _built(t: Fixture, tag: str) -> Program:
    program = t.context.program("".join(_texts(tag)))
    t.context.build(program, language="CL1.2")
    return program


def _linked(t: Fixture, tag: str) -> Program:
    t.need("linker")
    programs = [t.context.program(text) for text in _texts(tag)]
    for program in programs:
        program.compile(t.context.devices)
    return t.context.link(programs)


def _reloaded(t: Fixture, tag: str) -> Program:
    program = t.context.program_from_binary(_built(t, tag).binary())
    program.build(t.context.devices, "")
    return program


@suite.test(cases=axes(make={"source": _built, "linked": _linked, "binary": _reloaded}))
def test_formats_of_programs(t: Fixture, make: Callable[[Fixture, str], Program]) -> None:
    """Each program keeps its own formats and strings, however it was made."""
    kernels = {tag: make(t, tag).kernel("say") for tag in "AB"}
    a, b, c = numbers = t.array(UINT, 3)
    buffer = t.buffer(holding=numbers)
    with t.capture_stdout() as printed:
        for tag in "ABA":
            t.queue.launch(kernels[tag], [buffer], 1)
        t.queue.finish()
    text = f"first? {a};end of first?;main {b:x};second? {c};end of second?;"
    t.expect_printed(printed, "".join(text.replace("?", tag) for tag in "ABA"))


@suite.test()
def test_released_before_it_prints(t: Fixture) -> None:
    """A launch prints though its kernel and program were released as soon as it was enqueued."""
    program, numbers = _built(t, ""), t.array(UINT, 3)
    kernel, buffer, (a, b, c) = program.kernel("say"), t.buffer(holding=numbers), numbers
    with t.capture_stdout() as printed:
        t.queue.launch(kernel, [buffer], 1)
        kernel.release()
        program.release()
        t.queue.finish()
    t.expect_printed(printed, f"first {a};end of first;main {b:x};second {c};end of second;")
