"""Times the Khronos binaries, as upstream's quick list runs them."""

import json
import platform
import shlex
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from clcts.records import DeviceRecord
from tests.layer import BUILD
from tests.mutants.upstream import binary

from .measure import measure, place_in_driver

KEPT = BUILD / "upstream-times.json"
LIMIT_SECONDS = 20 * 60

_WIMPY = "math_brute_force", "conversions", "half", "select", "integer_ops", "contractions"
_SIZES = "", "use_pitches", "max_images"
# The arguments of each line of that list, where a suite has any; and the wimpy modes.
LINES = {
    "allocations": ["single 5 all", "multiple 5 all"],
    "thread_dimensions": ["quick*"],
    **{name: ["-w"] for name in _WIMPY},
    "images_clcopyimage": ["", "max_images", "test_mipmaps"],
    "images_clreadwriteimage": [*_SIZES, "test_mipmaps"],
    "images_clfillimage": [*_SIZES],
    "images_samplerlessreads": [*_SIZES],
    "images_kernel_read_write": [
        *(f"{size} CL_FILTER_{name}" for name in ("NEAREST", "LINEAR") for size in _SIZES),
        "test_mipmaps CL_FILTER_NEAREST",
    ],
}


@dataclass
class Timing:
    """`note` says how it ended, unless it passed."""

    seconds: float
    note: str = ""


def note_of(code: int | None) -> str:
    if code is None:
        return "stopped"
    return "crashed" if code < 0 else "failed" * bool(code)


def _timed(commands: list[list[str]], device: DeviceRecord, limit: float) -> Timing:
    seconds, notes = 0.0, []
    with TemporaryDirectory() as vendors:
        variables = place_in_driver(device.spec, Path(vendors))
        for command in commands:
            # The compiler suite reads files beside its program.
            done = measure(command, variables, Path(command[0]).parent, limit - seconds)
            if done.passed and f"Compute Device Name = {device.name}" not in done.output:
                raise SystemExit(f"{command[0]} did not run on the device:\n{done.output[:2000]}")
            seconds += done.seconds
            notes.append(note_of(done.code))
            if done.code is None:
                break
    return Timing(seconds, ", ".join(filter(None, dict.fromkeys(notes))))


def timing(
    folder: str, suite: str, device: DeviceRecord, threads: int, limit: float = LIMIT_SECONDS
) -> Timing:
    """All of a suite's lines, for up to `limit` seconds. It is kept for this machine and driver."""
    program = [str(binary(folder, suite)), *["--num-worker-threads", str(threads)] * bool(threads)]
    commands = [[*program, *line.split()] for line in LINES.get(suite, [""])]
    key = " | ".join([platform.node(), device.identity, f"{limit:g} s", *map(shlex.join, commands)])
    kept = json.loads(KEPT.read_text()) if KEPT.exists() else {"format_version": 1, "times": {}}
    if key not in kept["times"]:
        kept["times"][key] = asdict(_timed(commands, device, limit))
        BUILD.mkdir(exist_ok=True)
        KEPT.write_text(json.dumps(kept, indent=1))
    return Timing(**kept["times"][key])
