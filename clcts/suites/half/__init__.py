"""half as a storage format, which needs no extension: the vload_half and vstore_half functions."""

from clcts.harness import Effect, Suite

suite = Suite(
    "half",
    title="Half Ops",
    letters={
        "d": Effect(without=["half/*/scalar=double"]),
        "r": Effect(
            ignored="it only says who poisons upstream's results, and clcts poisons its own"
        ),
        "t": Effect(ignored="it only adds times to upstream's log"),
    },
    only_computes=True,
)
