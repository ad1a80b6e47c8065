"""What one process keeps from case to case: the device, its contexts and their programs."""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace

from clcts.harness.cases.quick import Wanted
from clcts.harness.cases.settings import BuildPolicy, Settings
from clcts.harness.cl.api import Api
from clcts.harness.cl.arguments import Handle, Numbers, Out, Symbol
from clcts.harness.cl.describe import Found
from clcts.harness.cl.device import DeviceInfo
from clcts.harness.cl.enums import Error, MemFlags, Value
from clcts.harness.cl.outcomes import BadReturn, DriverError, Skip

from .compiling import Compiling
from .context import Context, MadeBy
from .ownership import ContextState, Owner, Resource

AFFINITY_DOMAINS = {"numa": 1, "l4_cache": 2, "l3_cache": 4, "l2_cache": 8, "l1_cache": 16}


class SubDevice(Resource):
    c_type = "cl_device_id"
    release_call = "clReleaseDevice"


class Session:
    """`settings` and `policy` are those of the batch that is running. In a quick run, `wanted` has
    the labels of the kernels that its test has use for."""

    settings: Settings
    policy: BuildPolicy
    wanted: Wanted | None

    def __init__(self, api: Api, devices: Sequence[Found], chosen: int, library: str = "") -> None:
        self.api = api
        self.info = devices[chosen].info
        self.device = Symbol("device", devices[chosen].handle, "cl_device_id")
        self.platform = Symbol("platform", devices[chosen].platform, "cl_platform_id")
        api.platform, api.device = int(self.platform), self.info
        self.case = Owner(api)
        self.quarantine: deque[object] = deque(maxlen=8)
        self._lasting = Owner(api)
        self.compiling = Compiling(api, devices, chosen, library)
        self._lasting.items.append(self.compiling)
        self._contexts: dict[str, Context] = {}
        self._siblings = [
            other
            for other in devices
            if other is not devices[chosen]
            and other.platform_index == devices[chosen].platform_index
            and other.info.kind != "custom"
            and other.info.byte_order == self.info.byte_order
        ]

    def close(self) -> None:
        self._contexts.clear()
        self._lasting.unwind()

    def trim(self) -> None:
        for context in self._contexts.values():
            context.builds.trim()

    def is_lost(self, after_error: bool) -> bool:
        """Whether a context that cases share can no longer finish its work, as after a fault on a
        GPU. Whichever call told of that, or if none did, no other case may run there.

        Some drivers finish a queue in which a command has failed, but fail each later one. So
        `after_error`, each queue is given a write.
        """
        finish = self.api.function("clFinish")
        shared = [context for context in self._contexts.values() if not context.state.terminated]
        if any(finish(queue) for context in shared for queue in context.queues):
            return True
        return after_error and any(map(self._refuses_work, shared))

    def _refuses_work(self, context: Context) -> bool:
        bare, word = self.api.function, ctypes.c_uint32()
        if not (buffer := bare("clCreateBuffer")(context, MemFlags.READ_WRITE, 4, None, None)):
            return True
        write = buffer, True, 0, 4, ctypes.byref(word), 0, None, None
        codes = [bare("clEnqueueWriteBuffer")(queue, *write) for queue in context.queues]
        codes += [bare("clFinish")(queue) for queue in context.queues]
        return bool(bare("clReleaseMemObject")(buffer) or any(codes))

    def context(self) -> Context:
        return self._shared("main", lambda: ([self.device], self.info))

    def foreign_context(self) -> Context:
        return self._shared("foreign", lambda: ([self.device], self.info))

    def new_context(self, devices: Sequence[Handle] = (), made_by: MadeBy | None = None) -> Context:
        return Context(self.case, self, devices or [self.device], self.info, made_by)

    def two_devices(self) -> Context:
        """The device with another of its platform, or else split in two."""
        return self._shared("two", self._pair)

    def partitioned(self, domain: str) -> Context:
        """The device split by an affinity domain."""
        if not self.info.affinity_domains & AFFINITY_DOMAINS[domain]:
            raise Skip("the device cannot be partitioned by this affinity domain")
        how = Value.DEVICE_PARTITION_BY_AFFINITY_DOMAIN, AFFINITY_DOMAINS[domain]
        return self._shared(domain, lambda: (self._split(*how), self.info))

    def _shared(self, key: str, find: Callable[[], tuple[Sequence[Handle], DeviceInfo]]) -> Context:
        with self.api.trace.shared(key):
            if key not in self._contexts:
                self._contexts[key] = Context(self._lasting, self, *find())
        return self._contexts[key]

    def _pair(self) -> tuple[Sequence[Handle], DeviceInfo]:
        if self._siblings:
            other = self._siblings[0]
            second = Symbol("second_device()", other.handle, "cl_device_id")
            return [self.device, second], _common(self.info, other.info)
        if not self.info.splits_equally or self.info.max_sub_devices < 2:
            raise Skip("the platform has one device, which cannot be partitioned")
        parts = self._split(Value.DEVICE_PARTITION_EQUALLY, self.info.compute_units // 2)
        return parts[:2], self.info

    def _split(self, how: Value, value: int) -> list[SubDevice]:
        try:
            return self.split(self._lasting, self.device, [how, value, 0])
        except DriverError as error:
            if error.code == Error.DEVICE_PARTITION_FAILED:
                raise Skip("the driver cannot make these parts") from None
            raise

    def split(self, owner: Owner, parent: Handle, listed: Sequence[int]) -> list[SubDevice]:
        properties = Numbers("cl_device_partition_property", *listed)
        count = Numbers("cl_uint", 0)
        self.api.call("clCreateSubDevices", parent, properties, 0, None, count)
        if not 0 < count[0] <= self.info.compute_units:
            why = f"clCreateSubDevices would make {count[0]} sub-devices"
            raise BadReturn("clCreateSubDevices", "wrong_count", why)
        parts = [SubDevice(owner, ContextState()) for _ in range(count[0])]
        out = Out(parts, "cl_device_id")
        self.api.call("clCreateSubDevices", parent, properties, len(parts), out, None)
        out.deliver()
        owner.items.extend(parts)
        if not all(map(int, parts)):
            why = f"clCreateSubDevices made fewer than the {len(parts)} that it counted"
            raise BadReturn("clCreateSubDevices", "null", why)
        return parts


def _common(first: DeviceInfo, second: DeviceInfo) -> DeviceInfo:
    """The features and limits that hold on both devices."""
    limits = ("level", "language", "global_memory", "max_allocation", "max_group_size")
    return replace(
        first,
        features=[feature for feature in first.features if feature in second.features],
        alignment=max(first.alignment, second.alignment),
        **{name: min(getattr(first, name), getattr(second, name)) for name in limits},
    )
