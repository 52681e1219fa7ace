#pragma once

#include <gputest/buffer.hpp>
#include <gputest/event.hpp>
#include <gputest/file_descriptor.hpp>

#include <cstddef>
#include <cstdint>

// An exported buffer or event must outlive its imports in all other processes.
namespace gputest {

/// Plain data that names a `buffer` to another process.
struct buffer_export {
  CUipcMemHandle handle;
  std::size_t size;
};

/// Plain data that names a `pool_buffer` to a process that has imported its pool.
struct pool_buffer_export {
  CUmemPoolPtrExportData handle;
  std::size_t size;
};

/// Plain data that names an `event` to another process.
struct event_export {
  CUipcEventHandle handle;
};

/// Waits for the work where `source` lives, which no importer can do, and exports it.
[[nodiscard]] inline buffer_export export_buffer(buffer const& source,
                                                 source_line where = source_line::current())
{
  buffer_export result{{}, source.size()};
  context_scope const scope{source.context(), where};
  GPUTEST_CHECK_AT(where, cuCtxSynchronize());
  GPUTEST_CHECK_AT(where, cuIpcGetMemHandle(&result.handle, source.handle()));
  return result;
}

/// Waits for the allocation and for the work where `source` lives, and exports it.
[[nodiscard]] inline pool_buffer_export export_buffer(pool_buffer const& source,
                                                      source_line where = source_line::current())
{
  pool_buffer_export result{{}, source.size()};
  source.stream().synchronize(where);
  synchronize(source.context(), where);
  GPUTEST_CHECK_AT(where, cuMemPoolExportPointer(&result.handle, source.handle()));
  return result;
}

/// Exports a pool that was created with `sharing::ipc`. Do this before exporting its buffers.
[[nodiscard]] inline file_descriptor export_pool(pool_view pool,
                                                 source_line where = source_line::current())
{
  int descriptor = -1;
  GPUTEST_CHECK_AT(where,
                   cuMemPoolExportToShareableHandle(&descriptor, pool.handle(),
                                                    CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
  return file_descriptor{descriptor};
}

/// Exports an event that was created with `sharing::ipc`.
[[nodiscard]] inline event_export export_event(event_view source,
                                               source_line where = source_line::current())
{
  event_export result{};
  context_scope const scope{source.context(), where};
  GPUTEST_CHECK_AT(where, cuIpcGetEventHandle(&result.handle, source.handle()));
  return result;
}

namespace detail {

struct opened_buffer {
  static buffer_view acquire(context_view context, buffer_export const& exported, source_line where)
  {
    context_scope const scope{context, where};
    CUdeviceptr address{};
    GPUTEST_CHECK_AT(
        where, cuIpcOpenMemHandle(&address, exported.handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    return {address, exported.size, context};
  }

  static void release(buffer_view buffer, source_line where) noexcept
  {
    cleanup_scope const scope{buffer.context(), where};
    GPUTEST_CHECK_CLEANUP_AT(where, cuCtxSynchronize());
    GPUTEST_CHECK_CLEANUP_AT(where, cuIpcCloseMemHandle(buffer.handle()));
  }
};

struct opened_pool_buffer {
  static buffer_view acquire(pool_view pool, pool_buffer_export exported, source_line where)
  {
    context_scope const scope{pool.context(), where};
    CUdeviceptr address{};
    GPUTEST_CHECK_AT(where, cuMemPoolImportPointer(&address, pool.handle(), &exported.handle));
    return {address, exported.size, pool.context()};
  }

  static void release(buffer_view buffer, source_line where) noexcept
  {
    cleanup_scope const scope{buffer.context(), where};
    // Freeing pool memory waits for nothing, and the exporter may reuse it at once.
    GPUTEST_CHECK_CLEANUP_AT(where, cuCtxSynchronize());
    GPUTEST_CHECK_CLEANUP_AT(where, cuMemFree(buffer.handle()));
  }
};

inline pool_view open_pool(context_view context, file_descriptor const& exported, source_line where)
{
  context_scope const scope{context, where};
  void* const descriptor = reinterpret_cast<void*>(static_cast<std::intptr_t>(exported.get()));
  CUmemoryPool handle{};
  GPUTEST_CHECK_AT(where, cuMemPoolImportFromShareableHandle(
                              &handle, descriptor, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 0));
  return {handle, context};
}

inline event_view open_event(context_view context, event_export const& exported, source_line where)
{
  context_scope const scope{context, where};
  CUevent handle{};
  GPUTEST_CHECK_AT(where, cuIpcOpenEventHandle(&handle, exported.handle));
  return {handle, context};
}

}  // namespace detail

/// Another process's `buffer`, mapped into `context`.
class imported_buffer : public detail::owner<buffer_view, detail::opened_buffer> {
 public:
  imported_buffer() = default;
  imported_buffer(context_view context, buffer_export const& exported,
                  source_line where = source_line::current())
      : owner{detail::opened_buffer::acquire(context, exported, where), where}
  {
  }
};

/// Another process's pool. `context` must be on the pool's device, which alone has access at first:
/// the exporter's grants are not imported.
class imported_pool : public detail::owner<pool_view, detail::created_pool> {
 public:
  imported_pool() = default;
  imported_pool(context_view context, file_descriptor const& exported,
                source_line where = source_line::current())
      : owner{detail::open_pool(context, exported, where), where}
  {
  }
};

/// Another process's `pool_buffer`.
class imported_pool_buffer : public detail::owner<buffer_view, detail::opened_pool_buffer> {
 public:
  imported_pool_buffer() = default;
  imported_pool_buffer(imported_pool const& pool, pool_buffer_export const& exported,
                       source_line where = source_line::current())
      : owner{detail::opened_pool_buffer::acquire(pool, exported, where), where}
  {
  }
};

/// Another process's event.
class imported_event : public detail::owner<event_view, detail::created_event> {
 public:
  imported_event() = default;
  imported_event(context_view context, event_export const& exported,
                 source_line where = source_line::current())
      : owner{detail::open_event(context, exported, where), where}
  {
  }
};

}  // namespace gputest
