/// \file
/// The devices and contexts on which work runs, and which of them are the same.

#ifndef GPU_TIDY_ANALYSIS_GPU_DEVICETABLE_H
#define GPU_TIDY_ANALYSIS_GPU_DEVICETABLE_H

#include "analysis/gpu/ApiCall.h"

namespace gpu_tidy {

class DeviceTable : GpuPart {
public:
  explicit DeviceTable(Gpu &G);

  void countDevices(const ApiCall &C);
  void getDevice(const ApiCall &C);

  Device &addDevice(Device::Identity Is, PlaceName Name);
  Device &deviceAt(Atom Ordinal, llvm::StringRef Name = "");
  Device &placeOf(Atom Handle);
  /// The device in the struct that \p Location points to.
  Device &locatedAt(const Value &Location);
  /// Visits the place that the call names, or else the current one.
  void forEachPlace(const ApiCall &C, llvm::function_ref<void(Device &)> Visit);
  Guard differ(const Device &A, const Device &B);
  /// A test that uses a device is one that has it.
  void require(const Device &D);

  std::deque<Device> &all() { return Devices; }

private:
  std::deque<Device> Devices;

public:
  Device &Anywhere;

private:
  Atom DeviceCount;
  llvm::MapVector<Atom, Device *> ByOrdinal;
  llvm::DenseMap<Atom, Device *> UnseenContexts;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_DEVICETABLE_H
