"""What docs/findings.md says about a bug besides its title."""

# By the start of the driver's name, and then a part of the bug's title.
NOTES = {
    "": {
        "with -cl-denorms-are-zero": "Each driver has several bugs with this option, and one of"
        " them is confirmed in C.",
    },
    "Intel": {
        "reusing a pipe's storage": "It shows reliably only with large packets, so the cases with"
        " 4-byte packets may pass. Each case runs in a process of its own. Where the damage lands"
        " depends on the heap's layout, so Python may raise before the pipe's release crashes.",
        "hangs on ++ and --": "The hang outlasts 60 s on a Xeon. An EPYC with AVX-512 passes.",
        "a map that waits for another sub-device": "A C program with the test's calls shows it on"
        " a Xeon. The test itself has run only on an EPYC, where it passes.",
        "a read that waits for events of two": "It strikes `out_of_order_event_*` about once in a"
        " thousand runs. The worker is then inside the driver's blocking read, with every queue"
        " flushed and the user event set. It is not confirmed in C, where the same calls pass"
        " 22,500 rounds.",
        "aborts as it exits": 'The driver prints "Pure virtual function called". It is very rare,'
        " and is not confirmed in C, where a program passes 2,300 runs.",
    },
    "PoCL": {
        "a sub-device is freed while": "PoCL reads the freed sub-device on a thread of its own, so"
        " the crash may land in any later case. It shows because a worker poisons freed memory.",
        "many live values": "It looks like an overflow of the stacks of PoCL's threads. Its C file"
        " crashes on 6.0 and 7.1, and passes on 3.1.",
        "the compiler stalls": "The stall is in making the work-group function. It outlasts 90 s"
        " with 3.1 on a Xeon and 15 s with 7.1, and may end later.",
    },
    "PoCL 3.1": {
        "fmod, remainder and remquo": "They hang in 20 cases. With this driver's other hangs, that"
        " is near the 40 at which a run gives up. `--skips` with"
        " `(fmod|remainder|remquo).*=double.*width=(8|16)` leaves them out.",
    },
    "PoCL 7.1": {
        "many generic pointers": "It needs a kernel that many cases share, so it falls to whichever"
        " of them builds that. Its C file passes without the poison in freed memory.",
        "a function that asks for an id": "It comes and goes with the kernel's text, and with what"
        " the process has built before.",
        "clGetKernelSubGroupInfoKHR is missing": "It shows only with a loader that asks"
        " `clIcdGetFunctionAddressForPlatformKHR`, such as pyopencl's.",
    },
    "NVIDIA": {
        "with a callback does not wait": "The free is held for a user event, but not for a copy in"
        " its wait list. In C, it completes before that copy in 999 of 1000 tries.",
        "an include folder with spaces": "The case passes with `CUDA_CACHE_DISABLE=1`.",
    },
    "rusticl 26": {
        "takes texels for bytes": "It may end in any way, so these tests say little about the"
        " driver's other bugs.",
        "a transfer is garbled": "It needs sizes that coincide. Beyond the tests of such sizes, it"
        " strikes only the two or three cases for which a seed draws them.",
        "the callback of a later clEnqueueSVMFree": "It is not confirmed in C.",
    },
}


def notes_of(driver):
    """By the titles of its bugs."""
    return {
        bug.title: note
        for name, notes in NOTES.items()
        if driver.name.startswith(name)
        for words, note in notes.items()
        for bug in driver.bugs
        if words in bug.title
    }
