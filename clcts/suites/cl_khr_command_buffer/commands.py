"""What each recorded command does."""

from collections.abc import Callable
from functools import partial

import numpy as np

from clcts.harness import (
    UINT,
    Fixture,
    HostMemory,
    Numbers,
    QueueFlags,
    Source,
    Tag,
    Value,
    axes,
    uints,
)
from clcts.harness.support import RECORDED_BY, CommandBuffer

from . import suite
from . import world as w
from .world import KINDS, PATTERNS, SHAPES, TURN, Kind, Planned, World, new_script

DRAWS = range(3)
PRINTING = Source('kernel void say(global const uint *x) { printf("%u and %#x\\n", x[0], x[1]); }')
ENQUEUING = Source(
    """
kernel void parent(global uint *x)
{
    size_t i = get_global_id(0);
    x[i] += 5;
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1),
                   ^{ x[i] *= 3; });
}""",
    needs=["enqueue", "device_queues"],
)


def _alone(
    name: str, summary: str, plan: Callable[..., Planned], *needs: str, **more: object
) -> None:
    def test(t: Fixture, draw: int, **case: object) -> None:
        script = new_script(t)
        script.holding(plan(script.world, **case)).check()

    test.__doc__, cases = summary, axes(**more, draw=DRAWS)  # type: ignore[arg-type]
    suite.test(Tag.KHRONOS, name=f"test_{name}", cases=cases, needs=needs)(test)


_MOVES = "Each run moves the data that is there then, in its range alone."
_FILLS = "Each run fills its range alone."
_IMAGES = list(SHAPES)
_alone("single_ndrange", "Each run launches the kernel once, over its range.", w.launch)
_alone("copy_buffer", _MOVES, w.copy)
_alone("copy_buffer_rect", _MOVES, w.copy_rect)
_alone("copy_svm_buffer", _MOVES, partial(w.copy, kind="svm"), "recorded_svm")
_alone("copy_image", _MOVES, w.copy_image, "images", source=_IMAGES, target=_IMAGES)
_alone(
    "copy_buffer_to_image", _MOVES, partial(w.copy_image, source="buffer"), "images", target=_IMAGES
)
_alone(
    "copy_image_to_buffer", _MOVES, partial(w.copy_image, target="buffer"), "images", source=_IMAGES
)
_alone("fill_buffer", _FILLS, w.fill, unit=PATTERNS)
_alone("fill_svm_buffer", _FILLS, partial(w.fill, kind="svm"), "recorded_svm", unit=PATTERNS)
_alone("fill_image", _FILLS, w.fill_image, "images", kind=_IMAGES)


@suite.test(Tag.KHRONOS, cases=axes(sequence=range(4)), effort=10)
def test_mixed_commands(t: Fixture, sequence: int) -> None:
    """On an in-order queue, commands of every kind run in the order of their recording."""
    script, kinds = new_script(t), w.kinds_of(t)
    for kind in t.rng.sample(kinds * 3, 3 * len(kinds)):
        script.add(kind.plan(script.world))
    script.buffer.finalize()
    script.check()


@suite.test(cases=axes(command=KINDS.values()))
def test_arrays_are_read_at_recording(t: Fixture, command: Kind) -> None:
    """Patterns, origins, regions and sizes may be overwritten once the call has returned."""
    script = new_script(t)
    script.commands.append(planned := command.plan(script.world))
    given, copies = script.buffer.commands.named(planned.call, planned.arguments), []
    for name, value in given.items():
        if isinstance(value, Numbers):
            given[name] = t.host(np.array(value.values, np.uintp))
        if isinstance(given[name], HostMemory) and not name.endswith("_ptr"):
            copies.append(given[name])
    t.call(RECORDED_BY[planned.call], *given.values())
    for memory in copies:
        memory.store(np.zeros(len(memory), np.uint8))
    script.buffer.finalize()
    script.check()


@suite.test(Tag.KHRONOS, each=("enqueue", "finalize"), cases=axes(argument=("value", "buffer")))
def test_set_kernel_arg_after(t: Fixture, moment: str, argument: str) -> None:
    """A launch keeps the arguments that its kernel had when it was recorded."""
    script, kernel = new_script(t), t.fresh_kernel(TURN, "turn")
    script.add(w.turn(script.world, kernel=kernel))
    if moment == "finalize":
        script.buffer.finalize()
    kernel.set_argument(*((2, 6) if argument == "value" else (0, script.world["buffer2"])))
    if moment != "finalize":
        script.buffer.finalize()
    script.check()


@suite.test(cases=axes(launches=(2, 9)))
def test_one_kernel_many_launches(t: Fixture, launches: int) -> None:
    """Each recording of a kernel takes the arguments that it has then, and leaves it usable."""
    script, kernel = new_script(t), t.fresh_kernel(TURN, "turn")
    for _ in range(launches):
        script.add(w.launch(script.world, kernel=kernel))
    script.buffer.finalize()
    w.launch(script.world, kernel=kernel).enqueue(script.queue)
    script.check()


@suite.test(Tag.KHRONOS, cases=axes(group={"2": (2,), "2x2": (2, 2), "1x2x2": (1, 2, 2)}))
def test_command_null_required_work_group_size(t: Fixture, group: tuple[int, ...]) -> None:
    """Without a local size, a recorded kernel gets the work-groups that it requires."""
    t.need_group(group)
    sides = (*group, 1, 1)[:3]
    text = f"""
kernel __attribute__((reqd_work_group_size{sides})) void sides(global uint *out)
{{
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0)
        for (int d = 0; d < 3; d++)
            out[d] = get_local_size(d);
}}"""
    out, buffer = t.buffer(unlike=uints(sides)), CommandBuffer(t.context.recording_queue())
    buffer.commands.launch(t.kernel(Source(text), "sides"), [out], [6 * side for side in group])
    buffer.finalize()
    buffer.run().wait()
    t.expect_contents(out, uints(sides), "the local size")


@suite.test(Tag.KHRONOS, needs=["recorded_printf"], effort=20)
def test_printf(t: Fixture) -> None:
    """Each run prints what the kernel's data is then."""
    buffer, data = CommandBuffer(t.context.recording_queue()), t.buffer(size=8)
    buffer.commands.launch(t.kernel(PRINTING, "say"), [data], 1)
    buffer.finalize()
    for x, y in t.array(UINT, (3, 2)) | 1:
        t.queue.write(data, t.host(uints([x, y])))
        t.queue.finish()
        with t.capture_stdout() as printed:
            buffer.run()
            buffer.queue.finish()
        t.expect_printed(printed, f"{x} and {y:#x}\n")


def default_device_queue(t: Fixture) -> None:
    flags = QueueFlags.ON_DEVICE | QueueFlags.ON_DEVICE_DEFAULT
    flags |= QueueFlags.OUT_OF_ORDER_EXEC_MODE_ENABLE
    listed = Numbers("cl_ulong", Value.QUEUE_PROPERTIES, flags, 0)
    t.call("clCreateCommandQueueWithProperties", t.context, t.device_id, listed)


@suite.test(Tag.KHRONOS, needs=["recorded_enqueue", *ENQUEUING.needs], effort=50)
def test_device_enqueue(t: Fixture) -> None:
    """A run is complete only with the children of its kernel."""
    default_device_queue(t)
    buffer, model = CommandBuffer(t.context.recording_queue()), t.array(UINT, 8)
    buffer.commands.launch(t.kernel(ENQUEUING, "parent"), [data := t.buffer(holding=model)], 8)
    buffer.finalize()
    for _ in range(2):
        buffer.run()
        buffer.queue.finish()
        t.expect_contents(data, model := (model + 5) * 3)


@suite.test(cases=axes(size={"commands": (3000, 2), "runs": (3, 500)}), effort=100)
def test_many(t: Fixture, size: tuple[int, int]) -> None:
    """A buffer may hold thousands of commands, and run hundreds of times."""
    (commands, runs), script = size, new_script(t)
    world: World = script.world
    some = [plan(world) for plan in (w.turn, w.copy, w.turn, w.fill, w.turn)]
    for number in range(min(commands, t.elements)):
        script.add(some[number % len(some)])
    script.buffer.finalize()
    for _ in range(runs):
        script.run(event=False)
        script.queue.finish()
    world.verify()
