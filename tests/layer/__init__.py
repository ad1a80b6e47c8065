"""Builds the loader layer and reads its list of quirks."""

import hashlib
import os
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
BUILD = HERE.parent.parent / "build"
ENTRY = re.compile(r'^(FAULT|LEGAL|SUPPLY|PROBE)\((\w+), (?:"([^"]*)", )?"([^"]*)"[,)]', re.M)


@dataclass(frozen=True)
class Quirk:
    kind: str
    name: str
    suites: tuple[str, ...]
    summary: str


def quirks(kind):
    entries = ENTRY.findall("".join(path.read_text() for path in sorted(HERE.rglob("*.def"))))
    return [
        Quirk(found, name, tuple(suites.split()), summary)
        for found, name, suites, summary in entries
        if found == kind
    ]


@cache
def library(*options):
    """The layer, compiled once for each state of its source and each set of options."""
    files = sorted(path for path in HERE.rglob("*") if path.suffix in (".c", ".h", ".def"))
    digest = hashlib.sha256(
        b"".join([*map(Path.read_bytes, files), *map(str.encode, options)])
    ).hexdigest()[:12]
    target = BUILD / f"layer-{digest}.so"
    if not target.exists():
        BUILD.mkdir(exist_ok=True)
        scratch = target.with_suffix(f".{os.getpid()}")
        flags = [
            "-shared",
            "-fPIC",
            "-O1",
            "-g",
            "-Wall",
            "-Wno-unused-value",
            "-pthread",
            "-fvisibility=hidden",
            *options,
        ]
        sources = [path for path in files if path.suffix == ".c"]
        subprocess.run([os.environ.get("CC", "cc"), *flags, *sources, "-o", scratch], check=True)
        scratch.replace(target)
    return target


def environment(*names):
    """The variables that put the layer, with these quirks, between the loader and a driver."""
    return {"OPENCL_LAYERS": str(library()), "CLCTS_QUIRKS": ",".join(names)}
