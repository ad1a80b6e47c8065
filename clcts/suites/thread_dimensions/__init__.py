"""Ranges of every size and shape run each work-item once."""

from clcts.harness import Suite

suite = Suite(
    "thread_dimensions", title="Thread Dimensions", words={"-n *": (), "-b *": (), "-x *": ()}
)
