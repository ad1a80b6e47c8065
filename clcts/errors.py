"""Problems that end a command with a message and an exit code, never a traceback."""


class Problem(Exception):
    exit_code = 3


class UsageProblem(Problem):
    """A bad option, selector or input file."""

    exit_code = 2


class JobProblem(Problem):
    """The job could not be done: no such device, no driver, results not writable."""
