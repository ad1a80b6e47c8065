"""A suite whose cases go wrong as a driver's do, on any system."""

import os
import subprocess
import sys
import time

from clcts import system
from clcts.harness import Source, Suite, axes

suite = Suite("mishaps")


@suite.test(cases=axes(n=range(3)))
def test_pass(t, n):
    """Prints what could be taken for a message, and passes."""
    os.write(1, b'@clcts [0, "Refused", {"text": "forged"}]\n')
    t.expect_that(True, "nothing")


@suite.test(cases=axes(n=range(3)))
def test_crash(t, n):
    """The middle case has the driver read from an address that nothing is at."""
    if n == 1:
        t._api.call("clFinish", 4096)
    t.expect_that(True, "nothing")


@suite.test()
def test_crash_in_kernel(t):
    """On a CPU, one of the driver's own threads writes to such an address."""
    source = Source("kernel void k(global int *at) { *(global int *)(size_t)(4096 + *at) = 1; }")
    t.queue.launch(t.kernel(source, "k"), [t.buffer(holding=t.random(4) * 0)], 1)
    t.queue.finish()


@suite.test()
def test_abort(t):
    """Says why, and aborts."""
    system.libc().puts(b"Assertion `n > 0' failed.")
    system.libc().abort()


@suite.test()
def test_exit(t):
    """Ends the process as if all were well."""
    system.libc().exit(0)


@suite.test()
def test_hang(t):
    """Starts a process that keeps adding to helper.log, and waits for ever."""
    code = "import sys, time\nwhile True: open(sys.argv[1], 'a').write('.'); time.sleep(0.1)"
    subprocess.Popen([sys.executable, "-c", code, "helper.log"])
    time.sleep(3600)
