#include "effects.hpp"

#include "driver.hpp"

#include <cstring>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace gputest::audit {
namespace {

/// The leading arguments of the call.
template <typename... Types>
std::tuple<Types...> arguments(event const& seen)
{
  detail::argument_layout layout;
  auto const* const bytes = static_cast<std::byte const*>(seen.call.arguments);
  std::tuple<Types...> values;
  std::apply(
      [&](Types&... value) {
        (std::memcpy(static_cast<void*>(&value), bytes + layout.next<Types>(), sizeof(Types)), ...);
      },
      values);
  return values;
}

template <typename Type>
Type first_argument(event const& seen)
{ return std::get<0>(arguments<Type>(seen)); }

char const* function_of(event const& seen)
{ return seen.call.runtime_function != nullptr ? seen.call.runtime_function : seen.call.function; }

holding taken(event const& seen, check fault, std::string text, std::set<CUcontext> ends_with = {},
              std::function<void()> undo = {})
{
  return {{fault, std::move(text), function_of(seen), seen.caller, std::move(undo)},
          seen.by,
          std::move(ends_with)};
}

/// An undo that runs with `context` current.
std::function<void()> within(CUcontext context, std::function<void()> undo)
{
  return [context, undo = std::move(undo)] {
    if (GPUTEST_DRIVER(cuCtxPushCurrent, context) != CUDA_SUCCESS) { return; }
    undo();
    CUcontext popped{};
    GPUTEST_DRIVER(cuCtxPopCurrent, &popped);
  };
}

// Objects. The first argument is the handle, or where to put it.

struct object {
  resource kind;
  check fault;
  char const* text;
  bool ends_with_context;
};

constexpr object memory{resource::memory, check::leaked_handle, "device memory is not freed", true};
constexpr object pinned_memory{resource::memory, check::leaked_handle, "pinned memory is not freed",
                               true};
constexpr object pool_memory{resource::memory, check::leaked_handle, "pool memory is not freed",
                             false};
constexpr object stream{resource::stream, check::leaked_handle, "a stream is not destroyed", true};
constexpr object marker{resource::event, check::leaked_handle, "an event is not destroyed", true};
constexpr object pool{resource::pool, check::leaked_pool, "a memory pool is not destroyed", false};
constexpr object green_context{resource::context, check::leaked_context,
                               "a green context is not destroyed", false};
constexpr object opened_memory{resource::memory, check::leaked_ipc_handle,
                               "an IPC memory handle is not closed", true};
constexpr object opened_event{resource::event, check::leaked_ipc_handle,
                              "an IPC event is not destroyed", true};
constexpr object imported_memory{resource::memory, check::leaked_ipc_handle,
                                 "an imported pointer is not freed", false};

template <object const& made>
constexpr effect creates{
    made.fault == check::leaked_handle ? effect::kind::takes_handle : effect::kind::takes,
    [](event const& seen) {
      holding created = taken(seen, made.fault, made.text);
      if (made.ends_with_context) { created.ends_with = {seen.call.context}; }
      std::uint64_t handle{};
      std::memcpy(&handle, first_argument<void*>(seen), sizeof handle);
      seen.books.held.acquire(key_of(made.kind, handle), std::move(created));
    }};

template <resource kind>
constexpr effect ends{effect::kind::other, [](event const& seen) {
                        seen.books.held.release(key_of(kind, first_argument<std::uint64_t>(seen)));
                      }};

// Contexts.

contexts::entry entry_for(event const& seen, CUcontext context)
{
  return {context, function_of(seen), seen.by == holder::test,
          seen.call.runtime_function != nullptr};
}

CUdevice device_of_new_context(event const& seen)
{
  std::string_view const function{seen.call.function};
  if (function == "cuCtxCreate_v4") {
    return std::get<3>(arguments<void*, void*, unsigned, CUdevice>(seen));
  }
  if (function == "cuCtxCreate_v3") {
    return std::get<4>(arguments<void*, void*, int, unsigned, CUdevice>(seen));
  }
  return std::get<2>(arguments<void*, unsigned, CUdevice>(seen));
}

void create_context(event const& seen)
{
  auto* const context = *first_argument<CUcontext*>(seen);
  seen.books.known.add(context, device_of_new_context(seen), false);
  std::string text = "a context of " + seen.books.known.device_name(context) + " is not destroyed";
  seen.books.held.acquire(key_of(resource::context, context),
                          taken(seen, check::leaked_context, std::move(text), {context}));
  if (seen.on_test_thread) { seen.books.known.push(entry_for(seen, context)); }
}

void destroy_context(event const& seen)
{
  if (seen.on_test_thread) {
    seen.books.known.pop_if_current(first_argument<CUcontext>(seen), function_of(seen));
  }
}

void push_context(event const& seen)
{ seen.books.known.push(entry_for(seen, first_argument<CUcontext>(seen))); }

void pop_context(event const& seen) { seen.books.known.pop(function_of(seen)); }

void set_context(event const& seen)
{ seen.books.known.set_current(entry_for(seen, first_argument<CUcontext>(seen))); }

void retain_primary(event const& seen)
{
  auto const [context, device] = arguments<CUcontext*, CUdevice>(seen);
  seen.books.known.add(*context, device, true);
  // The runtime keeps its own reference for good.
  if (seen.call.runtime_function != nullptr) { return; }
  std::string text = "the primary context of device " + std::to_string(device) + " is not released";
  seen.books.held.acquire(key_of(resource::primary_reference, device),
                          taken(seen, check::leaked_context, std::move(text)));
}

void release_primary(event const& seen)
{
  if (seen.call.runtime_function != nullptr) { return; }
  seen.books.held.release(key_of(resource::primary_reference, first_argument<CUdevice>(seen)));
}

void enable_peer(event const& seen)
{
  auto* const accessor = seen.call.context;
  auto* const owner = first_argument<CUcontext>(seen);
  std::string text = "peer access from " + seen.books.known.device_name(accessor) + " to " +
                     seen.books.known.device_name(owner) + " is still enabled";
  auto undo = within(accessor, [owner] { GPUTEST_DRIVER(cuCtxDisablePeerAccess, owner); });
  seen.books.held.acquire(
      key_of(resource::peer_link, accessor, owner),
      taken(seen, check::leaked_peer_access, std::move(text), {accessor, owner}, std::move(undo)));
}

void disable_peer(event const& seen)
{
  seen.books.held.release(
      key_of(resource::peer_link, seen.call.context, first_argument<CUcontext>(seen)));
}

// Host registrations and captures.

void register_host(event const& seen)
{
  auto* const address = first_argument<void*>(seen);
  auto undo =
      within(seen.call.context, [address] { GPUTEST_DRIVER(cuMemHostUnregister, address); });
  seen.books.held.acquire(key_of(resource::registration, address),
                          taken(seen, check::unrestored_state, "host memory is still registered",
                                {seen.call.context}, std::move(undo)));
}

/// The legacy stream cannot capture, so here stream 0 is the thread's own.
CUstream captured_stream(event const& seen)
{
  auto* const handle = first_argument<CUstream>(seen);
  return handle != nullptr ? handle : CU_STREAM_PER_THREAD;
}

void begin_capture(event const& seen)
{
  auto* const queue = captured_stream(seen);
  auto undo = within(seen.call.context, [queue] {
    CUgraph graph{};
    if (GPUTEST_DRIVER(cuStreamEndCapture, queue, &graph) == CUDA_SUCCESS) {
      GPUTEST_DRIVER(cuGraphDestroy, graph);
    }
  });
  seen.books.held.acquire(key_of(resource::capture, queue),
                          taken(seen, check::unrestored_state, "a stream capture is still open",
                                {seen.call.context}, std::move(undo)));
}

/// These failures yield no graph, but they do end the capture.
void end_capture(event const& seen)
{
  CUresult const status = seen.call.status;
  if (status == CUDA_SUCCESS || status == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
      status == CUDA_ERROR_STREAM_CAPTURE_UNJOINED ||
      status == CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD) {
    seen.books.held.release(key_of(resource::capture, captured_stream(seen)));
  }
}

void destroy_stream(event const& seen)
{
  auto* const queue = first_argument<CUstream>(seen);
  seen.books.held.release(key_of(resource::capture, queue));
  seen.books.held.release(key_of(resource::stream, queue));
}

// Default pools. Their settings outlive a reset.

/// Asking the driver would reserve the default pool's address space.
bool is_default(event const& seen, CUmemoryPool handle)
{ return !seen.books.held.holds(key_of(resource::pool, handle)); }

void destroy_pool(event const& seen)
{
  auto const handle = first_argument<std::uint64_t>(seen);
  seen.books.held.release(key_of(resource::pool, handle));
  seen.books.held.unset(resource::current_pool, handle);
}

/// `choose` makes a pool the current one of `location`; null stands for the default pool.
void choose_pool(event const& seen, CUmemLocation location, CUmemAllocationType type,
                 CUmemoryPool chosen, std::function<void(CUmemoryPool)> const& choose)
{
  std::string const owner = location.type == CU_MEM_LOCATION_TYPE_DEVICE
                                ? "device " + std::to_string(location.id)
                                : "the host";
  seen.books.held.set(
      key_of(resource::current_pool, location.id, (location.type << 16) | type),
      is_default(seen, chosen) ? 0 : reinterpret_cast<std::uint64_t>(chosen), 0,
      taken(seen, check::unrestored_state, "the default pool of " + owner + " is still replaced"),
      [choose](std::uint64_t found) { choose(reinterpret_cast<CUmemoryPool>(found)); });
}

void set_device_pool(event const& seen)
{
  auto const [device, chosen] = arguments<CUdevice, CUmemoryPool>(seen);
  choose_pool(seen, {CU_MEM_LOCATION_TYPE_DEVICE, device}, CU_MEM_ALLOCATION_TYPE_PINNED, chosen,
              [device = device](CUmemoryPool found) {
                if (found == nullptr) { GPUTEST_DRIVER(cuDeviceGetDefaultMemPool, &found, device); }
                GPUTEST_DRIVER(cuDeviceSetMemPool, device, found);
              });
}

#if CUDA_VERSION >= 13000
void set_location_pool(event const& seen)
{
  auto const [where, type, chosen] =
      arguments<CUmemLocation*, CUmemAllocationType, CUmemoryPool>(seen);
  choose_pool(seen, *where, type, chosen,
              [location = *where, type = type](CUmemoryPool found) mutable {
                if (found == nullptr) {
                  GPUTEST_DRIVER(cuMemGetDefaultMemPool, &found, &location, type);
                }
                GPUTEST_DRIVER(cuMemSetMemPool, &location, type, found);
              });
}
#endif

void set_pool_attribute(event const& seen)
{
  auto const [handle, attribute, value] = arguments<CUmemoryPool, CUmemPool_attribute, void*>(seen);
  // The later attributes are statistics.
  if (!is_default(seen, handle) || attribute > CU_MEMPOOL_ATTR_RELEASE_THRESHOLD) { return; }
  bool const threshold = attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
  seen.books.held.set(
      key_of(resource::pool_attribute, handle, attribute),
      threshold ? *static_cast<cuuint64_t*>(value) : cuuint64_t{*static_cast<int*>(value) != 0},
      threshold ? 0 : 1,
      taken(seen, check::unrestored_state,
            std::string{"a default pool's "} + (threshold ? "release threshold" : "reuse policy") +
                " is still changed"),
      [handle = handle, attribute = attribute, threshold](cuuint64_t found) {
        auto flag = static_cast<int>(found);
        GPUTEST_DRIVER(cuMemPoolSetAttribute, handle, attribute,
                       threshold ? static_cast<void*>(&found) : &flag);
      });
}

void set_pool_access(event const& seen)
{
  auto const [handle, accesses, count] =
      arguments<CUmemoryPool, CUmemAccessDesc const*, std::size_t>(seen);
  if (!is_default(seen, handle)) { return; }
  for (std::size_t index = 0; index < count; ++index) {
    CUmemLocation const accessor = accesses[index].location;
    // A pool's own device always has access.
    if (seen.books.pool_devices.count({handle, accessor.id}) != 0) { continue; }
    seen.books.held.set(
        key_of(resource::pool_grant, handle, accessor.id), accesses[index].flags,
        CU_MEM_ACCESS_FLAGS_PROT_NONE,
        taken(seen, check::leaked_peer_access,
              "a default pool is still granted to device " + std::to_string(accessor.id)),
        [handle = handle, accessor](std::uint64_t found) {
          CUmemAccessDesc const access{accessor, static_cast<CUmemAccess_flags>(found)};
          GPUTEST_DRIVER(cuMemPoolSetAccess, handle, &access, std::size_t{1});
        });
  }
}

void get_device_pool(event const& seen)
{
  auto const [handle, device] = arguments<CUmemoryPool*, CUdevice>(seen);
  seen.books.pool_devices.emplace(*handle, device);
}

#if CUDA_VERSION >= 13000
void get_location_pool(event const& seen)
{
  auto const [handle, location] = arguments<CUmemoryPool*, CUmemLocation*>(seen);
  if (location->type == CU_MEM_LOCATION_TYPE_DEVICE) {
    seen.books.pool_devices.emplace(*handle, location->id);
  }
}
#endif

}  // namespace

effect const* effect_of(std::string_view function)
{
  using kind = effect::kind;
  // Never destroyed: programs call the driver during exit.
  static auto const& effects = *new std::unordered_map<std::string_view, effect>{
      {"cuCtxCreate", {kind::takes, create_context}},
      {"cuCtxDestroy", {kind::other, destroy_context}},
      {"cuCtxDetach", {kind::other, destroy_context}},
      {"cuCtxDisablePeerAccess", {kind::other, disable_peer}},
      {"cuCtxEnablePeerAccess", {kind::takes, enable_peer}},
      {"cuCtxPopCurrent", {kind::moves_stack, pop_context}},
      {"cuCtxPushCurrent", {kind::moves_stack, push_context}},
      {"cuCtxSetCurrent", {kind::moves_stack, set_context}},
      {"cuDeviceGetDefaultMemPool", {kind::other, get_device_pool}},
      {"cuDeviceGetMemPool", {kind::other, get_device_pool}},
      {"cuDevicePrimaryCtxRelease", {kind::other, release_primary}},
      {"cuDevicePrimaryCtxRetain", {kind::takes, retain_primary}},
      {"cuDeviceSetMemPool", {kind::takes, set_device_pool}},
      {"cuEventCreate", creates<marker>},
      {"cuEventDestroy", ends<resource::event>},
      {"cuGreenCtxCreate", creates<green_context>},
      {"cuGreenCtxDestroy", ends<resource::context>},
      {"cuGreenCtxStreamCreate", creates<stream>},
      {"cuIpcCloseMemHandle", ends<resource::memory>},
      {"cuIpcOpenEventHandle", creates<opened_event>},
      {"cuIpcOpenMemHandle", creates<opened_memory>},
      {"cuMemAlloc", creates<memory>},
      {"cuMemAllocAsync", creates<pool_memory>},
      {"cuMemAllocFromPoolAsync", creates<pool_memory>},
      {"cuMemAllocHost", creates<pinned_memory>},
      {"cuMemAllocManaged", creates<memory>},
      {"cuMemAllocPitch", creates<memory>},
      {"cuMemFree", ends<resource::memory>},
      {"cuMemFreeAsync", ends<resource::memory>},
      {"cuMemFreeHost", ends<resource::memory>},
      {"cuMemHostAlloc", creates<pinned_memory>},
      {"cuMemHostRegister", {kind::takes, register_host}},
      {"cuMemHostUnregister", ends<resource::registration>},
      {"cuMemPoolCreate", creates<pool>},
      {"cuMemPoolDestroy", {kind::other, destroy_pool}},
      {"cuMemPoolImportFromShareableHandle", creates<pool>},
      {"cuMemPoolImportPointer", creates<imported_memory>},
      {"cuMemPoolSetAccess", {kind::takes, set_pool_access}},
      {"cuMemPoolSetAttribute", {kind::takes, set_pool_attribute}},
      {"cuStreamBeginCapture", {kind::takes, begin_capture}},
      {"cuStreamBeginCaptureToGraph", {kind::takes, begin_capture}},
      {"cuStreamCreate", creates<stream>},
      {"cuStreamCreateWithPriority", creates<stream>},
      {"cuStreamDestroy", {kind::other, destroy_stream}},
      {"cuStreamEndCapture", {kind::even_on_failure, end_capture}},
#if CUDA_VERSION >= 13000
      {"cuMemGetDefaultMemPool", {kind::other, get_location_pool}},
      {"cuMemGetMemPool", {kind::other, get_location_pool}},
      {"cuMemSetMemPool", {kind::takes, set_location_pool}},
#endif
  };
  auto const found = effects.find(plain_name(function));
  return found != effects.end() ? &found->second : nullptr;
}

}  // namespace gputest::audit
