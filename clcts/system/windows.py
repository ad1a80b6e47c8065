"""64-bit Windows. `posix` says what each of these is for."""

from __future__ import annotations

import sys

assert sys.platform == "win32"

import _winapi
import ctypes
import errno
import itertools
import mmap
import msvcrt
import os
import re
import shlex
import signal
import subprocess
import sysconfig
import tempfile
import threading
import time
import uuid
import winreg
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from ctypes import c_char_p, c_int32, c_size_t, c_uint32, c_void_p
from functools import cache
from multiprocessing.connection import Pipe, PipeConnection
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import psutil

from .common import Parent

NAME = "windows"
LOADER, INTELS_RUNTIME = "OpenCL.dll", "intelocl64.dll"
C_COMPILER, BUILT_PROGRAM, PROGRAM_ENDING = ["gcc", "-pthread"], r".\a.exe", ".exe"
DRIVER_VARIABLE, VENDORS_FOLDER = "OCL_ICD_FILENAMES", os.devnull
PUBLIC_FOLDER, LONGEST_PATH = r"C:\Users\Public", 247
NEWLINE = b"\r\n"
C_LIBRARIES = ("ntdll.", "kernel32.", "kernelbase.", "ucrtbase.", "msvcrt.", "vcruntime")

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_GIVE_POINTERS = "CreateJobObjectW OpenJobObjectW GetModuleHandleW GetCurrentProcess VirtualAlloc"
for _name in _GIVE_POINTERS.split():
    getattr(_kernel, _name).restype = type("Handle", (c_void_p,), {})  # stays a pointer


def _checked(answer: Any) -> Any:
    if not answer:
        raise ctypes.WinError(ctypes.get_last_error())
    return answer


@cache
def libc() -> ctypes.CDLL:
    return ctypes.CDLL("ucrtbase")


# The machine

_MEMORY_SETTINGS = r"SYSTEM\CurrentControlSet\Control\Session Manager\Memory Management"
_TRIES = 40
_FILE_FLAG_DELETE_ON_CLOSE, _OPEN_ALWAYS, _ERROR_SHARING_VIOLATION = 0x04000000, 4, 32


def cores() -> int:
    return os.cpu_count() or 1


@cache
def host_memory() -> int:
    return int(psutil.virtual_memory().total)


def available_memory() -> int:
    return int(psutil.virtual_memory().available)


def peak_memory() -> int:
    return int(psutil.Process().memory_info().peak_wset)


def _values(path: str) -> dict[str, Any]:
    """Those of a key of the machine's registry; none if it cannot be read."""
    with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path) as key:
        return dict(winreg.EnumValue(key, n)[:2] for n in range(winreg.QueryInfoKey(key)[1]))
    return {}


def boot_id() -> str:
    return str(_values(rf"{_MEMORY_SETTINGS}\PrefetchParameters").get("BootId", ""))


def open_kernel_log() -> BinaryIO:
    raise OSError("Windows has none")


def when_free(change: Callable[[], object]) -> None:
    """A virus scanner, or another worker, holds a file only for a moment."""
    for _ in range(_TRIES):
        with suppress(PermissionError):
            change()
            return
        time.sleep(0.05)
    change()


def is_broken_pipe(error: OSError) -> bool:
    return error.errno in (errno.EPIPE, errno.EINVAL) and not (error.filename or error.winerror)


def lock(path: Path) -> None:
    access, flags = _winapi.GENERIC_WRITE, _FILE_FLAG_DELETE_ON_CLOSE
    create = _kernel.CreateFileW
    if create(str(path / ".lock"), access, 0, None, _OPEN_ALWAYS, flags, None) == -1:
        code = ctypes.get_last_error()
        raise BlockingIOError if code == _ERROR_SHARING_VIOLATION else ctypes.WinError(code)


# The C library

_PAGE_NOACCESS, _PAGE_READWRITE, _PAGE_EXECUTE, _MEM_NEW = 1, 4, 0x20, 0x3000
_LOAD_WITH_ALTERED_SEARCH_PATH = 8
_SIG_GET = 2
_PATH_ROOM = 32768
# No library of the system exports these, as compilers put them in line. The arguments come in rcx,
# rdx and r8. A swap is `mov ax, [rdx]; lock cmpxchg [rcx], r8w; mov [rdx], ax; sete al; ret`.
_ATOMICS = {
    ("load", 4): "8b01 c3",  # mov eax, [rcx]; ret
    ("fetch_add", 4): "89d0 f00fc101 c3",  # mov eax, edx; lock xadd [rcx], eax; ret
    ("compare_exchange", 2): "668b02 66f0440fb101 668902 0f94c0 c3",
    ("compare_exchange", 4): "8b02 f0440fb101 8902 0f94c0 c3",
    ("compare_exchange", 8): "488b02 f04c0fb101 488902 0f94c0 c3",
}


def keep_freed_memory() -> None:
    """The heap has no such setting."""


def poison_freed_memory(is_on: bool) -> None:
    """The heap has no such setting."""


def pages_between_holes(size: int) -> memoryview:
    page = mmap.PAGESIZE
    room = -(-size // page) * page
    pages, old = mmap.mmap(-1, room + 2 * page), c_uint32()
    for at in 0, page + room:
        hole = ctypes.byref(ctypes.c_char.from_buffer(pages, at))
        _checked(_kernel.VirtualProtect(hole, c_size_t(page), _PAGE_NOACCESS, ctypes.byref(old)))
    return memoryview(pages)[page : page + room]


@cache
def atomic_function(name: str, size: int) -> int:
    if sysconfig.get_platform() != "win-amd64":
        raise OSError("on Windows, clcts has the host's atomic operations only for x86-64")
    code = bytes.fromhex(_ATOMICS[name, size])
    page = _checked(_kernel.VirtualAlloc(None, c_size_t(len(code)), _MEM_NEW, _PAGE_READWRITE))
    ctypes.memmove(page, code, len(code))
    _checked(_kernel.VirtualProtect(page, c_size_t(1), _PAGE_EXECUTE, ctypes.byref(c_uint32())))
    return int(page.value)


def open_library(library: str) -> ctypes.CDLL:
    """It finds what it needs beside itself and on the PATH, as in a C program."""
    if os.path.dirname(library):
        return ctypes.CDLL(os.path.abspath(library), winmode=_LOAD_WITH_ALTERED_SEARCH_PATH)
    return ctypes.CDLL(library, winmode=0)


def _module_path(module: c_void_p) -> str:
    path = ctypes.create_unicode_buffer(_PATH_ROOM)
    _kernel.GetModuleFileNameW(module, path, _PATH_ROOM)
    return path.value


def library_path(library: str) -> str:
    return os.path.abspath(_module_path(c_void_p(open_library(library)._handle)))


def close_library(library: ctypes.CDLL) -> None:
    _kernel.FreeLibrary(c_void_p(library._handle))


def is_loaded(library: str) -> bool:
    return bool(_kernel.GetModuleHandleW(os.path.basename(library)))


@contextmanager
def text_on_stdout() -> Iterator[None]:
    """A driver with a C library of its own prints in this mode whatever we choose."""
    msvcrt.setmode(1, os.O_TEXT)
    yield


# Drivers

_VENDORS = r"SOFTWARE\Khronos\OpenCL\Vendors"
_DEVICES = r"SYSTEM\CurrentControlSet\Control\Class\{{{}}}\{:04}"
# Display adapters, and their software components.
_CLASSES = "4d36e968-e325-11ce-bfc1-08002be10318", "5c4c3332-344d-483c-8739-259e934c9cc8"
_MOST_OF_A_CLASS = 256
# The calls that would have the loader load every registered driver, by their places in a driver's
# dispatch table. The table of a driver that only a loader can dispatch to begins with the tag.
_STARTING_CALLS = {"clCreateContextFromType": 5, "clGetExtensionFunctionAddressForPlatform": 107}
_ICD2_TAG = 0x4F50454E434C3331
_PLATFORM_NOT_FOUND = -1001
_MOST_PLATFORMS = 64
_GetPlatforms = ctypes.CFUNCTYPE(c_int32, c_uint32, c_void_p, c_void_p)
_no_platforms = _GetPlatforms(lambda *_: _PLATFORM_NOT_FOUND)


def registered_drivers() -> list[tuple[str, str]]:
    found = [(library, _VENDORS) for library, is_off in _values(_VENDORS).items() if is_off == 0]
    for kind, number in itertools.product(_CLASSES, range(_MOST_OF_A_CLASS)):
        named = _values(key := _DEVICES.format(kind, number)).get("OpenCLDriverName") or []
        libraries = [named] if isinstance(named, str) else named
        # A device that was taken out keeps its key.
        found += [(x, key) for x in libraries if os.path.exists(x) or not os.path.isabs(x)]
    return [(library, rf"HKLM\{key}") for library, key in found]


def pyopencls_loader(folder: Path) -> Path | None:
    return next(folder.with_suffix(".libs").glob("opencl*.dll"), None)


def _platforms(get: Any) -> list[int]:
    listed = (c_void_p * _MOST_PLATFORMS)()
    fatal_faults(get)(_MOST_PLATFORMS, listed, ctypes.pointer(c_uint32()))
    return [platform for platform in listed if platform]


def drivers_own_functions(loader: ctypes.CDLL, driver: str) -> dict[str, int]:
    """A loader here cannot be told to leave registered drivers out, and for an administrator it
    reads no variable. But it passes calls to any platform, without having started."""
    if not driver:
        is_loader = _VENDORS.encode() in Path(_module_path(c_void_p(loader._handle))).read_bytes()
        none = ctypes.cast(_no_platforms, c_void_p).value or 0
        return {"clGetPlatformIDs": none} if is_loader else {}
    library = open_library(driver)
    os.environ["PATH"] = os.path.dirname(library_path(driver)) + os.pathsep + os.environ["PATH"]
    if find := getattr(library, "clGetExtensionFunctionAddress", None):
        find.argtypes, find.restype = [c_char_p], c_void_p
    if not (address := find and fatal_faults(find)(b"clIcdGetPlatformIDsKHR")):
        raise OSError("it has no clIcdGetPlatformIDsKHR; --loader takes a driver that is no ICD")
    own = {"clGetPlatformIDs": address}
    if not (platforms := _platforms(_GetPlatforms(address))):
        return own
    table = ctypes.POINTER(c_void_p).from_address(platforms[0])
    if table[0] != _ICD2_TAG and not os.environ.get("OPENCL_LAYERS"):
        return own | {name: table[place] for name, place in _STARTING_CALLS.items()}
    os.environ[DRIVER_VARIABLE] = driver
    if platforms[0] not in _platforms(loader.clGetPlatformIDs):
        raise OSError("the loader left it out; as an administrator, register it first")
    return own


# Commands

_MEANS_MORE_TO_CMD = re.compile(r'[&|<>^%!()"]')


def split_words(line: str) -> list[str]:
    """A backslash or an apostrophe is part of a path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    words.quotes = '"'
    return list(words)


def join_words(words: Sequence[str]) -> str:
    return " ".join(f'"{word}"' if re.search(r"\s|^$", word) else word for word in words)


def command_line(words: Sequence[str], variables: Mapping[str, str] = {}) -> str:
    def literal(text: str) -> str:
        return _MEANS_MORE_TO_CMD.sub(r"^\g<0>", text)

    def quoted(word: str) -> str:
        whole = subprocess.list2cmdline([word])
        return literal(whole) if _MEANS_MORE_TO_CMD.search(word) else whole

    settings = (literal(f"set {name}={value}") + "&& " for name, value in variables.items())
    prefix = "".join(settings).replace(literal(os.environ["PATH"]), "%PATH%")
    return prefix + " ".join(map(quoted, words))


def launcher(code: str, word: str, comment: str) -> bytes:
    """An .exe, of the kind that pip makes."""
    from distlib.scripts import ScriptMaker

    with tempfile.TemporaryDirectory() as folder:
        maker = ScriptMaker(None, folder)
        script = f"{comment}\nimport sys; sys.argv[:0] = '', {word!a}; {code}\n"
        maker.script_template = script.replace("%", "%%")
        return Path(maker.make("shim = unused:unused")[0]).read_bytes()


def linked_directly(library: Path) -> tuple[list[str], dict[str, str]]:
    return [str(library)], {"PATH": f"{library.parent}{os.pathsep}{os.environ['PATH']}"}


def make_raw(descriptor: int) -> None:
    """A console cannot pass bytes as they are."""


# Processes

_JOB_OBJECT_ASSIGN_PROCESS = 1
_KILL_ON_JOB_CLOSE, _DIE_ON_UNHANDLED_EXCEPTION = 0x2000, 0x400
# JOBOBJECT_EXTENDED_LIMIT_INFORMATION: its class, its size in words, and the word of its flags.
_LIMITS, _LIMIT_WORDS, _LIMIT_FLAGS = 9, 36, 4
_NO_DIALOGS = 0x8003
_OUT_TO_STDERR, _UNBUFFERED = 1, 4
_CRTDBG_MODE_FILE, _CRTDBG_FILE_STDERR = 1, -5
_OUTPUT_ROOM = 1 << 20


def stop_signals() -> list[signal.Signals]:
    return [signal.SIGINT, signal.SIGTERM, signal.SIGBREAK]


@contextmanager
def keeping_handler(number: signal.Signals) -> Iterator[None]:
    handle = ctypes.CFUNCTYPE(c_void_p, c_int32, c_void_p)(("signal", libc()))
    before = handle(number, _SIG_GET)
    try:
        yield
    finally:
        handle(number, before)


def start_with_pipe(
    words: Sequence[str], **options: Any
) -> tuple[subprocess.Popen[bytes], PipeConnection]:
    ours, theirs = Pipe()
    with theirs:
        os.set_handle_inheritable(handle := theirs.fileno(), True)
        given = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]})
        return subprocess.Popen([*words, str(handle)], startupinfo=given, **options), ours


def open_pipe(argument: str) -> PipeConnection:
    os.set_handle_inheritable(int(argument), False)
    return PipeConnection(int(argument))


class Child:
    """It joins a job, whose processes die once this one's handle to it closes. It does so itself,
    and by name: in a virtual environment it is not the process that we start, but that one's."""

    def __init__(self, words: Sequence[str], environment: Mapping[str, str], shared: int) -> None:
        name = f"clcts-{uuid.uuid4().hex}"
        self._job = _checked(_kernel.CreateJobObjectW(None, name))
        limits = (c_uint32 * _LIMIT_WORDS)()
        limits[_LIMIT_FLAGS] = _KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION
        _checked(_kernel.SetInformationJobObject(self._job, _LIMITS, limits, ctypes.sizeof(limits)))
        self.shared = mmap.mmap(-1, shared, f"{name}-memory")
        self._printed, theirs = _winapi.CreatePipe(None, _OUTPUT_ROOM)
        with open(msvcrt.open_osfhandle(theirs, 0), "wb") as output:
            self.process, self._pipe = start_with_pipe(
                [*words, name, str(shared)],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                creationflags=subprocess.CREATE_NO_WINDOW,  # Ctrl-C and Ctrl-Break do not reach it
            )
        self._sender = ThreadPoolExecutor(1)

    def send(self, line: bytes) -> None:
        self._sender.submit(self._pipe.send_bytes, line)

    def receive(self, wait: float) -> tuple[bytes, bytes]:
        replies = b""
        try:
            while self._pipe.poll(0 if replies else wait):
                replies += self._pipe.recv_bytes()
        except (OSError, EOFError):
            time.sleep(min(wait, 0.002))
        return replies, self._output()

    def _output(self) -> bytes:
        with suppress(OSError):
            if size := _winapi.PeekNamedPipe(self._printed)[0]:
                assert isinstance(size, int)
                return bytes(_winapi.ReadFile(self._printed, size)[0]).replace(NEWLINE, b"\n")
        return b""

    def kill(self) -> bytes:
        _kernel.TerminateJobObject(self._job, 1)
        _kernel.CloseHandle(self._job)
        self.process.kill()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(2)
        printed = self._output()
        self._sender.shutdown(wait=False, cancel_futures=True)
        self._pipe.close()
        _winapi.CloseHandle(self._printed)
        return printed


def become_worker(arguments: Sequence[str]) -> Parent:
    name, shared, pipe = *arguments[:2], open_pipe(arguments[2])
    if not (job := _kernel.OpenJobObjectW(_JOB_OBJECT_ASSIGN_PROCESS, False, name)):
        end_with(1)  # the parent has gone
    _checked(_kernel.AssignProcessToJobObject(job, _kernel.GetCurrentProcess()))
    _kernel.CloseHandle(job)
    _kernel.SetErrorMode(_NO_DIALOGS)
    libraries = [libc()]
    with suppress(OSError):  # a debug build's C library, which shows a failed assertion in a dialog
        libraries.append(debug := ctypes.CDLL("ucrtbased"))
        for kind in range(3):
            debug._CrtSetReportMode(kind, _CRTDBG_MODE_FILE)
            debug._CrtSetReportFile(kind, c_void_p(_CRTDBG_FILE_STDERR))
    for library in libraries:
        library._set_error_mode(_OUT_TO_STDERR)
        stream = ctypes.CFUNCTYPE(c_void_p, c_uint32)(("__acrt_iob_func", library))
        library.setvbuf(c_void_p(stream(1)), None, _UNBUFFERED, c_size_t(0))

    def commands() -> Iterator[bytes]:
        with suppress(EOFError, OSError):
            while True:
                yield pipe.recv_bytes()

    return Parent(commands(), pipe.send_bytes, mmap.mmap(-1, int(shared), f"{name}-memory"))


def end_with(code: int) -> NoReturn:
    _kernel.TerminateProcess(_kernel.GetCurrentProcess(), c_uint32(code))
    raise AssertionError


def kill_tree(pid: int) -> None:
    with suppress(psutil.Error):
        for process in [root := psutil.Process(pid), *root.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()


def exit_as_c_does() -> None:
    fatal_faults(libc().exit)(0)


exit_traps: list[Any] = []


def trap_exit(on_exit: Callable[[], None]) -> None:
    """A library's destructors do not run: Windows calls them only once other threads are gone."""

    def trap() -> None:
        on_exit()
        threading.Event().wait()

    exit_traps.append(ctypes.CFUNCTYPE(None)(trap))
    libc()._crt_atexit(exit_traps[-1])


# Crashes

# Each exception: its code, its signal, and how ctypes words it. A signal's name makes a symptom
# the same on every system.
_FAULTS = [
    (0xC0000005, "SIGSEGV", "access violation"),
    (0xC00000FD, "SIGSEGV", "stack overflow"),
    (0xC000008C, "SIGSEGV", "array bounds"),
    (0xC0000006, "SIGBUS", "in page error"),
    (0x80000002, "SIGBUS", "datatype misalignment"),
    (0xC000001D, "SIGILL", "illegal instruction"),
    (0xC0000096, "SIGILL", "privileged instruction"),
    (0xC0000094, "SIGFPE", "integer divide"),
    (0xC0000095, "SIGFPE", "integer overflow"),
    *((code, "SIGFPE", "float") for code in range(0xC000008D, 0xC0000094)),
    (0x80000003, "SIGTRAP", "breakpoint"),
    (0xC0000409, "SIGABRT", "abort"),
    (0x40000015, "SIGABRT", "abort"),
    (0xC0000374, "SIGABRT", "heap corruption"),
    (0xE06D7363, "SIGABRT", "C++ exception"),
]
_SIGNALS = {code: name for code, name, _ in _FAULTS}
_CXX_EXCEPTION = 0xE06D7363
_NONCONTINUABLE = 0xC0000025
_FROM_ADDRESS = 6
_handlers: list[Any] = []


def ending(code: int) -> str:
    return _SIGNALS.get(code) or (f"exception {code:#010x}" if code >= 2**31 else "")


def end_if_fault(error: BaseException) -> None:
    """ctypes catches what would have ended a C program, and would go on in a damaged process."""
    if not isinstance(error, OSError):
        return
    if (code := (error.winerror or 0) % 2**32) in _SIGNALS or code >= 0xC0000000:
        end_with(code)
    if (text := str(error)).startswith("exception: "):
        end_with(next((code for code, _, words in _FAULTS if words in text), _NONCONTINUABLE))


def fatal_faults(function: Any) -> Any:
    def call(*arguments: object) -> Any:
        try:
            return function(*arguments)
        except OSError as error:
            end_if_fault(error)
            raise

    return call


def _frame(address: int) -> str:
    module = c_void_p()
    if not _kernel.GetModuleHandleExW(_FROM_ADDRESS, c_void_p(address), ctypes.byref(module)):
        return "?"
    return f"{Path(_module_path(module)).name.lower()}(+{address - (module.value or 0):#x})"


def _native_frames(fault: int | None) -> list[str]:
    """From the address of the fault, or else the C library, down to the call from Python."""
    stack = (c_void_p * 62)()
    ctypes.WinDLL("ntdll").RtlCaptureStackBackTrace(0, len(stack), stack, None)
    addresses = [address for address in stack if address]
    if fault is None:
        frames = list(map(_frame, addresses))
        frames = list(itertools.dropwhile(lambda x: not x.startswith("ucrtbase."), frames))
    else:
        frames = list(
            map(_frame, addresses[addresses.index(fault) :] if fault in addresses else [fault])
        )
    return list(itertools.takewhile(lambda frame: "ffi-" not in frame, frames))


def on_crash_or_hang(report: Callable[[list[str], bool], None], seconds: int) -> None:
    """A hang has no frames. An exception is reported even if the driver would have caught it."""

    def end(frames: Callable[[], list[str]], is_late: bool = False) -> None:
        try:
            report(frames(), is_late)
        finally:
            end_with(1)

    def on_exception(pointers: Any) -> int:
        record = pointers[0]
        if (code := record[0] % 2**32) in _SIGNALS and code != _CXX_EXCEPTION:
            end(lambda: _native_frames(record[2]))
        return 0

    records = ctypes.POINTER(ctypes.POINTER(c_size_t))
    _handlers.append(ctypes.CFUNCTYPE(c_int32, records)(on_exception))
    _kernel.AddVectoredExceptionHandler(0, _handlers[-1])
    _handlers.append(ctypes.CFUNCTYPE(None, c_int32)(lambda _: end(lambda: _native_frames(None))))
    libc().signal(signal.SIGABRT, _handlers[-1])
    threading.Timer(seconds, end, [list, True]).start()
