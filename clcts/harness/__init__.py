"""Everything a test's author uses. docs/writing-tests.md is the guide."""

from .cl.arguments import POINTER_SIZE, SIZE_MAX, Handle, Handles, Local, Numbers, Text, sizes
from .cl.callbacks import NATIVE_COPY, ON_EVENT, ON_OBJECT, ON_SVM_FREE, Callback
from .cl.constants import c_name
from .cl.describe import ALL_DEVICES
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
from .formulas import Formula, Formulas, Part
from .objects.context import Context
from .objects.event import Event, UserEvent, wait_for
from .objects.host import HostMemory
from .objects.image import Image, Sampler
from .objects.kernel_set import Expression, KernelSet, pragmas
from .objects.memory import Buffer, Memory, Pipe
from .objects.ownership import Resource
from .objects.program import Argument, Binary, Kernel, Program, Source
from .objects.queue import Mapping, Queue, Waits
from .objects.session import AFFINITY_DOMAINS
from .objects.svm import Svm
from .refusals import ENQUEUE_RULES, QUERY_RULES, Arguments, Control, Rule, asking, invalid
from .relay import Relay
from .samples import ALL_SAMPLES, BUFFER_SAMPLES, IMAGE_SAMPLES, Sample, Trial
from .suite import Suite, Tag
from .values.allowed import Allowed
from .values.data import Array, Bytes, as_bytes, repeated, uints
from .values.elements import (
    ALL_SCALARS,
    ALL_WIDTHS,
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
from .values.floats import rounded, within_ulps
from .values.grid import GRID_MACROS, Grid
from .values.matrix import HOST_FLAGS, TAKES_HOST, axes
from .values.rect import Layout, Triple
from .values.shape import FLOAT_FORMATS, IMAGE_TYPES, PIXEL_SIZE, Format, Shape
from .values.spirv import BuiltIn, Op, SpirvModule
from .values.teams import Teams, exactly
from .values.texels import Texels
from .values.updates import Updates

__all__ = [
    "AFFINITY_DOMAINS",
    "ALL_DEVICES",
    "ALL_SAMPLES",
    "ALL_SCALARS",
    "ALL_WIDTHS",
    "BUFFER_SAMPLES",
    "CHAR",
    "DOUBLE",
    "ENQUEUE_RULES",
    "FLOAT",
    "FLOAT_FORMATS",
    "GRID_MACROS",
    "HALF",
    "HOST_FLAGS",
    "IMAGE_SAMPLES",
    "IMAGE_TYPES",
    "INT",
    "LONG",
    "NATIVE_COPY",
    "ON_EVENT",
    "ON_OBJECT",
    "ON_SVM_FREE",
    "PIXEL_SIZE",
    "POINTER_SIZE",
    "QUERY_RULES",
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
    "Arguments",
    "Array",
    "AtomicFlags",
    "Binary",
    "BinaryType",
    "Buffer",
    "BuildStatus",
    "BuiltIn",
    "Bytes",
    "Callback",
    "ChannelOrder",
    "ChannelType",
    "Command",
    "Context",
    "Control",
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
    "Formula",
    "Formulas",
    "Grid",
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
    "Op",
    "Part",
    "Pipe",
    "Program",
    "Qualifiers",
    "Query",
    "Queue",
    "QueueFlags",
    "Relay",
    "Resource",
    "Rule",
    "Sample",
    "Sampler",
    "Shape",
    "Source",
    "SpirvModule",
    "Step",
    "Suite",
    "Svm",
    "SvmFlags",
    "Tag",
    "Teams",
    "Texels",
    "Text",
    "Trial",
    "Triple",
    "Updates",
    "UserEvent",
    "Value",
    "Waits",
    "as_bytes",
    "asking",
    "axes",
    "c_name",
    "exactly",
    "invalid",
    "packed_bytes",
    "pragmas",
    "queries_of",
    "repeated",
    "rounded",
    "sizes",
    "uints",
    "wait_for",
    "within_ulps",
]
