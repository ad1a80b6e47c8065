"""What the arguments of upstream's programs do in clcts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Setting = Literal[
    "seed",
    "repeat",
    "elements",
    "jobs",
    "threads",
    "fail_fast",
    "exhaustive",
    "compilation_mode",
    "compilation_program",
    "compilation_cache_path",
    "compilation_cache_mode",
    "spirv_validator",
    "disable_spirv_validation",
]


@dataclass(frozen=True)
class Effect:
    """What one word does. Give one of the first seven.

    only: selectors of the cases to keep. Tests without the axes that they name stay whole.
    without: selectors of the cases to leave out.
    at_most: an axis with labels such as `16` or `16x4`, in which the word's number is the limit.
    numbered: a selector for each thing that upstream numbers, from 0. The word is a number: the
        first says where to start, and a second how many to run, and `one_more` adds one to that.
    sets: an option of the run, to the word's number or value, or else on.
    ignored: why no check is lost without it, for the log.
    refused: why clcts cannot do it, for the error.
    last_of: the name of a group of words, of which only the last that is given counts.
    recorded: whether upstream writes the word in its result file.
    """

    only: Sequence[str] = ()
    without: Sequence[str] = ()
    at_most: str = ""
    numbered: Sequence[str] = ()
    sets: Setting | None = None
    ignored: str = ""
    refused: str = ""
    one_more: bool = False
    last_of: str = ""
    recorded: bool = True
