#include "driver.hpp"
#include "observed.hpp"

using namespace gputest::sim;

// A capture can be begun and ended. It takes no work, so its graph is empty.

CUresult cuStreamBeginCapture(CUstream handle, CUstreamCaptureMode /*mode*/)
{
  return entry_point({__func__, handle}, [&] {
    stream& queue = find_stream(handle);
    require(queue.order != stream::kind::legacy, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
    require(!queue.capturing, CUDA_ERROR_ILLEGAL_STATE);
    queue.capturing = true;
  });
}

CUresult cuStreamEndCapture(CUstream handle, CUgraph* result)
{
  return entry_point({__func__, handle}, [&] {
    stream& queue = find_stream(handle);
    require(queue.capturing, CUDA_ERROR_ILLEGAL_STATE);
    deref(result) = fresh_handle<CUgraph>();
    state().graphs.insert(*result);
    queue.capturing = false;
  });
}

CUresult cuStreamIsCapturing(CUstream handle, CUstreamCaptureStatus* result)
{
  return entry_point([&] {
    deref(result) = find_stream(handle).capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                                  : CU_STREAM_CAPTURE_STATUS_NONE;
  });
}
