"""What is expected of a run, and the verdicts that follow."""
