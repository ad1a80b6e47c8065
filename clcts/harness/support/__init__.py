"""Ready-made kinds of test. The names here are for our own suites, and are not promised."""

from clcts.harness.cases.matrix import needs_of
from clcts.harness.checks.queries import Answer
from clcts.harness.cl import sections
from clcts.harness.cl.arguments import Code, Records
from clcts.harness.cl.constants import c_name
from clcts.harness.cl.enums import AllocFlags, BufferFlags, BufferState, MutableFields
from clcts.harness.cl.outcomes import BadReturn
from clcts.harness.cl.queries import Query, queries_of
from clcts.harness.objects.batching import NO_PART, Frame, Groups, Member
from clcts.harness.objects.command_buffer import (
    RECORDED_BY,
    CommandBuffer,
    MutableCommand,
    Recording,
    SyncPoint,
    reusable,
)
from clcts.harness.objects.program import pragmas, size_and_value
from clcts.harness.objects.svm import Usm
from clcts.harness.values.images.colours import when_written, writable
from clcts.harness.values.images.formats import (
    FEW_FORMATS,
    FLOAT_FORMATS,
    FOUR_UINTS,
    RAW_FORMATS,
    RGBA_FLOATS,
    RGBA_FORMATS,
    RGBA_INTEGERS,
    SIZE_FORMATS,
    UINT_BYTES,
    UNORM_BYTES,
    formats_of,
)
from clcts.harness.values.images.sampling import SAMPLERLESS, SAMPLINGS, aimed_points
from clcts.harness.values.images.shape import OWN_MEMORY_TYPES, with_axis
from clcts.harness.values.numeric import portable
from clcts.harness.values.numeric.floats import (
    FUSED,
    default_rounding,
    is_subnormal,
    may_flush,
    or_zero,
)
from clcts.harness.values.numeric.screen import Screen
from clcts.harness.values.numeric.ulps import ROUNDINGS, sticky_sum
from clcts.harness.values.spirv.assembly import SPACES, SPIRV, Assembler
from clcts.harness.values.spirv.environment import REQUIRED, required_of
from clcts.harness.values.spirv.grammar import CAPABILITIES, STD
from clcts.harness.values.spirv.module import (
    CAPABILITY_NUMBERS,
    Id,
    Instruction,
    enumerant,
    functions_in,
    string,
    version_word,
)
from clcts.harness.values.work_items.grid import GridSizes

from .imaging.codes import CODE_KINDS, every_code, expect_every_code
from .imaging.kernels import ImageWords, image_source, may_write, need_access
from .imaging.launches import expect_same_reads, whole_points
from .imaging.making import (
    ACCESS_FLAGS,
    any_pitches,
    buffer_pitch_step,
    laid_out,
    listed_format,
    tight_pitches,
    uneven_pitches,
)
from .imaging.rules import an_image, image_rules
from .imaging.runs import (
    IMAGE_KINDS,
    IN_BUFFER,
    MAX,
    MIPMAPS,
    ONE_LEVEL,
    RUNS,
    SPACIOUS,
    any_place,
    any_shape,
    for_each_kind,
    image_choices,
    image_titles,
    limits_of,
    most_levels,
    some_boxes,
)
from .operations.kernel import Screened, starts_of
