"""Sub-groups: their ids, barriers and collective functions."""

from dataclasses import dataclass

from clcts.harness import Suite

suite = Suite("subgroups", needs=("subgroups",), title="Subgroups")


@dataclass(frozen=True)
class Origin:
    """A device has sub-groups by its version of OpenCL, or by the extension."""

    label: str
    needs: tuple[str, ...]
    query: str


ORIGINS = (
    Origin("core", ("sub_group_queries",), "clGetKernelSubGroupInfo"),
    Origin("ext", ("opencl_2_0", "cl_khr_subgroups"), "clGetKernelSubGroupInfoKHR"),
)
