// Stands in for Level Zero's headers where a tree does not have them. Names
// that are not here are declared on first use.
#pragma once
#pragma clang system_header
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ZE_APICALL
#define ZE_APIEXPORT
#define ZE_DLLEXPORT
#define ZE_BIT(n) (1 << (n))
#define ZE_MAKE_VERSION(major, minor) ((major) << 16 | ((minor) & 0xffff))
#define ZE_MAJOR_VERSION(version) ((version) >> 16)
#define ZE_MINOR_VERSION(version) ((version) & 0xffff)
#define ZE_MAX_IPC_HANDLE_SIZE 64

typedef enum _ze_result_t {
  ZE_RESULT_SUCCESS = 0,
  ZE_RESULT_NOT_READY = 1,
  ZE_RESULT_ERROR_UNSUPPORTED_VERSION = 0x78000002,
  ZE_RESULT_FORCE_UINT32 = 0x7fffffff
} ze_result_t;
typedef enum _ze_command_queue_mode_t {
  ZE_COMMAND_QUEUE_MODE_DEFAULT,
  ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS,
  ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS
} ze_command_queue_mode_t;

// The other enumerations are numbers, as their constants are made up on use.
typedef uint8_t ze_bool_t;
typedef uint32_t ze_structure_type_t, ze_command_queue_priority_t, ze_command_queue_flag_t,
    ze_command_queue_flags_t, ze_command_list_flag_t, ze_command_list_flags_t, ze_context_flags_t,
    ze_event_pool_flag_t, ze_event_pool_flags_t, ze_event_scope_flag_t, ze_event_scope_flags_t,
    ze_fence_flags_t, ze_device_mem_alloc_flag_t, ze_device_mem_alloc_flags_t,
    ze_host_mem_alloc_flag_t, ze_host_mem_alloc_flags_t, ze_ipc_memory_flag_t, ze_ipc_memory_flags_t,
    ze_memory_advice_t, ze_memory_type_t, ze_module_format_t, ze_init_flags_t, ze_kernel_flags_t, ze_image_flag_t,
    ze_image_flags_t, ze_image_type_t, ze_image_format_layout_t, ze_image_format_type_t,
    ze_image_format_swizzle_t;

#define GPU_TIDY_HANDLE(name) typedef struct _ze_##name##_handle_t *ze_##name##_handle_t;
GPU_TIDY_HANDLE(command_list)
GPU_TIDY_HANDLE(command_queue)
GPU_TIDY_HANDLE(context)
GPU_TIDY_HANDLE(device)
GPU_TIDY_HANDLE(driver)
GPU_TIDY_HANDLE(event)
GPU_TIDY_HANDLE(event_pool)
GPU_TIDY_HANDLE(fence)
GPU_TIDY_HANDLE(image)
GPU_TIDY_HANDLE(kernel)
GPU_TIDY_HANDLE(module)
GPU_TIDY_HANDLE(module_build_log)
GPU_TIDY_HANDLE(physical_mem)
GPU_TIDY_HANDLE(sampler)
#undef GPU_TIDY_HANDLE
typedef ze_command_list_handle_t zet_command_list_handle_t;
typedef ze_context_handle_t zet_context_handle_t;
typedef ze_device_handle_t zes_device_handle_t, zet_device_handle_t;
typedef ze_driver_handle_t zes_driver_handle_t, zet_driver_handle_t;
typedef ze_kernel_handle_t zet_kernel_handle_t;
typedef ze_module_handle_t zet_module_handle_t;
typedef struct _zet_metric_query_handle_t *zet_metric_query_handle_t;
typedef struct _zet_metric_streamer_handle_t *zet_metric_streamer_handle_t;

#define GPU_TIDY_STRUCT(name, ...) typedef struct _ze_##name##_t { __VA_ARGS__; } ze_##name##_t;
#define GPU_TIDY_DESC(name, ...) GPU_TIDY_STRUCT(name##_desc, ze_structure_type_t stype; const void *pNext; __VA_ARGS__)
GPU_TIDY_STRUCT(copy_region, uint32_t originX, originY, originZ, width, height, depth)
GPU_TIDY_STRUCT(image_region, uint32_t originX, originY, originZ, width, height, depth)
GPU_TIDY_STRUCT(image_format, uint32_t layout, type, x, y, z, w)
GPU_TIDY_STRUCT(group_count, uint32_t groupCountX, groupCountY, groupCountZ)
GPU_TIDY_STRUCT(group_size, uint32_t groupSizeX, groupSizeY, groupSizeZ)
GPU_TIDY_STRUCT(kernel_timestamp_data, uint64_t kernelStart, kernelEnd)
GPU_TIDY_STRUCT(kernel_timestamp_result, ze_kernel_timestamp_data_t global, context)
GPU_TIDY_STRUCT(ipc_mem_handle, char data[ZE_MAX_IPC_HANDLE_SIZE])
GPU_TIDY_STRUCT(ipc_event_pool_handle, char data[ZE_MAX_IPC_HANDLE_SIZE])
GPU_TIDY_STRUCT(ipc_event_counter_based_handle, char data[ZE_MAX_IPC_HANDLE_SIZE])
GPU_TIDY_STRUCT(device_image_properties, ze_structure_type_t stype; void *pNext; uint32_t maxImageDims1D, maxImageDims2D, maxImageDims3D;
                uint64_t maxImageBufferSize; uint32_t maxImageArraySlices, maxSamplers, maxReadImageArgs, maxWriteImageArgs)
GPU_TIDY_DESC(command_list, uint32_t commandQueueGroupOrdinal, flags)
GPU_TIDY_DESC(command_queue, uint32_t ordinal, index, flags; ze_command_queue_mode_t mode; uint32_t priority)
GPU_TIDY_DESC(context, uint32_t flags)
GPU_TIDY_DESC(device_mem_alloc, uint32_t flags, ordinal)
GPU_TIDY_DESC(event, uint32_t index, signal, wait)
GPU_TIDY_DESC(event_counter_based, uint32_t flags, signal, wait)
GPU_TIDY_DESC(event_pool, uint32_t flags, count)
GPU_TIDY_DESC(fence, uint32_t flags)
GPU_TIDY_DESC(host_mem_alloc, uint32_t flags)
GPU_TIDY_DESC(image, uint32_t flags, type; ze_image_format_t format; uint64_t width; uint32_t height, depth, arraylevels, miplevels)
GPU_TIDY_DESC(memory_free_ext, uint32_t freePolicy)
#undef GPU_TIDY_DESC
#undef GPU_TIDY_STRUCT

#include "gpu/ze_functions.inc"
