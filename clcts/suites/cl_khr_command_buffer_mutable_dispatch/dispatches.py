"""Records launches that may change, and changes them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from clcts.harness import (
    GRID_MACROS,
    UINT,
    Argument,
    Arguments,
    Array,
    Buffer,
    Fixture,
    Grid,
    Handles,
    HostMemory,
    Info,
    Kernel,
    Numbers,
    Source,
    Value,
    exactly,
    sizes,
)
from clcts.harness.support import (
    BufferFlags,
    CommandBuffer,
    MutableCommand,
    MutableFields,
    Recording,
    Records,
    SyncPoint,
    size_and_value,
)

from . import EXTENSION

UPDATE = "clUpdateMutableCommandsKHR"
# From then on the changes come as an array. Before, each structure began with its type and a link.
AS_ARRAY = f"{EXTENSION}@0.9.2"
_POINTER = "const void *"
_LINK = {"type": "cl_uint", "next": _POINTER}
_CONFIG = {
    "command": _POINTER,
    **dict.fromkeys(("num_args", "num_svm_args", "num_exec_infos", "work_dim"), "cl_uint"),
    **dict.fromkeys(("arg_list", "arg_svm_list", "exec_info_list"), _POINTER),
    **dict.fromkeys(("global_work_offset", "global_work_size", "local_work_size"), _POINTER),
}
_SETTING = {"index": "cl_uint", "size": "size_t", "value": _POINTER}
# By the name of each thing that `Mark.change` takes.
FIELDS = {
    "offset": MutableFields.GLOBAL_OFFSET_KHR,
    "items": MutableFields.GLOBAL_SIZE_KHR,
    "local": MutableFields.LOCAL_SIZE_KHR,
    **dict.fromkeys(("out", "source", "key"), MutableFields.ARGUMENTS_KHR),
}
ARGUMENTS = MutableFields.ARGUMENTS_KHR
_RANGE = {"offset": "global_work_offset", "items": "global_work_size", "local": "local_work_size"}

MARK = Source(f"""{GRID_MACROS}
#define FOLD(f) (uint)(f(0) + 1000 * f(1) + 1000000 * f(2))

kernel void mark(global uint4 *out, global const uint *source, uint key)
{{
    uint first = key + (source ? source[ITEM] : 77);
    out[ITEM] = (uint4)(first, FOLD(get_global_id), FOLD(get_local_size), FOLD(get_global_size));
}}
""")
ROOM = 600
# By their dimensions: a range, and other values for its parts.
GRIDS = {
    1: Grid((48,), (4,), (7,)),
    2: Grid((12, 6), (2, 2), (3, 5)),
    3: Grid((6, 4, 6), (2, 1, 2), (1, 2, 3)),
}
OTHERS: dict[int, dict[str, tuple[int, ...]]] = {
    1: {"offset": (100,), "larger": (96,), "smaller": (24,), "local": (3,)},
    2: {"offset": (0, 9), "larger": (18, 12), "smaller": (6, 6), "local": (1, 3)},
    3: {"offset": (9, 0, 4), "larger": (6, 8, 12), "smaller": (6, 2, 6), "local": (3, 1, 1)},
}


def offered(t: Fixture) -> MutableFields:
    return MutableFields(t.query(t.device_id, Info.DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR) & 31)


def need_fields(t: Fixture, fields: MutableFields) -> None:
    if lacking := MutableFields(int(fields) & ~int(offered(t))):
        t.skip(f"the device cannot update {lacking.label.replace('_khr', '')}")


def new_buffer(
    t: Fixture,
    flags: BufferFlags = BufferFlags.NONE,
    more: Sequence[int] = (),
    *,
    out_of_order: bool = False,
) -> CommandBuffer:
    properties: list[int] = [Value.COMMAND_BUFFER_FLAGS_KHR, BufferFlags.MUTABLE_KHR | flags, *more]
    return CommandBuffer(t.context.recording_queue(out_of_order=out_of_order), properties)


def updatable(fields: MutableFields) -> list[int]:
    return [Value.MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, fields]


def record(
    buffer: CommandBuffer,
    kernel: Kernel,
    arguments: Sequence[Argument],
    grid: Grid,
    properties: Sequence[int] = (),
) -> MutableCommand:
    point = Recording(buffer, properties, is_mutable=True).launch(
        kernel, arguments, grid.items, local=grid.local, offset=grid.offset
    )
    assert isinstance(point, SyncPoint)
    return point.handle


def settings(count: str, name: str, rows: Sequence[Sequence[object]]) -> Arguments:
    """A list of a config, with its count."""
    listed = [dict(zip(_SETTING, row, strict=True)) for row in rows]
    return {count: len(rows), name: Records(_SETTING, listed)} if rows else {}


def given(arguments: Mapping[int, Argument]) -> Arguments:
    """The lists of a config, for new arguments by their places."""
    shared = [(n, 0, x) for n, x in arguments.items() if isinstance(x, HostMemory)]
    plain = [(n, *size_and_value(x)) for n, x in arguments.items() if not isinstance(x, HostMemory)]
    return settings("num_args", "arg_list", plain) | settings(
        "num_svm_args", "arg_svm_list", shared
    )


def config(command: MutableCommand, arguments: Mapping[int, Argument] = {}) -> Arguments:
    return {"command": command, **given(arguments)}


def updating(t: Fixture, buffer: CommandBuffer, *configs: Arguments) -> Arguments:
    """The arguments of an update, in the form of the device's revision."""
    if t.device.has(AS_ARRAY):
        return {
            "command_buffer": buffer,
            "num_configs": len(configs),
            "config_types": Numbers("cl_uint", *[0] * len(configs)),
            "configs": Handles([Records(_CONFIG, [one]) for one in configs]),
        }
    listed = Records(_LINK | _CONFIG, [{"type": 1, **one} for one in configs])
    members = _LINK | {"count": "cl_uint", "list": _POINTER}
    base = Records(members, [{"count": len(configs), "list": listed}])
    return {"command_buffer": buffer, "mutable_config": base}


def update(t: Fixture, buffer: CommandBuffer, *configs: Arguments) -> None:
    t.call(UPDATE, *updating(t, buffer, *configs).values())


class Mark:
    """A recorded launch in which each item stores what it was given. It keeps the model of that.
    `source` is an array for the kernel to read, or None. The driver chooses its
    work-groups unless it `has_groups`."""

    def __init__(
        self,
        t: Fixture,
        buffer: CommandBuffer,
        fields: MutableFields | None = None,
        dimensions: int = 1,
        more: Sequence[int] = (),
        has_groups: bool = True,
    ) -> None:
        t.need_group((grid := GRIDS[dimensions]).local)
        need_fields(t, fields or MutableFields(0))
        self._t, self.buffer, self.grid, self.kernel = t, buffer, grid, t.fresh_kernel(MARK, "mark")
        self.out, self.key = self.new_out(), t.rng.getrandbits(32)
        self.source: Array | None = t.array(UINT, ROOM)
        self.given: list[Argument] = [self.out, t.buffer(holding=self.source), self.key]
        self.properties = [*(() if fields is None else updatable(fields)), *more]
        self._has_groups, grid = has_groups, grid if has_groups else replace(grid, local=())
        self.command = record(buffer, self.kernel, self.given, grid, self.properties)

    def new_out(self) -> Buffer:
        return self._t.buffer(holding=np.zeros((ROOM, 4), np.uint32))

    def other(self, name: str) -> Any:
        """Another value for one of the `FIELDS`."""
        if name in _RANGE:
            return OTHERS[len(self.grid.items)]["larger" if name == "items" else name]
        if name == "out":
            return self.new_out()
        return self._t.array(UINT, ROOM) if name == "source" else self._t.rng.getrandbits(32)

    def change(self, *names: str, **values: Any) -> Arguments:
        """The config that gives these other values, and those the ones given."""
        values = {name: self.other(name) for name in names} | values
        ranges = {name: values.pop(name) for name in _RANGE if name in values}
        self.grid = replace(self.grid, **ranges)
        vars(self).update(values)
        if values.get("source") is not None:
            values["source"] = self._t.buffer(holding=values["source"])
        arguments = {("out", "source", "key").index(name): x for name, x in values.items()}
        return config(self.command, arguments) | {_RANGE[k]: sizes(*x) for k, x in ranges.items()}

    def model(self) -> Array:
        grid, model = self.grid, np.zeros((ROOM, 4), np.uint32)
        first = np.full(ROOM, 77, np.uint32) if self.source is None else self.source
        model[: len(grid), 0] = first[: len(grid)] + self.key
        for lane, function in enumerate(("global_id", "local_size", "global_size"), 1):
            model[: len(grid), lane] = grid.answers(function, grid.offset) @ [1, 1000, 1000000]
        return model

    def verify(self, out: Buffer | None = None, model: Array | None = None) -> None:
        """By default of the launch as it is now. The buffer is then cleared."""
        what = "each item's value, id, local size and global size"
        model = self.model() if model is None else model
        if self._has_groups:
            self._t.expect_contents(out or self.out, model, what)
        else:
            self._t.expect_within(self.out, exactly(model, (model > 0) & (np.arange(4) == 2)), what)
        self._t.queue.write(out or self.out, self._t.host(np.zeros((ROOM, 4), np.uint32)))
        self._t.queue.finish()


def check(*marks: Mark) -> None:
    """Runs their buffer."""
    marks[0].buffer.run(event=False)
    marks[0].buffer.queue.finish()
    for mark in marks:
        mark.verify()


def ready(t: Fixture, fields: MutableFields | None = None, dimensions: int = 1) -> Mark:
    """Alone in a finalized buffer."""
    mark = Mark(t, new_buffer(t), fields, dimensions)
    mark.buffer.finalize()
    return mark
