"""Titles of sections in the specifications, for failures to cite."""

import re

PLATFORM_QUERIES = "Querying Platform Info"
DEVICE_QUERIES = "Querying Devices"
PARTITIONING = "Partitioning a Device"
CONTEXTS = "Contexts"
QUEUES = "Command-Queues"
CREATING_BUFFERS = "Creating Buffer Objects"
BUFFER_TRANSFERS = "Reading, Writing and Copying Buffer Objects"
FILLING_BUFFERS = "Filling Buffer Objects"
MAPPING_BUFFERS = "Mapping Buffer Objects"
CREATING_IMAGES = "Creating Image Objects"
IMAGE_DESCRIPTOR = "Image Descriptor"
IMAGE_FORMATS = "Querying List of Supported Image Formats"
IMAGE_TRANSFERS = "Reading, Writing and Copying Image Objects"
FILLING_IMAGES = "Filling Image Objects"
IMAGES_AND_BUFFERS = "Copying Between Image and Buffer Objects"
MAPPING_IMAGES = "Mapping Image Objects"
IMAGE_QUERIES = "Image Object Queries"
IMAGE_REQUIREMENTS = "Querying Image Requirements"
CREATING_PIPES = "Creating Pipe Objects"
PIPE_QUERIES = "Pipe Object Queries"
RELEASING_MEMORY = "Retaining and Releasing Memory Objects"
UNMAPPING = "Unmapping Mapped Memory Objects"
MAPPED_REGIONS = "Accessing Mapped Regions of a Memory Object"
MIGRATING = "Migrating Memory Objects"
MEMORY_QUERIES = "Memory Object Queries"
SVM = "Shared Virtual Memory"
SAMPLERS = "Sampler Objects"
CREATING_PROGRAMS = "Creating Program Objects"
RELEASING_PROGRAMS = "Retaining and Releasing Program Objects"
SPECIALIZATION = "Setting SPIR-V Specialization Constants"
BUILDING = "Building Program Executables"
LINKING = "Separate Compilation and Linking of Programs"
PROGRAM_QUERIES = "Program Object Queries"
CREATING_KERNELS = "Creating Kernel Objects"
KERNEL_ARGUMENTS = "Setting Kernel Arguments"
COPYING_KERNELS = "Copying Kernel Objects"
KERNEL_QUERIES = "Kernel Object Queries"
EXECUTING = "Executing Kernels"
EVENTS = "Creating, Waiting for, and Releasing Event Objects"
EVENT_OBJECTS = "Event Objects"
MARKERS = "Markers, Barriers and Waiting for Events"
PROFILING = "Profiling Operations on Memory Objects and Kernels"
FLUSH_AND_FINISH = "Flush and Finish"
CREATING_COMMAND_BUFFERS = "Creating Command-Buffer Objects"
ENQUEUING_COMMAND_BUFFERS = "Enqueuing a Command-Buffer"
RECORDING = "Recording Commands to a Command-Buffer"
MUTABLE_COMMANDS = "Mutable Commands"
COMMAND_BUFFER_QUERIES = "Command-Buffer Queries"
SEMAPHORES = "Semaphores"
USM = "cl_intel_unified_shared_memory, Unified Shared Memory"
OPTIONAL = "OpenCL 3.0 Backwards Compatibility"
OPTIONAL_PIPES = "OpenCL 3.0 Backwards Compatibility, Pipes"

C_VECTOR_LITERALS = "OpenCL C, Vector Literals"
C_VECTOR_COMPONENTS = "OpenCL C, Vector Components"
C_IMPLICIT_CONVERSIONS = "OpenCL C, Implicit Conversions"
C_CASTS = "OpenCL C, Explicit Casts"
C_REINTERPRETING = "OpenCL C, Reinterpreting Types"
C_USUAL_CONVERSIONS = "OpenCL C, Usual Arithmetic Conversions"
C_CONSTANT = "OpenCL C, constant"
C_SCOPES = "OpenCL C, Usage for Declaration Scopes and Variable Types"
C_INITIALIZATION = "OpenCL C, Initialization"
C_ADDRESS_SPACES = "OpenCL C, Address Space Conversions"
C_STORAGE_CLASSES = "OpenCL C, Storage-Class Specifiers"
C_RESTRICTIONS = "OpenCL C, Restrictions"
C_IMAGE_FUNCTIONS = "OpenCL C, Image Read and Write Functions"
C_PIPE_RESTRICTIONS = "OpenCL C, Pipe Functions, Restrictions"
C_SUB_GROUPS = "OpenCL C, Sub-Group Functions"

# For the suites that are about one part of the language.
OF_SUITES = {
    "atomics": "OpenCL C, Atomic Functions",
    "c11_atomics": "OpenCL C, Atomic Functions",
    "commonfns": "OpenCL C, Common Functions",
    "conversions": "OpenCL C, Explicit Conversions",
    "device_execution": "OpenCL C, Enqueuing Kernels",
    "generic_address_space": "OpenCL C, The Generic Address Space",
    "geometrics": "OpenCL C, Geometric Functions",
    "images_kernel_image_methods": "OpenCL C, Built-in Image Query Functions",
    "images_kernel_read_write": C_IMAGE_FUNCTIONS,
    "images_samplerlessreads": C_IMAGE_FUNCTIONS,
    "integer_ops": "OpenCL C, Integer Functions",
    "math_brute_force": "OpenCL C, Math Functions",
    "pipes": "OpenCL C, Pipe Functions",
    "printf": "OpenCL C, printf",
    "subgroups": C_SUB_GROUPS,
    "thread_dimensions": "OpenCL C, Work-Item Functions",
    "workgroups": "OpenCL C, Work-group Collective Functions",
}
# By what is in the name of a call or a query. The first that matches counts.
_OF_NAMES = {
    "clCommand": RECORDING,
    "Mutable|CL_MUTABLE": MUTABLE_COMMANDS,
    "CreateCommandBuffer": CREATING_COMMAND_BUFFERS,
    "CommandBufferInfo|CL_COMMAND_BUFFER": COMMAND_BUFFER_QUERIES,
    "CommandBuffer": ENQUEUING_COMMAND_BUFFERS,
    "Semaphore|CL_SEMAPHORE": SEMAPHORES,
    "(Mem|MEM).*INTEL": USM,
    "SVM[A-Z]": SVM,
    "Profiling|CL_PROFILING": PROFILING,
    "GetPlatform|CL_PLATFORM": PLATFORM_QUERIES,
    "GetDevice|CL_DEVICE": DEVICE_QUERIES,
    "ImageToBuffer|BufferToImage": IMAGES_AND_BUFFERS,
    "(Read|Write|Copy)Buffer": BUFFER_TRANSFERS,
    "(Read|Write|Copy)Image": IMAGE_TRANSFERS,
    "FillBuffer": FILLING_BUFFERS,
    "FillImage": FILLING_IMAGES,
    "MapBuffer": MAPPING_BUFFERS,
    "MapImage": MAPPING_IMAGES,
    "Unmap": UNMAPPING,
    "Migrate": MIGRATING,
    "Create(Sub)?Buffer": CREATING_BUFFERS,
    "CreateImage": CREATING_IMAGES,
    "GetImageInfo|CL_IMAGE": IMAGE_QUERIES,
    "GetMemObjectInfo|CL_MEM": MEMORY_QUERIES,
    "Sampler|CL_SAMPLER": SAMPLERS,
    "BuildProgram": BUILDING,
    "(Compile|Link)Program": LINKING,
    "CreateProgram": CREATING_PROGRAMS,
    "GetProgram|CL_PROGRAM": PROGRAM_QUERIES,
    "CreateKernel": CREATING_KERNELS,
    "SetKernel": KERNEL_ARGUMENTS,
    "GetKernel|CL_KERNEL": KERNEL_QUERIES,
    "NDRange|Task|NativeKernel": EXECUTING,
    "Marker|Barrier|EnqueueWait": MARKERS,
    "Event|CL_EVENT": EVENT_OBJECTS,
    "Context|CL_CONTEXT": CONTEXTS,
    "CommandQueue|CL_QUEUE": QUEUES,
}


def of_name(name: str) -> str:
    """The section of a call or a query; empty if it is not known."""
    return next((title for sign, title in _OF_NAMES.items() if re.search(sign, name)), "")
