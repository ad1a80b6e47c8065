"""An OpenCL conformance harness. Test authors use `clcts.harness`; the rest is internal."""

__version__ = "0.3.0"
