"""The OpenCL API as the driver sees it: names, arguments and calls."""
