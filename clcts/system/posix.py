"""Linux, and what is like it."""

from __future__ import annotations

import sys

assert sys.platform != "win32"

import ctypes
import fcntl
import importlib.machinery
import itertools
import mmap
import os
import re
import resource
import select
import selectors
import shlex
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn

from .common import Parent

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

NAME = "posix"
LOADER, INTELS_RUNTIME = "libOpenCL.so.1", "libintelocl.so"
C_COMPILER, BUILT_PROGRAM, PROGRAM_ENDING = ["cc"], "./a.out", ""
DRIVER_VARIABLE, VENDORS_FOLDER = "OCL_ICD_VENDORS", "/etc/OpenCL/vendors"
# A folder that every machine has, and that tells nothing of its user.
PUBLIC_FOLDER, LONGEST_PATH = "/tmp", 4095
NEWLINE = b"\n"
# A frame in one of these is not the driver's.
C_LIBRARIES = ("libc.", "linux-vdso.", "linux-gate.")

_CGROUPS = Path("/proc/self/cgroup")
_MEMORY_LIMITS = ("/sys/fs/cgroup{}/memory.max", "/sys/fs/cgroup/memory{}/memory.limit_in_bytes")
_MEMORY_INFO = Path("/proc/meminfo")
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
_KERNEL_LOG = "/dev/kmsg"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_PERTURB = -1, -3, -6
_PROT_NONE, _FREED_BYTE = 0, 0xA5
_UNBUFFERED = 2
_RTLD_DI_LINKMAP = 2
_SIGACTION_ROOM = 256


@cache
def libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


# The machine


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def host_memory() -> int:
    """The bytes that this process may hope to use."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    limits.append(resource.getrlimit(resource.RLIMIT_AS)[0])
    lines = _CGROUPS.read_text().splitlines() if _CGROUPS.exists() else []
    groups = [Path(line.split(":", 2)[-1]) for line in lines]
    for group in {Path("/"), *groups, *(above for own in groups for above in own.parents)}:
        for path in (Path(form.format(group)) for form in _MEMORY_LIMITS):
            if path.exists() and (text := path.read_text().strip()).isdigit():
                limits.append(int(text))
    return min(limit for limit in limits if limit > 0)


def available_memory() -> int:
    text = _MEMORY_INFO.read_text() if _MEMORY_INFO.exists() else ""
    free = [int(kib) * 1024 for kib in re.findall(r"MemAvailable: *(\d+)", text)]
    return min([host_memory(), *free])


def peak_memory() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def boot_id() -> str:
    """Changes when the machine restarts. Empty where the system does not say."""
    try:
        return _BOOT_ID.read_text().strip()
    except OSError:
        return ""


def open_kernel_log() -> BinaryIO:
    """Its records, from the oldest that is kept. Reading does not wait for more."""
    return open(os.open(_KERNEL_LOG, os.O_RDONLY | os.O_NONBLOCK), "rb", buffering=0)


def when_free(change: Callable[[], object]) -> None:
    """Renames or removes a file, which another process may have open."""
    change()


def is_broken_pipe(error: OSError) -> bool:
    return isinstance(error, BrokenPipeError)


def lock(path: Path) -> None:
    """Holds a folder until the process ends. Raises BlockingIOError if another does."""
    fcntl.flock(os.open(path, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)


# The C library


def keep_freed_memory() -> None:
    """By default glibc returns each large block to the kernel, and the next case pays to fault it
    in again. That was most of the time of a buffer case."""
    if mallopt := getattr(libc(), "mallopt", None):
        mallopt(_M_MMAP_THRESHOLD, 16 << 20)
        mallopt(_M_TRIM_THRESHOLD, 64 << 20)


def poison_freed_memory(is_on: bool) -> None:
    """A use after free is unseen while the memory still holds what it did. New memory gets junk
    too. glibc spares the small blocks that a thread keeps for reuse."""
    if mallopt := getattr(libc(), "mallopt", None):
        mallopt(_M_PERTURB, _FREED_BYTE * is_on)


def pages_between_holes(size: int) -> memoryview:
    """Whole pages for so many bytes. The page on either side can be neither read nor written."""
    page = mmap.PAGESIZE
    room = -(-size // page) * page
    pages = mmap.mmap(-1, room + 2 * page, mmap.MAP_PRIVATE)
    for at in 0, page + room:
        libc().mprotect(ctypes.byref(ctypes.c_char.from_buffer(pages, at)), page, _PROT_NONE)
    return memoryview(pages)[page : page + room]


def atomic_function(name: str, size: int) -> int:
    """The address of what GCC calls __atomic_NAME_SIZE. Raises OSError if there is none."""
    try:
        function = ctypes.CDLL("libatomic.so.1")[f"__atomic_{name}_{size}"]
    except OSError:
        raise OSError("the host lacks libatomic.so.1, which has the atomic operations") from None
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def open_library(library: str) -> ctypes.CDLL:
    return ctypes.CDLL(library)


def library_path(library: str) -> str:
    """The file that the dynamic linker finds for a name. Raises OSError with its reason."""
    handle = ctypes.c_void_p(ctypes.CDLL(library)._handle)
    link_map = ctypes.POINTER(ctypes.c_char_p)()
    dlinfo = getattr(libc(), "dlinfo", None)
    if dlinfo and dlinfo(handle, _RTLD_DI_LINKMAP, ctypes.byref(link_map)) == 0:
        library = os.fsdecode(link_map[1])
    return os.path.realpath(library)


def close_library(library: ctypes.CDLL) -> None:
    libc().dlclose(ctypes.c_void_p(library._handle))


def is_loaded(library: str) -> bool:
    try:
        close_library(ctypes.CDLL(library, os.RTLD_NOLOAD))
    except OSError:
        return False
    return True


@contextmanager
def text_on_stdout() -> Iterator[None]:
    """In the block, each newline that C prints becomes a `NEWLINE`."""
    yield


# Drivers


def registered_drivers() -> list[tuple[str, str]]:
    """Each library that the system names other than in an .icd file, and where."""
    return []


def pyopencls_loader(folder: Path) -> Path | None:
    """Its extension module is linked to its loader, so that module's symbols are the loader's."""
    module = importlib.machinery.PathFinder.find_spec("_cl", [str(folder)])
    return Path(module.origin) if module and module.origin else None


def drivers_own_functions(loader: ctypes.CDLL, driver: str) -> dict[str, int]:
    """The addresses that stand in for some of the loader's, so that it serves this driver alone.
    None are needed where the loader obeys OCL_ICD_VENDORS."""
    return {}


# Commands


def split_words(line: str) -> list[str]:
    return shlex.split(line)


def join_words(words: Sequence[str]) -> str:
    """For `split_words`."""
    return shlex.join(words)


def command_line(words: Sequence[str], variables: Mapping[str, str] = {}) -> str:
    """For the system's shell."""
    return " ".join([*(f"{k}={shlex.quote(x)}" for k, x in variables.items()), shlex.join(words)])


def launcher(code: str, word: str, comment: str) -> bytes:
    """A program that runs some Python. Its arguments there are `word`, its own path, and then what
    it was given."""
    # With -c the current folder is first on the path, and nothing may be imported from there.
    start = "import sys; sys.path = list(filter(None, sys.path))"
    command = shlex.join([sys.executable, "-c", f"{start}; {code}", word])
    return os.fsencode(f'#!/bin/sh\n{comment}\nexec {command} "$0" "$@"\n')


def linked_directly(library: Path) -> tuple[list[str], dict[str, str]]:
    """The compiler's arguments, and the variables with which the program finds the library."""
    return [str(library), f"-Wl,-rpath,{library.parent}"], {}


def make_raw(descriptor: int) -> None:
    """A terminal then passes bytes as they are, and echoes none."""
    import tty

    if os.isatty(descriptor):
        tty.setraw(descriptor)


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
    libc().sigaction(number, None, action)
    try:
        yield
    finally:
        libc().sigaction(number, action, None)


class Child:
    """A process that is to call `become_worker`. It dies with this one, however that ends, and so
    does whatever it has started. `shared` is memory that both have."""

    def __init__(self, words: Sequence[str], environment: Mapping[str, str], shared: int) -> None:
        their_lifeline, self._lifeline = os.pipe()
        their_commands, self._commands = os.pipe()
        self._replies, their_replies = os.pipe()
        self._printed, their_output = os.pipe()
        with tempfile.TemporaryFile() as file:
            file.write(bytes(shared))
            file.flush()
            self.shared = mmap.mmap(file.fileno(), 0)
            passed = their_lifeline, their_commands, their_replies, file.fileno()
            self.process = subprocess.Popen(
                [*words, *map(str, passed)],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=their_output,
                stderr=their_output,
                pass_fds=passed,
                start_new_session=True,
            )
        self._unsent = b""
        self._selector = selectors.PollSelector()
        os.set_blocking(self._commands, False)
        for theirs in their_lifeline, their_commands, their_replies, their_output:
            os.close(theirs)
        for ours in self._replies, self._printed:
            os.set_blocking(ours, False)
            self._selector.register(ours, selectors.EVENT_READ)

    def send(self, line: bytes = b"") -> None:
        """Never waits: what the pipe cannot take goes out during `receive`."""
        self._unsent += line
        try:
            while self._unsent:
                self._unsent = self._unsent[os.write(self._commands, self._unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unsent = b""

    def receive(self, wait: float) -> tuple[bytes, bytes]:
        """Its replies, and its output. All that it printed before a reply comes with that."""
        self.send()
        is_calm = self._selector.get_map() and not self._unsent
        self._selector.select(wait if is_calm else min(wait, 0.002))
        return self._take(self._replies), self._take(self._printed)

    def _take(self, descriptor: int) -> bytes:
        if descriptor not in self._selector.get_map():
            return b""
        try:
            data = os.read(descriptor, 1 << 20)
        except BlockingIOError:
            return b""
        if not data:
            self._selector.unregister(descriptor)
        return data

    def kill(self) -> bytes:
        """Returns its last output."""
        kill_group(self.process.pid)
        with suppress(subprocess.TimeoutExpired):  # a process stuck in a kernel driver cannot die
            self.process.wait(2)
        printed = self._take(self._printed)
        for descriptor in self._lifeline, self._commands, self._replies, self._printed:
            os.close(descriptor)
        return printed


def become_worker(arguments: Sequence[str]) -> Parent:
    """Readies a `Child` to load a driver.

    When the other end of its lifeline closes, however the holder died, the kernel kills its whole
    group: the worker, and whatever the driver has started.
    """
    lifeline, commands, replies, shared = map(int, arguments)
    for descriptor in commands, replies, shared:
        os.set_inheritable(descriptor, False)
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    poll = select.poll()
    poll.register(lifeline)
    if poll.poll(0):
        os._exit(1)
    # What the driver prints must reach the parent even if the next thing it does is crash.
    libc().setvbuf(ctypes.c_void_p.in_dll(libc(), "stdout"), None, _UNBUFFERED, 0)
    # A core dump takes seconds and gigabytes. --in-process is the way to get one.
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    out = os.fdopen(replies, "wb")

    def reply(line: bytes) -> None:
        out.write(line)
        out.flush()

    return Parent(os.fdopen(commands, "rb"), reply, mmap.mmap(shared, 0))


def start_with_pipe(words: Sequence[str]) -> tuple[subprocess.Popen[bytes], Connection]:
    """The process gets one more argument, for `open_pipe`."""
    from multiprocessing.connection import Pipe

    ours, theirs = Pipe()
    with theirs:
        return subprocess.Popen([*words, str(theirs.fileno())], pass_fds=[theirs.fileno()]), ours


def open_pipe(argument: str) -> Connection:
    from multiprocessing.connection import Connection

    return Connection(int(argument))


def ending(code: int) -> str:
    """What has killed a process with this return code; empty if it exited."""
    known = {member.value: member.name for member in signal.Signals}
    return known.get(-code, f"signal {-code}") if code < 0 else ""


def end_with(code: int) -> NoReturn:
    """Ends this process at once, as one with this return code did."""
    if code < 0:
        if -code != signal.SIGKILL:
            signal.signal(-code, signal.SIG_DFL)
        signal.raise_signal(-code)
    os._exit(code)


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
    libc().exit(0)


exit_traps: list[Any] = []


def trap_exit(on_exit: Callable[[], None]) -> None:
    """From now on C's exit() runs every exit handler and destructor, calls `on_exit`, and leaves
    its thread waiting for ever. The process lives until `leave` is called."""

    def trap(argument: int) -> None:
        libc()["__cxa_finalize"](None)
        on_exit()
        threading.Event().wait()

    exit_traps.append(ctypes.CFUNCTYPE(None, ctypes.c_void_p)(trap))
    libc()["__cxa_atexit"](exit_traps[-1], None, None)


# Crashes


def end_if_fault(error: BaseException) -> None:
    """For where ctypes makes an exception of a crash."""


def fatal_faults(function: Any) -> Any:
    """The same foreign function, a crash in which ends the process."""
    return function


_FATAL = ("SIGSEGV", "SIGBUS", "SIGABRT", "SIGILL", "SIGFPE", "SIGTRAP", "SIGALRM")
_HANDLER_SECONDS = 3
_FRAME = re.compile(r"([^/(]*)\((.*)\)")
_handlers: list[Any] = []


def _native_frames() -> list[str]:
    """Those that a signal interrupted, down to the call from Python. Without glibc, none."""
    if not hasattr(libc(), "backtrace"):
        return []
    addresses = (ctypes.c_void_p * 96)()
    count = libc().backtrace(addresses, len(addresses))
    libc().backtrace_symbols.restype = ctypes.POINTER(ctypes.c_char_p)
    symbols = map(os.fsdecode, libc().backtrace_symbols(addresses, count)[:count])
    frames = [found[0] if (found := _FRAME.search(text)) else "?" for text in symbols]
    # Each handler, ours and any of the driver's, is called from one and the same place: in the C
    # library on x86-64, and in the vDSO on aarch64 and i386.
    caller = next((frame for frame in frames if frame.startswith(C_LIBRARIES)), "")
    interrupted = list(itertools.takewhile(lambda frame: frame != caller, reversed(frames)))[::-1]
    return list(itertools.takewhile(lambda frame: "libffi" not in frame, interrupted))


def on_crash_or_hang(report: Callable[[list[str], bool], None], seconds: int) -> None:
    """At a fatal signal, or after so long, calls `report` with the native frames and whether the
    time ran out, and then exits. That is not safe in a damaged process, so no verdict may rest on
    it."""

    def handle(number: int) -> None:
        libc().signal(signal.SIGALRM, None)
        libc().alarm(_HANDLER_SECONDS)
        try:
            report(_native_frames(), number == signal.SIGALRM)
        finally:
            os._exit(1)

    _native_frames()  # loads the unwinder while that is safe
    _handlers.append(ctypes.CFUNCTYPE(None, ctypes.c_int)(handle))
    for name in _FATAL:
        libc().signal(signal.Signals[name], _handlers[-1])
    libc().alarm(seconds)
