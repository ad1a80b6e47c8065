"""Everything a test's author uses. docs/writing-tests.md is the guide."""

from .cl.arguments import POINTER_SIZE, Handle, Handles, Numbers, sizes
from .cl.callbacks import Callback
from .cl.constants import (
    Command,
    Error,
    Execution,
    Info,
    MapFlags,
    MemFlags,
    MemType,
    MigrationFlags,
    Value,
)
from .cl.device import DeviceInfo
from .cl.outcomes import DriverError, Failure
from .fixture import Fixture, Step
from .objects.context import Context
from .objects.event import Event, UserEvent, wait_for
from .objects.host import HostMemory
from .objects.memory import PIXEL_SIZE, Buffer, Image, Memory, Pipe, Shape
from .objects.program import Kernel, Program, Source
from .objects.queue import Mapping, Queue, Waits
from .objects.session import AFFINITY_DOMAINS
from .samples import BUFFER_SAMPLES, IMAGE_SAMPLES, Sample, Trial
from .suite import Suite, Tag
from .values.data import Bytes, repeated, uints
from .values.elements import (
    CHAR,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    LONG,
    SCALARS,
    SHORT,
    UCHAR,
    UINT,
    ULONG,
    USHORT,
    WIDTHS,
    Element,
    packed_bytes,
)
from .values.matrix import HOST_FLAGS, TAKES_HOST, axes
from .values.rect import Layout, Triple

__all__ = [
    "AFFINITY_DOMAINS",
    "BUFFER_SAMPLES",
    "CHAR",
    "DOUBLE",
    "FLOAT",
    "HALF",
    "HOST_FLAGS",
    "IMAGE_SAMPLES",
    "INT",
    "LONG",
    "PIXEL_SIZE",
    "POINTER_SIZE",
    "SCALARS",
    "SHORT",
    "TAKES_HOST",
    "UCHAR",
    "UINT",
    "ULONG",
    "USHORT",
    "WIDTHS",
    "Buffer",
    "Bytes",
    "Callback",
    "Command",
    "Context",
    "DeviceInfo",
    "DriverError",
    "Element",
    "Error",
    "Event",
    "Execution",
    "Failure",
    "Fixture",
    "Handle",
    "Handles",
    "HostMemory",
    "Image",
    "Info",
    "Kernel",
    "Layout",
    "MapFlags",
    "Mapping",
    "MemFlags",
    "MemType",
    "Memory",
    "MigrationFlags",
    "Numbers",
    "Pipe",
    "Program",
    "Queue",
    "Sample",
    "Shape",
    "Source",
    "Step",
    "Suite",
    "Tag",
    "Trial",
    "Triple",
    "UserEvent",
    "Value",
    "Waits",
    "axes",
    "packed_bytes",
    "repeated",
    "sizes",
    "uints",
    "wait_for",
]  # fmt: skip
