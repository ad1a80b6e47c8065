"""The flags that limit the host's access to a memory object."""

from clcts.harness import Suite

suite = Suite("mem_host_flags", passes_unrun_upstream=("*_image",), quick=60)
