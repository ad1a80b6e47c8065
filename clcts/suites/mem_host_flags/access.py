"""What each flag allows, and the check that buffers and images share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from clcts.harness import Buffer, Bytes, Error, Fixture, HostMemory, Image, Info, MemFlags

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
    reads, and returns what the object then holds. Unless it `is_upstreams`, only a `validation`
    test tries it where it is forbidden.
    """

    label: str
    call: str
    section: str
    forbidden_by: MemFlags
    run: Callable[[Fixture, _Memory, Bytes, bool], Bytes]
    is_upstreams: bool = True

    def attempt(
        self,
        t: Fixture,
        access: MemFlags,
        limited: _Memory,
        free: _Memory,
        data: Bytes,
        blocking: bool,
        code: Error | None = None,
    ) -> Bytes:
        """Uses `limited`, and returns what it must hold.

        `free` is the control for a refusal, which must give `code`, or as upstream any error.
        """
        if not access & self.forbidden_by:
            return self.run(t, limited, data, blocking)
        self.run(t, free, data, blocking)
        if code or self.is_upstreams:
            with t.expect_error(code, self.call, self.section):
                self.run(t, limited, data, blocking)
        return data


def expect_in_place(t: Fixture, mapped: HostMemory, of: Buffer | Image, offset: int = 0) -> None:
    """An object that uses the host's memory is mapped there."""
    if of.host and t.query(of, Info.MEM_FLAGS) & MemFlags.USE_HOST_PTR:
        t.expect_address(mapped, of.host[offset:], "the map")


def refusals(uses: Iterable[Use[_Memory]]) -> dict[str, tuple[Use[_Memory], MemFlags]]:
    """Each use with each flag that forbids it."""
    return {
        f"{use.label}_of_{name}": (use, access)
        for use in uses
        for name, access in ACCESS.items()
        if access & use.forbidden_by
    }
