"""What an author of tests needs. It is promised, and docs/writing-tests.md shows all of it."""

from .cases.effects import Effect
from .cases.matrix import HOST_FLAGS, TAKES_HOST, Matrix, axes
from .cases.suite import Suite, Tag
from .cl.arguments import POINTER_SIZE, SIZE_MAX, Handle, Handles, Local, Numbers, Text, sizes
from .cl.callbacks import NATIVE_COPY, ON_ERROR, ON_EVENT, ON_OBJECT, ON_SVM_FREE, Callback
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
from .fixture import Fixture, Step
from .objects.context import Context
from .objects.event import Event, UserEvent, wait_for
from .objects.host import HostMemory
from .objects.image import Image, Sampler
from .objects.kernel_set import Expression, KernelSet
from .objects.memory import Buffer, Memory, Pipe
from .objects.ownership import Resource
from .objects.program import Argument, Binary, Kernel, Program, Source
from .objects.queue import Mapping, Queue, Waits
from .objects.session import AFFINITY_DOMAINS
from .objects.svm import Svm
from .support.busy import keep_busy
from .support.formulas import Formula, Formulas, Part
from .support.imaging.launches import expect_reads, expect_writes
from .support.imaging.runs import PITCHES, PLAIN, Run, any_box
from .support.imaging.twin import Twin
from .support.operations import Operation, Operations
from .support.relay import Relay
from .support.rules import ENQUEUE_RULES, QUERY_RULES, Arguments, Control, Rule, asking, invalid
from .support.samples import ALL_SAMPLES, BUFFER_SAMPLES, IMAGE_SAMPLES, Sample, Trial
from .values.data import Array, Bytes, as_bytes, repeated, uints
from .values.elements import (
    ALL_SCALARS,
    ALL_WIDTHS,
    CHAR,
    DOUBLE,
    FLOAT,
    FLOATS,
    HALF,
    INT,
    INTEGERS,
    LONG,
    SCALARS,
    SHORT,
    UCHAR,
    UINT,
    ULONG,
    USHORT,
    WIDTHS,
    Element,
    integer,
    packed_bytes,
)
from .values.images.formats import FORMATS, PIXEL_SIZE, Format
from .values.images.sampling import TO_EDGE, Sampling
from .values.images.shape import IMAGE_TYPES, Box, Shape
from .values.images.texels import Texels, Written
from .values.numeric.allowed import Allowed
from .values.numeric.draws import Draws
from .values.numeric.floats import (
    CORRECTLY_ROUNDED,
    Reference,
    Tolerance,
    converted,
    for_device,
    rounded,
    within_ulps,
)
from .values.rect import Layout, Triple
from .values.spirv.grammar import BuiltIn, Op
from .values.spirv.module import SpirvModule
from .values.work_items.grid import GRID_MACROS, Grid
from .values.work_items.teams import Teams, exactly
from .values.work_items.updates import Updates

__all__ = [
    "AFFINITY_DOMAINS",
    "ALL_DEVICES",
    "ALL_SAMPLES",
    "ALL_SCALARS",
    "ALL_WIDTHS",
    "BUFFER_SAMPLES",
    "CHAR",
    "CORRECTLY_ROUNDED",
    "DOUBLE",
    "ENQUEUE_RULES",
    "FLOAT",
    "FLOATS",
    "FORMATS",
    "GRID_MACROS",
    "HALF",
    "HOST_FLAGS",
    "IMAGE_SAMPLES",
    "IMAGE_TYPES",
    "INT",
    "INTEGERS",
    "LONG",
    "NATIVE_COPY",
    "ON_ERROR",
    "ON_EVENT",
    "ON_OBJECT",
    "ON_SVM_FREE",
    "PITCHES",
    "PIXEL_SIZE",
    "PLAIN",
    "POINTER_SIZE",
    "QUERY_RULES",
    "SCALARS",
    "SHORT",
    "SIZE_MAX",
    "TAKES_HOST",
    "TO_EDGE",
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
    "Box",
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
    "Draws",
    "DriverError",
    "Effect",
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
    "Matrix",
    "MemFlags",
    "MemType",
    "Memory",
    "MigrationFlags",
    "Numbers",
    "Op",
    "Operation",
    "Operations",
    "Part",
    "Pipe",
    "Program",
    "Qualifiers",
    "Queue",
    "QueueFlags",
    "Reference",
    "Relay",
    "Resource",
    "Rule",
    "Run",
    "Sample",
    "Sampler",
    "Sampling",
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
    "Tolerance",
    "Trial",
    "Triple",
    "Twin",
    "Updates",
    "UserEvent",
    "Value",
    "Waits",
    "Written",
    "any_box",
    "as_bytes",
    "asking",
    "axes",
    "converted",
    "exactly",
    "expect_reads",
    "expect_writes",
    "for_device",
    "integer",
    "invalid",
    "keep_busy",
    "packed_bytes",
    "repeated",
    "rounded",
    "sizes",
    "uints",
    "wait_for",
    "within_ulps",
]
