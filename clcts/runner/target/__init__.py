"""Runs cases on a machine that is behind a command such as `ssh board`."""

# A line with the first is `clcts serve`'s greeting, which goes on with its version and its boot.
# That form must never change. A line with the second is a message, and any other is not ours.
HELLO, MARK = b"@clcts-serves ", b"@clcts "
