"""Every call to the operating system that is not portable. Each is made only when asked for."""

from __future__ import annotations

import ctypes
import io
import itertools
import mmap
import os
import re
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NoReturn, TextIO

_CGROUPS = Path("/proc/self/cgroup")
_MEMORY_LIMITS = ("/sys/fs/cgroup{}/memory.max", "/sys/fs/cgroup/memory{}/memory.limit_in_bytes")
_MEMORY_INFO = Path("/proc/meminfo")
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_PERTURB = -1, -3, -6
_PROT_NONE, _FREED_BYTE = 0, 0xA5
_UNBUFFERED = 2
_RTLD_DI_LINKMAP = 2
_SIGACTION_ROOM = 256


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


# The machine


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def host_memory() -> int:
    """The bytes that this process may hope to use."""
    import resource

    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    lines = _CGROUPS.read_text().splitlines() if _CGROUPS.exists() else []
    groups = [Path(line.split(":", 2)[-1]) for line in lines]
    for group in {Path("/"), *groups, *(above for own in groups for above in own.parents)}:
        for path in (Path(form.format(group)) for form in _MEMORY_LIMITS):
            if path.exists() and (text := path.read_text().strip()).isdigit():
                limits.append(int(text))
    return min(limit for limit in limits if limit > 0)


def _available() -> int:
    text = _MEMORY_INFO.read_text() if _MEMORY_INFO.exists() else ""
    free = [int(kib) * 1024 for kib in re.findall(r"MemAvailable: *(\d+)", text)]
    return min([host_memory(), *free])


@cache
def free_memory() -> int:
    """Those of them that other programs were not using when this was first asked."""
    return _available()


def is_memory_short() -> bool:
    """Whether less than a quarter of that is left now."""
    return _available() < free_memory() // 4


def peak_memory() -> int:
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def boot_id() -> str:
    """Changes when the machine restarts. Empty where the system does not say."""
    try:
        return _BOOT_ID.read_text().strip()
    except OSError:
        return ""


def lock(path: Path) -> None:
    """Holds a file or folder until the process ends. Raises BlockingIOError if another does."""
    import fcntl

    fcntl.flock(os.open(path, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)


# The C library


@cache
def memcmp() -> Any:
    function = _libc().memcmp
    function.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t]
    return function


def keep_freed_memory() -> None:
    """By default glibc returns each large block to the kernel, and the next case pays to fault it
    in again. That was most of the time of a buffer case."""
    if mallopt := getattr(_libc(), "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, 16 << 20)
        mallopt(_M_TRIM_THRESHOLD, 64 << 20)


def poison_freed_memory() -> None:
    """A use after free is unseen while the memory still holds what it did. New memory gets junk
    too. glibc spares the small blocks that a thread keeps for reuse."""
    if mallopt := getattr(_libc(), "mallopt", None):
        mallopt(_M_PERTURB, _FREED_BYTE)


def pages_between_holes(size: int) -> memoryview:
    """Whole pages for so many bytes. The page on either side can be neither read nor written."""
    page = mmap.PAGESIZE
    room = -(-size // page) * page
    pages = mmap.mmap(-1, room + 2 * page, mmap.MAP_PRIVATE)
    for at in 0, page + room:
        _libc().mprotect(ctypes.byref(ctypes.c_char.from_buffer(pages, at)), page, _PROT_NONE)
    return memoryview(pages)[page : page + room]


def library_path(library: str) -> str:
    """The file that the dynamic linker finds for a name. Raises OSError with its reason."""
    handle = ctypes.c_void_p(ctypes.CDLL(library)._handle)
    link_map = ctypes.POINTER(ctypes.c_char_p)()
    dlinfo = getattr(_libc(), "dlinfo", None)
    if dlinfo and dlinfo(handle, _RTLD_DI_LINKMAP, ctypes.byref(link_map)) == 0:
        library = os.fsdecode(link_map[1])
    return os.path.realpath(library)


def close_library(library: ctypes.CDLL) -> None:
    _libc().dlclose(ctypes.c_void_p(library._handle))


def is_loaded(library: str) -> bool:
    try:
        close_library(ctypes.CDLL(library, os.RTLD_NOLOAD))
    except OSError:
        return False
    return True


# Standard streams


class _Unfailing(io.FileIO):
    """Drops what cannot be written."""

    def write(self, data: Any) -> int:
        with suppress(OSError):
            return super().write(data) or len(data)
        return len(data)


def unfailing(stream: TextIO) -> TextIO:
    """The same stream, for which a full disk or a reader that has left is no error."""
    raw = io.BufferedWriter(_Unfailing(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(raw, stream.encoding, stream.errors, line_buffering=True)


def open_standard_streams() -> None:
    """A closed one gets the null device, so that no pipe or file of ours is given its number."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    sys.stdout = sys.stdout or os.fdopen(1, "w", closefd=False)
    sys.stderr = sys.stderr or os.fdopen(2, "w", closefd=False)


@contextmanager
def captured_stdout() -> Iterator[bytearray]:
    """Points descriptor 1 at a file for the block. The bytes are there once it has ended."""
    data = bytearray()
    sys.stdout.flush()
    _libc().fflush(None)
    with tempfile.TemporaryFile() as file:
        kept = os.dup(1)
        os.dup2(file.fileno(), 1)
        try:
            yield data
        finally:
            _libc().fflush(None)
            os.dup2(kept, 1)
            os.close(kept)
        file.seek(0)
        data += file.read()


# Processes


def stop_signals() -> list[signal.Signals]:
    """Those that ask a run to stop. Under nohup a hang-up does not."""
    hang_up = getattr(signal, "SIGHUP", None)
    heard = [hang_up] if hang_up and signal.getsignal(hang_up) is not signal.SIG_IGN else []
    return [signal.SIGINT, signal.SIGTERM, *heard]


@contextmanager
def keeping_handler(number: signal.Signals) -> Iterator[None]:
    """Puts back what a signal did before the block. Python cannot do that for a handler in C."""
    action = ctypes.create_string_buffer(_SIGACTION_ROOM)
    _libc().sigaction(number, None, action)
    try:
        yield
    finally:
        _libc().sigaction(number, action, None)


def become_worker(lifeline: int) -> None:
    """Readies the leader of a new process group to load a driver.

    When the other end of the pipe `lifeline` closes, however its holder died, the kernel kills this
    whole group: the worker, and whatever the driver has started.
    """
    import fcntl
    import resource
    import select

    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    poll = select.poll()
    poll.register(lifeline)
    if poll.poll(0):
        os._exit(1)
    # What the driver prints must reach the parent even if the next thing it does is crash.
    _libc().setvbuf(ctypes.c_void_p.in_dll(_libc(), "stdout"), None, _UNBUFFERED, 0)
    # A core dump takes seconds and gigabytes. --in-process is the way to get one.
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))


def kill_tree(pid: int) -> None:
    """A process and its descendants, which may share our own group."""
    with suppress(OSError):  # it may have ended
        listed = " ".join(x.read_text() for x in Path(f"/proc/{pid}/task").glob("*/children"))
        os.kill(pid, signal.SIGKILL)
        for child in listed.split():
            kill_tree(int(child))


def kill_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def exit_as_c_does() -> None:
    """Runs the driver's exit handlers, and not Python's slow shutdown."""
    _libc().exit(0)


_exit_traps: list[Any] = []


def trap_exit(on_exit: Callable[[], None]) -> None:
    """From now on C's exit() runs every exit handler and destructor, calls `on_exit`, and leaves
    its thread waiting for ever. The process lives until `leave` is called."""

    def trap(argument: int) -> None:
        _libc()["__cxa_finalize"](None)
        on_exit()
        threading.Event().wait()

    _exit_traps.append(ctypes.CFUNCTYPE(None, ctypes.c_void_p)(trap))
    _libc()["__cxa_atexit"](_exit_traps[-1], None, None)


def leave(code: int) -> NoReturn:
    """Ends the process with this code, whatever has become of its streams or its exit()."""
    with suppress(OSError):
        sys.stderr.flush()
        sys.stdout.flush()
        if not _exit_traps:
            sys.exit(code)
    _libc().fflush(None)
    os._exit(code)


# Crashes

_FATAL = ("SIGSEGV", "SIGBUS", "SIGABRT", "SIGILL", "SIGFPE", "SIGTRAP", "SIGALRM")
_HANDLER_SECONDS = 3
_FRAME = re.compile(r"([^/(]*)\((.*)\)")
_handlers: list[Any] = []


def _native_frames() -> list[str]:
    """Those that a signal interrupted, down to the call from Python. Without glibc, none."""
    if not hasattr(_libc(), "backtrace"):
        return []
    addresses = (ctypes.c_void_p * 96)()
    count = _libc().backtrace(addresses, len(addresses))
    _libc().backtrace_symbols.restype = ctypes.POINTER(ctypes.c_char_p)
    symbols = map(os.fsdecode, _libc().backtrace_symbols(addresses, count)[:count])
    frames = [found[0] if (found := _FRAME.search(text)) else "?" for text in symbols]
    # The C library calls each handler, ours and any of the driver's, from one and the same place.
    caller = next((frame for frame in frames if frame.startswith("libc.")), "")
    interrupted = list(itertools.takewhile(lambda frame: frame != caller, reversed(frames)))[::-1]
    return list(itertools.takewhile(lambda frame: "libffi" not in frame, interrupted))


def on_crash_or_hang(report: Callable[[list[str], bool], None], seconds: int) -> None:
    """At a fatal signal, or after so long, calls `report` with the native frames and whether the
    time ran out, and then exits. That is not safe in a damaged process, so no verdict may rest on
    it."""

    def handle(number: int) -> None:
        _libc().signal(signal.SIGALRM, None)
        _libc().alarm(_HANDLER_SECONDS)
        try:
            report(_native_frames(), number == signal.SIGALRM)
        finally:
            os._exit(1)

    _native_frames()  # loads the unwinder while that is safe
    _handlers.append(ctypes.CFUNCTYPE(None, ctypes.c_int)(handle))
    for name in _FATAL:
        _libc().signal(signal.Signals[name], _handlers[-1])
    _libc().alarm(seconds)
