"""Ranges of every size and shape run each work-item once."""

from clcts.harness import Effect, Suite

suite = Suite(
    "thread_dimensions",
    title="Thread Dimensions",
    words={
        "-n {}": Effect(at_most="size", last_of="size"),
        **dict.fromkeys(
            ["-b {}", "-x {}"],
            Effect(ignored="it shapes upstream's buffer, and clcts counts every work-item anyway"),
        ),
    },
)
