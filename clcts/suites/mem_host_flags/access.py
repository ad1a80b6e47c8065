"""What each flag allows, and the check that buffers and images share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from clcts.harness import Buffer, Bytes, Error, Fixture, Image, MemFlags

_Memory = TypeVar("_Memory", Buffer, Image)

ACCESS = {
    "read_only": MemFlags.HOST_READ_ONLY,
    "write_only": MemFlags.HOST_WRITE_ONLY,
    "no_access": MemFlags.HOST_NO_ACCESS,
}
BLOCKING = {"yes": True, "no": False}
FORBID_READING = MemFlags.HOST_WRITE_ONLY | MemFlags.HOST_NO_ACCESS
FORBID_WRITING = MemFlags.HOST_READ_ONLY | MemFlags.HOST_NO_ACCESS


@dataclass(frozen=True)
class Use(Generic[_Memory]):
    """One way to use an object.

    `run` takes the object, its contents and whether to block. It makes `call` first, checks what it
    reads, and returns what the object then holds.
    """

    label: str
    call: str
    section: str
    forbidden_by: MemFlags
    run: Callable[[Fixture, _Memory, Bytes, bool], Bytes]

    def attempt(
        self,
        t: Fixture,
        access: MemFlags,
        limited: _Memory,
        free: _Memory,
        data: Bytes,
        blocking: bool,
    ) -> Bytes:
        """Uses `limited`, and returns what it must hold. `free` is the control for a refusal."""
        if not access & self.forbidden_by:
            return self.run(t, limited, data, blocking)
        self.run(t, free, data, blocking)
        with t.expect_error(Error.INVALID_OPERATION, self.call, self.section):
            self.run(t, limited, data, blocking)
        return data
