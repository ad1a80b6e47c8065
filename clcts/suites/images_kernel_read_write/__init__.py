"""Kernels that read images through samplers, and write them."""

from clcts.harness import Addressing, Effect, Suite
from clcts.harness.support import image_choices, image_titles

NAME = "images_kernel_read_write"


def _using(*patterns: str) -> list[str]:
    return [f"{NAME}/*/use={pattern}/*" for pattern in patterns]


def _sampling(pattern: str) -> list[str]:
    """Writes have no sampler, and each case of the other runs has every mode that addresses."""
    others = () if pattern.endswith("none") else ("*[!d]_nearest", "*[!d]_linear")
    return _using(f"plain_{pattern}", "*write", *others)


FILTERS = {
    word: _using(f"*_{name.lower()}*", "*write")
    for name in ("NEAREST", "LINEAR")
    for word in (name, f"CL_FILTER_{name}")
}
ADDRESSINGS = {f"CL_ADDRESS_{x.name}": _sampling(f"*normalized_{x.label}") for x in Addressing}
COORDINATES = {word: _sampling(f"*_{word.lower()}_*") for word in ("NORMALIZED", "UNNORMALIZED")}
STORAGES = [
    *(f"{start}{way}_HOST_PTR" for start in ("", "CL_MEM_") for way in ("COPY", "USE", "ALLOC")),
    "NO_HOST_PTR",
]
OTHER_RUNS = ("use_pitches", "small_images", "max_images", "test_mipmaps")

suite = Suite(
    NAME,
    needs=("opencl_1_2", "images"),
    binary="images/kernel_read_write/test_image_streams",
    title="Images (Kernel)",
    titles={
        **image_titles("Kernel", "CL_FILTER_NEAREST"),
        **image_titles("Kernel CL_FILTER_LINEAR", "CL_FILTER_LINEAR"),
    },
    words={
        **dict.fromkeys(
            STORAGES,
            Effect(
                ignored="every case runs with all its checks, on storage of a kind that it draws"
            ),
        ),
        "no_offsets": Effect(ignored="it only makes upstream read at fewer coordinates"),
        "extra_validate": Effect(ignored="it only adds to upstream's log"),
        "local_samplers": _using("*declared*", "*write"),
        "rounding": Effect(
            refused="`clcts run read_every_code write_rounding` has the tests of every value"
        ),
    },
    choices=[
        *image_choices(NAME, "use"),
        FILTERS,
        ADDRESSINGS,
        COORDINATES,
        {
            "read": _using("*nearest*", "*linear*"),
            "write": _using("*[!d]_write"),
            "read_write": _using("*_read_write"),
        },
    ],
    clashes=[
        (["local_samplers", "CL_ADDRESS_NONE", "read_write"], OTHER_RUNS),
        (["local_samplers"], [*ADDRESSINGS, *COORDINATES]),
    ],
    passes_unrun_upstream=["test_[123]d*"],
    only_computes=True,
)
