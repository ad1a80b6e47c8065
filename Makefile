PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# intel, pocl or system. Intel's runtime and PoCL have wheels for x86-64 Linux only.
HAS_WHEELS := $(filter Linux-x86_64,$(shell uname -s)-$(shell uname -m))
DRIVER ?= $(if $(HAS_WHEELS),intel,system)

# Pinned, because --known-bugs goes by the exact driver version.
PACKAGES_intel := '.[intel]' intel-opencl-rt==2026.2.1 intel-cmplr-lib-rt==2026.2.1
PACKAGES_pocl := '.[pocl]' pocl-binary-distribution==3.0
PACKAGES_system := .
PACKAGES_dev := '.[dev]'
ifeq ($(filter $(DRIVER),intel pocl system),)
$(error DRIVER is '$(DRIVER)'; use intel, pocl or system)
endif

# Each setting runs that driver, whichever others are installed.
RUN_intel := $(BIN)/clcts run --icd $(VENV)/lib/libintelocl.so
RUN_pocl := $(BIN)/clcts run --icd $(VENV)/lib/python*/site-packages/pyopencl/.libs/libpocl-*.so
RUN_system := OCL_ICD_VENDORS="$${OCL_ICD_VENDORS:-/etc/OpenCL/vendors}" $(BIN)/clcts run

DEVELOPMENT := $(VENV)/has-$(DRIVER) $(VENV)/has-dev
PEER := $(if $(KHRONOS),--khronos '$(KHRONOS)')

.PHONY: run test test-slow test-hosts lint mutants bench footprint
.PRECIOUS: $(VENV)/has-%

run: $(VENV)/has-$(DRIVER)
	$(RUN_$(DRIVER)) pipes buffers --known-bugs $(ARGS)

test: $(DEVELOPMENT)
	$(BIN)/pytest -n 2 -m 'not slow and not hosts' $(ARGS)

test-slow: $(DEVELOPMENT)
	$(BIN)/pytest -n 2 -m slow $(ARGS)

test-hosts: $(DEVELOPMENT)
	$(BIN)/pytest -n 2 --dist loadgroup -m hosts tests/hosts $(ARGS)

lint: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/windows
	$(BIN)/lint-imports

mutants: $(DEVELOPMENT)
	$(BIN)/python -m tests.mutants $(PEER) $(ARGS)

bench: $(DEVELOPMENT)
	$(BIN)/python -m benchmarks.speed $(PEER) $(ARGS)

footprint: $(DEVELOPMENT)
	$(BIN)/python -m benchmarks.footprint $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/has-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable $(PACKAGES_$*)
	$(BIN)/python -m compileall -q clcts
	touch $@
