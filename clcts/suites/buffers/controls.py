"""A valid call of each kind, for validation tests to break in one place."""

from dataclasses import dataclass

from clcts.harness import Buffer, Fixture, Handles, MapFlags, MigrationFlags, sizes

from . import sections

SIZE = 4096

Arguments = dict[str, object]


@dataclass(frozen=True)
class Call:
    label: str
    name: str
    section: str

    def control(self, t: Fixture, buffer: Buffer | None = None) -> Arguments:
        """Valid arguments in order. `buffer` is the one written, or else the one read."""
        buffer = buffer or t.buffer(holding=t.random(SIZE))
        host = t.host(t.random(SIZE))
        source = t.buffer(holding=t.random(SIZE)) if self.label.startswith("copy") else None
        rect = {
            "first_origin": sizes(0, 0, 0),
            "second_origin": sizes(0, 0, 0),
            "region": sizes(8, 4, 2),
            "first_row_pitch": 16,
            "first_slice_pitch": 64,
            "second_row_pitch": 16,
            "second_slice_pitch": 64,
        }
        extent = {"offset": 16, "size": 48}
        middles: dict[str, Arguments] = {
            "read": {"buffer": buffer, "blocking": True, **extent, "ptr": host},
            "read_rect": {"buffer": buffer, "blocking": True, **rect, "ptr": host},
            "copy": {"source": source, "buffer": buffer, "source_offset": 0, **extent},
            "copy_rect": {"source": source, "buffer": buffer, **rect},
            "fill": {"buffer": buffer, "ptr": host, "pattern_size": 4, **extent},
            "map": {"buffer": buffer, "blocking": True, "flags": MapFlags.READ, **extent},
            "migrate": {"count": 1, "objects": Handles([buffer]), "flags": MigrationFlags.NONE},
        }
        middle = middles[self.label.replace("write", "read")]
        return {"queue": t.queue, **middle, "waits": 0, "wait_list": None, "event": None}


READ = Call("read", "clEnqueueReadBuffer", sections.TRANSFERS)
WRITE = Call("write", "clEnqueueWriteBuffer", sections.TRANSFERS)
COPY = Call("copy", "clEnqueueCopyBuffer", sections.TRANSFERS)
READ_RECT = Call("read_rect", "clEnqueueReadBufferRect", sections.TRANSFERS)
WRITE_RECT = Call("write_rect", "clEnqueueWriteBufferRect", sections.TRANSFERS)
COPY_RECT = Call("copy_rect", "clEnqueueCopyBufferRect", sections.TRANSFERS)
FILL = Call("fill", "clEnqueueFillBuffer", sections.FILLING)
MAP = Call("map", "clEnqueueMapBuffer", sections.MAPPING)
MIGRATE = Call("migrate", "clEnqueueMigrateMemObjects", sections.MIGRATION)

CALLS = (READ, WRITE, COPY, READ_RECT, WRITE_RECT, COPY_RECT, FILL, MAP, MIGRATE)
