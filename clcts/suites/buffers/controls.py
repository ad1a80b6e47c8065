"""A valid call of each kind, for validation tests to break in one place."""

from clcts.harness import Arguments, Buffer, Control, Fixture, Handles, MapFlags, sizes
from clcts.harness.support import sections

SIZE = 4096


def _one(t: Fixture, **more: object) -> Arguments:
    return {"command_queue": t.queue, "buffer": t.buffer(holding=t.random(SIZE)), **more}


def _transfer(call: str, **more: object) -> Control:
    def make(t: Fixture) -> Arguments:
        return _one(t, ptr=t.host(t.random(SIZE)), **more)

    return Control(call, sections.BUFFER_TRANSFERS, make)


def _copy(call: str, **more: object) -> Control:
    def make(t: Fixture) -> Arguments:
        source, target = t.buffer(holding=t.random(SIZE)), t.buffer(holding=t.random(SIZE))
        return {"command_queue": t.queue, "src_buffer": source, "dst_buffer": target, **more}

    return Control(call, sections.BUFFER_TRANSFERS, make)


def _rect(*sides: str) -> Arguments:
    each = {"origin": sizes(0, 0, 0), "row_pitch": 16, "slice_pitch": 64}
    named = {f"{side}_{name}": value for side in sides for name, value in each.items()}
    return {"region": sizes(8, 4, 2), **named}


def _migration(t: Fixture) -> Arguments:
    listed = Handles([t.buffer(holding=t.random(SIZE))])
    return {"command_queue": t.queue, "num_mem_objects": 1, "mem_objects": listed}


READ = _transfer("clEnqueueReadBuffer", blocking_read=True, offset=16, size=48)
WRITE = _transfer("clEnqueueWriteBuffer", blocking_write=True, offset=16, size=48)
COPY = _copy("clEnqueueCopyBuffer", dst_offset=16, size=48)
READ_RECT = _transfer("clEnqueueReadBufferRect", blocking_read=True, **_rect("buffer", "host"))
WRITE_RECT = _transfer("clEnqueueWriteBufferRect", blocking_write=True, **_rect("buffer", "host"))
COPY_RECT = _copy("clEnqueueCopyBufferRect", **_rect("src", "dst"))
FILL = Control(
    "clEnqueueFillBuffer",
    sections.FILLING_BUFFERS,
    lambda t: _one(t, pattern=t.host(t.random(SIZE)), pattern_size=4, offset=16, size=48),
)
MAP = Control(
    "clEnqueueMapBuffer",
    sections.MAPPING_BUFFERS,
    lambda t: _one(t, blocking_map=True, map_flags=MapFlags.READ, offset=16, size=48),
)
MIGRATE = Control("clEnqueueMigrateMemObjects", sections.MIGRATING, _migration)

CALLS = {
    "read": READ,
    "write": WRITE,
    "copy": COPY,
    "read_rect": READ_RECT,
    "write_rect": WRITE_RECT,
    "copy_rect": COPY_RECT,
    "fill": FILL,
    "map": MAP,
    "migrate": MIGRATE,
}


def calls(*labels: str) -> dict[str, Control]:
    return {label: CALLS[label] for label in labels}


def aimed_at(control: Control, buffer: Buffer | None) -> Arguments:
    """The argument for the buffer that is written, or else the one that is read."""
    if control is MIGRATE:
        return {"mem_objects": Handles([buffer], "cl_mem")}
    return {"dst_buffer" if control in (COPY, COPY_RECT) else "buffer": buffer}
