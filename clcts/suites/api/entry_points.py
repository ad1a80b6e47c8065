"""The addresses of extensions' functions."""

from clcts.harness import Fixture, Info, axes

from . import suite

# Of extensions that have had the same functions in every revision.
FUNCTIONS = {
    "cl_khr_il_program": "clCreateProgramWithILKHR",
    "cl_khr_subgroups": "clGetKernelSubGroupInfoKHR",
    "cl_khr_create_command_queue": "clCreateCommandQueueWithPropertiesKHR",
    "cl_khr_suggested_local_work_size": "clGetKernelSuggestedLocalWorkSizeKHR",
    "cl_khr_terminate_context": "clTerminateContextKHR",
    "cl_ext_device_fission": "clCreateSubDevicesEXT clRetainDeviceEXT clReleaseDeviceEXT",
    "cl_ext_migrate_memobject": "clEnqueueMigrateMemObjectEXT",
    "cl_intel_unified_shared_memory": """
        clHostMemAllocINTEL clDeviceMemAllocINTEL clSharedMemAllocINTEL clMemFreeINTEL
        clGetMemAllocInfoINTEL clSetKernelArgMemPointerINTEL clEnqueueMemcpyINTEL
        clEnqueueMemAdviseINTEL
    """,
}


@suite.test(cases=axes(extension=[*FUNCTIONS]), needs=["opencl_1_2"])
def test_entry_points(t: Fixture, extension: str) -> None:
    """The platform has an address for each function of an extension that its device lists."""
    t.need(extension)
    for name in FUNCTIONS[extension].split():
        address = t.call("clGetExtensionFunctionAddressForPlatform", t.platform, name.encode())
        t.expect_answers(bool(int(address)), f"{name} has no address")


@suite.test(needs=["cl_intel_unified_shared_memory"])
def test_entry_points_by_suffix(t: Fixture) -> None:
    """The call of OpenCL 1.0 finds the functions whose names end in the platform's suffix."""
    if "cl_khr_icd" not in t.query(t.platform, Info.PLATFORM_EXTENSIONS).split():
        t.skip("the platform lacks cl_khr_icd")
    if t.query(t.platform, Info.PLATFORM_ICD_SUFFIX_KHR) != "INTEL":
        t.skip("no function that clcts knows has this platform's suffix")
    for name in FUNCTIONS["cl_intel_unified_shared_memory"].split():
        address = t.call("clGetExtensionFunctionAddress", name.encode())
        t.expect_answers(bool(int(address)), f"{name} has no address")
