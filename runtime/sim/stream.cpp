#include "driver.hpp"
#include "observed.hpp"

#include <algorithm>

using namespace gputest::sim;

namespace {

vector_clock recorded_work(event const& marker)
{
  auto& stamps = marker.recorded->header<shared_stamps>();
  std::scoped_lock const lock{stamps};
  vector_clock work;
  for (stamp const operation : stamps) { work.join(operation); }
  // Waiting for the exporter's event is what makes an import safe to use.
  if (marker.imported) {
    for (auto const& [handle, importer] : state().contexts) { work.join(importer.imports.done); }
  }
  return work;
}

}  // namespace

stream& gputest::sim::find_stream(CUstream handle)
{
  if (handle == nullptr || handle == CU_STREAM_LEGACY) {
    return find_context(current_context()).legacy;
  }
  if (handle != CU_STREAM_PER_THREAD) { return look_up(state().streams, handle); }
  stream const unused{fresh_id(), current_context(), stream::kind::blocking, {}};
  return find_context(unused.context)
      .per_thread.try_emplace(std::this_thread::get_id(), unused)
      .first->second;
}

stamp gputest::sim::enqueue(stream& queue, vector_clock const& dependencies)
{
  require(!queue.capturing, CUDA_ERROR_NOT_SUPPORTED);  // Graphs cannot hold work.
  context& owner = find_context(queue.context);
  queue.done.join(dependencies);
  queue.done.join(state().host);
  if (queue.order == stream::kind::legacy) { queue.done.join(owner.blocking_work); }
  if (queue.order == stream::kind::blocking) { queue.done.join(owner.legacy.done); }
  stamp const operation = queue.done.advance(queue.id);
  if (queue.order != stream::kind::non_blocking) { owner.blocking_work.join(queue.done); }
  owner.all_work.join(queue.done);
  return operation;
}

void gputest::sim::wait_for(vector_clock const& work)
{
  vector_clock& host = state().host;
  host.join(work);
  // Forgetting a finished use is also how other processes learn that it is finished.
  for (auto& [address, memory] : state().allocations) {
    auto& uses = memory.header().uses;
    std::scoped_lock const lock{uses};
    uses.erase_if([&](pending_use const& use) { return host.covers(use.operation); });
  }
  auto& uploads = state().uploads;
  auto const finished = std::partition(uploads.begin(), uploads.end(), [&](upload const& copy) {
    return !host.covers(copy.operation);
  });
  for (auto copy = finished; copy != uploads.end(); ++copy) {
    if (!std::equal(copy->bytes.begin(), copy->bytes.end(), copy->source)) {
      state().races.push_back(
          {false, "race: the host changed pinned memory that a copy had yet to read"});
    }
  }
  uploads.erase(finished, uploads.end());
  std::vector<delivery> in_flight;
  for (delivery& copy : state().deliveries) {
    if (host.covers(copy.operation)) {
      std::copy(copy.bytes.begin(), copy.bytes.end(), copy.target);
    } else {
      in_flight.push_back(std::move(copy));
    }
  }
  state().deliveries = std::move(in_flight);
}

CUresult cuStreamCreate(CUstream* result, unsigned flags)
{
  return entry_point({__func__, result}, [&] {
    require(flags == CU_STREAM_DEFAULT || flags == CU_STREAM_NON_BLOCKING);
    auto const order =
        flags == CU_STREAM_DEFAULT ? stream::kind::blocking : stream::kind::non_blocking;
    stream const created{fresh_id(), current_context(), order, {}};
    deref(result) = fresh_handle<CUstream>();
    state().streams.emplace(*result, created);
  });
}

CUresult cuStreamDestroy(CUstream handle)
{
  return entry_point({__func__, handle}, [&] {
    require(state().streams.erase(handle) == 1, CUDA_ERROR_INVALID_HANDLE);
  });
}

CUresult cuStreamSynchronize(CUstream handle)
{
  return entry_point([&] {
    stream const& queue = find_stream(handle);
    wait_for(queue.order == stream::kind::legacy ? find_context(queue.context).blocking_work
                                                 : queue.done);
  });
}

CUresult cuStreamWaitEvent(CUstream handle, CUevent marker, unsigned /*flags*/)
{
  return entry_point(
      [&] { enqueue(find_stream(handle), recorded_work(look_up(state().events, marker))); });
}

CUresult cuEventCreate(CUevent* result, unsigned flags)
{
  return entry_point({__func__, result}, [&] {
    require((flags & CU_EVENT_INTERPROCESS) == 0 || (flags & CU_EVENT_DISABLE_TIMING) != 0);
    event created{current_context(), flags, false, region::allocate(sizeof(shared_stamps))};
    deref(result) = fresh_handle<CUevent>();
    state().events.emplace(*result, std::move(created));
  });
}

CUresult cuEventDestroy(CUevent handle)
{
  return entry_point({__func__, handle}, [&] {
    require(state().events.erase(handle) == 1, CUDA_ERROR_INVALID_HANDLE);
  });
}

CUresult cuEventRecord(CUevent handle, CUstream stream_handle)
{
  return entry_point([&] {
    event const& marker = look_up(state().events, handle);
    stream& queue = find_stream(stream_handle);
    require(marker.context == queue.context, CUDA_ERROR_INVALID_HANDLE);
    enqueue(queue);
    auto& stamps = marker.recorded->header<shared_stamps>();
    std::scoped_lock const lock{stamps};
    stamps.clear();
    for (auto const& [id, tick] : queue.done.entries()) {
      // Finished work orders nothing, and leaving it out keeps the list short.
      if (!state().host.covers({id, tick})) { stamps.push({id, tick}); }
    }
  });
}

CUresult cuEventSynchronize(CUevent handle)
{
  return entry_point([&] { wait_for(recorded_work(look_up(state().events, handle))); });
}
