"""Memory objects: buffers, sub-buffers and pipes."""

from __future__ import annotations

from clcts.harness.cl.arguments import sizes
from clcts.harness.cl.callbacks import ON_OBJECT, Callback, keep_until_destroyed
from clcts.harness.cl.enums import MemFlags, Value

from .host import HostMemory
from .ownership import ContextState, Owner, Resource


class Memory(Resource):
    """Any memory object. `host` is the array that it was made or loaded from, if any."""

    c_type = "cl_mem"
    release_call = "clReleaseMemObject"

    def __init__(self, owner: Owner, state: ContextState, size: int = 0) -> None:
        super().__init__(owner, state)
        self.size = size
        self.host: HostMemory | None = None
        self._charged = 0

    def adopt(self, flags: int, host: HostMemory | None) -> None:
        """Accounts for a new object's storage, and keeps the host's alive if that is it."""
        self.host = host
        self._charged = self.size
        self.owner.device_bytes += self.size
        if host is not None and int(flags) & MemFlags.USE_HOST_PTR.value:
            keep_until_destroyed(self.api, self, host)

    def on_destroy(self) -> Callback:
        """Registers a destructor callback, and returns the record of its calls."""
        callback = Callback(self.api)
        self.owner.items.append(callback)
        self.api.call("clSetMemObjectDestructorCallback", self, ON_OBJECT, callback)
        return callback

    def _release(self) -> None:
        self.owner.device_bytes -= self._charged
        super()._release()


class Buffer(Memory):
    def sub_buffer(self, span: slice, flags: MemFlags = MemFlags.NONE) -> Buffer:
        part = Buffer(self.owner, self.state, span.stop - span.start)
        region = sizes(span.start, part.size)
        part.create("clCreateSubBuffer", self, flags, Value.BUFFER_CREATE_TYPE_REGION, region)
        return part


class Pipe(Memory):
    """A pipe. Only kernels can reach its packets."""
