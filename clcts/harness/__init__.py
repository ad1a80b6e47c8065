"""Everything a test's author uses. docs/writing-tests.md is the guide."""

from .arguments import POINTER_SIZE, Handle, Handles, Numbers, sizes
from .callbacks import Callback
from .constants import (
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
from .context import Context
from .data import Bytes, repeated, uints
from .device import DeviceInfo
from .elements import (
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
from .event import Event, UserEvent, wait_for
from .fixture import Fixture, Step
from .host import HostMemory
from .matrix import HOST_FLAGS, TAKES_HOST, axes
from .memory import PIXEL_SIZE, Buffer, Image, Memory, Pipe, Shape
from .outcomes import DriverError, Failure
from .program import Kernel, Program, Source
from .queue import Mapping, Queue, Waits
from .rect import Layout, Triple
from .registry import Suite, Tag
from .samples import BUFFER_SAMPLES, IMAGE_SAMPLES, Sample, Trial
from .session import AFFINITY_DOMAINS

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
