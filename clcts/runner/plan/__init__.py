"""From what the user names to the tests and cases to run."""
