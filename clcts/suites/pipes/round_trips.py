"""Many work-items write a packet each, and as many read one."""

from clcts.harness import (
    DOUBLE,
    HALF,
    INT,
    SCALARS,
    WIDTHS,
    Element,
    Fixture,
    MemFlags,
    Tag,
    axes,
    packed_bytes,
)

from . import PIPES, suite
from .forms import FORMS, PLAIN, RESERVED, STRUCT, SUB_GROUP, WORK_GROUP, Form, Kernels

TYPES = (*SCALARS, HALF, DOUBLE)
THREE_WIDE = tuple(scalar.vector(3) for scalar in TYPES)
ODD = tuple(packed_bytes(size) for size in (3, 5, 7, 12, 33, 129, 1023))
UPSTREAM_NAMES = {
    "test_pipe_readwrite_{}": RESERVED,
    "test_pipe_workgroup_readwrite_{}": WORK_GROUP,
    "test_pipe_subgroup_readwrite_{}": SUB_GROUP,
    "test_pipe_convenience_readwrite_{}": PLAIN,
}
LEGAL_FLAGS = {
    "none": MemFlags.NONE,
    "read_write": MemFlags.READ_WRITE,
    "host_no_access": MemFlags.HOST_NO_ACCESS,
    "both": MemFlags.READ_WRITE | MemFlags.HOST_NO_ACCESS,
}


def _register(name: str, form: Form) -> None:
    needs = (*PIPES, *form.needs)
    family = "pipes by sub-group" if form is SUB_GROUP else "pipes of {}"

    @suite.test(
        Tag.KHRONOS, each=TYPES, name=name, cases=axes(width=WIDTHS), needs=needs, family=family
    )
    def vectors(t: Fixture, scalar: Element, width: int) -> None:
        """Every packet that is written is read once, bit for bit."""
        packet = scalar.vector(width)
        kernels = Kernels(t, form, packet, tuple(map(scalar.vector, WIDTHS)))
        kernels.round_trip(t.pipe(packet.size, t.elements + 3), t.elements)

    @suite.test(Tag.KHRONOS, each=[STRUCT], name=name, needs=needs, family=family)
    def structures(t: Fixture, packet: Element) -> None:
        """Every structure that is written is read once, with its members together."""
        Kernels(t, form, packet).round_trip(t.pipe(packet.size, t.elements), t.elements)


for _name, _form in UPSTREAM_NAMES.items():
    _register(_name, _form)


@suite.test(cases=axes(packet=THREE_WIDE, form=FORMS), needs=PIPES, family="pipes of 3 lanes")
def test_pipe_three_wide(t: Fixture, packet: Element, form: Form) -> None:
    """Vectors of three lanes travel in packets the size of four."""
    Kernels(t, form, packet, THREE_WIDE).round_trip(t.pipe(packet.size, t.elements), t.elements)


@suite.test(cases=axes(packet=ODD, form=FORMS), needs=PIPES, family="pipes of odd sizes")
def test_pipe_odd_packet_size(t: Fixture, packet: Element, form: Form) -> None:
    """Packets whose size is no power of two arrive whole."""
    Kernels(t, form, packet, ODD).round_trip(t.pipe(packet.size, 1001), 1001)


@suite.test(cases=axes(flags=LEGAL_FLAGS), needs=PIPES, family="pipes of one int")
def test_pipe_flags(t: Fixture, flags: MemFlags) -> None:
    """A pipe works with each set of flags that is allowed."""
    Kernels(t, PLAIN, INT).round_trip(t.pipe(INT.size, 100, flags), 100)


@suite.test(cases=axes(write=FORMS, read=FORMS), needs=PIPES, family="pipes of one int")
def test_pipe_mixed_forms(t: Fixture, write: Form, read: Form) -> None:
    """Packets written in any form can be read in any other."""
    writers, readers = Kernels(t, write, INT), Kernels(t, read, INT)
    pipe, data = t.pipe(INT.size, t.elements), t.random(t.elements, INT)
    writers.write(pipe, data)
    readers.read(pipe, data)
