"""Every platform and device query has an answer of the right form."""

import re

from clcts.harness import IMAGE_TYPES, Error, Fixture, Handle, Info, MemFlags, MemType, Tag, axes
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
VERSION = r"OpenCL [1-9]\.\d .*"
TEXTS = {
    Info.PLATFORM_VERSION: VERSION,
    Info.DEVICE_VERSION: VERSION,
    Info.PLATFORM_EXTENSIONS: r"[\w ]*",
    Info.DEVICE_EXTENSIONS: r"[\w ]*",
    Info.DEVICE_IL_VERSION: r" *(\S+_\d+\.\d+( +|$))*",
    Info.DEVICE_BUILT_IN_KERNELS: r"([^;\s]+(;|$))*",
}


class _OfImagesInBuffers(Query):
    """One that a device before OpenCL 2.0 has by an extension."""

    @property
    def needs(self) -> tuple[str, ...]:
        return ("cl_khr_image2d_from_buffer",)


ALIGNMENTS = {
    f"{name.label}_khr": _OfImagesInBuffers(name, "clGetDeviceInfo", "cl_uint", None)
    for name in (Info.DEVICE_IMAGE_PITCH_ALIGNMENT, Info.DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT)
}


def subject_of(t: Fixture, query: Query) -> Handle:
    return t.platform if query.call == "clGetPlatformInfo" else t.device_id


def _expect_text(t: Fixture, query: Query) -> None:
    text = t.query(subject_of(t, query), query.name)
    holds = re.fullmatch(TEXTS[query.name], text, re.DOTALL)
    t.expect_answers(holds, f"CL_{query.name.name} has the wrong form: {text!r:.200}")


@suite.test(Tag.KHRONOS, cases=axes(query={q.label: q for q in CORE} | LISTS | ALIGNMENTS))
def test_computeinfo(t: Fixture, query: Query | tuple[MemType, MemFlags]) -> None:
    """Each query of the device's version has the specified size, and formats can be counted."""
    if isinstance(query, Query):
        t.expect_info(subject_of(t, query), query.name)
        if not query.size:
            t.expect_any_form(subject_of(t, query), query.name)
        if query.name is Info.DEVICE_VERSION:
            _expect_text(t, query)
        return
    kind, flags = query
    if flags is MemFlags.KERNEL_READ_AND_WRITE:
        t.need("opencl_2_0")
    for entries in 0, 1000:  # without a list, they are of no account
        count = t.output(4)
        t.call("clGetSupportedImageFormats", t.context, flags, kind, entries, None, count)
        t.expect_in_order("the count of formats and 65535", t.number(count), 0xFFFF)


@suite.test(cases=axes(query=[query for query in EVERY if query.name in TEXTS]))
def test_query_texts(t: Fixture, query: Query) -> None:
    """A version or a list of names has the specified form."""
    _expect_text(t, query)


@suite.test(cases=axes(query=[query for query in EVERY if query.name not in UNSTEADY]))
def test_query_forms(t: Fixture, query: Query) -> None:
    """An answer, an extension's too, is the same without its size, and with room to spare."""
    t.expect_any_form(subject_of(t, query), query.name)


@suite.test(Tag.VALIDATION, cases=axes(query=EVERY))
def test_query_too_small(t: Fixture, query: Query) -> None:
    """A destination that is too small gives CL_INVALID_VALUE."""
    section = sections.PLATFORM_QUERIES if query.call == CALLS[0] else sections.DEVICE_QUERIES
    t.expect_too_small(subject_of(t, query), query.name, section)


OF_EXTENSIONS = {q.label: q for q in EVERY if q.call == CALLS[1] and q.needs[0].startswith("cl_")}


@suite.test(Tag.VALIDATION, cases=axes(query=list(OF_EXTENSIONS)))
def test_query_of_absent_extension(t: Fixture, query: str) -> None:
    """A query whose extension the device lacks is answered, or gives CL_INVALID_VALUE."""
    name, call = OF_EXTENSIONS[query].name, "clGetDeviceInfo"
    if t.device.has(OF_EXTENSIONS[query].needs[0]):
        t.skip("the device has the extension")
    # It may be core by now, and the text of 3.1 no longer says that it must be refused.
    with t.expect_error(Error.INVALID_VALUE, call, sections.DEVICE_QUERIES, also=[Error.SUCCESS]):
        t.call(call, t.device_id, name, 4096, t.output(4096), t.output())
