"""Times the Khronos binaries, as upstream's quick list runs them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from clcts.records import DeviceRecord
from tests.mutants.upstream import binary

from .measure import measure, place_in_driver

LIMIT_SECONDS = 20 * 60

_WIMPY = "math_brute_force", "conversions", "half", "select", "integer_ops", "contractions"
_SIZES = "", "use_pitches", "max_images"
# The arguments of each line of that list, where a suite has any; and the wimpy modes.
LINES = {
    "allocations": ["single 5 all", "multiple 5 all"],
    # Its list has no argument, but then the program runs no test.
    "non_uniform_work_group": ["all"],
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
        variables = place_in_driver(device, Path(vendors))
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


@dataclass
class Peer:
    """The `folder` of upstream's build. A suite is stopped after `limit` seconds."""

    folder: str
    threads: int = 0
    limit: float = LIMIT_SECONDS

    def timing(self, suite: str, device: DeviceRecord, lines: Sequence[str] = ()) -> Timing:
        """Of these lines of arguments, by default all that the list has."""
        threads = ["--num-worker-threads", str(self.threads)] * bool(self.threads)
        program = [str(binary(self.folder, suite)), *threads]
        commands = [[*program, *line.split()] for line in lines or LINES.get(suite, [""])]
        return _timed(commands, device, self.limit)
