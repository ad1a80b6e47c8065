"""Selection, worker processes, expectations and the journal."""
