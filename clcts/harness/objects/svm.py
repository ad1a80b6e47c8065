"""Shared virtual memory."""

from __future__ import annotations

from clcts.harness.cl.arguments import Handle

from .host import HostMemory
from .ownership import ContextState, Owner, Resource


class Svm(Resource):
    """An allocation. Clean-up finishes the queues before it is freed, as clSVMFree does
    not wait."""

    c_type = "unsigned char *"
    memory: HostMemory

    def __init__(self, owner: Owner, state: ContextState, context: Handle) -> None:
        super().__init__(owner, state)
        self._context = context

    def _release(self) -> None:
        self.api.call("clSVMFree", self._context, self)


class Usm(Svm):
    """An allocation of cl_intel_unified_shared_memory."""

    def _release(self) -> None:
        self.api.call("clMemFreeINTEL", self._context, self)
