// Stands in for Unified Runtime's header where a tree does not have it. Names
// that are not here are declared on first use.
#pragma once
#pragma clang system_header
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UR_APICALL
typedef enum ur_result_t { UR_RESULT_SUCCESS = 0, UR_RESULT_FORCE_UINT32 = 0x7fffffff } ur_result_t;
typedef uintptr_t ur_native_handle_t;
typedef uint32_t ur_mem_flags_t, ur_queue_flags_t, ur_event_info_t, ur_queue_info_t, ur_exp_peer_info_t;
enum { UR_QUEUE_INFO_EMPTY = 6 };
enum { UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1 };
enum {
  UR_EVENT_INFO_COMMAND_QUEUE,
  UR_EVENT_INFO_CONTEXT,
  UR_EVENT_INFO_COMMAND_TYPE,
  UR_EVENT_INFO_COMMAND_EXECUTION_STATUS,
  UR_EVENT_INFO_REFERENCE_COUNT,
};
typedef struct ur_rect_offset_t { uint64_t x, y, z; } ur_rect_offset_t;
typedef struct ur_rect_region_t { uint64_t width, height, depth; } ur_rect_region_t;
typedef struct ur_queue_properties_t {
  int stype;
  void *pNext;
  ur_queue_flags_t flags;
} ur_queue_properties_t;

#define GPU_TIDY_HANDLE(name) typedef struct ur_##name##_handle_t_ *ur_##name##_handle_t;
GPU_TIDY_HANDLE(adapter)
GPU_TIDY_HANDLE(context)
GPU_TIDY_HANDLE(device)
GPU_TIDY_HANDLE(event)
GPU_TIDY_HANDLE(kernel)
GPU_TIDY_HANDLE(mem)
GPU_TIDY_HANDLE(physical_mem)
GPU_TIDY_HANDLE(platform)
GPU_TIDY_HANDLE(program)
GPU_TIDY_HANDLE(queue)
GPU_TIDY_HANDLE(usm_pool)

#define GPU_TIDY_DESCRIPTOR(name) typedef struct name { int stype; const void *pNext; long rest[8]; } name;
GPU_TIDY_DESCRIPTOR(ur_buffer_properties_t)
GPU_TIDY_DESCRIPTOR(ur_context_native_properties_t)
GPU_TIDY_DESCRIPTOR(ur_context_properties_t)
GPU_TIDY_DESCRIPTOR(ur_exp_async_usm_alloc_properties_t)
GPU_TIDY_DESCRIPTOR(ur_exp_enqueue_ext_properties_t)
GPU_TIDY_DESCRIPTOR(ur_exp_kernel_arg_properties_t)
GPU_TIDY_DESCRIPTOR(ur_kernel_arg_mem_obj_properties_t)
GPU_TIDY_DESCRIPTOR(ur_kernel_arg_pointer_properties_t)
GPU_TIDY_DESCRIPTOR(ur_kernel_launch_ext_properties_t)
GPU_TIDY_DESCRIPTOR(ur_usm_desc_t)
GPU_TIDY_DESCRIPTOR(ur_usm_pool_desc_t)

#include "gpu/ur_functions.inc"
