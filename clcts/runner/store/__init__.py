"""A run's folder: the journal, and the files made from it."""
