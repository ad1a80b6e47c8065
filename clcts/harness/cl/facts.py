"""OpenCL's commands and types.

Written by tools/facts.py from cl.xml of KhronosGroup/OpenCL-Docs 1fb076bc.
"""

# ruff: noqa: E501
# fmt: off

REVISION = "1fb076bc"

# The version or extension that provides each, its result, and its parameters.
COMMANDS: dict[str, tuple[str, str, str]] = {
    "clGetDeviceIDsFromD3D10KHR": ("cl_khr_d3d10_sharing", "cl_int", "cl_platform_id platform, cl_d3d10_device_source_khr d3d_device_source, void* d3d_object, cl_d3d10_device_set_khr d3d_device_set, cl_uint num_entries, cl_device_id* devices, cl_uint* num_devices"),
    "clCreateFromD3D10BufferKHR": ("cl_khr_d3d10_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, ID3D10Buffer* resource, cl_int* errcode_ret"),
    "clCreateFromD3D10Texture2DKHR": ("cl_khr_d3d10_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, ID3D10Texture2D* resource, UINT subresource, cl_int* errcode_ret"),
    "clCreateFromD3D10Texture3DKHR": ("cl_khr_d3d10_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, ID3D10Texture3D* resource, UINT subresource, cl_int* errcode_ret"),
    "clEnqueueAcquireD3D10ObjectsKHR": ("cl_khr_d3d10_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueReleaseD3D10ObjectsKHR": ("cl_khr_d3d10_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clGetDeviceIDsFromD3D11KHR": ("cl_khr_d3d11_sharing", "cl_int", "cl_platform_id platform, cl_d3d11_device_source_khr d3d_device_source, void* d3d_object, cl_d3d11_device_set_khr d3d_device_set, cl_uint num_entries, cl_device_id* devices, cl_uint* num_devices"),
    "clCreateFromD3D11BufferKHR": ("cl_khr_d3d11_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, ID3D11Buffer* resource, cl_int* errcode_ret"),
    "clCreateFromD3D11Texture2DKHR": ("cl_khr_d3d11_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, ID3D11Texture2D* resource, UINT subresource, cl_int* errcode_ret"),
    "clCreateFromD3D11Texture3DKHR": ("cl_khr_d3d11_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, ID3D11Texture3D* resource, UINT subresource, cl_int* errcode_ret"),
    "clEnqueueAcquireD3D11ObjectsKHR": ("cl_khr_d3d11_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueReleaseD3D11ObjectsKHR": ("cl_khr_d3d11_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clGetDeviceIDsFromDX9MediaAdapterKHR": ("cl_khr_dx9_media_sharing", "cl_int", "cl_platform_id platform, cl_uint num_media_adapters, cl_dx9_media_adapter_type_khr* media_adapter_type, void* media_adapters, cl_dx9_media_adapter_set_khr media_adapter_set, cl_uint num_entries, cl_device_id* devices, cl_uint* num_devices"),
    "clCreateFromDX9MediaSurfaceKHR": ("cl_khr_dx9_media_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, cl_dx9_media_adapter_type_khr adapter_type, void* surface_info, cl_uint plane, cl_int* errcode_ret"),
    "clEnqueueAcquireDX9MediaSurfacesKHR": ("cl_khr_dx9_media_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueReleaseDX9MediaSurfacesKHR": ("cl_khr_dx9_media_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clGetDeviceIDsFromDX9INTEL": ("cl_intel_dx9_media_sharing", "cl_int", "cl_platform_id platform, cl_dx9_device_source_intel dx9_device_source, void* dx9_object, cl_dx9_device_set_intel dx9_device_set, cl_uint num_entries, cl_device_id* devices, cl_uint* num_devices"),
    "clCreateFromDX9MediaSurfaceINTEL": ("cl_intel_dx9_media_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, IDirect3DSurface9* resource, HANDLE sharedHandle, UINT plane, cl_int* errcode_ret"),
    "clEnqueueAcquireDX9ObjectsINTEL": ("cl_intel_dx9_media_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueReleaseDX9ObjectsINTEL": ("cl_intel_dx9_media_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clCreateEventFromEGLSyncKHR": ("cl_khr_egl_event", "cl_event", "cl_context context, CLeglSyncKHR sync, CLeglDisplayKHR display, cl_int* errcode_ret"),
    "clCreateFromEGLImageKHR": ("cl_khr_egl_image", "cl_mem", "cl_context context, CLeglDisplayKHR egldisplay, CLeglImageKHR eglimage, cl_mem_flags flags, const cl_egl_image_properties_khr* properties, cl_int* errcode_ret"),
    "clEnqueueAcquireEGLObjectsKHR": ("cl_khr_egl_image", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueReleaseEGLObjectsKHR": ("cl_khr_egl_image", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clLogMessagesToSystemLogAPPLE": ("cl_APPLE_ContextLoggingFunctions", "void", "const char* errstr, const void* private_info, size_t cb, void* user_data"),
    "clLogMessagesToStdoutAPPLE": ("cl_APPLE_ContextLoggingFunctions", "void", "const char* errstr, const void* private_info, size_t cb, void* user_data"),
    "clLogMessagesToStderrAPPLE": ("cl_APPLE_ContextLoggingFunctions", "void", "const char* errstr, const void* private_info, size_t cb, void* user_data"),
    "clIcdGetPlatformIDsKHR": ("cl_khr_icd", "cl_int", "cl_uint num_entries, cl_platform_id* platforms, cl_uint* num_platforms"),
    "clIcdGetFunctionAddressForPlatformKHR": ("cl_khr_icd", "void*", "cl_platform_id platform, const char* func_name"),
    "clIcdSetPlatformDispatchDataKHR": ("cl_khr_icd", "cl_int", "cl_platform_id platform, void* dispatch_data"),
    "clCreateProgramWithILKHR": ("cl_khr_il_program", "cl_program", "cl_context context, const void* il, size_t length, cl_int* errcode_ret"),
    "clTerminateContextKHR": ("cl_khr_terminate_context", "cl_int", "cl_context context"),
    "clCreateCommandQueueWithPropertiesKHR": ("cl_khr_create_command_queue", "cl_command_queue", "cl_context context, cl_device_id device, const cl_queue_properties_khr* properties, cl_int* errcode_ret"),
    "clReleaseDeviceEXT": ("cl_ext_device_fission", "cl_int", "cl_device_id device"),
    "clRetainDeviceEXT": ("cl_ext_device_fission", "cl_int", "cl_device_id device"),
    "clCreateSubDevicesEXT": ("cl_ext_device_fission", "cl_int", "cl_device_id in_device, const cl_device_partition_property_ext* properties, cl_uint num_entries, cl_device_id* out_devices, cl_uint* num_devices"),
    "clEnqueueMigrateMemObjectEXT": ("cl_ext_migrate_memobject", "cl_int", "cl_command_queue command_queue, cl_uint num_mem_objects, const cl_mem* mem_objects, cl_mem_migration_flags_ext flags, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clGetDeviceImageInfoQCOM": ("cl_qcom_ext_host_ptr", "cl_int", "cl_device_id device, size_t image_width, size_t image_height, const cl_image_format* image_format, cl_image_pitch_info_qcom param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clEnqueueAcquireGrallocObjectsIMG": ("cl_img_use_gralloc_ptr", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueGenerateMipmapIMG": ("cl_img_generate_mipmap", "cl_int", "cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image, cl_mipmap_filter_mode_img mipmap_filter_mode, const size_t* array_region, const size_t* mip_region, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueReleaseGrallocObjectsIMG": ("cl_img_use_gralloc_ptr", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clGetKernelSubGroupInfoKHR": ("cl_khr_subgroups", "cl_int", "cl_kernel in_kernel, cl_device_id in_device, cl_kernel_sub_group_info param_name, size_t input_value_size, const void* input_value, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clGetKernelSuggestedLocalWorkSizeKHR": ("cl_khr_suggested_local_work_size", "cl_int", "cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim, const size_t* global_work_offset, const size_t* global_work_size, size_t* suggested_local_work_size"),
    "clCreateSemaphoreWithPropertiesKHR": ("cl_khr_semaphore", "cl_semaphore_khr", "cl_context context, const cl_semaphore_properties_khr* sema_props, cl_int* errcode_ret"),
    "clEnqueueWaitSemaphoresKHR": ("cl_khr_semaphore", "cl_int", "cl_command_queue command_queue, cl_uint num_sema_objects, const cl_semaphore_khr* sema_objects, const cl_semaphore_payload_khr* sema_payload_list, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueSignalSemaphoresKHR": ("cl_khr_semaphore", "cl_int", "cl_command_queue command_queue, cl_uint num_sema_objects, const cl_semaphore_khr* sema_objects, const cl_semaphore_payload_khr* sema_payload_list, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clGetSemaphoreInfoKHR": ("cl_khr_semaphore", "cl_int", "cl_semaphore_khr sema_object, cl_semaphore_info_khr param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clReleaseSemaphoreKHR": ("cl_khr_semaphore", "cl_int", "cl_semaphore_khr sema_object"),
    "clRetainSemaphoreKHR": ("cl_khr_semaphore", "cl_int", "cl_semaphore_khr sema_object"),
    "clGetSemaphoreHandleForTypeKHR": ("cl_khr_external_semaphore", "cl_int", "cl_semaphore_khr sema_object, cl_device_id device, cl_external_semaphore_handle_type_khr handle_type, size_t handle_size, void* handle_ptr, size_t* handle_size_ret"),
    "clReImportSemaphoreSyncFdKHR": ("cl_khr_external_semaphore_sync_fd", "cl_int", "cl_semaphore_khr sema_object, cl_semaphore_reimport_properties_khr* reimport_props, int fd"),
    "clEnqueueAcquireExternalMemObjectsKHR": ("cl_khr_external_memory", "cl_int", "cl_command_queue command_queue, cl_uint num_mem_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueReleaseExternalMemObjectsKHR": ("cl_khr_external_memory", "cl_int", "cl_command_queue command_queue, cl_uint num_mem_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clImportMemoryARM": ("cl_arm_import_memory", "cl_mem", "cl_context context, cl_mem_flags flags, const cl_import_properties_arm* properties, void* memory, size_t size, cl_int* errcode_ret"),
    "clSVMAllocARM": ("cl_arm_shared_virtual_memory", "void*", "cl_context context, cl_svm_mem_flags_arm flags, size_t size, cl_uint alignment"),
    "clSVMFreeARM": ("cl_arm_shared_virtual_memory", "void", "cl_context context, void* svm_pointer"),
    "clEnqueueSVMFreeARM": ("cl_arm_shared_virtual_memory", "cl_int", "cl_command_queue command_queue, cl_uint num_svm_pointers, void** svm_pointers, void* pfn_free_func, void* user_data, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueSVMMemcpyARM": ("cl_arm_shared_virtual_memory", "cl_int", "cl_command_queue command_queue, cl_bool blocking_copy, void* dst_ptr, const void* src_ptr, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueSVMMemFillARM": ("cl_arm_shared_virtual_memory", "cl_int", "cl_command_queue command_queue, void* svm_ptr, const void* pattern, size_t pattern_size, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueSVMMapARM": ("cl_arm_shared_virtual_memory", "cl_int", "cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags, void* svm_ptr, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueSVMUnmapARM": ("cl_arm_shared_virtual_memory", "cl_int", "cl_command_queue command_queue, void* svm_ptr, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clSetKernelArgSVMPointerARM": ("cl_arm_shared_virtual_memory", "cl_int", "cl_kernel kernel, cl_uint arg_index, const void* arg_value"),
    "clSetKernelExecInfoARM": ("cl_arm_shared_virtual_memory", "cl_int", "cl_kernel kernel, cl_kernel_exec_info_arm param_name, size_t param_value_size, const void* param_value"),
    "clCreateAcceleratorINTEL": ("cl_intel_accelerator", "cl_accelerator_intel", "cl_context context, cl_accelerator_type_intel accelerator_type, size_t descriptor_size, const void* descriptor, cl_int* errcode_ret"),
    "clGetAcceleratorInfoINTEL": ("cl_intel_accelerator", "cl_int", "cl_accelerator_intel accelerator, cl_accelerator_info_intel param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clRetainAcceleratorINTEL": ("cl_intel_accelerator", "cl_int", "cl_accelerator_intel accelerator"),
    "clReleaseAcceleratorINTEL": ("cl_intel_accelerator", "cl_int", "cl_accelerator_intel accelerator"),
    "clCreateEventFromGLsyncKHR": ("cl_khr_gl_event", "cl_event", "cl_context context, cl_GLsync sync, cl_int* errcode_ret"),
    "clGetGLContextInfoKHR": ("cl_khr_gl_sharing", "cl_int", "const cl_context_properties* properties, cl_gl_context_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clCreateFromGLBuffer": ("cl_khr_gl_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, cl_GLuint bufobj, cl_int* errcode_ret"),
    "clCreateFromGLTexture": ("cl_khr_gl_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel, cl_GLuint texture, cl_int* errcode_ret"),
    "clCreateFromGLRenderbuffer": ("cl_khr_gl_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer, cl_int* errcode_ret"),
    "clGetGLObjectInfo": ("cl_khr_gl_sharing", "cl_int", "cl_mem memobj, cl_gl_object_type* gl_object_type, cl_GLuint* gl_object_name"),
    "clGetGLTextureInfo": ("cl_khr_gl_sharing", "cl_int", "cl_mem memobj, cl_gl_texture_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clEnqueueAcquireGLObjects": ("cl_khr_gl_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueReleaseGLObjects": ("cl_khr_gl_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clCreateFromGLTexture2D": ("cl_khr_gl_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel, cl_GLuint texture, cl_int* errcode_ret"),
    "clCreateFromGLTexture3D": ("cl_khr_gl_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel, cl_GLuint texture, cl_int* errcode_ret"),
    "clGetDeviceIDsFromVA_APIMediaAdapterINTEL": ("cl_intel_va_api_media_sharing", "cl_int", "cl_platform_id platform, cl_va_api_device_source_intel media_adapter_type, void* media_adapter, cl_va_api_device_set_intel media_adapter_set, cl_uint num_entries, cl_device_id* devices, cl_uint* num_devices"),
    "clCreateFromVA_APIMediaSurfaceINTEL": ("cl_intel_va_api_media_sharing", "cl_mem", "cl_context context, cl_mem_flags flags, VASurfaceID* surface, cl_uint plane, cl_int* errcode_ret"),
    "clEnqueueAcquireVA_APIMediaSurfacesINTEL": ("cl_intel_va_api_media_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueReleaseVA_APIMediaSurfacesINTEL": ("cl_intel_va_api_media_sharing", "cl_int", "cl_command_queue command_queue, cl_uint num_objects, const cl_mem* mem_objects, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clHostMemAllocINTEL": ("cl_intel_unified_shared_memory", "void*", "cl_context context, const cl_mem_properties_intel* properties, size_t size, cl_uint alignment, cl_int* errcode_ret"),
    "clDeviceMemAllocINTEL": ("cl_intel_unified_shared_memory", "void*", "cl_context context, cl_device_id device, const cl_mem_properties_intel* properties, size_t size, cl_uint alignment, cl_int* errcode_ret"),
    "clSharedMemAllocINTEL": ("cl_intel_unified_shared_memory", "void*", "cl_context context, cl_device_id device, const cl_mem_properties_intel* properties, size_t size, cl_uint alignment, cl_int* errcode_ret"),
    "clMemFreeINTEL": ("cl_intel_unified_shared_memory", "cl_int", "cl_context context, void* ptr"),
    "clMemBlockingFreeINTEL": ("cl_intel_unified_shared_memory", "cl_int", "cl_context context, void* ptr"),
    "clGetMemAllocInfoINTEL": ("cl_intel_unified_shared_memory", "cl_int", "cl_context context, const void* ptr, cl_mem_info_intel param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clSetKernelArgMemPointerINTEL": ("cl_intel_unified_shared_memory", "cl_int", "cl_kernel kernel, cl_uint arg_index, const void* arg_value"),
    "clEnqueueMemsetINTEL": ("cl_intel_unified_shared_memory", "cl_int", "cl_command_queue command_queue, void* dst_ptr, cl_int value, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueMemFillINTEL": ("cl_intel_unified_shared_memory", "cl_int", "cl_command_queue command_queue, void* dst_ptr, const void* pattern, size_t pattern_size, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueMemcpyINTEL": ("cl_intel_unified_shared_memory", "cl_int", "cl_command_queue command_queue, cl_bool blocking, void* dst_ptr, const void* src_ptr, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueMigrateMemINTEL": ("cl_intel_unified_shared_memory", "cl_int", "cl_command_queue command_queue, const void* ptr, size_t size, cl_mem_migration_flags flags, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueMemAdviseINTEL": ("cl_intel_unified_shared_memory", "cl_int", "cl_command_queue command_queue, const void* ptr, size_t size, cl_mem_advice_intel advice, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clCreateBufferWithPropertiesINTEL": ("cl_intel_create_buffer_with_properties", "cl_mem", "cl_context context, const cl_mem_properties_intel* properties, cl_mem_flags flags, size_t size, void* host_ptr, cl_int* errcode_ret"),
    "clCreateCommandBufferKHR": ("cl_khr_command_buffer", "cl_command_buffer_khr", "cl_uint num_queues, const cl_command_queue* queues, const cl_command_buffer_properties_khr* properties, cl_int* errcode_ret"),
    "clFinalizeCommandBufferKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer"),
    "clRetainCommandBufferKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer"),
    "clReleaseCommandBufferKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer"),
    "clEnqueueCommandBufferKHR": ("cl_khr_command_buffer", "cl_int", "cl_uint num_queues, cl_command_queue* queues, cl_command_buffer_khr command_buffer, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clCommandBarrierWithWaitListKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr* properties, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr* sync_point_wait_list, cl_sync_point_khr* sync_point, cl_mutable_command_khr* mutable_handle"),
    "clCommandCopyBufferKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr* properties, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset, size_t dst_offset, size_t size, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr* sync_point_wait_list, cl_sync_point_khr* sync_point, cl_mutable_command_khr* mutable_handle"),
    "clCommandCopyBufferRectKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr* properties, cl_mem src_buffer, cl_mem dst_buffer, const size_t* src_origin, const size_t* dst_origin, const size_t* region, size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr* sync_point_wait_list, cl_sync_point_khr* sync_point, cl_mutable_command_khr* mutable_handle"),
    "clCommandCopyBufferToImageKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr* properties, cl_mem src_buffer, cl_mem dst_image, size_t src_offset, const size_t* dst_origin, const size_t* region, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr* sync_point_wait_list, cl_sync_point_khr* sync_point, cl_mutable_command_khr* mutable_handle"),
    "clCommandCopyImageKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr* properties, cl_mem src_image, cl_mem dst_image, const size_t* src_origin, const size_t* dst_origin, const size_t* region, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr* sync_point_wait_list, cl_sync_point_khr* sync_point, cl_mutable_command_khr* mutable_handle"),
    "clCommandCopyImageToBufferKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr* properties, cl_mem src_image, cl_mem dst_buffer, const size_t* src_origin, const size_t* region, size_t dst_offset, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr* sync_point_wait_list, cl_sync_point_khr* sync_point, cl_mutable_command_khr* mutable_handle"),
    "clCommandFillBufferKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr* properties, cl_mem buffer, const void* pattern, size_t pattern_size, size_t offset, size_t size, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr* sync_point_wait_list, cl_sync_point_khr* sync_point, cl_mutable_command_khr* mutable_handle"),
    "clCommandFillImageKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr* properties, cl_mem image, const void* fill_color, const size_t* origin, const size_t* region, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr* sync_point_wait_list, cl_sync_point_khr* sync_point, cl_mutable_command_khr* mutable_handle"),
    "clCommandNDRangeKernelKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr* properties, cl_kernel kernel, cl_uint work_dim, const size_t* global_work_offset, const size_t* global_work_size, const size_t* local_work_size, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr* sync_point_wait_list, cl_sync_point_khr* sync_point, cl_mutable_command_khr* mutable_handle"),
    "clCommandSVMMemcpyKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr* properties, void* dst_ptr, const void* src_ptr, size_t size, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr* sync_point_wait_list, cl_sync_point_khr* sync_point, cl_mutable_command_khr* mutable_handle"),
    "clCommandSVMMemFillKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_queue command_queue, const cl_command_properties_khr* properties, void* svm_ptr, const void* pattern, size_t pattern_size, size_t size, cl_uint num_sync_points_in_wait_list, const cl_sync_point_khr* sync_point_wait_list, cl_sync_point_khr* sync_point, cl_mutable_command_khr* mutable_handle"),
    "clGetCommandBufferInfoKHR": ("cl_khr_command_buffer", "cl_int", "cl_command_buffer_khr command_buffer, cl_command_buffer_info_khr param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clUpdateMutableCommandsKHR": ("cl_khr_command_buffer_mutable_dispatch", "cl_int", "cl_command_buffer_khr command_buffer, cl_uint num_configs, const cl_command_buffer_update_type_khr* config_types, const void** configs"),
    "clGetMutableCommandInfoKHR": ("cl_khr_command_buffer_mutable_dispatch", "cl_int", "cl_mutable_command_khr command, cl_mutable_command_info_khr param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clRemapCommandBufferKHR": ("cl_khr_command_buffer_multi_device", "cl_command_buffer_khr", "cl_command_buffer_khr command_buffer, cl_bool automatic, cl_uint num_queues, const cl_command_queue* queues, cl_uint num_handles, const cl_mutable_command_khr* handles, cl_mutable_command_khr* handles_ret, cl_int* errcode_ret"),
    "clSetContentSizeBufferPoCL": ("cl_pocl_content_size", "cl_int", "cl_mem buffer, cl_mem content_size_buffer"),
    "clSVMAllocWithPropertiesKHR": ("cl_khr_unified_svm", "void*", "cl_context context, const cl_svm_alloc_properties_khr* properties, cl_uint svm_type_index, size_t size, cl_int* errcode_ret"),
    "clSVMFreeWithPropertiesKHR": ("cl_khr_unified_svm", "cl_int", "cl_context context, const cl_svm_free_properties_khr* properties, cl_svm_free_flags_khr flags, void* ptr"),
    "clGetSVMPointerInfoKHR": ("cl_khr_unified_svm", "cl_int", "cl_context context, cl_device_id device, const void* ptr, cl_svm_pointer_info_khr param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clGetSVMSuggestedTypeIndexKHR": ("cl_khr_unified_svm", "cl_int", "cl_context context, cl_svm_capabilities_khr required_capabilities, cl_svm_capabilities_khr desired_capabilities, const cl_svm_alloc_properties_khr* properties, size_t size, cl_uint* suggested_svm_type_index"),
    "clGetPlatformIDs": ("opencl_1_0", "cl_int", "cl_uint num_entries, cl_platform_id* platforms, cl_uint* num_platforms"),
    "clGetPlatformInfo": ("opencl_1_0", "cl_int", "cl_platform_id platform, cl_platform_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clGetDeviceIDs": ("opencl_1_0", "cl_int", "cl_platform_id platform, cl_device_type device_type, cl_uint num_entries, cl_device_id* devices, cl_uint* num_devices"),
    "clGetDeviceInfo": ("opencl_1_0", "cl_int", "cl_device_id device, cl_device_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clCreateSubDevices": ("opencl_1_2", "cl_int", "cl_device_id in_device, const cl_device_partition_property* properties, cl_uint num_devices, cl_device_id* out_devices, cl_uint* num_devices_ret"),
    "clRetainDevice": ("opencl_1_2", "cl_int", "cl_device_id device"),
    "clReleaseDevice": ("opencl_1_2", "cl_int", "cl_device_id device"),
    "clSetDefaultDeviceCommandQueue": ("opencl_2_1", "cl_int", "cl_context context, cl_device_id device, cl_command_queue command_queue"),
    "clGetDeviceAndHostTimer": ("opencl_2_1", "cl_int", "cl_device_id device, cl_ulong* device_timestamp, cl_ulong* host_timestamp"),
    "clGetHostTimer": ("opencl_2_1", "cl_int", "cl_device_id device, cl_ulong* host_timestamp"),
    "clCreateContext": ("opencl_1_0", "cl_context", "const cl_context_properties* properties, cl_uint num_devices, const cl_device_id* devices, void* pfn_notify, void* user_data, cl_int* errcode_ret"),
    "clCreateContextFromType": ("opencl_1_0", "cl_context", "const cl_context_properties* properties, cl_device_type device_type, void* pfn_notify, void* user_data, cl_int* errcode_ret"),
    "clRetainContext": ("opencl_1_0", "cl_int", "cl_context context"),
    "clReleaseContext": ("opencl_1_0", "cl_int", "cl_context context"),
    "clGetContextInfo": ("opencl_1_0", "cl_int", "cl_context context, cl_context_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clSetContextDestructorCallback": ("opencl_3_0", "cl_int", "cl_context context, void* pfn_notify, void* user_data"),
    "clCreateCommandQueueWithProperties": ("opencl_2_0", "cl_command_queue", "cl_context context, cl_device_id device, const cl_queue_properties* properties, cl_int* errcode_ret"),
    "clRetainCommandQueue": ("opencl_1_0", "cl_int", "cl_command_queue command_queue"),
    "clReleaseCommandQueue": ("opencl_1_0", "cl_int", "cl_command_queue command_queue"),
    "clGetCommandQueueInfo": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_command_queue_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clCreateBuffer": ("opencl_1_0", "cl_mem", "cl_context context, cl_mem_flags flags, size_t size, void* host_ptr, cl_int* errcode_ret"),
    "clCreateBufferWithProperties": ("opencl_3_0", "cl_mem", "cl_context context, const cl_mem_properties* properties, cl_mem_flags flags, size_t size, void* host_ptr, cl_int* errcode_ret"),
    "clCreateSubBuffer": ("opencl_1_1", "cl_mem", "cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type, const void* buffer_create_info, cl_int* errcode_ret"),
    "clCreateImage": ("opencl_1_2", "cl_mem", "cl_context context, cl_mem_flags flags, const cl_image_format* image_format, const cl_image_desc* image_desc, void* host_ptr, cl_int* errcode_ret"),
    "clCreateImageWithProperties": ("opencl_3_0", "cl_mem", "cl_context context, const cl_mem_properties* properties, cl_mem_flags flags, const cl_image_format* image_format, const cl_image_desc* image_desc, void* host_ptr, cl_int* errcode_ret"),
    "clCreatePipe": ("opencl_2_0", "cl_mem", "cl_context context, cl_mem_flags flags, cl_uint pipe_packet_size, cl_uint pipe_max_packets, const cl_pipe_properties* properties, cl_int* errcode_ret"),
    "clRetainMemObject": ("opencl_1_0", "cl_int", "cl_mem memobj"),
    "clReleaseMemObject": ("opencl_1_0", "cl_int", "cl_mem memobj"),
    "clGetSupportedImageFormats": ("opencl_1_0", "cl_int", "cl_context context, cl_mem_flags flags, cl_mem_object_type image_type, cl_uint num_entries, cl_image_format* image_formats, cl_uint* num_image_formats"),
    "clGetMemObjectInfo": ("opencl_1_0", "cl_int", "cl_mem memobj, cl_mem_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clGetImageInfo": ("opencl_1_0", "cl_int", "cl_mem image, cl_image_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clGetPipeInfo": ("opencl_2_0", "cl_int", "cl_mem pipe, cl_pipe_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clSetMemObjectDestructorCallback": ("opencl_1_1", "cl_int", "cl_mem memobj, void* pfn_notify, void* user_data"),
    "clSetMemObjectDestructorAPPLE": ("cl_APPLE_SetMemObjectDestructor", "cl_int", "cl_mem memobj, void* pfn_notify, void* user_data"),
    "clSVMAlloc": ("opencl_2_0", "void*", "cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment"),
    "clSVMFree": ("opencl_2_0", "void", "cl_context context, void* svm_pointer"),
    "clCreateSamplerWithProperties": ("opencl_2_0", "cl_sampler", "cl_context context, const cl_sampler_properties* sampler_properties, cl_int* errcode_ret"),
    "clRetainSampler": ("opencl_1_0", "cl_int", "cl_sampler sampler"),
    "clReleaseSampler": ("opencl_1_0", "cl_int", "cl_sampler sampler"),
    "clGetSamplerInfo": ("opencl_1_0", "cl_int", "cl_sampler sampler, cl_sampler_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clCreateProgramWithSource": ("opencl_1_0", "cl_program", "cl_context context, cl_uint count, const char** strings, const size_t* lengths, cl_int* errcode_ret"),
    "clCreateProgramWithBinary": ("opencl_1_0", "cl_program", "cl_context context, cl_uint num_devices, const cl_device_id* device_list, const size_t* lengths, const unsigned char** binaries, cl_int* binary_status, cl_int* errcode_ret"),
    "clCreateProgramWithBuiltInKernels": ("opencl_1_2", "cl_program", "cl_context context, cl_uint num_devices, const cl_device_id* device_list, const char* kernel_names, cl_int* errcode_ret"),
    "clCreateProgramWithIL": ("opencl_2_1", "cl_program", "cl_context context, const void* il, size_t length, cl_int* errcode_ret"),
    "clRetainProgram": ("opencl_1_0", "cl_int", "cl_program program"),
    "clReleaseProgram": ("opencl_1_0", "cl_int", "cl_program program"),
    "clBuildProgram": ("opencl_1_0", "cl_int", "cl_program program, cl_uint num_devices, const cl_device_id* device_list, const char* options, void* pfn_notify, void* user_data"),
    "clCompileProgram": ("opencl_1_2", "cl_int", "cl_program program, cl_uint num_devices, const cl_device_id* device_list, const char* options, cl_uint num_input_headers, const cl_program* input_headers, const char** header_include_names, void* pfn_notify, void* user_data"),
    "clLinkProgram": ("opencl_1_2", "cl_program", "cl_context context, cl_uint num_devices, const cl_device_id* device_list, const char* options, cl_uint num_input_programs, const cl_program* input_programs, void* pfn_notify, void* user_data, cl_int* errcode_ret"),
    "clSetProgramReleaseCallback": ("opencl_2_2", "cl_int", "cl_program program, void* pfn_notify, void* user_data"),
    "clSetProgramSpecializationConstant": ("opencl_2_2", "cl_int", "cl_program program, cl_uint spec_id, size_t spec_size, const void* spec_value"),
    "clUnloadPlatformCompiler": ("opencl_1_2", "cl_int", "cl_platform_id platform"),
    "clGetProgramInfo": ("opencl_1_0", "cl_int", "cl_program program, cl_program_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clGetProgramBuildInfo": ("opencl_1_0", "cl_int", "cl_program program, cl_device_id device, cl_program_build_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clCreateKernel": ("opencl_1_0", "cl_kernel", "cl_program program, const char* kernel_name, cl_int* errcode_ret"),
    "clCreateKernelsInProgram": ("opencl_1_0", "cl_int", "cl_program program, cl_uint num_kernels, cl_kernel* kernels, cl_uint* num_kernels_ret"),
    "clCloneKernel": ("opencl_2_1", "cl_kernel", "cl_kernel source_kernel, cl_int* errcode_ret"),
    "clRetainKernel": ("opencl_1_0", "cl_int", "cl_kernel kernel"),
    "clReleaseKernel": ("opencl_1_0", "cl_int", "cl_kernel kernel"),
    "clSetKernelArg": ("opencl_1_0", "cl_int", "cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void* arg_value"),
    "clSetKernelArgSVMPointer": ("opencl_2_0", "cl_int", "cl_kernel kernel, cl_uint arg_index, const void* arg_value"),
    "clSetKernelArgDevicePointerEXT": ("cl_ext_buffer_device_address", "cl_int", "cl_kernel kernel, cl_uint arg_index, cl_mem_device_address_ext arg_value"),
    "clSetKernelExecInfo": ("opencl_2_0", "cl_int", "cl_kernel kernel, cl_kernel_exec_info param_name, size_t param_value_size, const void* param_value"),
    "clGetKernelInfo": ("opencl_1_0", "cl_int", "cl_kernel kernel, cl_kernel_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clGetKernelArgInfo": ("opencl_1_2", "cl_int", "cl_kernel kernel, cl_uint arg_index, cl_kernel_arg_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clGetKernelWorkGroupInfo": ("opencl_1_0", "cl_int", "cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clGetKernelSubGroupInfo": ("opencl_2_1", "cl_int", "cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info param_name, size_t input_value_size, const void* input_value, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clGetKernelSuggestedLocalWorkSize": ("opencl_3_1", "cl_int", "cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim, const size_t* global_work_offset, const size_t* global_work_size, size_t* suggested_local_work_size"),
    "clWaitForEvents": ("opencl_1_0", "cl_int", "cl_uint num_events, const cl_event* event_list"),
    "clGetEventInfo": ("opencl_1_0", "cl_int", "cl_event event, cl_event_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clCreateUserEvent": ("opencl_1_1", "cl_event", "cl_context context, cl_int* errcode_ret"),
    "clRetainEvent": ("opencl_1_0", "cl_int", "cl_event event"),
    "clReleaseEvent": ("opencl_1_0", "cl_int", "cl_event event"),
    "clSetUserEventStatus": ("opencl_1_1", "cl_int", "cl_event event, cl_int execution_status"),
    "clSetEventCallback": ("opencl_1_1", "cl_int", "cl_event event, cl_int command_exec_callback_type, void* pfn_notify, void* user_data"),
    "clGetEventProfilingInfo": ("opencl_1_0", "cl_int", "cl_event event, cl_profiling_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clFlush": ("opencl_1_0", "cl_int", "cl_command_queue command_queue"),
    "clFinish": ("opencl_1_0", "cl_int", "cl_command_queue command_queue"),
    "clEnqueueReadBuffer": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read, size_t offset, size_t size, void* ptr, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueReadBufferRect": ("opencl_1_1", "cl_int", "cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read, const size_t* buffer_origin, const size_t* host_origin, const size_t* region, size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, void* ptr, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueWriteBuffer": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write, size_t offset, size_t size, const void* ptr, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueWriteBufferRect": ("opencl_1_1", "cl_int", "cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write, const size_t* buffer_origin, const size_t* host_origin, const size_t* region, size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch, size_t host_slice_pitch, const void* ptr, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueFillBuffer": ("opencl_1_2", "cl_int", "cl_command_queue command_queue, cl_mem buffer, const void* pattern, size_t pattern_size, size_t offset, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueCopyBuffer": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer, size_t src_offset, size_t dst_offset, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueCopyBufferRect": ("opencl_1_1", "cl_int", "cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer, const size_t* src_origin, const size_t* dst_origin, const size_t* region, size_t src_row_pitch, size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueReadImage": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_mem image, cl_bool blocking_read, const size_t* origin, const size_t* region, size_t row_pitch, size_t slice_pitch, void* ptr, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueWriteImage": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_mem image, cl_bool blocking_write, const size_t* origin, const size_t* region, size_t input_row_pitch, size_t input_slice_pitch, const void* ptr, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueFillImage": ("opencl_1_2", "cl_int", "cl_command_queue command_queue, cl_mem image, const void* fill_color, const size_t* origin, const size_t* region, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueCopyImage": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image, const size_t* src_origin, const size_t* dst_origin, const size_t* region, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueCopyImageToBuffer": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_mem src_image, cl_mem dst_buffer, const size_t* src_origin, const size_t* region, size_t dst_offset, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueCopyBufferToImage": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_image, size_t src_offset, const size_t* dst_origin, const size_t* region, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueMapBuffer": ("opencl_1_0", "void*", "cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map, cl_map_flags map_flags, size_t offset, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event, cl_int* errcode_ret"),
    "clEnqueueMapImage": ("opencl_1_0", "void*", "cl_command_queue command_queue, cl_mem image, cl_bool blocking_map, cl_map_flags map_flags, const size_t* origin, const size_t* region, size_t* image_row_pitch, size_t* image_slice_pitch, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event, cl_int* errcode_ret"),
    "clEnqueueUnmapMemObject": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_mem memobj, void* mapped_ptr, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueMigrateMemObjects": ("opencl_1_2", "cl_int", "cl_command_queue command_queue, cl_uint num_mem_objects, const cl_mem* mem_objects, cl_mem_migration_flags flags, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueNDRangeKernel": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim, const size_t* global_work_offset, const size_t* global_work_size, const size_t* local_work_size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueNativeKernel": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, void* user_func, void* args, size_t cb_args, cl_uint num_mem_objects, const cl_mem* mem_list, const void** args_mem_loc, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueMarkerWithWaitList": ("opencl_1_2", "cl_int", "cl_command_queue command_queue, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueBarrierWithWaitList": ("opencl_1_2", "cl_int", "cl_command_queue command_queue, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueSVMFree": ("opencl_2_0", "cl_int", "cl_command_queue command_queue, cl_uint num_svm_pointers, void** svm_pointers, void* pfn_free_func, void* user_data, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueSVMMemcpy": ("opencl_2_0", "cl_int", "cl_command_queue command_queue, cl_bool blocking_copy, void* dst_ptr, const void* src_ptr, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueSVMMemFill": ("opencl_2_0", "cl_int", "cl_command_queue command_queue, void* svm_ptr, const void* pattern, size_t pattern_size, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueSVMMap": ("opencl_2_0", "cl_int", "cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags, void* svm_ptr, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueSVMUnmap": ("opencl_2_0", "cl_int", "cl_command_queue command_queue, void* svm_ptr, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueSVMMigrateMem": ("opencl_2_1", "cl_int", "cl_command_queue command_queue, cl_uint num_svm_pointers, const void** svm_pointers, const size_t* sizes, cl_mem_migration_flags flags, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clGetExtensionFunctionAddressForPlatform": ("opencl_1_2", "void*", "cl_platform_id platform, const char* func_name"),
    "clSetCommandQueueProperty": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_command_queue_properties properties, cl_bool enable, cl_command_queue_properties* old_properties"),
    "clCreateImage2D": ("opencl_1_0", "cl_mem", "cl_context context, cl_mem_flags flags, const cl_image_format* image_format, size_t image_width, size_t image_height, size_t image_row_pitch, void* host_ptr, cl_int* errcode_ret"),
    "clCreateImage3D": ("opencl_1_0", "cl_mem", "cl_context context, cl_mem_flags flags, const cl_image_format* image_format, size_t image_width, size_t image_height, size_t image_depth, size_t image_row_pitch, size_t image_slice_pitch, void* host_ptr, cl_int* errcode_ret"),
    "clEnqueueMarker": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_event* event"),
    "clEnqueueWaitForEvents": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_uint num_events, const cl_event* event_list"),
    "clEnqueueBarrier": ("opencl_1_0", "cl_int", "cl_command_queue command_queue"),
    "clUnloadCompiler": ("opencl_1_0", "cl_int", ""),
    "clGetExtensionFunctionAddress": ("opencl_1_0", "void*", "const char* func_name"),
    "clCreateCommandQueue": ("opencl_1_0", "cl_command_queue", "cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int* errcode_ret"),
    "clCreateSampler": ("opencl_1_0", "cl_sampler", "cl_context context, cl_bool normalized_coords, cl_addressing_mode addressing_mode, cl_filter_mode filter_mode, cl_int* errcode_ret"),
    "clEnqueueTask": ("opencl_1_0", "cl_int", "cl_command_queue command_queue, cl_kernel kernel, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clGetLayerInfo": ("cl_loader_layers", "cl_int", "cl_layer_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clInitLayer": ("cl_loader_layers", "cl_int", "cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret"),
    "clInitLayerWithProperties": ("cl_loader_layers", "cl_int", "cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret, const cl_layer_properties* properties"),
    "clDeinitLayer": ("cl_loader_layers", "cl_int", ""),
    "clGetICDLoaderInfoOCLICD": ("cl_loader_info", "cl_int", "cl_icdl_info param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clGetSupportedGLTextureFormatsINTEL": ("cl_intel_sharing_format_query_gl", "cl_int", "cl_context context, cl_mem_flags flags, cl_mem_object_type image_type, cl_uint num_entries, cl_GLenum* gl_formats, cl_uint* num_texture_formats"),
    "clGetSupportedDX9MediaSurfaceFormatsINTEL": ("cl_intel_sharing_format_query_dx9", "cl_int", "cl_context context, cl_mem_flags flags, cl_mem_object_type image_type, cl_uint plane, cl_uint num_entries, D3DFORMAT* dx9_formats, cl_uint* num_surface_formats"),
    "clGetSupportedD3D10TextureFormatsINTEL": ("cl_intel_sharing_format_query_d3d10", "cl_int", "cl_context context, cl_mem_flags flags, cl_mem_object_type image_type, cl_uint num_entries, DXGI_FORMAT* d3d10_formats, cl_uint* num_texture_formats"),
    "clGetSupportedD3D11TextureFormatsINTEL": ("cl_intel_sharing_format_query_d3d11", "cl_int", "cl_context context, cl_mem_flags flags, cl_mem_object_type image_type, cl_uint plane, cl_uint num_entries, DXGI_FORMAT* d3d11_formats, cl_uint* num_texture_formats"),
    "clGetSupportedVA_APIMediaSurfaceFormatsINTEL": ("cl_intel_sharing_format_query_va_api", "cl_int", "cl_context context, cl_mem_flags flags, cl_mem_object_type image_type, cl_uint plane, cl_uint num_entries, VAImageFormat* va_api_formats, cl_uint* num_surface_formats"),
    "clEnqueueReadHostPipeINTEL": ("cl_intel_program_scope_host_pipe", "cl_int", "cl_command_queue command_queue, cl_program program, const char* pipe_symbol, cl_bool blocking_read, void* ptr, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clEnqueueWriteHostPipeINTEL": ("cl_intel_program_scope_host_pipe", "cl_int", "cl_command_queue command_queue, cl_program program, const char* pipe_symbol, cl_bool blocking_write, const void* ptr, size_t size, cl_uint num_events_in_wait_list, const cl_event* event_wait_list, cl_event* event"),
    "clGetImageRequirementsInfoEXT": ("cl_ext_image_requirements_info", "cl_int", "cl_context context, const cl_mem_properties* properties, cl_mem_flags flags, const cl_image_format* image_format, const cl_image_desc* image_desc, cl_image_requirements_info_ext param_name, size_t param_value_size, void* param_value, size_t* param_value_size_ret"),
    "clCancelCommandsIMG": ("cl_img_cancel_command", "cl_int", "const cl_event* event_list, size_t num_events_in_list"),
    "clSetPerfHintQCOM": ("cl_qcom_perf_hint", "cl_int", "cl_context context, cl_perf_hint_qcom perf_hint"),
}

# The plain C type behind each.
TYPES: dict[str, str] = {
    "CLeglDisplayKHR": "void *",
    "CLeglImageKHR": "void *",
    "CLeglSyncKHR": "void *",
    "HANDLE": "void *",
    "UINT": "uint32_t",
    "cl_GLenum": "uint32_t",
    "cl_GLint": "int32_t",
    "cl_GLsync": "void *",
    "cl_GLuint": "uint32_t",
    "cl_accelerator_info_intel": "uint32_t",
    "cl_accelerator_intel": "void *",
    "cl_accelerator_type_intel": "uint32_t",
    "cl_addressing_mode": "uint32_t",
    "cl_bitfield": "uint64_t",
    "cl_bool": "uint32_t",
    "cl_buffer_create_type": "uint32_t",
    "cl_build_status": "int32_t",
    "cl_channel_order": "uint32_t",
    "cl_channel_type": "uint32_t",
    "cl_command_buffer_flags_khr": "uint64_t",
    "cl_command_buffer_info_khr": "uint32_t",
    "cl_command_buffer_khr": "void *",
    "cl_command_buffer_properties_khr": "uint64_t",
    "cl_command_buffer_state_khr": "uint32_t",
    "cl_command_buffer_update_type_khr": "uint32_t",
    "cl_command_properties_khr": "uint64_t",
    "cl_command_queue": "void *",
    "cl_command_queue_capabilities_intel": "uint64_t",
    "cl_command_queue_info": "uint32_t",
    "cl_command_queue_properties": "uint64_t",
    "cl_command_type": "uint32_t",
    "cl_context": "void *",
    "cl_context_info": "uint32_t",
    "cl_context_memory_initialize_khr": "uint64_t",
    "cl_context_properties": "intptr_t",
    "cl_context_safety_properties_img": "uint64_t",
    "cl_d3d10_device_set_khr": "uint32_t",
    "cl_d3d10_device_source_khr": "uint32_t",
    "cl_d3d11_device_set_khr": "uint32_t",
    "cl_d3d11_device_source_khr": "uint32_t",
    "cl_device_affinity_domain": "uint64_t",
    "cl_device_atomic_capabilities": "uint64_t",
    "cl_device_command_buffer_capabilities_khr": "uint64_t",
    "cl_device_controlled_termination_capabilities_arm": "uint64_t",
    "cl_device_device_enqueue_capabilities": "uint64_t",
    "cl_device_exec_capabilities": "uint64_t",
    "cl_device_feature_capabilities_intel": "uint64_t",
    "cl_device_fp_atomic_capabilities_ext": "uint64_t",
    "cl_device_fp_config": "uint64_t",
    "cl_device_id": "void *",
    "cl_device_info": "uint32_t",
    "cl_device_integer_dot_product_capabilities": "uint64_t",
    "cl_device_integer_dot_product_capabilities_khr": "uint64_t",
    "cl_device_kernel_clock_capabilities_khr": "uint64_t",
    "cl_device_local_mem_type": "uint32_t",
    "cl_device_mem_cache_type": "uint32_t",
    "cl_device_partition_property": "intptr_t",
    "cl_device_partition_property_ext": "uint64_t",
    "cl_device_scheduling_controls_capabilities_arm": "uint64_t",
    "cl_device_scheduling_controls_capabilities_img": "uint64_t",
    "cl_device_svm_capabilities": "uint64_t",
    "cl_device_svm_capabilities_arm": "uint64_t",
    "cl_device_terminate_capability_khr": "uint64_t",
    "cl_device_type": "uint64_t",
    "cl_device_unified_shared_memory_capabilities_intel": "uint64_t",
    "cl_diagnostic_verbose_level_intel": "uint64_t",
    "cl_dx9_device_set_intel": "uint32_t",
    "cl_dx9_device_source_intel": "uint32_t",
    "cl_dx9_media_adapter_set_khr": "uint32_t",
    "cl_dx9_media_adapter_type_khr": "uint32_t",
    "cl_egl_image_properties_khr": "intptr_t",
    "cl_event": "void *",
    "cl_event_info": "uint32_t",
    "cl_external_memory_handle_type_khr": "uint32_t",
    "cl_external_semaphore_handle_type_khr": "uint32_t",
    "cl_filter_mode": "uint32_t",
    "cl_gl_context_info": "uint32_t",
    "cl_gl_object_type": "uint32_t",
    "cl_gl_platform_info": "uint32_t",
    "cl_gl_texture_info": "uint32_t",
    "cl_icdl_info": "uint32_t",
    "cl_image_info": "uint32_t",
    "cl_image_pitch_info_qcom": "uint32_t",
    "cl_image_requirements_info_ext": "uint32_t",
    "cl_import_properties_arm": "intptr_t",
    "cl_int": "int32_t",
    "cl_kernel": "void *",
    "cl_kernel_arg_access_qualifier": "uint32_t",
    "cl_kernel_arg_address_qualifier": "uint32_t",
    "cl_kernel_arg_info": "uint32_t",
    "cl_kernel_arg_type_qualifier": "uint64_t",
    "cl_kernel_exec_info": "uint32_t",
    "cl_kernel_exec_info_arm": "uint32_t",
    "cl_kernel_info": "uint32_t",
    "cl_kernel_sub_group_info": "uint32_t",
    "cl_kernel_work_group_info": "uint32_t",
    "cl_khronos_vendor_id": "uint32_t",
    "cl_layer_api_version": "uint32_t",
    "cl_layer_info": "uint32_t",
    "cl_layer_properties": "uint64_t",
    "cl_long": "int64_t",
    "cl_map_flags": "uint64_t",
    "cl_mem": "void *",
    "cl_mem_advice_intel": "uint32_t",
    "cl_mem_alloc_flags_img": "uint64_t",
    "cl_mem_alloc_flags_intel": "uint64_t",
    "cl_mem_device_address_ext": "uint64_t",
    "cl_mem_flags": "uint64_t",
    "cl_mem_info": "uint32_t",
    "cl_mem_info_intel": "uint32_t",
    "cl_mem_migration_flags": "uint64_t",
    "cl_mem_migration_flags_ext": "uint64_t",
    "cl_mem_object_type": "uint32_t",
    "cl_mem_properties": "uint64_t",
    "cl_mem_properties_intel": "uint64_t",
    "cl_mipmap_filter_mode_img": "uint32_t",
    "cl_mutable_command_info_khr": "uint32_t",
    "cl_mutable_command_khr": "void *",
    "cl_mutable_dispatch_asserts_khr": "uint64_t",
    "cl_mutable_dispatch_fields_khr": "uint64_t",
    "cl_perf_hint_qcom": "uint32_t",
    "cl_pipe_info": "uint32_t",
    "cl_pipe_properties": "intptr_t",
    "cl_platform_command_buffer_capabilities_khr": "uint64_t",
    "cl_platform_id": "void *",
    "cl_platform_info": "uint32_t",
    "cl_profiling_info": "uint32_t",
    "cl_program": "void *",
    "cl_program_binary_type": "uint32_t",
    "cl_program_build_info": "uint32_t",
    "cl_program_info": "uint32_t",
    "cl_properties": "uint64_t",
    "cl_queue_priority_khr": "uint32_t",
    "cl_queue_properties": "uint64_t",
    "cl_queue_properties_khr": "uint64_t",
    "cl_queue_throttle_khr": "uint32_t",
    "cl_sampler": "void *",
    "cl_sampler_info": "uint32_t",
    "cl_sampler_properties": "uint64_t",
    "cl_semaphore_info_khr": "uint32_t",
    "cl_semaphore_khr": "void *",
    "cl_semaphore_payload_khr": "uint64_t",
    "cl_semaphore_properties_khr": "uint64_t",
    "cl_semaphore_reimport_properties_khr": "uint64_t",
    "cl_semaphore_type_khr": "uint32_t",
    "cl_svm_alloc_access_flags_khr": "uint64_t",
    "cl_svm_alloc_properties_khr": "uint64_t",
    "cl_svm_capabilities_khr": "uint64_t",
    "cl_svm_free_flags_khr": "uint64_t",
    "cl_svm_free_properties_khr": "uint64_t",
    "cl_svm_mem_flags": "uint64_t",
    "cl_svm_mem_flags_arm": "uint64_t",
    "cl_svm_pointer_info_khr": "uint32_t",
    "cl_sync_point_khr": "uint32_t",
    "cl_uint": "uint32_t",
    "cl_ulong": "uint64_t",
    "cl_unified_shared_memory_type_intel": "uint32_t",
    "cl_va_api_device_set_intel": "uint32_t",
    "cl_va_api_device_source_intel": "uint32_t",
    "cl_version": "uint32_t",
    "cl_version_khr": "uint32_t",
    "int": "int32_t",
    "int32_t": "int32_t",
    "int64_t": "int64_t",
    "intptr_t": "intptr_t",
    "size_t": "size_t",
    "uint32_t": "uint32_t",
    "uint64_t": "uint64_t",
    "unsigned int": "uint32_t",
}

# The constants of enums.py, by the version or extension that provides them.
CONSTANTS: dict[str, str] = {
    "opencl_1_0": """
        CL_SUCCESS CL_DEVICE_NOT_FOUND CL_DEVICE_NOT_AVAILABLE CL_COMPILER_NOT_AVAILABLE
        CL_MEM_OBJECT_ALLOCATION_FAILURE CL_OUT_OF_RESOURCES CL_OUT_OF_HOST_MEMORY
        CL_PROFILING_INFO_NOT_AVAILABLE CL_MEM_COPY_OVERLAP CL_IMAGE_FORMAT_MISMATCH
        CL_IMAGE_FORMAT_NOT_SUPPORTED CL_BUILD_PROGRAM_FAILURE CL_MAP_FAILURE CL_INVALID_VALUE
        CL_INVALID_DEVICE_TYPE CL_INVALID_PLATFORM CL_INVALID_DEVICE CL_INVALID_CONTEXT
        CL_INVALID_QUEUE_PROPERTIES CL_INVALID_COMMAND_QUEUE CL_INVALID_HOST_PTR
        CL_INVALID_MEM_OBJECT CL_INVALID_IMAGE_FORMAT_DESCRIPTOR CL_INVALID_IMAGE_SIZE
        CL_INVALID_SAMPLER CL_INVALID_BINARY CL_INVALID_BUILD_OPTIONS CL_INVALID_PROGRAM
        CL_INVALID_PROGRAM_EXECUTABLE CL_INVALID_KERNEL_NAME CL_INVALID_KERNEL_DEFINITION
        CL_INVALID_KERNEL CL_INVALID_ARG_INDEX CL_INVALID_ARG_VALUE CL_INVALID_ARG_SIZE
        CL_INVALID_KERNEL_ARGS CL_INVALID_WORK_DIMENSION CL_INVALID_WORK_GROUP_SIZE
        CL_INVALID_WORK_ITEM_SIZE CL_INVALID_GLOBAL_OFFSET CL_INVALID_EVENT_WAIT_LIST
        CL_INVALID_EVENT CL_INVALID_OPERATION CL_INVALID_GL_OBJECT CL_INVALID_BUFFER_SIZE
        CL_INVALID_MIP_LEVEL CL_INVALID_GLOBAL_WORK_SIZE CL_MEM_READ_WRITE CL_MEM_WRITE_ONLY
        CL_MEM_READ_ONLY CL_MEM_USE_HOST_PTR CL_MEM_ALLOC_HOST_PTR CL_MEM_COPY_HOST_PTR CL_MAP_READ
        CL_MAP_WRITE CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE CL_QUEUE_PROFILING_ENABLE
        CL_DEVICE_TYPE_DEFAULT CL_DEVICE_TYPE_CPU CL_DEVICE_TYPE_GPU CL_DEVICE_TYPE_ACCELERATOR
        CL_DEVICE_TYPE_ALL CL_FP_DENORM CL_FP_INF_NAN CL_FP_ROUND_TO_NEAREST CL_FP_ROUND_TO_ZERO
        CL_FP_ROUND_TO_INF CL_FP_FMA CL_EXEC_KERNEL CL_EXEC_NATIVE_KERNEL CL_MEM_OBJECT_BUFFER
        CL_MEM_OBJECT_IMAGE2D CL_MEM_OBJECT_IMAGE3D CL_COMPLETE CL_RUNNING CL_SUBMITTED CL_QUEUED
        CL_COMMAND_NDRANGE_KERNEL CL_COMMAND_TASK CL_COMMAND_NATIVE_KERNEL CL_COMMAND_READ_BUFFER
        CL_COMMAND_WRITE_BUFFER CL_COMMAND_COPY_BUFFER CL_COMMAND_READ_IMAGE CL_COMMAND_WRITE_IMAGE
        CL_COMMAND_COPY_IMAGE CL_COMMAND_COPY_IMAGE_TO_BUFFER CL_COMMAND_COPY_BUFFER_TO_IMAGE
        CL_COMMAND_MAP_BUFFER CL_COMMAND_MAP_IMAGE CL_COMMAND_UNMAP_MEM_OBJECT CL_COMMAND_MARKER
        CL_COMMAND_ACQUIRE_GL_OBJECTS CL_COMMAND_RELEASE_GL_OBJECTS CL_BUILD_SUCCESS CL_BUILD_NONE
        CL_BUILD_ERROR CL_BUILD_IN_PROGRESS CL_R CL_A CL_RG CL_RA CL_RGB CL_RGBA CL_BGRA CL_ARGB
        CL_INTENSITY CL_LUMINANCE CL_SNORM_INT8 CL_SNORM_INT16 CL_UNORM_INT8 CL_UNORM_INT16
        CL_UNORM_SHORT_565 CL_UNORM_SHORT_555 CL_UNORM_INT_101010 CL_SIGNED_INT8 CL_SIGNED_INT16
        CL_SIGNED_INT32 CL_UNSIGNED_INT8 CL_UNSIGNED_INT16 CL_UNSIGNED_INT32 CL_HALF_FLOAT CL_FLOAT
        CL_ADDRESS_NONE CL_ADDRESS_CLAMP_TO_EDGE CL_ADDRESS_CLAMP CL_ADDRESS_REPEAT
        CL_FILTER_NEAREST CL_FILTER_LINEAR CL_PLATFORM_PROFILE CL_PLATFORM_VERSION CL_PLATFORM_NAME
        CL_PLATFORM_VENDOR CL_PLATFORM_EXTENSIONS CL_DEVICE_TYPE CL_DEVICE_VENDOR_ID
        CL_DEVICE_MAX_COMPUTE_UNITS CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS CL_DEVICE_MAX_WORK_GROUP_SIZE
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE
        CL_DEVICE_MAX_CLOCK_FREQUENCY CL_DEVICE_ADDRESS_BITS CL_DEVICE_MAX_READ_IMAGE_ARGS
        CL_DEVICE_MAX_WRITE_IMAGE_ARGS CL_DEVICE_MAX_MEM_ALLOC_SIZE CL_DEVICE_IMAGE2D_MAX_WIDTH
        CL_DEVICE_IMAGE2D_MAX_HEIGHT CL_DEVICE_IMAGE3D_MAX_WIDTH CL_DEVICE_IMAGE3D_MAX_HEIGHT
        CL_DEVICE_IMAGE3D_MAX_DEPTH CL_DEVICE_IMAGE_SUPPORT CL_DEVICE_MAX_PARAMETER_SIZE
        CL_DEVICE_MAX_SAMPLERS CL_DEVICE_MEM_BASE_ADDR_ALIGN CL_DEVICE_SINGLE_FP_CONFIG
        CL_DEVICE_GLOBAL_MEM_CACHE_TYPE CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE
        CL_DEVICE_GLOBAL_MEM_CACHE_SIZE CL_DEVICE_GLOBAL_MEM_SIZE CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE
        CL_DEVICE_MAX_CONSTANT_ARGS CL_DEVICE_LOCAL_MEM_TYPE CL_DEVICE_LOCAL_MEM_SIZE
        CL_DEVICE_ERROR_CORRECTION_SUPPORT CL_DEVICE_PROFILING_TIMER_RESOLUTION
        CL_DEVICE_ENDIAN_LITTLE CL_DEVICE_AVAILABLE CL_DEVICE_COMPILER_AVAILABLE
        CL_DEVICE_EXECUTION_CAPABILITIES CL_DEVICE_NAME CL_DEVICE_VENDOR CL_DRIVER_VERSION
        CL_DEVICE_PROFILE CL_DEVICE_VERSION CL_DEVICE_EXTENSIONS CL_DEVICE_PLATFORM
        CL_CONTEXT_REFERENCE_COUNT CL_CONTEXT_DEVICES CL_CONTEXT_PROPERTIES CL_QUEUE_CONTEXT
        CL_QUEUE_DEVICE CL_QUEUE_REFERENCE_COUNT CL_QUEUE_PROPERTIES CL_PROFILING_COMMAND_QUEUED
        CL_PROFILING_COMMAND_SUBMIT CL_PROFILING_COMMAND_START CL_PROFILING_COMMAND_END CL_MEM_TYPE
        CL_MEM_FLAGS CL_MEM_SIZE CL_MEM_HOST_PTR CL_MEM_MAP_COUNT CL_MEM_REFERENCE_COUNT
        CL_MEM_CONTEXT CL_IMAGE_FORMAT CL_IMAGE_ELEMENT_SIZE CL_IMAGE_ROW_PITCH CL_IMAGE_SLICE_PITCH
        CL_IMAGE_WIDTH CL_IMAGE_HEIGHT CL_IMAGE_DEPTH CL_SAMPLER_REFERENCE_COUNT CL_SAMPLER_CONTEXT
        CL_SAMPLER_NORMALIZED_COORDS CL_SAMPLER_ADDRESSING_MODE CL_SAMPLER_FILTER_MODE
        CL_PROGRAM_REFERENCE_COUNT CL_PROGRAM_CONTEXT CL_PROGRAM_NUM_DEVICES CL_PROGRAM_DEVICES
        CL_PROGRAM_SOURCE CL_PROGRAM_BINARY_SIZES CL_PROGRAM_BINARIES CL_PROGRAM_BUILD_STATUS
        CL_PROGRAM_BUILD_OPTIONS CL_PROGRAM_BUILD_LOG CL_KERNEL_FUNCTION_NAME CL_KERNEL_NUM_ARGS
        CL_KERNEL_REFERENCE_COUNT CL_KERNEL_CONTEXT CL_KERNEL_PROGRAM CL_KERNEL_WORK_GROUP_SIZE
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE CL_KERNEL_LOCAL_MEM_SIZE
        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE CL_KERNEL_PRIVATE_MEM_SIZE
        CL_EVENT_COMMAND_QUEUE CL_EVENT_COMMAND_TYPE CL_EVENT_REFERENCE_COUNT
        CL_EVENT_COMMAND_EXECUTION_STATUS CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE
        CL_DEVICE_QUEUE_PROPERTIES CL_DEVICE_MAX_WORK_ITEM_SIZES CL_CONTEXT_PLATFORM
    """,
    "opencl_1_1": """
        CL_MISALIGNED_SUB_BUFFER_OFFSET CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
        CL_INVALID_PROPERTY CL_FP_SOFT_FLOAT CL_COMMAND_READ_BUFFER_RECT
        CL_COMMAND_WRITE_BUFFER_RECT CL_COMMAND_COPY_BUFFER_RECT CL_COMMAND_USER CL_Rx CL_RGx
        CL_RGBx CL_ADDRESS_MIRRORED_REPEAT CL_DEVICE_HOST_UNIFIED_MEMORY
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR
        CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT CL_DEVICE_NATIVE_VECTOR_WIDTH_INT
        CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT
        CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF
        CL_CONTEXT_NUM_DEVICES CL_MEM_ASSOCIATED_MEMOBJECT CL_MEM_OFFSET CL_EVENT_CONTEXT
        CL_DEVICE_OPENCL_C_VERSION CL_BUFFER_CREATE_TYPE_REGION
    """,
    "opencl_1_2": """
        CL_COMPILE_PROGRAM_FAILURE CL_LINKER_NOT_AVAILABLE CL_LINK_PROGRAM_FAILURE
        CL_DEVICE_PARTITION_FAILED CL_KERNEL_ARG_INFO_NOT_AVAILABLE CL_INVALID_IMAGE_DESCRIPTOR
        CL_INVALID_COMPILER_OPTIONS CL_INVALID_LINKER_OPTIONS CL_INVALID_DEVICE_PARTITION_COUNT
        CL_MEM_HOST_WRITE_ONLY CL_MEM_HOST_READ_ONLY CL_MEM_HOST_NO_ACCESS
        CL_MAP_WRITE_INVALIDATE_REGION CL_MIGRATE_MEM_OBJECT_HOST
        CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED CL_DEVICE_TYPE_CUSTOM
        CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT CL_DEVICE_AFFINITY_DOMAIN_NUMA
        CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE
        CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE
        CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE CL_KERNEL_ARG_TYPE_NONE
        CL_KERNEL_ARG_TYPE_CONST CL_KERNEL_ARG_TYPE_RESTRICT CL_KERNEL_ARG_TYPE_VOLATILE
        CL_MEM_OBJECT_IMAGE2D_ARRAY CL_MEM_OBJECT_IMAGE1D CL_MEM_OBJECT_IMAGE1D_ARRAY
        CL_MEM_OBJECT_IMAGE1D_BUFFER CL_COMMAND_BARRIER CL_COMMAND_MIGRATE_MEM_OBJECTS
        CL_COMMAND_FILL_BUFFER CL_COMMAND_FILL_IMAGE CL_PROGRAM_BINARY_TYPE_NONE
        CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT CL_PROGRAM_BINARY_TYPE_LIBRARY
        CL_PROGRAM_BINARY_TYPE_EXECUTABLE CL_DEVICE_DOUBLE_FP_CONFIG CL_DEVICE_LINKER_AVAILABLE
        CL_DEVICE_BUILT_IN_KERNELS CL_DEVICE_IMAGE_MAX_BUFFER_SIZE CL_DEVICE_IMAGE_MAX_ARRAY_SIZE
        CL_DEVICE_PARENT_DEVICE CL_DEVICE_PARTITION_MAX_SUB_DEVICES CL_DEVICE_PARTITION_PROPERTIES
        CL_DEVICE_PARTITION_AFFINITY_DOMAIN CL_DEVICE_PARTITION_TYPE CL_DEVICE_REFERENCE_COUNT
        CL_DEVICE_PREFERRED_INTEROP_USER_SYNC CL_DEVICE_PRINTF_BUFFER_SIZE CL_IMAGE_ARRAY_SIZE
        CL_IMAGE_NUM_MIP_LEVELS CL_IMAGE_NUM_SAMPLES CL_PROGRAM_NUM_KERNELS CL_PROGRAM_KERNEL_NAMES
        CL_PROGRAM_BINARY_TYPE CL_KERNEL_ATTRIBUTES CL_KERNEL_ARG_ADDRESS_QUALIFIER
        CL_KERNEL_ARG_ACCESS_QUALIFIER CL_KERNEL_ARG_TYPE_NAME CL_KERNEL_ARG_TYPE_QUALIFIER
        CL_KERNEL_ARG_NAME CL_KERNEL_GLOBAL_WORK_SIZE CL_IMAGE_BUFFER CL_CONTEXT_INTEROP_USER_SYNC
        CL_DEVICE_PARTITION_EQUALLY CL_DEVICE_PARTITION_BY_COUNTS
        CL_DEVICE_PARTITION_BY_COUNTS_LIST_END CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN
        CL_KERNEL_ARG_ADDRESS_GLOBAL CL_KERNEL_ARG_ADDRESS_LOCAL CL_KERNEL_ARG_ADDRESS_CONSTANT
        CL_KERNEL_ARG_ADDRESS_PRIVATE CL_KERNEL_ARG_ACCESS_READ_ONLY CL_KERNEL_ARG_ACCESS_WRITE_ONLY
        CL_KERNEL_ARG_ACCESS_READ_WRITE CL_KERNEL_ARG_ACCESS_NONE
    """,
    "opencl_2_0": """
        CL_INVALID_PIPE_SIZE CL_INVALID_DEVICE_QUEUE CL_MEM_SVM_FINE_GRAIN_BUFFER CL_MEM_SVM_ATOMICS
        CL_MEM_KERNEL_READ_AND_WRITE CL_QUEUE_ON_DEVICE CL_QUEUE_ON_DEVICE_DEFAULT
        CL_DEVICE_SVM_COARSE_GRAIN_BUFFER CL_DEVICE_SVM_FINE_GRAIN_BUFFER
        CL_DEVICE_SVM_FINE_GRAIN_SYSTEM CL_DEVICE_SVM_ATOMICS CL_KERNEL_ARG_TYPE_PIPE
        CL_MEM_OBJECT_PIPE CL_COMMAND_SVM_FREE CL_COMMAND_SVM_MEMCPY CL_COMMAND_SVM_MEMFILL
        CL_COMMAND_SVM_MAP CL_COMMAND_SVM_UNMAP CL_DEPTH CL_sRGB CL_sRGBx CL_sRGBA CL_sBGRA CL_ABGR
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES CL_DEVICE_IMAGE_PITCH_ALIGNMENT
        CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS
        CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES
        CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE
        CL_DEVICE_MAX_ON_DEVICE_QUEUES CL_DEVICE_MAX_ON_DEVICE_EVENTS CL_DEVICE_SVM_CAPABILITIES
        CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE CL_DEVICE_MAX_PIPE_ARGS
        CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS CL_DEVICE_PIPE_MAX_PACKET_SIZE
        CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT
        CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT CL_QUEUE_SIZE CL_MEM_USES_SVM_POINTER
        CL_PIPE_PACKET_SIZE CL_PIPE_MAX_PACKETS CL_SAMPLER_MIP_FILTER_MODE CL_SAMPLER_LOD_MIN
        CL_SAMPLER_LOD_MAX CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE CL_KERNEL_EXEC_INFO_SVM_PTRS
        CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM CL_PROFILING_COMMAND_COMPLETE
    """,
    "opencl_2_2": """
        CL_INVALID_SPEC_ID CL_MAX_SIZE_RESTRICTION_EXCEEDED CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT
        CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT
    """,
    "cl_khr_d3d10_sharing": """
        CL_INVALID_D3D10_DEVICE_KHR CL_INVALID_D3D10_RESOURCE_KHR
        CL_D3D10_RESOURCE_ALREADY_ACQUIRED_KHR CL_D3D10_RESOURCE_NOT_ACQUIRED_KHR
        CL_COMMAND_ACQUIRE_D3D10_OBJECTS_KHR CL_COMMAND_RELEASE_D3D10_OBJECTS_KHR
        CL_CONTEXT_D3D10_DEVICE_KHR CL_CONTEXT_D3D10_PREFER_SHARED_RESOURCES_KHR
        CL_MEM_D3D10_RESOURCE_KHR CL_IMAGE_D3D10_SUBRESOURCE_KHR
    """,
    "cl_khr_d3d11_sharing": """
        CL_INVALID_D3D11_DEVICE_KHR CL_INVALID_D3D11_RESOURCE_KHR
        CL_D3D11_RESOURCE_ALREADY_ACQUIRED_KHR CL_D3D11_RESOURCE_NOT_ACQUIRED_KHR
        CL_COMMAND_ACQUIRE_D3D11_OBJECTS_KHR CL_COMMAND_RELEASE_D3D11_OBJECTS_KHR
        CL_CONTEXT_D3D11_DEVICE_KHR CL_CONTEXT_D3D11_PREFER_SHARED_RESOURCES_KHR
        CL_MEM_D3D11_RESOURCE_KHR CL_IMAGE_D3D11_SUBRESOURCE_KHR
    """,
    "cl_khr_dx9_media_sharing": """
        CL_INVALID_DX9_MEDIA_ADAPTER_KHR CL_INVALID_DX9_MEDIA_SURFACE_KHR
        CL_DX9_MEDIA_SURFACE_ALREADY_ACQUIRED_KHR CL_DX9_MEDIA_SURFACE_NOT_ACQUIRED_KHR
        CL_COMMAND_ACQUIRE_DX9_MEDIA_SURFACES_KHR CL_COMMAND_RELEASE_DX9_MEDIA_SURFACES_KHR
        CL_CONTEXT_ADAPTER_D3D9_KHR CL_CONTEXT_ADAPTER_D3D9EX_KHR CL_CONTEXT_ADAPTER_DXVA_KHR
        CL_MEM_DX9_MEDIA_ADAPTER_TYPE_KHR CL_MEM_DX9_MEDIA_SURFACE_INFO_KHR
        CL_IMAGE_DX9_MEDIA_PLANE_KHR
    """,
    "cl_khr_icd": """
        CL_PLATFORM_NOT_FOUND_KHR CL_PLATFORM_ICD_SUFFIX_KHR
    """,
    "cl_khr_terminate_context": """
        CL_CONTEXT_TERMINATED_KHR CL_DEVICE_TERMINATE_CAPABILITY_KHR CL_CONTEXT_TERMINATE_KHR
    """,
    "cl_ext_device_fission": """
        CL_DEVICE_PARTITION_FAILED_EXT CL_INVALID_PARTITION_COUNT_EXT CL_INVALID_PARTITION_NAME_EXT
        CL_DEVICE_PARENT_DEVICE_EXT CL_DEVICE_PARTITION_TYPES_EXT CL_DEVICE_AFFINITY_DOMAINS_EXT
        CL_DEVICE_REFERENCE_COUNT_EXT CL_DEVICE_PARTITION_STYLE_EXT
    """,
    "cl_khr_gl_sharing": """
        CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR
        CL_DEVICES_FOR_GL_CONTEXT_KHR CL_GL_TEXTURE_TARGET CL_GL_MIPMAP_LEVEL
    """,
    "cl_khr_semaphore": """
        CL_INVALID_SEMAPHORE_KHR CL_COMMAND_SEMAPHORE_WAIT_KHR CL_COMMAND_SEMAPHORE_SIGNAL_KHR
        CL_PLATFORM_SEMAPHORE_TYPES_KHR CL_DEVICE_SEMAPHORE_TYPES_KHR CL_SEMAPHORE_CONTEXT_KHR
        CL_SEMAPHORE_REFERENCE_COUNT_KHR CL_SEMAPHORE_PROPERTIES_KHR CL_SEMAPHORE_PAYLOAD_KHR
        CL_SEMAPHORE_TYPE_KHR CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR
        CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR
    """,
    "cl_khr_command_buffer": """
        CL_INVALID_COMMAND_BUFFER_KHR CL_INVALID_SYNC_POINT_WAIT_LIST_KHR
        CL_INCOMPATIBLE_COMMAND_QUEUE_KHR CL_COMMAND_BUFFER_STATE_RECORDING_KHR
        CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR CL_COMMAND_COMMAND_BUFFER_KHR
        CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR
        CL_DEVICE_COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR
        CL_DEVICE_COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR CL_COMMAND_BUFFER_QUEUES_KHR
        CL_COMMAND_BUFFER_NUM_QUEUES_KHR CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR
        CL_COMMAND_BUFFER_STATE_KHR CL_COMMAND_BUFFER_PROPERTIES_ARRAY_KHR
        CL_COMMAND_BUFFER_CONTEXT_KHR CL_COMMAND_BUFFER_FLAGS_KHR
    """,
    "cl_khr_command_buffer_mutable_dispatch": """
        CL_INVALID_MUTABLE_COMMAND_KHR CL_COMMAND_BUFFER_SIMULTANEOUS_USE_KHR
        CL_COMMAND_BUFFER_MUTABLE_KHR CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR
        CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR
        CL_MUTABLE_DISPATCH_ARGUMENTS_KHR CL_MUTABLE_DISPATCH_EXEC_INFO_KHR
        CL_COMMAND_BUFFER_STATE_FINALIZED_KHR CL_DEVICE_MUTABLE_DISPATCH_CAPABILITIES_KHR
        CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR
        CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR
        CL_MUTABLE_DISPATCH_KERNEL_KHR CL_MUTABLE_DISPATCH_DIMENSIONS_KHR
        CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR
        CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR
        CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR CL_MUTABLE_DISPATCH_ASSERTS_KHR
    """,
    "cl_ext_immutable_memory_objects": """
        CL_MEM_IMMUTABLE_EXT
    """,
    "opencl_3_0": """
        CL_DEVICE_ATOMIC_ORDER_RELAXED CL_DEVICE_ATOMIC_ORDER_ACQ_REL CL_DEVICE_ATOMIC_ORDER_SEQ_CST
        CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP
        CL_DEVICE_ATOMIC_SCOPE_DEVICE CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES CL_COMMAND_SVM_MIGRATE_MEM
        CL_PLATFORM_NUMERIC_VERSION CL_PLATFORM_EXTENSIONS_WITH_VERSION
        CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES CL_DEVICE_ATOMIC_FENCE_CAPABILITIES
        CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT CL_DEVICE_OPENCL_C_ALL_VERSIONS
        CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT
        CL_DEVICE_OPENCL_C_FEATURES CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES CL_DEVICE_PIPE_SUPPORT
        CL_DEVICE_NUMERIC_VERSION CL_DEVICE_EXTENSIONS_WITH_VERSION CL_DEVICE_ILS_WITH_VERSION
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE
        CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED CL_PIPE_PROPERTIES CL_SAMPLER_PROPERTIES
        CL_QUEUE_PROPERTIES_ARRAY CL_MEM_PROPERTIES
    """,
    "cl_khr_command_buffer_multi_device": """
        CL_COMMAND_BUFFER_DEVICE_SIDE_SYNC_KHR CL_PLATFORM_COMMAND_BUFFER_CAPABILITIES_KHR
        CL_DEVICE_COMMAND_BUFFER_NUM_SYNC_DEVICES_KHR CL_DEVICE_COMMAND_BUFFER_SYNC_DEVICES_KHR
    """,
    "cl_intel_unified_shared_memory": """
        CL_MEM_ALLOC_WRITE_COMBINED_INTEL CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL
        CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL CL_COMMAND_MEMFILL_INTEL CL_COMMAND_MEMCPY_INTEL
        CL_COMMAND_MIGRATEMEM_INTEL CL_COMMAND_MEMADVISE_INTEL CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL
        CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL
        CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL
        CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL
        CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL CL_MEM_ALLOC_TYPE_INTEL
        CL_MEM_ALLOC_BASE_PTR_INTEL CL_MEM_ALLOC_SIZE_INTEL CL_MEM_ALLOC_DEVICE_INTEL
        CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL
        CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL
        CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL
        CL_MEM_ALLOC_FLAGS_INTEL CL_MEM_TYPE_UNKNOWN_INTEL CL_MEM_TYPE_HOST_INTEL
        CL_MEM_TYPE_DEVICE_INTEL CL_MEM_TYPE_SHARED_INTEL
    """,
    "cl_ext_migrate_memobject": """
        CL_COMMAND_MIGRATE_MEM_OBJECT_EXT
    """,
    "cl_khr_gl_event": """
        CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR
    """,
    "cl_khr_external_memory": """
        CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR
        CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR
        CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR
        CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR
        CL_MEM_DEVICE_HANDLE_LIST_KHR CL_MEM_DEVICE_HANDLE_LIST_END_KHR
    """,
    "cl_khr_spir": """
        CL_PROGRAM_BINARY_TYPE_INTERMEDIATE CL_DEVICE_SPIR_VERSIONS
    """,
    "cl_khr_gl_depth_images": """
        CL_DEPTH_STENCIL CL_UNORM_INT24
    """,
    "opencl_2_1": """
        CL_UNORM_INT_101010_2 CL_PLATFORM_HOST_TIMER_RESOLUTION CL_DEVICE_IL_VERSION
        CL_DEVICE_MAX_NUM_SUB_GROUPS CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS
        CL_QUEUE_DEVICE_DEFAULT CL_PROGRAM_IL CL_KERNEL_MAX_NUM_SUB_GROUPS
        CL_KERNEL_COMPILE_NUM_SUB_GROUPS CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT
    """,
    "cl_ext_image_raw10_raw12": """
        CL_UNSIGNED_INT_RAW10_EXT CL_UNSIGNED_INT_RAW12_EXT
    """,
    "cl_ext_image_unorm_int_2_101010": """
        CL_UNORM_INT_2_101010_EXT
    """,
    "cl_ext_image_unsigned_10x6_12x4_14x2": """
        CL_UNSIGNED_INT10X6_EXT CL_UNSIGNED_INT12X4_EXT CL_UNSIGNED_INT14X2_EXT CL_UNORM_INT10X6_EXT
        CL_UNORM_INT12X4_EXT CL_UNORM_INT14X2_EXT
    """,
    "opencl_3_1": """
        CL_DEVICE_UUID CL_DRIVER_UUID CL_DEVICE_LUID_VALID CL_DEVICE_LUID CL_DEVICE_NODE_MASK
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED
        CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS CL_DEVICE_SPIRV_EXTENSIONS
        CL_DEVICE_SPIRV_CAPABILITIES CL_DEVICE_MAX_WORK_GROUP_SIZES
    """,
    "cl_khr_fp16": """
        CL_DEVICE_HALF_FP_CONFIG
    """,
    "cl_khr_icd_unloadable": """
        CL_PLATFORM_UNLOADABLE_KHR
    """,
    "cl_khr_il_program": """
        CL_DEVICE_IL_VERSION_KHR CL_PROGRAM_IL_KHR
    """,
    "cl_khr_image2d_from_buffer": """
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT_KHR CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT_KHR
    """,
    "cl_khr_subgroups": """
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR
    """,
    "cl_khr_subgroup_named_barrier": """
        CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR
    """,
    "cl_intel_required_subgroup_size": """
        CL_DEVICE_SUB_GROUP_SIZES_INTEL CL_KERNEL_SPILL_MEM_SIZE_INTEL
        CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL
    """,
    "cl_khr_gl_msaa_sharing": """
        CL_GL_NUM_SAMPLES
    """,
    "cl_khr_device_uuid": """
        CL_DEVICE_UUID_KHR CL_DRIVER_UUID_KHR CL_DEVICE_LUID_VALID_KHR CL_DEVICE_LUID_KHR
        CL_DEVICE_NODE_MASK_KHR
    """,
    "cl_ext_cxx_for_opencl": """
        CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT
    """,
    "cl_khr_extended_versioning": """
        CL_PLATFORM_NUMERIC_VERSION_KHR CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR
        CL_DEVICE_NUMERIC_VERSION_KHR CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR
        CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR CL_DEVICE_ILS_WITH_VERSION_KHR
        CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR
    """,
    "cl_khr_pci_bus_info": """
        CL_DEVICE_PCI_BUS_INFO_KHR
    """,
    "cl_khr_integer_dot_product": """
        CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR
        CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR
    """,
    "cl_khr_external_semaphore": """
        CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR
        CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR
        CL_SEMAPHORE_EXPORTABLE_KHR CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR
        CL_SEMAPHORE_EXPORT_HANDLE_TYPES_LIST_END_KHR
    """,
    "cl_ext_buffer_device_address": """
        CL_MEM_DEVICE_ADDRESS_EXT CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT
        CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT
    """,
    "cl_ext_float_atomics": """
        CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT
        CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT
    """,
    "cl_khr_kernel_clock": """
        CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR
    """,
    "cl_khr_spirv_queries": """
        CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR CL_DEVICE_SPIRV_EXTENSIONS_KHR
        CL_DEVICE_SPIRV_CAPABILITIES_KHR
    """,
    "cl_khr_unified_svm": """
        CL_PLATFORM_SVM_TYPE_CAPABILITIES_KHR CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR
        CL_SVM_INFO_TYPE_INDEX_KHR CL_SVM_INFO_CAPABILITIES_KHR CL_SVM_INFO_PROPERTIES_KHR
        CL_SVM_INFO_ACCESS_FLAGS_KHR CL_SVM_INFO_BASE_PTR_KHR CL_SVM_INFO_SIZE_KHR
        CL_SVM_INFO_ASSOCIATED_DEVICE_HANDLE_KHR CL_KERNEL_EXEC_INFO_SVM_INDIRECT_ACCESS_KHR
    """,
    "cl_khr_initialize_memory": """
        CL_CONTEXT_MEMORY_INITIALIZE_KHR
    """,
    "cl_khr_mipmap_image": """
        CL_SAMPLER_MIP_FILTER_MODE_KHR CL_SAMPLER_LOD_MIN_KHR CL_SAMPLER_LOD_MAX_KHR
    """,
    "cl_khr_priority_hints": """
        CL_QUEUE_PRIORITY_KHR CL_QUEUE_PRIORITY_HIGH_KHR CL_QUEUE_PRIORITY_MED_KHR
        CL_QUEUE_PRIORITY_LOW_KHR
    """,
    "cl_khr_throttle_hints": """
        CL_QUEUE_THROTTLE_KHR CL_QUEUE_THROTTLE_HIGH_KHR CL_QUEUE_THROTTLE_MED_KHR
        CL_QUEUE_THROTTLE_LOW_KHR
    """,
    "cl_khr_external_semaphore_dx_fence": """
        CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR
    """,
    "cl_khr_external_semaphore_opaque_fd": """
        CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR
    """,
    "cl_khr_external_semaphore_sync_fd": """
        CL_SEMAPHORE_HANDLE_SYNC_FD_KHR
    """,
    "cl_khr_external_semaphore_win32": """
        CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR
        CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_NAME_KHR
    """,
}

# Those that are not one vendor's.
EXTENSIONS = """
    cl_ext_buffer_device_address cl_ext_cxx_for_opencl cl_ext_device_fission cl_ext_float_atomics
    cl_ext_image_from_buffer cl_ext_image_raw10_raw12 cl_ext_image_requirements_info
    cl_ext_image_unorm_int_2_101010 cl_ext_image_unsigned_10x6_12x4_14x2
    cl_ext_immutable_memory_objects cl_ext_migrate_memobject cl_khr_3d_image_writes
    cl_khr_async_work_group_copy_fence cl_khr_byte_addressable_store cl_khr_command_buffer
    cl_khr_command_buffer_multi_device cl_khr_command_buffer_mutable_dispatch
    cl_khr_create_command_queue cl_khr_d3d10_sharing cl_khr_d3d11_sharing cl_khr_depth_images
    cl_khr_device_enqueue_local_arg_types cl_khr_device_uuid cl_khr_dx9_media_sharing
    cl_khr_egl_event cl_khr_egl_image cl_khr_expect_assume cl_khr_extended_async_copies
    cl_khr_extended_bit_ops cl_khr_extended_versioning cl_khr_external_memory
    cl_khr_external_memory_android_hardware_buffer cl_khr_external_memory_dma_buf
    cl_khr_external_memory_opaque_fd cl_khr_external_memory_win32 cl_khr_external_semaphore
    cl_khr_external_semaphore_dx_fence cl_khr_external_semaphore_opaque_fd
    cl_khr_external_semaphore_sync_fd cl_khr_external_semaphore_win32 cl_khr_fp16 cl_khr_fp64
    cl_khr_gl_depth_images cl_khr_gl_event cl_khr_gl_msaa_sharing cl_khr_gl_sharing
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_icd
    cl_khr_icd_unloadable cl_khr_il_program cl_khr_image2d_from_buffer cl_khr_initialize_memory
    cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_integer_dot_product
    cl_khr_kernel_clock cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics
    cl_khr_mipmap_image cl_khr_mipmap_image_writes cl_khr_pci_bus_info cl_khr_priority_hints
    cl_khr_select_fprounding_mode cl_khr_semaphore cl_khr_spir cl_khr_spirv_extended_debug_info
    cl_khr_spirv_linkonce_odr cl_khr_spirv_no_integer_wrap_decoration cl_khr_spirv_queries
    cl_khr_srgb_image_writes cl_khr_subgroup_ballot cl_khr_subgroup_clustered_reduce
    cl_khr_subgroup_extended_types cl_khr_subgroup_named_barrier
    cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_rotate
    cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative cl_khr_subgroups
    cl_khr_suggested_local_work_size cl_khr_terminate_context cl_khr_throttle_hints
    cl_khr_unified_svm cl_khr_work_group_uniform_arithmetic
"""
