/// \file
/// Which devices may use each other's memory: peer access, and grants on pools.

#ifndef GPU_TIDY_ANALYSIS_GPU_PEERACCESS_H
#define GPU_TIDY_ANALYSIS_GPU_PEERACCESS_H

#include "analysis/gpu/ApiCall.h"

namespace gpu_tidy {

class PeerAccess : GpuPart {
public:
  using GpuPart::GpuPart;

  void enablePeer(const ApiCall &C);
  void disablePeer(const ApiCall &C);
  void setAccess(const ApiCall &C);
  /// Ends all access to and from a device.
  void reset(const Device &Place);

  struct Link {
    const Device *User, *Owner;
    Guard Enabled;
  };
  llvm::ArrayRef<Link> links() const { return PeerLinks; }

  /// Where any access may be enabled, for all that is known.
  Guard Unknown;
  size_t GrantCount = 0;

private:
  void forEachPeer(const ApiCall &C,
                   llvm::function_ref<void(Device &, Device &)> Visit);
  void oweAccess(const ApiCall &C, const Device &User, const Device &Owner);
  void settleAccess(const ApiCall &C, const Device &User, const Device &Owner);
  void grant(const ApiCall &C, Pool &Granted, const Value &Description);

  std::vector<Link> PeerLinks;
};

} // namespace gpu_tidy

#endif // GPU_TIDY_ANALYSIS_GPU_PEERACCESS_H
