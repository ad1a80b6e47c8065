"""Events, markers, barriers and callbacks."""

from clcts.harness import Suite

suite = Suite("events", passes_unrun_upstream=("test_out_of_order_*", "test_waitlists"), quick=60)
