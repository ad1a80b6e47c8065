"""Everything a test's author uses. docs/writing-tests.md is the guide."""

from .cl.arguments import POINTER_SIZE, SIZE_MAX, Handle, Handles, Local, Numbers, Text, sizes
from .cl.callbacks import ON_EVENT, ON_OBJECT, Callback
from .cl.constants import c_name
from .cl.device import DeviceInfo
from .cl.enums import (
    Addressing,
    Affinity,
    AtomicFlags,
    BinaryType,
    BuildStatus,
    ChannelOrder,
    ChannelType,
    Command,
    DeviceType,
    Error,
    Execution,
    ExecutionFlags,
    Filter,
    FloatFlags,
    Info,
    MapFlags,
    MemFlags,
    MemType,
    MigrationFlags,
    Qualifiers,
    QueueFlags,
    SvmFlags,
    Value,
)
from .cl.outcomes import DriverError, Failure
from .cl.queries import Query, queries_of
from .fixture import Fixture, Step
from .objects.context import Context
from .objects.event import Event, UserEvent, wait_for
from .objects.host import HostMemory
from .objects.image import Image, Sampler
from .objects.kernel_set import Expression, KernelSet
from .objects.memory import Buffer, Memory, Pipe
from .objects.program import Argument, Kernel, Program, Source
from .objects.queue import Mapping, Queue, Waits
from .objects.session import AFFINITY_DOMAINS
from .samples import ALL_SAMPLES, BUFFER_SAMPLES, IMAGE_SAMPLES, Sample, Trial
from .suite import Suite, Tag
from .values.allowed import Allowed
from .values.data import Array, Bytes, as_bytes, repeated, uints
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
from .values.floats import within_ulps
from .values.matrix import HOST_FLAGS, TAKES_HOST, axes
from .values.rect import Layout, Triple
from .values.shape import FLOAT_FORMATS, PIXEL_SIZE, Format, Shape
from .values.texels import Texels

__all__ = [
    "AFFINITY_DOMAINS",
    "ALL_SAMPLES",
    "BUFFER_SAMPLES",
    "CHAR",
    "DOUBLE",
    "FLOAT",
    "FLOAT_FORMATS",
    "HALF",
    "HOST_FLAGS",
    "IMAGE_SAMPLES",
    "INT",
    "LONG",
    "ON_EVENT",
    "ON_OBJECT",
    "PIXEL_SIZE",
    "POINTER_SIZE",
    "SCALARS",
    "SHORT",
    "SIZE_MAX",
    "TAKES_HOST",
    "UCHAR",
    "UINT",
    "ULONG",
    "USHORT",
    "WIDTHS",
    "Addressing",
    "Affinity",
    "Allowed",
    "Argument",
    "Array",
    "AtomicFlags",
    "BinaryType",
    "Buffer",
    "BuildStatus",
    "Bytes",
    "Callback",
    "ChannelOrder",
    "ChannelType",
    "Command",
    "Context",
    "DeviceInfo",
    "DeviceType",
    "DriverError",
    "Element",
    "Error",
    "Event",
    "Execution",
    "ExecutionFlags",
    "Expression",
    "Failure",
    "Filter",
    "Fixture",
    "FloatFlags",
    "Format",
    "Handle",
    "Handles",
    "HostMemory",
    "Image",
    "Info",
    "Kernel",
    "KernelSet",
    "Layout",
    "Local",
    "MapFlags",
    "Mapping",
    "MemFlags",
    "MemType",
    "Memory",
    "MigrationFlags",
    "Numbers",
    "Pipe",
    "Program",
    "Qualifiers",
    "Query",
    "Queue",
    "QueueFlags",
    "Sample",
    "Sampler",
    "Shape",
    "Source",
    "Step",
    "Suite",
    "SvmFlags",
    "Tag",
    "Texels",
    "Text",
    "Trial",
    "Triple",
    "UserEvent",
    "Value",
    "Waits",
    "as_bytes",
    "axes",
    "c_name",
    "packed_bytes",
    "queries_of",
    "repeated",
    "sizes",
    "uints",
    "wait_for",
    "within_ulps",
]
