"""What the module of each system has in common."""

from __future__ import annotations

import mmap
from collections.abc import Callable, Iterable
from typing import NamedTuple


class Parent(NamedTuple):
    """A worker's end of a `Child`: the lines that it is sent, how to send one, and their memory."""

    commands: Iterable[bytes]
    reply: Callable[[bytes], None]
    shared: mmap.mmap
