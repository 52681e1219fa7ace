/// \file
/// Allocations, pools and mappings: where memory lives.

#ifndef GPU_TIDY_ANALYSIS_GPU_BUFFERTABLE_H
#define GPU_TIDY_ANALYSIS_GPU_BUFFERTABLE_H

#include "analysis/gpu/ApiCall.h"

namespace gpu_tidy {

class BufferTable : GpuPart {
public:
  using GpuPart::GpuPart;

  void createPool(const ApiCall &C);
  void importPool(const ApiCall &C);
  void getDefaultPool(const ApiCall &C);
  void getCurrentPool(const ApiCall &C);
  void setCurrentPool(const ApiCall &C);
  void allocate(const ApiCall &C);
  void pinHost(const ApiCall &C);
  void unpinHost(const ApiCall &C);
  void discardHost(const ApiCall &C);
  void importMemory(const ApiCall &C);
  void reserveAddresses(const ApiCall &C);
  void createPhysical(const ApiCall &C);
  void mapMemory(const ApiCall &C);
  void unmapMemory(const ApiCall &C);
  void describePointer(const ApiCall &C);

  Buffer &bufferOf(Cell &Pointee);
  void pendImport(Buffer &Imported, const Site &At);
  void destroyPool(const Pool &Destroyed);
  void overwrite(const Buffer &B);

  bool isPooled(Atom Pointer);

private:
  Buffer &addBuffer(Buffer::Type Is, Device *Home, const Site &At);
  Buffer &addBuffer(const ApiCall &C, Device &Home, Pool *From);

  std::deque<Buffer> Buffers;
  std::deque<Pool> Pools;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_BUFFERTABLE_H
