"""Many objects, and sizes that are refused."""

from clcts.harness import SIZE_MAX, Control, Error, Fixture, MemFlags, Rule, axes
from clcts.harness.support import sections

from . import suite


@suite.test(cases=axes(largest=(64, 5000, 300_000)), effort=100)
def test_many_buffers(t: Fixture, largest: int) -> None:
    """Buffers of mixed sizes keep their data while others are released and made between them."""
    count, live = min(1000, 2**24 // largest), []
    for _ in range(2):
        for _ in range(count):
            data = t.random(t.rng.randint(1, largest))
            live.append(
                (
                    t.buffer(t.rng.choice([MemFlags.NONE, MemFlags.COPY_HOST_PTR]), holding=data),
                    data,
                )
            )
        t.rng.shuffle(live)
        for _ in range(count // 2):
            live.pop()[0].release()
    for buffer, data in live:
        t.expect_contents(buffer, data)


Control(
    "clCreateBuffer", sections.CREATING_BUFFERS, lambda t: {"context": t.context, "size": 4096}
).test(
    suite,
    "test_allocation_size_errors",
    {
        "above_the_limit": Rule(
            Error.INVALID_BUFFER_SIZE,
            lambda t, _: {"size": min(t.device.max_allocation + 1, SIZE_MAX)},
        ),
        "largest_number": Rule(Error.INVALID_BUFFER_SIZE, {"size": SIZE_MAX}),
    },
    needs=["opencl_3_0"],  # earlier texts only allow the error
)
