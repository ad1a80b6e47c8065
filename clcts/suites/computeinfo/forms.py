"""Every platform and device query has an answer of the right form."""

from clcts.harness import IMAGE_TYPES, Fixture, Handle, Info, MemFlags, MemType, Tag, axes
from clcts.harness.support import Query, queries_of, sections

from . import suite

CALLS = ("clGetPlatformInfo", "clGetDeviceInfo")
CORE = [query for call in CALLS for query in queries_of(call, core=True)]
# The queries of command buffers differ between the revisions of those provisional extensions.
EVERY = [q for call in CALLS for q in queries_of(call) if "command_buffer" not in q.needs[0]]
# The first may change, and the others are undefined on most systems.
UNSTEADY = (Info.DEVICE_MAX_CLOCK_FREQUENCY, Info.DEVICE_LUID, Info.DEVICE_NODE_MASK)
ACCESS = (
    MemFlags.READ_ONLY,
    MemFlags.WRITE_ONLY,
    MemFlags.READ_WRITE,
    MemFlags.KERNEL_READ_AND_WRITE,
)
LISTS = {
    f"formats_{kind.label}_{flags.label}": (kind, flags) for kind in IMAGE_TYPES for flags in ACCESS
}


def subject_of(t: Fixture, query: Query) -> Handle:
    return t.platform if query.call == "clGetPlatformInfo" else t.device_id


@suite.test(Tag.KHRONOS, cases=axes(query={query.label: query for query in CORE} | LISTS))
def test_computeinfo(t: Fixture, query: Query | tuple[MemType, MemFlags]) -> None:
    """Each query of the device's version has the specified size, and formats can be counted."""
    if isinstance(query, Query):
        t.expect_info(subject_of(t, query), query.name)
        return
    kind, flags = query
    t.need("images", *(["opencl_2_0"] if flags is MemFlags.KERNEL_READ_AND_WRITE else []))
    t.call("clGetSupportedImageFormats", t.context, flags, kind, 0, None, count := t.output(4))
    t.expect_in_order("the count of formats and 65535", t.number(count), 0xFFFF)


@suite.test(cases=axes(query=[query for query in EVERY if query.name not in UNSTEADY]))
def test_query_forms(t: Fixture, query: Query) -> None:
    """An answer, an extension's too, is the same without its size, and with room to spare."""
    t.expect_any_form(subject_of(t, query), query.name)


@suite.test(Tag.VALIDATION, cases=axes(query=EVERY))
def test_query_too_small(t: Fixture, query: Query) -> None:
    """A destination that is too small gives CL_INVALID_VALUE."""
    section = sections.PLATFORM_QUERIES if query.call == CALLS[0] else sections.DEVICE_QUERIES
    t.expect_too_small(subject_of(t, query), query.name, section)
